//! Opens a session with no prompt, to learn whether a program speaks the protocol and is logged in.

use std::path::Path;
use std::time::Duration;

use a2a_base::{Problem, json, problem};
use serde_json::{Value, json};
use tokio::process::Command;
use tokio::time::timeout;

use super::wire::{Connection, Message, PROTOCOL_VERSION, Refusal};
use crate::discovery::{Login, Program};
use crate::isolation::sandbox::Sandbox;
use crate::process::{Process, ProcessTree, Tail, first_words, last_words};

const PATIENCE: Duration = Duration::from_secs(90);
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

struct Handshake {
    process: Process,
    connection: Connection,
    stray: Tail,
}

pub async fn login(
    program: &Program,
    mut command: Command,
    folder: &Path,
    sandbox: Option<&Sandbox>,
) -> Result<Login, Problem> {
    let (connection, feed) = Connection::open();
    command.current_dir(folder);
    let tree = ProcessTree::new();
    let (process, _ports) = match sandbox {
        Some(sandbox) => sandbox.spawn(&command, feed, tree, &[]).await?,
        None => {
            (Process::spawn(command, feed, tree).map_err(|error| program.cannot_start(&error))?, Default::default())
        }
    };
    let mut handshake = Handshake { process, connection, stray: Tail::default() };
    let found = timeout(PATIENCE, handshake.open_session(program, folder)).await.ok().flatten();
    let Handshake { mut process, connection, stray } = handshake;
    connection.close();
    timeout(EXIT_PATIENCE, process.child.wait()).await.ok();
    let stderr = process.end(drop).await.stderr;
    found.unwrap_or_else(|| {
        let words = last_words(&format!("{}\n{stderr}", stray.text()));
        Err(problem!(Executor, "acp_not_spoken", program = program.path, words = words))
    })
}

impl Handshake {
    /// `None` if the program ends without an answer.
    async fn open_session(&mut self, program: &Program, folder: &Path) -> Option<Result<Login, Problem>> {
        let refused = |refusal: Refusal| match refusal.asks_for_login() {
            true => Ok(Login::LoggedOut),
            false => {
                Err(problem!(Executor, "acp_no_session", program = program.path, words = first_words(&refusal.words)))
            }
        };
        let greeting = match self.reply().await? {
            Ok(greeting) => greeting,
            Err(refusal) => return Some(refused(refusal)),
        };
        if greeting["protocolVersion"] != PROTOCOL_VERSION {
            let version = first_words(&greeting["protocolVersion"].to_string());
            return Some(Err(problem!(Executor, "acp_other_version", program = program.path, version = version)));
        }
        self.connection.request("session/new", json!({"cwd": folder.to_string_lossy(), "mcpServers": []}));
        let session = match self.reply().await? {
            Ok(session) => session,
            Err(refusal) => return Some(refused(refusal)),
        };
        // An empty session would stand in the owner's own list.
        if greeting["agentCapabilities"]["sessionCapabilities"]["delete"].is_object() {
            self.connection.request("session/delete", json!({"sessionId": session["sessionId"]}));
            timeout(EXIT_PATIENCE, self.reply()).await.ok();
        }
        Some(Ok(Login::LoggedIn))
    }

    async fn reply(&mut self) -> Option<Result<Value, Refusal>> {
        loop {
            let line = self.process.stdout.recv().await?;
            let record = line.find('{').and_then(|at| json::parse(&line.as_bytes()[at..]));
            match record.and_then(|record| self.connection.read(record)) {
                Some(Message::Reply(reply)) => return Some(reply),
                Some(Message::Request { id, .. }) => self.connection.answer_unknown_method(&id),
                Some(Message::Notification { .. }) => {}
                None => self.stray.push(line),
            }
        }
    }
}
