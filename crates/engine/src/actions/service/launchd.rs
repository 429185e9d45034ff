//! macOS: a launchd agent. It lives in the desktop session, where the keychain is unlocked.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use a2a_base::{Problem, problem};

use super::job::Job;
use super::manager::{self, Manager, RESTART_DELAY, STOP_PATIENCE, xml_text};
use super::tools::Tools;
use crate::actions::location;

const LABEL: &str = "a2a.runtime.service";
const LOOK_AGAIN: Duration = Duration::from_millis(200);
/// launchd would otherwise end the process group of a service that has crashed.
const LEAVES_RUNS: &str = "<key>AbandonProcessGroup</key><true/>";

pub struct Launchd {
    plist_file: PathBuf,
    domain: String,
    service: String,
}

impl Launchd {
    pub fn new(user_home: &Path, uid: &str) -> Self {
        let plist_file = user_home.join("Library/LaunchAgents").join(format!("{LABEL}.plist"));
        Self { plist_file, domain: format!("gui/{uid}"), service: format!("gui/{uid}/{LABEL}") }
    }

    /// Returns whether it was loaded.
    fn unload(&self, tools: &dyn Tools) -> Result<bool, Problem> {
        let is_loaded = || tools.attempt(&["launchctl", "print", &self.service]).is_ok();
        if !is_loaded() {
            return Ok(false);
        }
        // This may return, with or without an error, while the runtime is still ending its tasks.
        let (outcome, began) = (tools.run(&["launchctl", "bootout", &self.service]), Instant::now());
        while is_loaded() {
            if began.elapsed() > STOP_PATIENCE {
                return Err(outcome.err().unwrap_or_else(super::stop::overdue));
            }
            std::thread::sleep(LOOK_AGAIN);
        }
        Ok(true)
    }
}

impl Manager for Launchd {
    fn definition(&self) -> &Path {
        &self.plist_file
    }

    fn install(&self, job: &Job, tools: &dyn Tools) -> Result<Vec<Problem>, Problem> {
        location::require_lasting(Path::new(&job.program))?;
        let session = tools.attempt(&["launchctl", "print", &self.domain]);
        session.map_err(|words| problem!(Process, "service_no_desktop", words = words))?;
        self.unload(tools)?;
        manager::write(&self.plist_file, plist(job).as_bytes())?;
        tools.run(&["launchctl", "enable", &self.service])?;
        tools.run(&["launchctl", "bootstrap", &self.domain, &self.plist_file.to_string_lossy()])?;
        Ok(Vec::new())
    }

    fn remove(&self, tools: &dyn Tools) -> Result<bool, Problem> {
        let existed = self.unload(tools)? || self.plist_file.exists();
        manager::delete(&self.plist_file).map(|()| existed)
    }

    /// launchd reads the file at the next login, since loading it now would stop the service. Until then, runs are safe
    /// in their own sessions.
    fn bring_up_to_date(&self, home: &str, _: &dyn Tools) -> Result<bool, Problem> {
        manager::amend(&self.plist_file, |plist| {
            let is_outdated =
                plist.contains(&format!(">{}<", xml_text(home))) && !plist.contains("AbandonProcessGroup");
            let (before, after) = plist.split_once("<key>Label</key>").filter(|_| is_outdated)?;
            Some(format!("{before}{LEAVES_RUNS}\n  <key>Label</key>{after}"))
        })
    }
}

/// Without `ProcessType`, launchd would throttle the agents' CPU and disk use.
pub fn plist(job: &Job) -> String {
    let entry = |(name, value)| format!("\n    <key>{name}</key><string>{}</string>", xml_text(value));
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>ProgramArguments</key>
  <array><string>{program}</string><string>start</string><string>--all</string></array>
  <key>EnvironmentVariables</key>
  <dict>{environment}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ThrottleInterval</key><integer>{restart_delay}</integer>
  {LEAVES_RUNS}
  <key>ExitTimeOut</key><integer>{stop_patience}</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
"#,
        program = xml_text(&job.program),
        environment = job.environment().map(entry).collect::<String>(),
        restart_delay = RESTART_DELAY.as_secs(),
        stop_patience = STOP_PATIENCE.as_secs(),
    )
}
