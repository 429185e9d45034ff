//! Hermes' own notices, which stand where an answer or a tool's result would.

use crate::driver::Ending;

/// Hermes reports some failures as an answer, with exit code 0.
pub fn ending_of(answer: String) -> Ending {
    let notice = answer.trim_start().strip_prefix('⚠').map(|rest| rest.trim_start_matches(['\u{fe0f}', ' ']));
    match notice {
        Some(notice) if notice.starts_with("Reached maximum iterations") => Ending::TurnLimit,
        Some(notice) if notice.starts_with("No reply:") => Ending::Halted(notice.to_owned()),
        _ if answer.trim() == "(empty)" => Ending::Answer(String::new()),
        _ => Ending::Answer(answer),
    }
}

/// Whether a tool's result says that Hermes refused the call.
pub fn is_denial(result: &str) -> bool {
    result.split_once("\"error\": \"").is_some_and(|(_, error)| {
        ["BLOCKED", "Write denied", "Access denied", "Command denied"].iter().any(|words| error.starts_with(words))
    })
}

pub fn is_missing_session(output: &str) -> bool {
    output.lines().any(|line| line.starts_with("Session not found"))
}
