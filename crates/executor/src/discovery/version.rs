//! Reads and compares the agents' versions.

use a2a_base::{Problem, problem};

use super::{Kind, Program};

/// The first word of `text` that looks like a version.
pub fn version_in(text: &str) -> Option<String> {
    let mut words = text.split_whitespace().map(|word| word.trim_start_matches('v'));
    words.find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.')).map(str::to_owned)
}

/// A version that is not known passes: a wrapper may have numbers of its own, or none.
pub fn require_version(kind: &Kind, program: &Program, version: Option<&str>, oldest: &str) -> Result<(), Problem> {
    let Some(version) = version.filter(|version| numbers(version) < numbers(oldest)) else { return Ok(()) };
    let (agent, path) = (kind.name, &program.path);
    let problem = problem!(Executor, "agent_too_old", agent = agent, version = version, path = path, oldest = oldest);
    Err(problem.with_command(kind.update_command))
}

/// A version that is not known is not.
pub fn is_at_least(version: Option<&str>, oldest: &str) -> bool {
    version.is_some_and(|version| numbers(version) >= numbers(oldest))
}

/// What follows a dash or a plus, such as `-beta.1`, does not count.
fn numbers(version: &str) -> Vec<u64> {
    let release = version.split(['-', '+']).next().unwrap_or_default();
    release.split('.').map_while(|number| number.parse().ok()).collect()
}
