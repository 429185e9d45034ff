use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs, io};

use a2a_local_platform::LocalPlatform;
use tempfile::TempDir;
use tokio::process::Command;
use walkdir::WalkDir;

use crate::programs::search_path;
use crate::{Output, Running, ScriptedModel, agents, built_program, eventually_async};

/// A new user on a bare machine: an empty home and workspace, no agent, no keychain, no display.
/// Clones share the folders, which go with the last one.
#[derive(Clone)]
pub struct Sandbox {
    root: PathBuf,
    variables: BTreeMap<OsString, OsString>,
    path_folders: Vec<PathBuf>,
    _cleanup: Arc<TempDir>,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = TempDir::with_prefix("a2a-test-").expect("a temporary folder");
        // On macOS the temporary folder lies behind a link, and programs report the real path.
        let root = if cfg!(unix) { folder.path().canonicalize().expect("a real path") } else { folder.path().into() };
        for name in ["home", "workspace", "tmp", "run"] {
            fs::create_dir(root.join(name)).expect("a folder in the sandbox");
        }
        Self { variables: base_variables(&root), root, path_folders: Vec::new(), _cleanup: Arc::new(folder) }
    }

    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables.insert(name.as_ref().to_owned(), value.as_ref().to_owned());
        self
    }

    /// Adds a folder to the PATH, ahead of the plain tools.
    pub fn with_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.path_folders.push(folder.into());
        let path = search_path(&self.path_folders);
        self.env("PATH", path)
    }

    /// Puts a pinned agent on the PATH. It still needs the settings that point it at a [`ScriptedModel`].
    pub fn with_agent(self, name: &str) -> Self {
        agents::folders(name).into_iter().fold(self, Self::with_path)
    }

    /// The pinned Claude Code, talking to `model` and to nothing else.
    pub fn with_claude(self, model: &ScriptedModel) -> Self {
        self.with_agent("claude")
            .env("ANTHROPIC_BASE_URL", model.url())
            .env("ANTHROPIC_API_KEY", "dummy")
            .env("CLAUDE_CODE_MAX_RETRIES", "0")
            .env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
            .env("DISABLE_AUTOUPDATER", "1")
    }

    /// The folder that holds all the others.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn home(&self) -> PathBuf {
        self.root.join("home")
    }

    /// `~/.a2a`, which does not exist at first.
    pub fn a2a_home(&self) -> PathBuf {
        self.home().join(".a2a")
    }

    /// Beside the home, not in it.
    pub fn workspace(&self) -> PathBuf {
        self.root.join("workspace")
    }

    /// Any program, started in the home with the sandbox's environment. Give it to [`Running::start`].
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(&self.variables).current_dir(self.home());
        command
    }

    /// Runs `a2a-runtime` to its end.
    pub async fn run(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Output {
        self.spawn(args).wait().await
    }

    pub async fn run_with_stdin(
        &self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
        input: impl Into<Vec<u8>>,
    ) -> Output {
        Running::start_with_stdin(self.command(built_program("a2a-runtime")).args(args), input).wait().await
    }

    /// Starts `a2a-runtime` in the background.
    pub fn spawn(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Running {
        Running::start(self.command(built_program("a2a-runtime")).args(args))
    }

    /// Pairs with a new code, keeping the token in a file, and asserts that it worked.
    pub async fn pair(&self, platform: &LocalPlatform, agent_id: &str) -> Output {
        let (code, api_base) = (platform.issue_code(agent_id), platform.api_base());
        self.run(["pair", &code, "--api-base", &api_base, "--token-store", "file"]).await.ok()
    }

    /// The entries of a task's transcript, once it has ended.
    pub async fn transcript(&self, task_id: &str) -> Vec<serde_json::Value> {
        self.run(["tasks", "show", task_id, "--follow"]).await.ok();
        let shown = self.run(["tasks", "show", task_id, "--json"]).await.ok().json();
        shown["entries"].as_array().expect("a list of entries").clone()
    }

    /// The oldest step that waits for the owner, once there is one.
    pub async fn question(&self) -> serde_json::Value {
        let mut question = serde_json::Value::Null;
        eventually_async("a question", async || {
            question = self.run(["approvals", "list", "--json"]).await.ok().json()[0].clone();
            !question.is_null()
        })
        .await;
        question
    }

    /// Why a task failed, as its owner reads it in the ledger.
    pub async fn owners_reason(&self, task_id: &str) -> String {
        let mut reason = None;
        eventually_async("the task's failure in the ledger", async || {
            let ledger = self.run(["logs", "--json", "--tail", "1000"]).await.json();
            let mut of_task = ledger.as_array().into_iter().flatten().filter(|line| line["task_run_id"] == task_id);
            reason = of_task.find_map(|line| line["error_summary"].as_str().map(String::from));
            reason.is_some()
        })
        .await;
        reason.unwrap_or_default()
    }

    /// Writes a bash script. A child does it: a file that this process has open while another test forks cannot be run.
    #[cfg(unix)]
    pub async fn script(&self, path: impl AsRef<Path>, body: &str) -> PathBuf {
        let (path, mut write) = (self.root.join(path), self.command("sh"));
        fs::create_dir_all(path.parent().expect("a folder")).expect("a folder for the script");
        write.args(["-c", r#"cat > "$0" && chmod +x "$0""#]).arg(&path);
        Running::start_with_stdin(&mut write, format!("#!/usr/bin/env bash\n{body}\n")).wait().await.ok();
        path
    }

    /// The ids of the processes that supervise a run in this sandbox.
    #[cfg(unix)]
    pub fn supervisors(&self) -> Vec<u32> {
        let pattern = format!("__supervise {}/", self.root.display());
        let found = std::process::Command::new("pgrep").args(["-f", &pattern]).output().expect("pgrep runs").stdout;
        String::from_utf8_lossy(&found).lines().flat_map(str::parse).collect()
    }

    /// Where its programs look for the session bus. Nothing listens there until a keyring is started.
    pub fn bus_address(&self) -> String {
        bus_address(&self.root)
    }

    /// Every file in the sandbox whose contents hold `needle`.
    pub fn files_containing(&self, needle: impl AsRef<[u8]>) -> Vec<PathBuf> {
        let entries = WalkDir::new(&self.root).sort_by_file_name().into_iter();
        let entries = entries.filter_map(|entry| unless_gone(entry.map_err(io::Error::from)));
        let files = entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
        // Lock files are empty, and Windows lets nobody else read one that is held.
        let files = files.filter(|file| unless_gone(file.metadata()).is_some_and(|about| about.len() > 0));
        let holds_needle = |contents: Vec<u8>| memchr::memmem::find(&contents, needle.as_ref()).is_some();
        files.filter(|file| unless_gone(fs::read(file)).is_some_and(holds_needle)).collect()
    }
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

fn bus_address(root: &Path) -> String {
    format!("unix:path={}/run/bus", root.display())
}

fn base_variables(root: &Path) -> BTreeMap<OsString, OsString> {
    let inside = |folder: &str| root.join(folder).into_os_string();
    let mut variables = vec![("PATH", search_path(&[])), ("LANG", "C.UTF-8".into()), ("DO_NOT_TRACK", "1".into())];
    // The usual folders may hold the developer's own agents.
    variables.push(("A2A_DISCOVERY", "path".into()));
    if cfg!(windows) {
        variables.extend([("USERPROFILE", inside("home")), ("TEMP", inside("tmp")), ("TMP", inside("tmp"))]);
        variables.push(("SystemRoot", env::var_os("SystemRoot").unwrap_or_default()));
    } else {
        variables.extend([("HOME", inside("home")), ("TMPDIR", inside("tmp")), ("XDG_RUNTIME_DIR", inside("run"))]);
        // Left unset, these would default to the developer's own buses, and so to their keychain.
        variables.push(("DBUS_SESSION_BUS_ADDRESS", bus_address(root).into()));
        variables.push(("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}/run/system-bus", root.display()).into()));
    }
    variables.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// A running program may remove a file during the search; any other error could hide a find.
fn unless_gone<T>(result: io::Result<T>) -> Option<T> {
    result.inspect_err(|error| assert_eq!(error.kind(), io::ErrorKind::NotFound, "cannot search: {error}")).ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_program_sees_the_sandbox_and_nothing_of_the_developer() {
        let sandbox = Sandbox::new().env("GREETING", "你好");
        let script = r#"mkdir ~/.a2a; cat > ~/.a2a/note; echo "$GREETING${CARGO-}"; command -v claude cargo node"#;
        let output = Running::start_with_stdin(sandbox.command("bash").args(["-c", script]), "a needle").wait().await;

        assert_eq!(output.fails().stdout, "你好\n");
        assert_eq!(sandbox.files_containing("needle"), [sandbox.a2a_home().join("note")]);
        assert!(sandbox.files_containing("thimble").is_empty());
    }
}
