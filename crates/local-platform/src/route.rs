use std::collections::BTreeMap;

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    Attach,
    Heartbeat,
    Status,
    Pull,
    Progress,
    Artifact,
    Complete,
    Fail,
}

/// A request as it arrived, whatever became of it.
#[derive(Clone, Debug)]
pub struct RecordedRequest {
    pub route: Route,
    /// Still percent-encoded.
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    /// Null when empty; a string when it was not JSON.
    pub body: Value,
}

impl Route {
    pub(crate) const PATHS: [(Self, &str); 8] = [
        (Self::Attach, "/agent-runtimes/runtime/attach-via-pairing"),
        (Self::Heartbeat, "/agent-runtimes/runtime/heartbeat"),
        (Self::Status, "/agent-runtimes/runtime/{id}/status"),
        (Self::Pull, "/agent-accounts/{id}/task-runs/pull"),
        (Self::Progress, "/task-runs/{id}/progress"),
        (Self::Artifact, "/task-runs/{id}/artifacts"),
        (Self::Complete, "/task-runs/{id}/complete"),
        (Self::Fail, "/task-runs/{id}/fail"),
    ];
}
