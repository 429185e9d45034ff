//! The program on disk, which a restart puts in this process's place.

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::OnceLock;
use std::time::Duration;

use a2a_base::{Problem, Text, logging, problem, text};
use tokio::process::{Child, Command};
use tokio::time::timeout;

use super::restart_order::Order;

/// Comes before the other arguments, and is printed if they would work.
const REHEARSAL: &str = "__rehearse";
/// Tells a successor the id of the order that has started it.
const ORDER_VARIABLE: &str = "A2A_RESTART_ORDER";
/// macOS and virus scanners examine a new program before its first start.
const REHEARSAL_PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_COMPLAINT: usize = 600;

static PROGRAM: OnceLock<PathBuf> = OnceLock::new();

/// Makes this process one that can be restarted. Call it before starting an engine, or any other program.
pub fn offer() {
    if env::var_os(ORDER_VARIABLE).is_some() {
        a2a_executor::reap_inherited_children();
    }
    let Ok(running) = env::current_exe() else { return };
    // An upgrade may point a link elsewhere, and Linux forgets the path of a file that has been replaced.
    let as_called =
        env::args_os().next().and_then(|name| which::which(name).ok()).and_then(|path| std::path::absolute(path).ok());
    let is_this = |path: &PathBuf| dunce::canonicalize(path).ok() == dunce::canonicalize(&running).ok();
    PROGRAM.set(as_called.filter(is_this).unwrap_or(running)).ok();
}

/// The command line for a front end to parse.
pub fn arguments() -> Vec<OsString> {
    env::args_os().enumerate().filter(|(place, word)| *place != 1 || word != REHEARSAL).map(|(_, word)| word).collect()
}

/// A front end calls this where nothing more could keep it from starting its engine, and exits if it gets `true`.
pub fn passes_rehearsal() -> bool {
    let is_rehearsal = env::args_os().nth(1).is_some_and(|word| word == REHEARSAL);
    if is_rehearsal {
        writeln!(io::stdout(), "{REHEARSAL}").ok();
    }
    is_rehearsal
}

pub(crate) fn is_offered() -> bool {
    PROGRAM.get().is_some()
}

/// The ordered process counts too: it takes its agents back if its successor does not start.
pub(crate) fn is_heir_to(order: &Order) -> bool {
    order.pid == std::process::id() || env::var(ORDER_VARIABLE).is_ok_and(|id| id == order.id)
}

/// The file itself, wherever a link leads.
pub(crate) fn program_on_disk() -> PathBuf {
    let program = PROGRAM.get().cloned().or_else(|| env::current_exe().ok()).unwrap_or_default();
    dunce::canonicalize(&program).unwrap_or(program)
}

/// Has the program on disk go through its start, short of running anything.
pub(crate) async fn rehearse(arguments: &[OsString]) -> Result<(), Problem> {
    let (program, arguments) = (program()?, [&[REHEARSAL.into()], arguments].concat());
    let tried = try_out(program, &arguments, |said| said == REHEARSAL.as_bytes()).await;
    tried.map_err(|cause| does_not_start(program, &cause))
}

/// Runs a program that should end at once, and print what is expected.
pub(crate) async fn try_out(
    program: &Path,
    arguments: &[OsString],
    is_expected: fn(&[u8]) -> bool,
) -> Result<(), Text> {
    let mut command = Command::new(program);
    command.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
    match timeout(REHEARSAL_PATIENCE, command.output()).await {
        Ok(Ok(output)) if output.status.success() && is_expected(output.stdout.trim_ascii()) => Ok(()),
        Ok(Ok(output)) => Err(match String::from_utf8_lossy(&output.stderr).trim() {
            "" => text!("restart_said_nothing", status = output.status.to_string()),
            complaint => Text::verbatim(complaint).shortened(LONGEST_COMPLAINT),
        }),
        Ok(Err(error)) => Err(Text::verbatim(&error.to_string())),
        Err(_) => Err(text!("restart_no_answer", waited = REHEARSAL_PATIENCE)),
    }
}

pub(crate) fn start(arguments: &[OsString], order_id: &str) -> Result<Child, Problem> {
    let program = program()?;
    logging::flush();
    let started = replace_with(Command::new(program).args(arguments).env(ORDER_VARIABLE, order_id));
    started.map_err(|error| does_not_start(program, &Text::verbatim(&error.to_string())))
}

/// The successor keeps the process, so a terminal, systemd and launchd see no end. Every lock and port is closed on the way.
#[cfg(unix)]
fn replace_with(command: &mut Command) -> io::Result<Child> {
    Err(std::os::unix::process::CommandExt::exec(command.as_std_mut()))
}

/// Windows cannot replace a process's program.
#[cfg(windows)]
fn replace_with(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

fn program() -> Result<&'static Path, Problem> {
    let program = PROGRAM.get().map_or(Path::new(""), PathBuf::as_path);
    if program.is_file() { Ok(program) } else { Err(problem!(Process, "restart_program_gone", path = program)) }
}

fn does_not_start(program: &Path, cause: &Text) -> Problem {
    problem!(Process, "restart_program_fails", path = program, cause = cause)
}
