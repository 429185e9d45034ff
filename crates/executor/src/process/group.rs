//! A child in a process group of its own, or on Windows in a job object, all of which can be ended at once.

use std::io;
use std::process::ExitStatus;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout, Command};

use super::os;

/// Dropping it ends the group.
pub struct Group {
    leader: Box<dyn ChildWrapper>,
    /// A group that has been ended is not signalled again, since its id may be another's by then.
    is_ours: bool,
}

impl Group {
    pub fn spawn(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        os::set_apart(&mut command);
        Ok(Self { leader: command.wrap(KillOnDrop).spawn()?, is_ours: true })
    }

    pub fn id(&self) -> Option<u32> {
        self.leader.id()
    }

    pub fn take_pipes(&mut self) -> Option<(ChildStdin, ChildStdout, ChildStderr)> {
        Some((self.leader.stdin().take()?, self.leader.stdout().take()?, self.leader.stderr().take()?))
    }

    /// Waits for the leader alone. The wrapper would also wait for whatever that has left running.
    pub async fn wait(&mut self) -> io::Result<ExitStatus> {
        self.leader.inner_mut().wait().await
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.leader.inner_mut().try_wait()
    }

    pub fn end(&mut self) {
        if std::mem::take(&mut self.is_ours) {
            self.leader.start_kill().ok();
        }
    }

    /// On Unix, lets the leader's descendants live on.
    pub fn release(&mut self) {
        self.is_ours = false;
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.end();
    }
}
