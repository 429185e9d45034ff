//! How an agent says that it has not done the task.

const REFUSAL_MARK: &str = "A2A_REFUSE";

/// Models like to set the mark in bold, and Chinese ones to follow it with a full-width colon.
pub fn refusal(answer: &str) -> Option<&str> {
    let is_dressing = |c: char| c.is_whitespace() || matches!(c, '*' | '`' | '#' | '>');
    let rest = answer.trim_start_matches(is_dressing).strip_prefix(REFUSAL_MARK)?.trim_start_matches(is_dressing);
    Some(rest.strip_prefix([':', '：'])?.trim_start_matches(is_dressing).trim_end())
}
