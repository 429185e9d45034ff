use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use a2a_engine::Text;
use a2a_engine::update::Package;
use futures_util::future::BoxFuture;
use serde::Deserialize;
use ts_rs::TS;

use crate::notices::Notice;
use crate::tray::Tray;
use crate::view::View;

/// The desktop, as the controller sees it. Only the dialogs and an update block.
pub trait Shell: Send + Sync + 'static {
    fn draw_tray(&self, tray: Tray);
    fn draw_window(&self, view: View);
    fn window_is_open(&self) -> bool;
    /// Creates the window, or raises it.
    fn open_window(&self);
    /// Ends once nothing of the window is left.
    fn close_window(&self) -> BoxFuture<'_, ()>;
    fn notify(&self, notice: Notice);

    fn alert(&self, message: &Text);
    fn ask_to_quit(&self, question: &Text) -> QuitChoice;
    fn pick(&self, what: Pick, near: Option<PathBuf>) -> Option<PathBuf>;

    fn show_folder(&self, folder: &Path) -> io::Result<()>;
    /// Hands a document or a web address to the program that the system has for it.
    fn open_outside(&self, target: &OsStr) -> io::Result<()>;
    /// Asked anew each time, because the system's own settings can change it.
    fn autostart(&self) -> bool;
    fn set_autostart(&self, wanted: bool) -> io::Result<()>;
    /// Replaces the app that `program` belongs to. On Windows it starts the installer, and ends this process.
    fn install_update(&self, package: &Package, program: &Path) -> io::Result<()>;
    /// From now on, a second instance starts instead of calling on this one.
    fn admit_successor(&self) {}
    fn exit(&self);
}

#[derive(Clone, Copy, Debug)]
pub enum QuitChoice {
    WhenFinished,
    Now,
    KeepRunning,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Pick {
    Folder,
    File,
    /// With the name to suggest.
    #[serde(skip)]
    NewFile(String),
}
