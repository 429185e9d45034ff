//! The modes of isolation, as the owner chooses among them.

use a2a_base::{Home, Problem, Text, text};
use serde::Serialize;
use ts_rs::TS;

use super::sandbox::self_test;
use crate::contract::Isolation;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct IsolationMode {
    pub isolation: Isolation,
    /// What it means, in a sentence.
    pub words: Text,
    /// Why it cannot be used on this computer.
    pub problem: Option<Problem>,
    /// It is the strongest that can.
    pub is_recommended: bool,
}

/// The weakest first. This runs the sandbox's self-test.
pub async fn isolation_modes(home: &Home) -> Vec<IsolationMode> {
    let problem = self_test(home).await.err();
    let strongest = if problem.is_some() { Isolation::Folder } else { Isolation::Sandbox };
    let modes = [
        (Isolation::Shared, text!("isolation_shared"), None),
        (Isolation::Folder, text!("isolation_folder"), None),
        (Isolation::Sandbox, text!("isolation_sandbox"), problem),
    ];
    let describe = |(isolation, words, problem)| IsolationMode {
        isolation,
        words,
        problem,
        is_recommended: isolation == strongest,
    };
    modes.map(describe).into()
}
