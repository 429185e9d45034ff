//! Has the system keep `a2a-runtime start --all` running for this user, with no terminal and no window.
//!
//! Each system's code only writes a file and runs that system's tool, so all of it compiles and is tested everywhere.

mod job;
mod launchd;
mod logon_task;
mod manager;
pub mod stop;
mod systemd;
#[cfg(test)]
mod tests;
mod tools;

use std::path::PathBuf;

use a2a_base::home::users_home;
use a2a_base::{Home, Problem, problem, text};

use self::job::Job;
use self::manager::Manager;
use self::tools::SystemTools;
use crate::config::profile::{Choice, Profiles};
use crate::config::token::TokenStore;
use crate::control::snapshot::AgentSnapshot;

pub struct Installed {
    /// The file that describes the service.
    pub definition: PathBuf,
    /// What could keep it from working as the user expects.
    pub notes: Vec<Problem>,
}

/// Sets the service up, or replaces it, and starts it.
pub fn install(home: &Home) -> Result<Installed, Problem> {
    let profiles = Profiles::load(home)?;
    if profiles.all.is_empty() {
        profiles.choose(&Choice::default())?;
    }
    let (job, manager) = (Job::of_this_program(home)?, system_manager(home)?);
    let mut notes = manager.install(&job, &SystemTools)?;
    notes.extend(job.note_on_variables());
    notes.extend(notes_on_agents(home, &profiles));
    Ok(Installed { definition: manager.definition().to_owned(), notes })
}

/// Stops the service and removes it. Returns whether there was one.
pub fn remove(home: &Home) -> Result<bool, Problem> {
    system_manager(home)?.remove(&SystemTools)
}

/// Called as the service starts, so that an upgrade needs no new `service install`. A failure stops nothing.
pub fn bring_up_to_date(home: &Home) {
    let Ok(manager) = system_manager(home) else { return };
    match manager.bring_up_to_date(&home.root().to_string_lossy(), &SystemTools) {
        Ok(true) => tracing::info!("{}", text!("log_service_updated", definition = manager.definition())),
        Ok(false) => {}
        Err(problem) => tracing::warn!("{}", text!("log_service_not_updated", cause = problem.cause)),
    }
}

fn system_manager(home: &Home) -> Result<Box<dyn Manager>, Problem> {
    let user = job::user_id().ok_or_else(|| problem!(Process, "service_user_unknown"))?;
    Ok(match std::env::consts::OS {
        "windows" => Box::new(logon_task::LogonTask::new(home, user)),
        "macos" => Box::new(launchd::Launchd::new(&users_home()?, &user)),
        _ => {
            let chosen = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
            Box::new(systemd::Systemd::new(&chosen.unwrap_or(users_home()?.join(".config")), user))
        }
    })
}

fn notes_on_agents(home: &Home, profiles: &Profiles) -> Vec<Problem> {
    let mut notes = Vec::new();
    for profile in profiles.one_per_agent() {
        // Elsewhere the service runs only after a login, which unlocks the keychain.
        if cfg!(target_os = "linux") && TokenStore::of(profile) == Some(TokenStore::Keychain) {
            let command = format!("a2a-runtime token move file --profile {}", profile.key);
            notes.push(problem!(Token, "service_keychain", agent = profile.name()).with_command(command));
        }
        if AgentSnapshot::read(home, profile).holder.is_some_and(|holder| holder.program == "a2a-tray") {
            notes.push(problem!(Process, "service_beside_tray", agent = profile.name()));
        }
    }
    notes
}
