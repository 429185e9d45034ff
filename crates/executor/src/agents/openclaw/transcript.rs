//! OpenClaw prints nothing until a turn ends, and of a failure only a summary. Its transcript has each model call, with
//! its tokens, steps and error. That lies in SQLite, which the Node that runs OpenClaw can read for us.

use std::path::{Path, PathBuf};

use a2a_base::json;

use super::reply::usage_in;
use crate::contract::Usage;
use crate::discovery::Program;
use crate::driver::{Ending, Turn, TurnRecord, read_stored_steps};

const SCRIPT: &str = include_str!("transcript.js");

/// Brings `record` up to date. It stays as it is if the transcript cannot be read.
pub async fn read(turn: &Turn<'_>, agent_folder: &Path, key: &str, record: &mut TurnRecord) {
    let since = record.began.as_millisecond().to_string();
    let script = || {
        let node = node(turn.program).filter(|_| agent_folder.parent().is_some_and(Path::is_dir))?;
        let mut command = turn.reading_command(&node);
        command.args(["-e", SCRIPT]).arg(agent_folder).args([key, &since]);
        Some(command)
    };
    let messages = read_stored_steps(script, record, turn.run).await;
    // An answer comes with its own counts.
    let Some(messages) = messages.filter(|_| !matches!(record.ending, Some(Ending::Answer(_)))) else { return };
    record.may_miss_tools = false;
    let usage = messages.iter().map(|message| usage_in(&message["usage"])).fold(Usage::default(), Usage::plus);
    if usage.tokens() > record.usage.tokens() {
        record.usage = usage;
    }
    let tools = messages.iter().filter_map(|message| message["tools"].as_array()).flatten();
    for tool in tools.skip(record.tools_used()) {
        record.tool_used(tool.as_str().unwrap_or_default(), turn.run);
    }
    if let (Some(Ending::Error(error)), Some(last)) = (&mut record.ending, messages.last())
        && let Some(words) = json::as_string(&last["error"])
    {
        error.status = json::as_string(&last["status"]).and_then(|code| code.parse().ok());
        error.words = words;
    }
}

/// OpenClaw's own installer keeps a Node beside the program, and off the PATH.
pub fn node(program: &Program) -> Option<PathBuf> {
    let own = program.path.ancestors().nth(2).map(|prefix| prefix.join("tools/node/bin/node"));
    own.filter(|node| node.is_file()).or_else(|| program.find("node"))
}
