//! Ends a run's processes when its supervisor dies, even if no runtime is there to see it. On Windows the supervisor's
//! job object does that.

use std::process::Stdio;

use tokio::process::{Child, Command};

use super::event_file::{Line, Reader};
use super::run_folder::RunFolder;
use crate::contract::RunEvent;
use crate::driver::end_leftovers;
use crate::process::own_program;

/// Its argument is the run's folder.
pub const END_LEFTOVERS_COMMAND: &str = "__end-leftovers";

/// A shell that waits for the end of a pipe which only the supervisor holds.
pub struct Guard(Option<Child>);

impl Guard {
    pub fn post(folder: &RunFolder) -> Self {
        let post = |program| {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", r#"read -r line; exec "$0" "$@""#]).arg(program);
            shell.arg(END_LEFTOVERS_COMMAND).arg(folder.path()).env_clear();
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            #[cfg(unix)]
            shell.process_group(0);
            shell.spawn().inspect_err(|error| tracing::warn!("a run has no guard: {error}")).ok()
        };
        Self(own_program().filter(|_| cfg!(unix)).and_then(post))
    }

    pub async fn dismiss(self) {
        if let Some(mut shell) = self.0 {
            shell.kill().await.ok();
        }
    }
}

pub async fn end_leftovers_of(folder: RunFolder) {
    let (mut events, mut latest) = (Reader::new(folder.events_file()), Default::default());
    while let Ok(Some(line)) = events.next_line() {
        if let Line::Event { event: RunEvent::Checkpoint(checkpoint), .. } = line {
            latest = checkpoint;
        }
    }
    end_leftovers(&latest).await;
}
