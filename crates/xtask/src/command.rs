//! Running other programs.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

pub const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

pub fn repository() -> PathBuf {
    // Read at run time, so that a checkout still works after it was moved or copied with its target folder.
    let xtask = env::var_os("CARGO_MANIFEST_DIR").expect("xtask is started with `cargo xtask`");
    Path::new(&xtask).ancestors().nth(2).expect("xtask lies in crates/").to_owned()
}

pub fn target_folder() -> PathBuf {
    repository().join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// `arguments` are split at spaces.
pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.args(arguments.split(' ')).current_dir(repository());
    // These describe xtask itself. A build script watches them, so a plain `cargo` would then compile everything again.
    let is_about_xtask = |name: &str| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_about_xtask)) {
        command.env_remove(name);
    }
    command
}

pub trait Step {
    /// Names the command, runs it on the terminal and says how long it took.
    fn show(&mut self) -> Result<()>;

    /// What the command prints to stdout. The rest is kept back unless it fails.
    fn read(&mut self) -> Result<String>;

    fn quietly(&mut self) -> Result<()> {
        self.read().map(drop)
    }

    fn succeeds(&mut self) -> bool {
        self.quietly().is_ok()
    }
}

impl Step for Command {
    fn show(&mut self) -> Result<()> {
        let line = command_line(self);
        eprintln!("==> {line}");
        let started = Instant::now();
        let status = self.status().with_context(|| cannot_start(self))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        eprintln!("    done in {} s", started.elapsed().as_secs());
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stdin(Stdio::null()).output().with_context(|| cannot_start(self))?;
        let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        ensure!(output.status.success(), "`{}` failed ({})\n{stdout}{stderr}", command_line(self), output.status);
        Ok(stdout.into_owned())
    }
}

fn command_line(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem();
    program.into_iter().chain(command.get_args()).map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`: install it and put it on the PATH", command.get_program().display())
}
