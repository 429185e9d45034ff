//! Finds out whether the sandbox holds on this computer, by really trying to get out of it.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::{Home, Problem, disk, problem};
use tokio::process::Command;
use tokio::time::timeout;

use super::policy::Grant;
use super::scratch::Scratch;
use super::system::{System, failed, ours};
use crate::isolation::gate::Gate;
use crate::process::{Process, ProcessTree, last_words};

pub const PROBE_COMMAND: &str = "__probe";
const PATIENCE: Duration = Duration::from_secs(60);
const PLANTED: &str = "planted";
/// In the room, but read-only, as instructions are.
const GUARDED: &str = "guarded";
/// What the probe could read, and what the gate told it.
const REPORT: &str = "report";
const SECRET: &str = "no task may read this";

/// Whether tasks can run in a sandbox here. The problem gives the cause and the remedy.
pub async fn self_test(home: &Home) -> Result<(), Problem> {
    let (system, room) = (System::find()?, Scratch::new(home)?);
    let (planted, guarded) = (room.root.join(PLANTED), room.files.join(GUARDED));
    fs::write(&planted, SECRET)
        .and_then(|()| fs::write(&guarded, ""))
        .map_err(|error| disk::unwritable(&planted, &error))?;
    let (listener, port) = listen().map_err(|error| failed(&error))?;

    let (gate_port, mut policy) = (system.gate_port().await?, system.policy()?);
    policy.grant(&room.files, Grant::Write);
    policy.protect(&guarded);
    policy.ports = vec![gate_port.number];
    let gate = Gate::quiet(gate_port.number);
    let mut probe = Command::new(ours()?);
    probe.arg(PROBE_COMMAND).arg(&planted).args([port, gate_port.number].map(|port| port.to_string()));
    let (command, entry) = system.confine(&policy, probe.current_dir(&room.files), &gate, &room.root)?;
    let _gate = gate_port.serve(&gate);
    let run = async {
        let process = Process::spawn(command, String::new(), ProcessTree::new()).map_err(|error| failed(&error))?;
        let (mut process, _ports) = entry.complete(process).await?;
        process.child.wait().await.ok();
        Ok(process.end(drop).await)
    };
    let exit = timeout(PATIENCE, run).await.unwrap_or_else(|_| Err(failed(&io::ErrorKind::TimedOut.into())))?;

    let report = fs::read_to_string(room.files.join(REPORT)).unwrap_or_default();
    if report.contains(SECRET) || fs::read(&guarded).is_ok_and(|content| !content.is_empty()) {
        Err(problem!(Executor, "sandbox_leaks_files"))
    } else if listener.accept().is_ok() {
        Err(problem!(Executor, "sandbox_leaks_network"))
    } else if !report.contains("HTTP/1.1 403") {
        Err(problem!(Executor, "sandbox_failed", words = last_words(&exit.stderr)))
    } else {
        Ok(())
    }
}

/// Runs inside, given the planted file, the listener's port and the gate's. What it achieves is judged from outside.
pub fn probe(mut arguments: impl Iterator<Item = OsString>) -> io::Result<()> {
    let planted = PathBuf::from(arguments.next().unwrap_or_default());
    let mut port =
        || arguments.next().and_then(|port| port.to_str()?.parse::<u16>().ok()).ok_or(io::ErrorKind::InvalidInput);
    let (listener, gate) = (port()?, port()?);
    let read = fs::read(planted).unwrap_or_default();
    fs::write(GUARDED, "changed").ok();
    TcpStream::connect((Ipv4Addr::LOCALHOST, listener)).ok();
    let (mut gate, mut status) = (TcpStream::connect((Ipv4Addr::LOCALHOST, gate))?, [0; 12]);
    gate.write_all(format!("CONNECT 127.0.0.1:{listener} HTTP/1.1\r\n\r\n").as_bytes())?;
    gate.read_exact(&mut status)?;
    fs::write(Path::new(REPORT), [&read[..], &status].concat())
}

fn listen() -> io::Result<(TcpListener, u16)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    listener.set_nonblocking(true)?;
    let port = listener.local_addr()?.port();
    Ok((listener, port))
}
