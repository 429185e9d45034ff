//! A desktop that only remembers what it was told.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_engine::snapshot::{AgentSnapshot, AgentState};
use a2a_engine::update::Package;
use a2a_engine::{Area, Problem, Text};
use futures_util::future::BoxFuture;
use tokio::sync::watch;

use super::{Pick, QuitChoice, Shell};
use crate::notices::Notice;
use crate::tray::Tray;
use crate::view::View;

#[derive(Clone, Default)]
pub struct FakeShell(pub watch::Sender<Screen>);

#[derive(Debug, Default)]
pub struct Screen {
    pub tray: Option<Tray>,
    pub view: Option<View>,
    pub window_open: bool,
    pub notices: Vec<Notice>,
    pub alerts: Vec<Text>,
    pub questions: usize,
    pub quit_choice: Option<QuitChoice>,
    pub picks: Option<PathBuf>,
    pub shown_folder: Option<PathBuf>,
    pub opened: Vec<OsString>,
    pub exited: bool,
}

impl FakeShell {
    pub async fn until<T>(&self, look: impl Fn(&Screen) -> Option<T>) -> T {
        let (mut screen, mut found) = (self.0.subscribe(), None);
        let seen = screen.wait_for(|screen| {
            found = look(screen);
            found.is_some()
        });
        tokio::time::timeout(Duration::from_secs(120), seen).await.ok();
        found.unwrap_or_else(|| panic!("gave up waiting at {:#?}", self.0.borrow()))
    }
}

impl Shell for FakeShell {
    fn draw_tray(&self, tray: Tray) {
        self.0.send_modify(|screen| screen.tray = Some(tray));
    }

    fn draw_window(&self, view: View) {
        self.0.send_modify(|screen| screen.view = Some(view));
    }

    fn window_is_open(&self) -> bool {
        self.0.borrow().window_open
    }

    fn open_window(&self) {
        self.0.send_modify(|screen| screen.window_open = true);
    }

    fn close_window(&self) -> BoxFuture<'_, ()> {
        Box::pin(async { self.0.send_modify(|screen| screen.window_open = false) })
    }

    fn notify(&self, notice: Notice) {
        self.0.send_modify(|screen| screen.notices.push(notice));
    }

    fn alert(&self, message: &Text) {
        self.0.send_modify(|screen| screen.alerts.push(message.clone()));
    }

    fn ask_to_quit(&self, _: &Text) -> QuitChoice {
        self.0.send_modify(|screen| screen.questions += 1);
        self.0.borrow().quit_choice.unwrap_or(QuitChoice::KeepRunning)
    }

    fn pick(&self, _: Pick, _: Option<PathBuf>) -> Option<PathBuf> {
        self.0.borrow().picks.clone()
    }

    fn show_folder(&self, folder: &Path) -> io::Result<()> {
        self.0.send_modify(|screen| screen.shown_folder = Some(folder.into()));
        Ok(())
    }

    fn open_outside(&self, target: &OsStr) -> io::Result<()> {
        self.0.send_modify(|screen| screen.opened.push(target.into()));
        Ok(())
    }

    fn autostart(&self) -> bool {
        false
    }

    fn set_autostart(&self, _: bool) -> io::Result<()> {
        Err(io::Error::other("locked by the administrator"))
    }

    fn install_update(&self, _: &Package, _: &Path) -> io::Result<()> {
        Err(io::Error::other("locked by the administrator"))
    }

    fn exit(&self) {
        self.0.send_modify(|screen| screen.exited = true);
    }
}

pub fn agent(name: &str, state: AgentState) -> AgentSnapshot {
    AgentSnapshot { profile: format!("{name}/rt"), agent_name: name.into(), state, ..AgentSnapshot::default() }
}

pub fn asking(name: &str, questions: &[&str]) -> AgentSnapshot {
    let open = |id| serde_json::from_value(serde_json::json!({"id": id, "tool": "Bash"})).unwrap();
    AgentSnapshot { approvals: questions.iter().map(open).collect(), ..agent(name, AgentState::Working) }
}

pub fn problem(area: Area, code: &str) -> Problem {
    Problem { code: code.into(), area, cause: Text::verbatim(code), next: Text::default(), command: None }
}
