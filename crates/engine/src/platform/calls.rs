use a2a_redact::Redacted;
use async_trait::async_trait;

use super::reply::CallError;
use super::wire::{Completion, Pulled, Standing, Upload};
use crate::config::ApiBase;

/// One runtime's calls. They take only text that has passed the redactor, and are never retried from within.
#[async_trait]
pub trait Platform: Send + Sync {
    fn base(&self) -> &ApiBase;

    async fn heartbeat(&self) -> Result<(), CallError>;

    async fn standing(&self) -> Result<Standing, CallError>;

    /// Claims tasks. Only the runner may call this, and only when admission allows it.
    async fn pull(&self) -> Result<Pulled, CallError>;

    async fn progress(&self, task_id: &str, message: &Redacted) -> Result<(), CallError>;

    /// Gives the artifact's id, if the reply names one.
    async fn write_artifact(&self, task_id: &str, upload: Upload) -> Result<Option<String>, CallError>;

    async fn complete(&self, task_id: &str, completion: &Completion<'_>) -> Result<(), CallError>;

    async fn fail(&self, task_id: &str, reason: &Redacted) -> Result<(), CallError>;

    async fn judge_token(&self) -> Verdict {
        match self.heartbeat().await {
            Ok(()) => Verdict::Valid,
            Err(error) if error.doubts_token() => Verdict::Invalid,
            Err(_) => Verdict::Unknown,
        }
    }
}

/// What a heartbeat says of a token that another call cast doubt on.
#[derive(Debug, PartialEq, Eq)]
pub enum Verdict {
    Valid,
    Invalid,
    Unknown,
}
