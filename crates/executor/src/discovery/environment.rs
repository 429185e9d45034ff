//! The variables that an agent is started with.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use a2a_base::net::proxy::{self, Proxies};
use serde::{Deserialize, Serialize};

use super::secret_values::remember_found;

/// Set by a Claude Code or Codex that we were started from, or by a shell for itself.
const NOT_INHERITED: &[&str] = &[
    "CLAUDECODE",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ID",
    "CLAUDE_CODE_SSE_PORT",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CODEX_THREAD_ID",
    "APPDIR",
    "APPIMAGE",
    "ARGV0",
    "OWD",
    "OLDPWD",
    "PWD",
    "SHLVL",
    "_",
];

pub type Variables = BTreeMap<OsString, OsString>;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Pairs", into = "Pairs")]
pub struct Environment(Variables);

/// JSON has only text for its keys, and a variable's name need not be text.
type Pairs = Vec<(OsString, OsString)>;

impl From<Pairs> for Environment {
    fn from(pairs: Pairs) -> Self {
        Self(pairs.into_iter().collect())
    }
}

impl From<Environment> for Pairs {
    fn from(environment: Environment) -> Self {
        environment.0.into_iter().collect()
    }
}

impl Environment {
    /// This process's variables, less what breaks agents.
    pub fn inherited() -> Self {
        Self::without_ours(env::vars_os().collect())
    }

    /// What came from the account, as it was at `first`, follows it. What this process was given apart from that stays.
    pub fn following_account(mut self, first: &Variables, now: Variables) -> Self {
        if now.is_empty() {
            return self;
        }
        self.0.retain(|name, value| first.get(name) != Some(value));
        self.completed_by(Self::without_ours(now))
    }

    /// Completed by the login shell's variables and the proxy in force, and overruled by what a mapping sets.
    pub fn for_agents(self, of_shell: Variables, mapped: &BTreeMap<String, String>) -> Self {
        let mut environment = self.completed_by(Self::without_ours(of_shell));
        environment.use_proxies();
        environment.remember_secrets();
        for (name, value) in mapped {
            // Programs differ in which spelling they prefer, and the mapping's must count.
            let spellings = proxy::VARIABLES.iter().filter(|spelling| spelling.eq_ignore_ascii_case(name));
            spellings.for_each(|spelling| environment.remove(spelling));
            environment.set(name, value);
        }
        environment
    }

    pub fn remember_secrets(&self) {
        self.0.iter().for_each(|(name, value)| remember_found(&name.to_string_lossy(), &value.to_string_lossy()));
    }

    /// An empty value counts as unset.
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(&canonical(name.as_ref())).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn set(&mut self, name: &str, value: impl Into<OsString>) {
        self.0.insert(canonical(name.as_ref()), value.into());
    }

    pub fn variables(&self) -> &Variables {
        &self.0
    }

    pub fn folder(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(|folder| a2a_base::home::expand_tilde(Path::new(folder)))
    }

    pub fn home(&self) -> PathBuf {
        self.folder(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).or_else(env::home_dir).unwrap_or_default()
    }

    /// The PATH, less relative entries: those would run a program that a task left in the workspace.
    pub fn path(&self) -> Vec<PathBuf> {
        env::split_paths(self.get("PATH").unwrap_or_default()).filter(|folder| folder.is_absolute()).collect()
    }

    pub fn set_path(&mut self, folders: impl IntoIterator<Item = PathBuf>) {
        let mut unique = Vec::new();
        for folder in folders {
            if !unique.contains(&folder) && env::join_paths([&folder]).is_ok() {
                unique.push(folder);
            }
        }
        self.set("PATH", env::join_paths(unique).unwrap_or_default());
    }

    fn remove(&mut self, name: &str) {
        self.0.remove(&canonical(name.as_ref()));
    }

    /// An agent reads no system's settings, only its variables.
    fn use_proxies(&mut self) {
        let proxies = Proxies::given(|name| Some(self.get(name)?.to_str()?.to_owned()));
        let Some(variables) = proxies.as_variables() else { return };
        proxy::VARIABLES.iter().for_each(|name| self.remove(name));
        variables.into_iter().for_each(|(name, value)| self.set(name, value));
    }

    fn without_ours(variables: Variables) -> Self {
        let app_image = variables.get(OsStr::new("APPDIR")).map(PathBuf::from).filter(|dir| dir.parent().is_some());
        let inherited = variables.into_iter().filter_map(|(name, value)| {
            let name = canonical(&name);
            if name.to_str().is_some_and(|name| name.starts_with("A2A_") || NOT_INHERITED.contains(&name)) {
                return None;
            }
            Some((name, if let Some(folder) = &app_image { without_folder(value, folder)? } else { value }))
        });
        Self(inherited.collect())
    }

    /// Our own variables win. The shell's PATH keeps its order, behind the folders that only we have.
    fn completed_by(self, mut shell: Self) -> Self {
        let (own_path, shell_path) = (self.path(), shell.path());
        shell.0.extend(self.0);
        shell.set_path(own_path.into_iter().filter(|folder| !shell_path.contains(folder)).chain(shell_path.clone()));
        shell
    }
}

/// An AppImage points `PYTHONHOME`, `LD_LIBRARY_PATH` and others into itself.
fn without_folder(value: OsString, folder: &Path) -> Option<OsString> {
    if !env::split_paths(&value).any(|entry| entry.starts_with(folder)) {
        return Some(value);
    }
    let others = env::split_paths(&value).filter(|entry| !entry.starts_with(folder) && entry != Path::new(""));
    env::join_paths(others).ok().filter(|value| !value.is_empty())
}

pub fn canonical(name: &OsStr) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name.to_owned() }
}

/// `A2A_DISCOVERY=path` leaves the login shell and the usual folders out.
pub fn is_confined_to_path() -> bool {
    std::env::var_os("A2A_DISCOVERY").is_some_and(|choice| choice == "path")
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn inherited(variables: &[(&str, &str)]) -> Environment {
        Environment::without_ours(variables.iter().map(|(name, value)| (name.into(), value.into())).collect())
    }

    #[test]
    fn what_is_ours_or_breaks_an_agent_is_not_inherited() {
        let environment = inherited(&[
            ("A2A_RUNTIME_TOKEN", "hush"),
            ("CLAUDECODE", "1"),
            ("APPDIR", "/tmp/.mount_a2a"),
            ("PYTHONHOME", "/tmp/.mount_a2a/usr/"),
            ("PYTHONPATH", "/tmp/.mount_a2a/usr/share:"),
            ("LD_LIBRARY_PATH", "/tmp/.mount_a2a/usr/lib:/opt/cuda"),
            ("HTTPS_PROXY", "http://localhost:7890"),
        ]);
        let expected = inherited(&[("LD_LIBRARY_PATH", "/opt/cuda"), ("HTTPS_PROXY", "http://localhost:7890")]);
        assert_eq!((environment.0.len(), &environment.0), (2, &expected.0));
    }

    #[test]
    fn what_came_from_the_account_follows_it_and_what_we_were_given_stays() {
        let first = inherited(&[("PATH", "/old"), ("KEY", "old"), ("GONE", "1"), ("OWN", "account's")]);
        let own = inherited(&[("PATH", "/mine:/old"), ("KEY", "old"), ("GONE", "1"), ("OWN", "ours")]);
        let now = inherited(&[("PATH", "/old:/new"), ("KEY", "new"), ("NEW", "1"), ("OWN", "changed")]);
        let expected = inherited(&[("PATH", "/mine:/old:/new"), ("KEY", "new"), ("NEW", "1"), ("OWN", "ours")]);
        assert_eq!(own.following_account(&first.0, now.0).0, expected.0);
    }

    #[test]
    fn the_login_shell_fills_in_what_a_bare_environment_lacks() {
        let own = inherited(&[("PATH", "/mine:.:/usr/bin"), ("LANG", "C")]);
        let environment = own.completed_by(inherited(&[("PATH", "/nvm:/usr/bin"), ("LANG", "zh"), ("NVM", "1")]));
        let values = ["PATH", "LANG", "NVM"].map(|name| environment.get(name).unwrap());
        assert_eq!(values, ["/mine:/nvm:/usr/bin", "C", "1"]);
    }
}
