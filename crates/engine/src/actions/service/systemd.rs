//! Linux: a systemd user unit.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem};

use super::job::{Job, unusable_path};
use super::manager::{self, Manager, RESTART_DELAY, STOP_PATIENCE};
use super::tools::Tools;

const UNIT: &str = "a2a-runtime.service";
const RELOAD: [&str; 3] = ["systemctl", "--user", "daemon-reload"];
const KILL_MODE: &str = "\
# Runs outlive a crash. Asked to stop, the runtime ends them itself, and reports their tasks.
KillMode=process
";
/// With its comment, which tells it from an owner's own choice.
const EARLIER_KILL_MODE: &str = "\
# Only the runtime is asked to stop. It ends its agents itself, and reports their tasks.
KillMode=mixed
";

pub struct Systemd {
    unit_file: PathBuf,
    uid: String,
}

impl Systemd {
    pub fn new(config_folder: &Path, uid: String) -> Self {
        Self { unit_file: config_folder.join("systemd/user").join(UNIT), uid }
    }

    fn reach(&self, tools: &dyn Tools) -> Result<(), Problem> {
        tools.attempt(&RELOAD).map(drop).map_err(|words| problem!(Process, "service_no_systemd", words = words))
    }

    fn note_on_lingering(&self, tools: &dyn Tools) -> Option<Problem> {
        let lingers = tools.attempt(&["loginctl", "show-user", &self.uid, "--property=Linger"]);
        let note = || problem!(Process, "service_not_lingering").with_command("loginctl enable-linger");
        (lingers.as_deref() != Ok("Linger=yes")).then(note)
    }
}

impl Manager for Systemd {
    fn definition(&self) -> &Path {
        &self.unit_file
    }

    fn install(&self, job: &Job, tools: &dyn Tools) -> Result<Vec<Problem>, Problem> {
        let unit = unit(job)?;
        self.reach(tools)?;
        manager::write(&self.unit_file, unit.as_bytes())?;
        tools.run(&RELOAD)?;
        tools.run(&["systemctl", "--user", "enable", UNIT])?;
        tools.run(&["systemctl", "--user", "restart", UNIT])?;
        Ok(self.note_on_lingering(tools).into_iter().collect())
    }

    fn remove(&self, tools: &dyn Tools) -> Result<bool, Problem> {
        if !self.unit_file.exists() {
            return Ok(false);
        }
        self.reach(tools)?;
        // This fails for a unit that systemd never saw, which must not keep its file from being removed.
        if let Err(problem) = tools.run(&["systemctl", "--user", "disable", "--now", UNIT])
            && tools.attempt(&["systemctl", "--user", "is-active", UNIT]).is_ok()
        {
            return Err(problem);
        }
        manager::delete(&self.unit_file)?;
        tools.run(&RELOAD).map(|()| true)
    }

    fn bring_up_to_date(&self, home: &str, tools: &dyn Tools) -> Result<bool, Problem> {
        let is_outdated =
            |unit: &str| unit.contains(EARLIER_KILL_MODE) && unit.contains(&quoted(&format!("A2A_HOME={home}")));
        let change = |unit: &str| is_outdated(unit).then(|| unit.replace(EARLIER_KILL_MODE, KILL_MODE));
        // The running service then goes by the new line.
        Ok(manager::amend(&self.unit_file, change)? && tools.run(&RELOAD).map(|()| true)?)
    }
}

pub fn unit(job: &Job) -> Result<String, Problem> {
    // systemd refuses to start such a program, however it is written.
    if job.program.contains(['"', '\'', '\\']) {
        return Err(unusable_path(&job.program));
    }
    let line = |(name, value)| format!("Environment={}\n", quoted(&format!("{name}={value}")));
    Ok(format!(
        "\
# Written by `a2a-runtime service install`. Keep your own changes in `systemctl --user edit a2a-runtime`.
[Unit]
Description=A2A Runtime
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart={program} start --all
{environment}Restart=always
RestartSec={restart_delay}
{KILL_MODE}TimeoutStopSec={stop_patience}
# An agent that runs out of memory fails its own task, not the others.
OOMPolicy=continue

[Install]
WantedBy=default.target
",
        program = quoted(&job.program),
        environment = job.environment().map(line).collect::<String>(),
        restart_delay = RESTART_DELAY.as_secs(),
        stop_patience = STOP_PATIENCE.as_secs(),
    ))
}

/// `$` needs no care: it is special only in a command's arguments.
fn quoted(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
}
