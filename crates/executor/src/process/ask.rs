//! Runs a short command to its end.

use std::io;
use std::time::Duration;

use serde_json::Value;
use tokio::process::Command;
use tokio::time::timeout;

use super::{Exit, Process, ProcessTree, overlong_start};

const LONGEST_REPLY: usize = 4 << 20;

pub struct Reply {
    pub stdout: String,
    pub exit: Exit,
}

impl Reply {
    pub fn json(&self) -> Option<Value> {
        a2a_base::json::document_in(&self.stdout)
    }
}

/// A login shell may start helpers, such as ssh-agent, that are the user's and must stay: `ends_all` is false for it.
pub async fn ask(command: Command, patience: Duration, ends_all: bool) -> io::Result<Reply> {
    let mut process = Process::spawn(command, String::new(), ProcessTree::new())?;
    let mut stdout = String::new();
    let mut keep = |line: String| {
        if stdout.len() + line.len() < LONGEST_REPLY && overlong_start(&line).is_none() {
            stdout.extend([&line, "\n"]);
        }
    };
    let until_exit = async {
        loop {
            tokio::select! {
                Some(line) = process.stdout.recv() => keep(line),
                _ = process.child.wait() => break,
            }
        }
    };
    let is_late = timeout(patience, until_exit).await.is_err();
    if !is_late && !ends_all {
        process.spare_descendants();
    }
    let exit = process.end(keep).await;
    if is_late { Err(io::ErrorKind::TimedOut.into()) } else { Ok(Reply { stdout, exit }) }
}
