//! The tray's end of the window: starts its process, answers its commands, and sees it out.

use std::io;
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use a2a_engine::{Problem, problem};
use parking_lot::Mutex;
use serde_json::value::to_raw_value;
use tauri::async_runtime::{spawn, spawn_blocking};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::channel::{self, OTHER_RELEASE, Picker, RELEASE, ToTray, ToWindow, WINDOW_COMMAND};
use crate::commands;
use crate::controller::Controller;
use crate::view::View;

/// Then it is killed.
const ENDS_WITHIN: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct WindowProcess {
    latest: Mutex<Option<Arc<Link>>>,
    /// Those that have not been waited for yet.
    processes: TaskTracker,
}

struct Link {
    messages: mpsc::UnboundedSender<ToWindow>,
    /// Only the newest waits, so that a window that hangs piles none up.
    view: watch::Sender<Vec<u8>>,
    picking: Mutex<Option<oneshot::Sender<Option<PathBuf>>>>,
    closed: CancellationToken,
}

/// How the window's process has ended the talk.
enum Parting {
    InOrder,
    Failed(String),
    Vanished { had_opened: bool },
}

impl WindowProcess {
    pub fn is_open(&self) -> bool {
        self.link().is_some()
    }

    pub fn open(&self, controller: Arc<Controller>) {
        let mut latest = self.latest.lock();
        if let Some(link) = latest.as_ref().filter(|link| !link.closed.is_cancelled()) {
            return link.send(ToWindow::Raise);
        }
        let (messages, outbox) = mpsc::unbounded_channel();
        let (view, picking, closed) = Default::default();
        let link = latest.insert(Arc::new(Link { messages, view, picking, closed })).clone();
        spawn(self.processes.track_future(attend(link, outbox, controller)));
    }

    pub fn draw(&self, view: &View) -> serde_json::Result<()> {
        let Some(link) = self.link() else { return Ok(()) };
        // With no tray to click on, the window is the only way in.
        let message = ToWindow::View { view: to_raw_value(view)?, may_close: view.has_tray };
        link.view.send_replace(channel::encode(&message));
        Ok(())
    }

    /// Blocks. One dialog is open at a time.
    pub fn pick(&self, picker: Picker) -> Option<PathBuf> {
        let (link, (answer, picked)) = (self.link()?, oneshot::channel());
        {
            let mut picking = link.picking.lock();
            if picking.is_some() || link.closed.is_cancelled() {
                return None;
            }
            *picking = Some(answer);
        }
        link.send(ToWindow::Pick(picker));
        picked.blocking_recv().ok()?
    }

    /// Returns once the process has gone.
    pub async fn close(&self) {
        self.link().inspect(|link| link.closed.cancel());
        self.processes.close();
        self.processes.wait().await;
    }

    fn link(&self) -> Option<Arc<Link>> {
        self.latest.lock().clone().filter(|link| !link.closed.is_cancelled())
    }
}

impl Link {
    fn send(&self, message: ToWindow) {
        self.messages.send(message).ok();
    }

    fn end(&self) {
        self.closed.cancel();
        self.picking.lock().take();
        self.view.send_replace(Vec::new());
    }
}

async fn attend(link: Arc<Link>, outbox: mpsc::UnboundedReceiver<ToWindow>, controller: Arc<Controller>) {
    let ending = match start() {
        Ok(mut child) => {
            let parting = talk(&mut child, &link, outbox, &controller).await;
            link.end();
            controller.window_closed();
            judge(parting, see_out(child).await)
        }
        Err(error) => {
            link.end();
            Err(failure(&error.to_string()))
        }
    };
    if let Err(problem) = ending {
        tracing::warn!("{problem}");
        spawn_blocking(move || controller.window_failed(&problem));
    }
}

fn start() -> io::Result<Child> {
    own_program()?.args([WINDOW_COMMAND, RELEASE]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
}

/// The very program that runs, even if an upgrade has replaced its file.
#[cfg(target_os = "linux")]
fn own_program() -> io::Result<Command> {
    let mut command = Command::new("/proc/self/exe");
    // The desktop finds the window's icon by this name.
    command.arg0(crate::names::PROGRAM).envs(super::graphics::workaround());
    Ok(command)
}

#[cfg(not(target_os = "linux"))]
fn own_program() -> io::Result<Command> {
    std::env::current_exe().map(Command::new)
}

/// Its end closes the window's stdin, which is the request to exit.
async fn talk(
    child: &mut Child,
    link: &Arc<Link>,
    outbox: mpsc::UnboundedReceiver<ToWindow>,
    controller: &Arc<Controller>,
) -> Parting {
    let (Some(stdin), Some(stdout)) = (child.stdin.take(), child.stdout.take()) else { return Parting::InOrder };
    let mut had_opened = false;
    let parting = tokio::select! {
        biased;
        () = link.closed.cancelled() => Some(Parting::InOrder),
        parting = listen(stdout, link, controller, &mut had_opened) => parting,
        // The webview's own processes inherit the pipe, and may keep it open.
        _ = child.wait() => None,
        // A failed write leaves the window's last words to be read.
        Ok(()) = write(stdin, outbox, link.view.subscribe()) => None,
    };
    parting.unwrap_or(Parting::Vanished { had_opened })
}

async fn listen(
    stdout: ChildStdout,
    link: &Arc<Link>,
    controller: &Arc<Controller>,
    had_opened: &mut bool,
) -> Option<Parting> {
    let mut lines = BufReader::new(stdout).split(b'\n');
    loop {
        match channel::decode(&lines.next_segment().await.ok()??) {
            Some(ToTray::Opened) => {
                *had_opened = true;
                controller.redraw().ok();
            }
            Some(ToTray::Call { id, name, arguments }) => {
                let (link, controller) = (link.clone(), controller.clone());
                tokio::spawn(async move {
                    link.send(ToWindow::Reply { id, result: commands::run(controller, &name, arguments).await });
                });
            }
            Some(ToTray::Picked(path)) => {
                drop(link.picking.lock().take().map(|asker| asker.send(path.map(Into::into))))
            }
            Some(ToTray::Failed(cause)) => return Some(Parting::Failed(cause)),
            Some(ToTray::Closing) => return Some(Parting::InOrder),
            None => {}
        }
    }
}

async fn write(
    mut stdin: ChildStdin,
    mut outbox: mpsc::UnboundedReceiver<ToWindow>,
    mut view: watch::Receiver<Vec<u8>>,
) -> io::Result<()> {
    view.mark_changed();
    loop {
        let line = tokio::select! {
            Some(message) = outbox.recv() => channel::encode(&message),
            Ok(()) = view.changed() => view.borrow_and_update().clone(),
            else => return Ok(()),
        };
        stdin.write_all(&line).await?;
        stdin.flush().await?;
    }
}

async fn see_out(mut child: Child) -> io::Result<ExitStatus> {
    if timeout(ENDS_WITHIN, child.wait()).await.is_err() {
        child.start_kill()?;
    }
    child.wait().await
}

/// Whoever has seen the window go needs no dialog about it.
fn judge(parting: Parting, status: io::Result<ExitStatus>) -> Result<(), Problem> {
    let code = status.as_ref().ok().and_then(ExitStatus::code);
    let status = status.map_or_else(|error| error.to_string(), |status| status.to_string());
    match parting {
        Parting::InOrder => Ok(()),
        Parting::Failed(cause) => Err(failure(&cause)),
        Parting::Vanished { .. } if code == Some(OTHER_RELEASE.into()) => {
            Err(problem!(Process, "window_of_other_release"))
        }
        Parting::Vanished { had_opened: false } => Err(failure(&status)),
        Parting::Vanished { had_opened: true } => {
            tracing::warn!("the window's process has ended: {status}");
            Ok(())
        }
    }
}

fn failure(cause: &str) -> Problem {
    problem!(Process, "window_failed", cause = cause)
}
