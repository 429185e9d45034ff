use std::ffi::OsStr;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use a2a_engine::update::Package;
use a2a_engine::{Text, text};
use futures_util::future::BoxFuture;
use tauri::{AppHandle, Wry};
use tauri_plugin_dialog::{
    DialogExt, MessageDialogBuilder, MessageDialogButtons, MessageDialogKind, MessageDialogResult,
};

use super::window_process::WindowProcess;
use super::{autostart, handle, notification, tray_icon, updater};
use crate::channel::{Picker, Wanted};
use crate::controller::{Pick, QuitChoice, Shell};
use crate::names::PRODUCT;
use crate::notices::Notice;
use crate::tray::Tray;
use crate::view::View;

pub struct Desktop {
    app: AppHandle,
    window: WindowProcess,
}

impl Desktop {
    pub fn new(app: AppHandle) -> Self {
        Self { app, window: WindowProcess::default() }
    }

    fn message(&self, message: &Text) -> MessageDialogBuilder<Wry> {
        self.app.dialog().message(message.to_string()).title(PRODUCT).kind(MessageDialogKind::Warning)
    }
}

impl Shell for Desktop {
    fn draw_tray(&self, tray: Tray) {
        let app = self.app.clone();
        let draw = move || log_failure("draw the tray", tray_icon::draw(&app, tray));
        self.app.run_on_main_thread(draw).ok();
    }

    fn draw_window(&self, view: View) {
        log_failure("draw the window", self.window.draw(&view));
    }

    fn window_is_open(&self) -> bool {
        self.window.is_open()
    }

    fn open_window(&self) {
        if let Some(controller) = handle::controller(&self.app) {
            self.window.open(controller);
        }
    }

    fn close_window(&self) -> BoxFuture<'_, ()> {
        Box::pin(self.window.close())
    }

    fn notify(&self, notice: Notice) {
        notification::show(&self.app, notice);
    }

    fn alert(&self, message: &Text) {
        self.message(message).blocking_show();
    }

    /// On every system Enter takes the first button and Esc the last, so the one that ends tasks stands between them.
    fn ask_to_quit(&self, question: &Text) -> QuitChoice {
        let [later, now, stay] =
            [text!("quit_when_finished"), text!("quit_now"), text!("keep_running")].map(|label| label.to_string());
        let buttons = MessageDialogButtons::YesNoCancelCustom(later.clone(), now.clone(), stay);
        match self.message(question).buttons(buttons).blocking_show_with_result() {
            MessageDialogResult::Custom(label) if label == later => QuitChoice::WhenFinished,
            MessageDialogResult::Custom(label) if label == now => QuitChoice::Now,
            _ => QuitChoice::KeepRunning,
        }
    }

    fn pick(&self, what: Pick, near: Option<PathBuf>) -> Option<PathBuf> {
        let (title, wanted) = match what {
            Pick::Folder => (text!("pick_folder"), Wanted::Folder),
            Pick::File => (text!("pick_file"), Wanted::File),
            Pick::NewFile(name) => (text!("pick_new_file"), Wanted::NewFile(name)),
        };
        let near = near.or_else(std::env::home_dir).map(Into::into);
        self.window.pick(Picker { title: title.to_string(), near, wanted })
    }

    fn show_folder(&self, folder: &Path) -> io::Result<()> {
        open::that_detached(folder)
    }

    fn open_outside(&self, target: &OsStr) -> io::Result<()> {
        open::that_detached(target)
    }

    fn autostart(&self) -> bool {
        autostart::is_enabled(&self.app)
    }

    fn set_autostart(&self, wanted: bool) -> io::Result<()> {
        if wanted { autostart::enable(&self.app) } else { autostart::disable(&self.app) }
    }

    fn install_update(&self, package: &Package, program: &Path) -> io::Result<()> {
        updater::install(&self.app, package, program).map_err(io::Error::other)
    }

    /// On Unix the successor replaces this process, and its claim goes with it.
    #[cfg(windows)]
    fn admit_successor(&self) {
        tauri_plugin_single_instance::destroy(&self.app);
    }

    fn exit(&self) {
        self.app.exit(0);
    }
}

fn log_failure(doing: &str, result: Result<(), impl Display>) {
    if let Err(error) = result {
        tracing::error!("cannot {doing}: {error}");
    }
}
