//! A child process whose output cannot overwhelm us, and whose descendants end with it.

mod ask;
mod effort;
mod group;
mod origin;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod os;
mod output;
mod own_program;
mod quote;
mod stdin;
mod tree;

use std::io;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::Command;
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use self::group::Group;

pub use ask::{Reply, ask};
pub use effort::Effort;
pub use origin::{SUPERVISE_COMMAND, adopt_orphans, is_part_of_a_task, is_signed_outside_tasks, sign};
pub use os::{interrupt, is_superuser, leave_session, on_stop_signal, spawn_survivor};
pub use output::{Tail, overlong_start};
pub use own_program::{RELEASE, RELEASE_COMMAND, offer_this_program, own_program};
pub use quote::{first_words, last_words};
pub use stdin::{Feed, Stdin};
pub use tree::{ProcessTree, reap_inherited_children};

/// How long a program gets to stop by itself. The runner allows 12 s in all.
pub const STOP_GRACE: Duration = Duration::from_secs(8);
const LEFTOVER_GRACE: Duration = Duration::from_secs(2);
/// Only a process that escaped us can keep a pipe open once the tree has ended.
const PIPE_PATIENCE: Duration = Duration::from_secs(2);

pub struct Process {
    pub child: Group,
    pub stdout: mpsc::Receiver<String>,
    pub tree: ProcessTree,
    stderr: Tail,
    stderr_reader: AbortOnDropHandle<()>,
    _pipes: [AbortOnDropHandle<()>; 2],
}

/// How a process ended.
#[derive(Debug, Default)]
pub struct Exit {
    /// `None` if we had to end it.
    pub status: Option<ExitStatus>,
    pub stderr: String,
}

impl Process {
    /// Starts `command` as the root of `tree`, with `input` as its standard input.
    pub fn spawn(mut command: Command, input: impl Into<Feed>, mut tree: ProcessTree) -> io::Result<Self> {
        tree.mark(&mut command);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = Group::spawn(command)?;
        tree.set_root(child.id());
        let (stdin, out, err) = child.take_pipes().ok_or(io::ErrorKind::BrokenPipe)?;
        let (lines, stdout) = mpsc::channel(4);
        let stderr = Tail::default();
        let pipes = [tokio::spawn(input.into().pour(stdin)), tokio::spawn(output::forward(out, lines))];
        let stderr_reader = AbortOnDropHandle::new(tokio::spawn(output::keep_tail(err, stderr.clone())));
        Ok(Self { child, stdout, tree, stderr, stderr_reader, _pipes: pipes.map(AbortOnDropHandle::new) })
    }

    /// The program's id while it runs. In a sandbox it is not the child's.
    pub fn program_id(&self) -> Option<u32> {
        self.child.id().map(|child| self.tree.program().unwrap_or(child))
    }

    /// What the program has started lives on after [`Self::end`].
    pub fn spare_descendants(&mut self) {
        self.tree = ProcessTree::new();
        self.child.release();
    }

    /// Ends all that still runs, and hands over the lines that are still to come.
    pub async fn end(mut self, mut on_line: impl FnMut(String)) -> Exit {
        let status = self.child.try_wait().ok().flatten();
        // Nothing can be asked to stop there, and the job ends at once what `taskkill` would end one by one.
        if cfg!(windows) {
            self.child.end();
        }
        let mut ending = std::pin::pin!(self.tree.end(if status.is_some() { LEFTOVER_GRACE } else { STOP_GRACE }));
        loop {
            tokio::select! {
                () = &mut ending => break,
                Some(line) = self.stdout.recv() => on_line(line),
            }
        }
        self.child.end();
        let rest = async {
            while let Some(line) = self.stdout.recv().await {
                on_line(line);
            }
            (&mut self.stderr_reader).await.ok();
            self.child.wait().await.ok();
        };
        timeout(PIPE_PATIENCE, rest).await.ok();
        Exit { status, stderr: self.stderr.text() }
    }
}

impl Exit {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Whether it ended by itself with an error, or by a signal that was not ours.
    pub fn failed(&self) -> bool {
        self.status.is_some_and(|status| !status.success())
    }

    /// Whether a signal or a fault ended it. A launcher reports a signal as 128 and its number, and Windows a fault
    /// as a negative code.
    pub fn was_killed(&self) -> bool {
        self.status.is_some_and(|status| status.code().is_none_or(|code| matches!(code, ..-1 | 129..=192)))
    }
}
