//! Wording that every crate needs.

use std::time::Duration;

use super::{Argument, Text, ToArgument};
use crate::text;

/// Two sentences as one passage.
pub fn followed_by(first: &Text, second: &Text) -> Text {
    text!("cause_and_next", cause = first, next = second)
}

impl Text {
    pub fn of_duration(duration: Duration) -> Self {
        let seconds = duration.as_secs();
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, 0, seconds) => text!("duration_seconds", seconds = seconds),
            (0, minutes, 0) => text!("duration_minutes", minutes = minutes),
            (0, minutes, seconds) => text!("duration_minutes_seconds", minutes = minutes, seconds = seconds),
            (hours, 0, _) => text!("duration_hours", hours = hours),
            (hours, minutes, _) => text!("duration_hours_minutes", hours = hours, minutes = minutes),
        }
    }
}

impl ToArgument for Duration {
    fn to_argument(&self) -> Argument {
        Argument::Words(Text::of_duration(*self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    #[test]
    fn a_value_stays_text_even_when_it_looks_like_a_placeholder() {
        let text = text!("duration_seconds", seconds = "{ $minutes }\u{1b}[31m");
        assert_eq!(text.get(Language::En), "{ $minutes } s");
    }

    #[test]
    fn durations_use_the_two_largest_units() {
        let text = Text::of_duration(Duration::from_secs(3725));
        assert_eq!((text.get(Language::En), text.get(Language::Zh)), ("1 h 2 min", "1 小时 2 分"));
    }
}
