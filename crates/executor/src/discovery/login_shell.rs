//! An app started at login has a bare environment. The user's shell knows the real one.

use std::ffi::OsStr;
use std::time::Duration;

use tokio::process::Command;
use tokio::sync::Mutex;
use tokio::time::Instant;

use super::environment::{Environment, Variables, is_confined_to_path};
use crate::process::ask;

const PATIENCE: Duration = Duration::from_secs(10);
const REMEMBERED_FOR: Duration = Duration::from_secs(30);
const FENCE: &str = "--a2a-environment--";

static LAST_ANSWER: Mutex<Option<(Instant, Variables)>> = Mutex::const_new(None);

/// Empty if there is no shell to ask, or if it does not answer in time.
pub async fn variables(own: &Environment) -> Variables {
    // From a terminal we have the shell's environment already, and a second shell would fight for that terminal.
    let is_needless = cfg!(any(windows, test)) || is_confined_to_path() || std::fs::File::open("/dev/tty").is_ok();
    let Some(shell) = own.get("SHELL").filter(|_| !is_needless) else { return Variables::new() };
    let mut last = LAST_ANSWER.lock().await;
    if last.as_ref().is_none_or(|(asked, _)| asked.elapsed() > REMEMBERED_FOR) {
        let earlier = last.as_ref().map(|(_, variables)| variables.clone());
        let variables = ask_shell(shell, own).await.or(earlier).unwrap_or_default();
        *last = Some((Instant::now(), variables));
    }
    last.as_ref().map(|(_, variables)| variables.clone()).unwrap_or_default()
}

async fn ask_shell(shell: &OsStr, own: &Environment) -> Option<Variables> {
    // Interactive too, because nvm and its kin install themselves in the interactive start-up file.
    let script = format!("echo {FENCE}; /usr/bin/env -0 || /usr/bin/env; echo {FENCE}");
    let mut command = Command::new(shell);
    command.args(["-i", "-l", "-c", &script]).env_clear().envs(own.variables()).current_dir(own.home());
    let reply = ask(command, PATIENCE, false).await.ok()?;
    let [_, listing, _, ..] = reply.stdout.split(FENCE).collect::<Vec<_>>()[..] else { return None };
    let entries = listing.trim_start().split(if listing.contains('\0') { '\0' } else { '\n' });
    Some(entries.filter_map(|entry| entry.split_once('=')).map(|(name, value)| (name.into(), value.into())).collect())
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;
    use crate::stand_in::script;

    #[tokio::test]
    async fn a_shells_banners_are_not_taken_for_variables() {
        let folder = tempfile::tempdir().unwrap();
        let body = "printf 'Welcome! TIP=none'; export NOTE='两行\nb=c'; eval \"$4\"; echo BYE=now";
        let shell = script(folder.path(), "shell", body);

        let variables = ask_shell(shell.as_os_str(), &Environment::default()).await.unwrap();

        assert_eq!(variables[OsStr::new("NOTE")], "两行\nb=c");
        assert!(!variables.keys().any(|name| ["TIP", "BYE"].iter().any(|word| name.to_str().unwrap().contains(word))));
    }

    #[tokio::test]
    async fn a_helper_that_the_shell_starts_lives_on() {
        let folder = tempfile::tempdir().unwrap();
        let [go, done] = ["go", "done"].map(|name| folder.path().join(name));
        let helper = format!("until [ -e {go:?} ]; do /bin/sleep 0.05; done; : > {done:?}");
        let shell = script(folder.path(), "shell", &format!("({helper}) >/dev/null 2>&1 & eval \"$4\""));

        ask_shell(shell.as_os_str(), &Environment::default()).await.unwrap();
        std::fs::write(go, "").unwrap();

        let finished = async {
            while !done.exists() {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(60), finished).await.expect("the helper was ended");
    }

    #[tokio::test(start_paused = true)]
    async fn a_shell_that_hangs_is_given_up() {
        let folder = tempfile::tempdir().unwrap();
        let (shell, began) = (script(folder.path(), "shell", "exec /bin/sleep 600"), Instant::now());
        assert_eq!(ask_shell(shell.as_os_str(), &Environment::default()).await, None);
        assert!((PATIENCE..PATIENCE * 3).contains(&began.elapsed()));
    }
}
