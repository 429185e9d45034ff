//! A task that the platform hands out again each time it fails waits longer before each run.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

const REMEMBERED: usize = 1000;
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(10 * 60);

/// The tasks that failed last, the latest at the back.
#[derive(Default)]
pub struct Reruns(VecDeque<Failed>);

struct Failed {
    task_id: String,
    times: u32,
    at: Instant,
}

impl Reruns {
    pub fn note_failure(&mut self, task_id: &str, now: Instant) {
        let earlier = self.0.iter().position(|failed| failed.task_id == task_id).and_then(|at| self.0.remove(at));
        self.0.push_back(Failed {
            task_id: task_id.into(),
            times: earlier.map_or(1, |failed| failed.times + 1),
            at: now,
        });
        if self.0.len() > REMEMBERED {
            self.0.pop_front();
        }
    }

    /// `None` for a task that has not failed.
    pub fn not_before(&self, task_id: &str) -> Option<Instant> {
        let failed = self.0.iter().find(|failed| failed.task_id == task_id)?;
        Some(failed.at + FIRST_WAIT.saturating_mul(2u32.saturating_pow(failed.times - 1)).min(LONGEST_WAIT))
    }
}
