//! What a run's end says of the executor.

use a2a_base::{Problem, Text, problem};
use a2a_executor::supervisor::Ending;
use a2a_executor::{CauseKind, Outcome, refusal};
use jiff::Timestamp;

use super::rules::breaker::{Fault, Verdict};

/// What must be noted of an outcome before it becomes a report.
#[derive(Default)]
pub struct Signs {
    cause: Option<CauseKind>,
    blocker: Option<Problem>,
    lifts_at: Option<Timestamp>,
}

impl Signs {
    pub fn of(Ending { outcome, cause, .. }: &Ending) -> Self {
        match outcome {
            Outcome::Answered(answer) => {
                Self { cause: refusal(&answer.text).map(|_| CauseKind::Declined), ..Self::default() }
            }
            Outcome::Failed(failure) => Self {
                cause: cause.map(|cause| cause.kind),
                blocker: failure.blocks_executor.clone(),
                lifts_at: cause.and_then(|cause| cause.lifts_at),
            },
            Outcome::NotStarted(problem) => Self { blocker: Some(problem.clone()), ..Self::default() },
        }
    }

    pub fn cause(&self) -> Option<CauseKind> {
        self.cause
    }

    /// `failure` is the report's, since an answer can still turn out empty or unusable. A task that fails each time it
    /// is handed out must not stop the others, so `is_rerun` makes it count only for a cause that would meet them too.
    pub fn verdict(self, failure: Option<&str>, is_rerun: bool) -> Verdict {
        let Some(reason) = failure else { return Verdict::Worked };
        let is_no_fault = matches!(self.cause, Some(CauseKind::Declined | CauseKind::Stopped | CauseKind::Cap));
        if is_no_fault || (is_rerun && !self.is_sure_to_recur()) { Verdict::Neutral } else { self.fault(reason) }
    }

    pub fn fault(self, reason: &str) -> Verdict {
        let is_sure_to_recur = self.is_sure_to_recur();
        let unnamed = || {
            problem!(Executor, "tasks_failing", reason = Text::verbatim(reason).shortened(400))
                .with_command("a2a-runtime resume")
        };
        Verdict::Failed(Fault {
            cause: self.blocker.unwrap_or_else(unnamed),
            is_sure_to_recur,
            lifts_at: self.lifts_at,
        })
    }

    fn is_sure_to_recur(&self) -> bool {
        self.blocker.is_some() || self.lifts_at.is_some()
    }
}
