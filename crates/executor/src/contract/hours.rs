//! The part of each day in which the owner lends the agent.

use a2a_base::{Problem, problem};
use jiff::Zoned;
use jiff::civil::Time;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hours {
    from: Time,
    /// Not itself inside. It is before `from` if the hours cross midnight.
    until: Time,
}

impl Hours {
    /// Also reads the colons and dashes that a Chinese keyboard gives.
    pub fn parse(written: &str) -> Result<Self, Problem> {
        let read = || {
            let (from, until) = written.split_once(['-', '–', '—', '－', '~', '～'])?;
            let ((from_hour, from_minute), until) = (clock(from)?, clock(until)?);
            let time = |(hour, minute)| Time::new(if (hour, minute) == (24, 0) { 0 } else { hour }, minute, 0, 0).ok();
            // The same time twice could mean always or never, but 00:00-24:00 is plain.
            let is_plain = (from_hour, from_minute) != until && from_hour < 24;
            Some(Self { from: time((from_hour, from_minute))?, until: time(until)? }).filter(|_| is_plain)
        };
        read().ok_or_else(|| problem!(Executor, "hours_invalid"))
    }

    /// When the hours next begin. `None` means that `now` is inside them.
    pub fn next_start(self, now: &Zoned) -> Option<Zoned> {
        let (has_begun, has_ended) = (now.time() >= self.from, now.time() >= self.until);
        let is_inside = if self.from < self.until { has_begun && !has_ended } else { has_begun || !has_ended };
        if is_inside {
            return None;
        }
        let day = if has_begun { now.date().tomorrow().ok()? } else { now.date() };
        let start = now.time_zone().to_ambiguous_zoned(day.to_datetime(self.from));
        // When the clocks go back an hour comes twice, and its first time may be over.
        start.clone().compatible().ok().filter(|start| start > now).or_else(|| start.later().ok())
    }
}

fn clock(written: &str) -> Option<(i8, i8)> {
    let (hour, minute) = written.trim().split_once([':', '：']).filter(|(_, minute)| minute.len() == 2)?;
    Some((hour.parse().ok()?, minute.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hours_end_before_their_last_minute_and_may_cross_midnight() {
        for (hours, now, next_start) in [
            ("09:00-18:00", "02T08:59", Some("02T09:00")),
            ("09:00-18:00", "02T09:00", None),
            (" 9：00 ～ 18：00", "02T17:59", None),
            ("09:00-18:00", "02T18:00", Some("03T09:00")),
            ("22:00-06:30", "02T23:00", None),
            ("22:00-06:30", "02T06:29", None),
            ("22:00-06:30", "02T06:30", Some("02T22:00")),
            ("18:00-24:00", "02T00:00", Some("02T18:00")),
            ("00:00-24:00", "02T12:00", None),
        ] {
            let at = |time| format!("2026-03-{time}+08:00[+08:00]").parse::<Zoned>().unwrap();
            assert_eq!(Hours::parse(hours).unwrap().next_start(&at(now)), next_start.map(at), "{hours} at {now}");
        }
    }

    #[test]
    fn what_is_no_span_of_the_day_is_refused() {
        for written in ["", "9-18", "09:00", "09:00-09:00", "25:00-26:00", "09:60-10:00", "9:5-10:00", "9:00-24:30"] {
            assert!(Hours::parse(written).unwrap_err().is("hours_invalid"), "{written}");
        }
    }
}
