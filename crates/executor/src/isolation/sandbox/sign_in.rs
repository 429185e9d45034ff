//! The sandbox's own sign-in to a subscription. The owner's is never copied: renewing a copy would sign them out.

use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem, disk, problem};
use tokio::process::Command;

use super::seatbelt;
use super::system::{System, behind};
use crate::discovery::Kind;
use crate::isolation::mirror;

/// How an agent signs in, with all its state in a given folder.
pub struct SignIn {
    pub command: Command,
    /// What it leaves in that folder.
    pub file: &'static str,
}

pub fn folder(home: &Home, kind: &Kind) -> PathBuf {
    dunce::canonicalize(home.root()).unwrap_or_else(|_| home.root().to_owned()).join("sign-ins").join(kind.id)
}

/// Runs on the caller's terminal. A task may have written settings into the old folder, so the agent gets a new one.
pub async fn run(
    home: &Home,
    kind: &Kind,
    how: impl AsyncFnOnce(&Path) -> Result<SignIn, Problem>,
) -> Result<(), Problem> {
    System::find()?;
    let kept = folder(home, kind);
    let fresh = kept.with_extension("new");
    let unwritable = |error| disk::unwritable(&kept, &error);
    mirror::remove(&fresh).and_then(|()| disk::create_private_dir(&fresh)).map_err(unwritable)?;
    let signed_in = async {
        let SignIn { command, file } = how(&fresh).await?;
        let status = without_keychain(command).current_dir(&fresh).status().await;
        if !status.is_ok_and(|status| status.success()) || !fresh.join(file).is_file() {
            return Err(problem!(Executor, "sign_in_failed", agent = kind.name));
        }
        mirror::remove(&kept).and_then(|()| fs::rename(&fresh, &kept)).map_err(unwritable)
    };
    signed_in.await.inspect_err(|_| drop(mirror::remove(&fresh)))
}

pub fn remove(home: &Home, kind: &Kind) -> Result<(), Problem> {
    let kept = folder(home, kind);
    mirror::remove(&kept).map_err(|error| disk::unwritable(&kept, &error))
}

fn without_keychain(command: Command) -> Command {
    if !cfg!(target_os = "macos") {
        return command;
    }
    behind(Path::new(seatbelt::PROGRAM), ["-p", seatbelt::WITHOUT_KEYCHAIN], &command)
}
