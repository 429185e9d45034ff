//! OpenClaw prints nothing until a turn ends, and of a failure only a summary. Its transcript has each model call, with
//! its tokens, tools and error. That lies in SQLite, which the Node that runs OpenClaw can read for us.

use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::json;
use serde_json::Value;

use super::reply::usage_in;
use crate::contract::Usage;
use crate::discovery::Program;
use crate::driver::{Ending, Turn, TurnRecord};
use crate::process::ask;

const SCRIPT: &str = include_str!("transcript.js");
const PATIENCE: Duration = Duration::from_secs(20);

/// Brings `record` up to date. It stays as it is if the transcript cannot be read.
pub async fn read(turn: &Turn<'_>, agent_folder: &Path, key: &str, record: &mut TurnRecord) {
    let Some(messages) = messages(turn.program, agent_folder, key, record.began.as_millisecond()).await else { return };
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

async fn messages(program: &Program, agent_folder: &Path, key: &str, since: i64) -> Option<Vec<Value>> {
    let mut command = program.command_for(&node(program).filter(|_| agent_folder.parent().is_some_and(Path::is_dir))?);
    command.args(["-e", SCRIPT]).arg(agent_folder).args([key, &since.to_string()]);
    let reply = ask(command, PATIENCE, true).await.ok().filter(|reply| reply.exit.succeeded())?;
    Some(reply.stdout.lines().filter_map(|line| json::parse(line.as_bytes())).collect())
}
