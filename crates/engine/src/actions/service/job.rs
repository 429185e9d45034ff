//! What the service runs, as text that every system's file can hold.

use std::env;
use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem, problem};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// What the runtime itself reads, and a service would not inherit. Agents get theirs from the login shell.
const CARRIED_OVER: &str = "HTTPS_PROXY https_proxy HTTP_PROXY http_proxy ALL_PROXY all_proxy NO_PROXY no_proxy \
    SSL_CERT_FILE SSL_CERT_DIR XDG_CURRENT_DESKTOP A2A_DISCOVERY A2A_REPLY_TIMEOUT";

pub struct Job {
    pub program: String,
    pub home: String,
    pub variables: Vec<(&'static str, String)>,
}

impl Job {
    pub fn of_this_program(home: &Home) -> Result<Self, Problem> {
        let program =
            env::current_exe().map_err(|error| problem!(Process, "service_program_unknown", error = error))?;
        // A Windows task cannot set variables, and gets those of the user's account.
        let names = CARRIED_OVER.split(' ').filter(|_| !cfg!(windows));
        let variables = names.filter_map(|name| Some((name, env::var(name).ok().filter(|value| is_plain(value))?)));
        Ok(Self { program: text_of(&lasting(program))?, home: text_of(home.root())?, variables: variables.collect() })
    }

    pub fn environment(&self) -> impl Iterator<Item = (&str, &str)> {
        let carried_over = self.variables.iter().map(|(name, value)| (*name, value.as_str()));
        [("A2A_HOME", self.home.as_str())].into_iter().chain(carried_over)
    }

    pub fn note_on_variables(&self) -> Option<Problem> {
        let names: Vec<&str> = self.variables.iter().map(|(name, _)| *name).collect();
        (!names.is_empty()).then(|| problem!(Network, "service_variables", names = names.join(", ")))
    }
}

/// The uid, or on Windows the SID, which unlike the account's name is the same in every kind of session.
pub fn user_id() -> Option<String> {
    let (mut system, pid) = (System::new(), sysinfo::get_current_pid().ok()?);
    let details = ProcessRefreshKind::nothing().with_user(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
    Some(system.process(pid)?.user_id()?.to_string())
}

pub fn unusable_path(path: &str) -> Problem {
    problem!(Input, "service_path_unusable", path = path)
}

/// A link on the PATH outlives an upgrade that moves the program to another version's folder.
fn lasting(program: PathBuf) -> PathBuf {
    let real = dunce::canonicalize(&program).ok();
    let mut on_path = which::which_all(program.file_name().unwrap_or_default().to_owned()).into_iter().flatten();
    on_path
        .find(|link| link.is_absolute() && real.is_some() && dunce::canonicalize(link).ok() == real)
        .unwrap_or(program)
}

fn text_of(path: &Path) -> Result<String, Problem> {
    let text = path.to_str().filter(|text| is_plain(text));
    text.map(Into::into).ok_or_else(|| unusable_path(&path.to_string_lossy()))
}

fn is_plain(text: &str) -> bool {
    !text.is_empty() && !text.contains(char::is_control)
}
