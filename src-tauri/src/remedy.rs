//! The button that mends a problem.

use std::collections::BTreeMap;

use a2a_engine::{Area, Problem};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// By the problem's code.
pub type Remedies = BTreeMap<String, Remedy>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    PairAgain,
    ChooseExecutor,
    EditExecutor,
    /// The executor may only need to be started, or may be the wrong one.
    RetryOrEditExecutor,
    EditSharing,
    #[serde(untagged)]
    Step(Step),
}

/// A remedy that needs no form.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "RemedyStep")]
pub enum Step {
    Retry,
    Pause,
    Resume,
    AllowHttp,
    MoveTokenToKeychain,
    MoveTokenBack,
    OpenHome,
}

impl Remedy {
    pub fn of(problem: &Problem) -> Self {
        match (&*problem.code, problem.area) {
            ("executor_not_chosen" | "default_adapter", _) => Self::ChooseExecutor,
            ("daily_task_cap" | "daily_cost_cap" | "daily_token_cap", _) => Self::EditExecutor,
            ("local_not_shared" | "share_needs_peer" | "share_port_taken", _) => Self::EditSharing,
            ("share_cannot_listen" | "share_calls_itself", _) => Self::EditSharing,
            ("paused", _) => Self::Step(Step::Resume),
            ("plain_http", _) => Self::Step(Step::AllowHttp),
            ("token_moved", _) => Self::Step(Step::MoveTokenBack),
            ("token_in_plain_text" | "token_rescued_to_file", _) => Self::Step(Step::MoveTokenToKeychain),
            (_, Area::Credential) => Self::PairAgain,
            (_, Area::Executor) => Self::RetryOrEditExecutor,
            (_, Area::Input | Area::Profile | Area::Storage) => Self::Step(Step::OpenHome),
            (_, Area::Token | Area::Network | Area::Platform | Area::Process) => Self::Step(Step::Retry),
        }
    }

    pub fn for_all<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Remedies {
        problems.into_iter().map(|problem| (problem.code.to_string(), Self::of(problem))).collect()
    }
}
