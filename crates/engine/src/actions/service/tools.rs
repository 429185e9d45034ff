//! Running `systemctl`, `launchctl` and `schtasks`.

use std::process::{Command, Stdio};

use a2a_base::disk::encoding;
use a2a_base::{Problem, problem};

pub trait Tools {
    /// What the command printed; if it failed, what it complained of.
    fn attempt(&self, command: &[&str]) -> Result<String, String>;

    fn run(&self, command: &[&str]) -> Result<(), Problem> {
        let failed =
            |words: String| problem!(Process, "service_tool_failed", command = command.join(" "), words = words);
        self.attempt(command).map(drop).map_err(failed)
    }
}

pub struct SystemTools;

impl Tools for SystemTools {
    fn attempt(&self, command: &[&str]) -> Result<String, String> {
        let output = Command::new(command[0]).args(&command[1..]).stdin(Stdio::null()).output();
        let output = output.map_err(|error| format!("{}: {error}", command[0]))?;
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| one_line(bytes));
        if output.status.success() {
            return Ok(stdout);
        }
        Err([stderr, stdout].into_iter().find(|words| !words.is_empty()).unwrap_or(output.status.to_string()))
    }
}

fn one_line(bytes: &[u8]) -> String {
    encoding::decode_lossy(bytes).split_whitespace().collect::<Vec<_>>().join(" ")
}
