//! Notices a wake from sleep, or a clock that was set, by a gap between two looks at the wall clock.

use std::time::Duration;

use jiff::Timestamp;

/// Someone looks at least this often while the machine is awake.
pub const TICK: Duration = Duration::from_secs(3);
const TOLERANCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Wakes {
    last_look: Option<Timestamp>,
    latest: Option<Timestamp>,
}

impl Wakes {
    /// When the machine last woke. Whoever looks first after a wake finds it, so no pull can slip in before the tick.
    pub fn look(&mut self, now: Timestamp) -> Option<Timestamp> {
        let is_gap =
            |before| Duration::try_from(now.duration_since(before)).map_or(true, |gap| gap >= TICK + TOLERANCE);
        if self.last_look.replace(now).is_some_and(is_gap) {
            self.latest = Some(now);
        }
        self.latest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_jump_either_way_is_noticed_and_ordinary_ticks_are_not() {
        let mut wakes = Wakes::default();
        let look = |second| wakes.look(Timestamp::from_second(second).unwrap()).map(|at| at.as_second());
        let seen = [1000, 1003, 1007, 9000, 9003, 500, 503].map(look);
        assert_eq!(seen, [None, None, None, Some(9000), Some(9000), Some(500), Some(500)]);
    }
}
