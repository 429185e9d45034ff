use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

/// A wrong `Retry-After` must not park a result for days.
const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(3600);

/// Growing pauses with jitter that never run out.
pub struct Backoff {
    pauses: ExponentialBackoff,
    longest: Duration,
}

impl Backoff {
    pub fn between(shortest: Duration, longest: Duration) -> Self {
        // Jitter adds up to as much again.
        let builder = ExponentialBuilder::new().with_min_delay(shortest).with_max_delay(longest / 2).with_jitter();
        Self { pauses: builder.without_max_times().build(), longest }
    }

    pub fn pause(&mut self, retry_after: Option<Duration>) -> Duration {
        self.pauses.next().unwrap_or(self.longest).max(Self::honouring(retry_after))
    }

    /// The shortest pause that keeps to a `Retry-After`.
    pub fn honouring(retry_after: Option<Duration>) -> Duration {
        retry_after.unwrap_or_default().min(LONGEST_RETRY_AFTER)
    }
}

impl Default for Backoff {
    fn default() -> Self {
        Self::between(Duration::from_millis(500), Duration::from_secs(30))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pauses_grow_from_half_a_second_to_at_most_thirty_and_never_end() {
        let mut backoff = Backoff::default();
        let pauses: Vec<f64> = (0..1000).map(|_| backoff.pause(None).as_secs_f64()).collect();
        assert!((0.5..=1.0).contains(&pauses[0]));
        assert!(pauses[6..].iter().all(|pause| (15.0..=30.0).contains(pause)));
        assert_ne!(pauses[998], pauses[999]);
    }

    #[test]
    fn retry_after_is_kept_even_beyond_the_longest_pause() {
        assert_eq!(Backoff::default().pause(Some(Duration::from_secs(90))), Duration::from_secs(90));
    }
}
