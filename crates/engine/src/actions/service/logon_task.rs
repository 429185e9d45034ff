//! Windows: a Task Scheduler task. Unlike a Windows service, it needs no administrator and can read the user's
//! Credential Manager.

use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem};

use super::job::{Job, unusable_path};
use super::manager::{self, Manager, xml_text};
use super::stop;
use super::tools::Tools;

pub struct LogonTask {
    home: Home,
    sid: String,
    /// All users' tasks share one list of names.
    name: String,
    xml_file: PathBuf,
}

impl LogonTask {
    pub fn new(home: &Home, sid: String) -> Self {
        let (name, xml_file) = (format!("A2A Runtime-{sid}"), home.state_dir().join("logon-task.xml"));
        Self { home: home.clone(), sid, name, xml_file }
    }
}

impl Manager for LogonTask {
    fn definition(&self) -> &Path {
        &self.xml_file
    }

    fn install(&self, job: &Job, tools: &dyn Tools) -> Result<Vec<Problem>, Problem> {
        let xml = xml(job, &self.sid)?;
        self.remove(tools)?;
        // The only encoding in which schtasks reads more than ASCII.
        let utf16: Vec<u8> = format!("\u{feff}{xml}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        manager::write(&self.xml_file, &utf16)?;
        tools.run(&["schtasks", "/Create", "/F", "/TN", &self.name, "/XML", &self.xml_file.to_string_lossy()])?;
        tools.run(&["schtasks", "/Run", "/TN", &self.name])?;
        Ok(Vec::new())
    }

    fn remove(&self, tools: &dyn Tools) -> Result<bool, Problem> {
        let exists = tools.attempt(&["schtasks", "/Query", "/TN", &self.name]).is_ok();
        // Before the process ends, or the task's timer might start another.
        if exists {
            tools.run(&["schtasks", "/Delete", "/F", "/TN", &self.name])?;
        }
        stop::request(&self.home)?;
        manager::delete(&self.xml_file).map(|()| exists)
    }
}

/// - `conhost --headless` gives the program a console that has no window.
/// - Task Scheduler restarts only what failed to start, so a timer tries each minute, and is ignored while we run.
/// - By default a task is ended after 72 hours or on battery, and has a low priority.
pub fn xml(job: &Job, sid: &str) -> Result<String, Problem> {
    let arguments = format!("--headless {} service run {}", quoted(&job.program)?, quoted(&job.home)?);
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Keeps A2A Runtime online. Remove it with: a2a-runtime service remove</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><UserId>{sid}</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT1M</Interval></Repetition>
      <StartBoundary>2020-01-01T00:00:00</StartBoundary>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>{sid}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>%SystemRoot%\System32\conhost.exe</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"#,
        arguments = xml_text(&arguments),
    ))
}

/// Windows replaces `%NAME%` with the variable of that name, if there is one, and offers no way to prevent it.
fn quoted(path: &str) -> Result<String, Problem> {
    let between_percent_signs = path.rsplit_once('%').into_iter().flat_map(|(before, _)| before.split('%').skip(1));
    let mut names = between_percent_signs.filter(|name| !name.is_empty() && !name.contains('='));
    if path.contains('"') || names.any(|name| std::env::var_os(name).is_some()) {
        return Err(unusable_path(path));
    }
    // A backslash would escape the closing quote.
    let trailing_backslashes = &path[path.trim_end_matches('\\').len()..];
    Ok(format!("\"{path}{trailing_backslashes}\""))
}
