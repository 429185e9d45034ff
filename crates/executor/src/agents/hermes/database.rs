//! `hermes chat -Q` prints no steps, and its log only names the tools. Its `state.db` has each message as it comes.
//! That is SQLite, which the Python that runs Hermes can read for us.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::discovery::Program;
use crate::driver::{Turn, TurnRecord, read_stored_steps};

const SCRIPT: &str = include_str!("database.py");
const LONGEST_FIRST_LINE: u64 = 4096;

pub async fn read(turn: &Turn<'_>, python: &Path, profile_folder: &Path, record: &mut TurnRecord) {
    let (session, since) = (record.session.as_ref().map(|session| session.id.clone()), record.began.as_millisecond());
    let script = || {
        let mut command = turn.reading_command(python);
        // It imports nothing from the folders or variables that a task could have touched.
        command.args(["-I", "-S", "-c", SCRIPT]).arg(profile_folder.join("state.db"));
        command.args([session.as_ref()?, &since.to_string()]);
        Some(command)
    };
    read_stored_steps(script, record, turn.run).await;
}

/// Never just any Python on the PATH: on macOS and Windows that may be a stub which opens an installer.
pub fn python(program: &Program, hermes_home: &Path) -> Option<PathBuf> {
    let real = dunce::canonicalize(&program.path).ok()?;
    let installers = hermes_home.join("hermes-agent").join("venv");
    let elsewhere = match cfg!(windows) {
        true => [real.with_file_name("python.exe"), installers.join("Scripts").join("python.exe")],
        false => [real.with_file_name("python"), installers.join("bin").join("python")],
    };
    interpreter_of(&real).into_iter().chain(elsewhere).find(|python| python.is_file())
}

fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let first_line = BufReader::new(File::open(script).ok()?.take(LONGEST_FIRST_LINE)).lines().next()?.ok()?;
    let interpreter = Path::new(first_line.strip_prefix("#!")?.split_whitespace().next()?);
    interpreter.file_name()?.to_str()?.starts_with("python").then(|| interpreter.to_owned())
}
