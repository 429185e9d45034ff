use std::io;
use std::path::{Path, PathBuf};

use a2a_engine::{Text, text};
use tauri::{AppHandle, Emitter, Wry};
use tauri_plugin_dialog::{DialogExt, MessageDialogBuilder, MessageDialogButtons, MessageDialogKind};

use super::{autostart, notification, tray_icon, window};
use crate::controller::{Pick, Question, Shell};
use crate::names::PRODUCT;
use crate::notices::Notice;
use crate::tray::Tray;
use crate::view::View;

pub struct Desktop {
    app: AppHandle,
}

impl Desktop {
    pub fn new(app: AppHandle) -> Self {
        Self { app }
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
        log_failure("draw the window", self.app.emit("view", view));
    }

    fn window_is_open(&self) -> bool {
        window::get(&self.app).is_some()
    }

    fn open_window(&self) {
        let app = self.app.clone();
        tauri::async_runtime::spawn_blocking(move || log_failure("open the window", window::open(&app)));
    }

    fn notify(&self, notice: Notice) {
        notification::show(&self.app, notice);
    }

    fn alert(&self, message: &Text) {
        self.message(message).blocking_show();
    }

    fn confirm(&self, question: &Question) -> bool {
        let buttons = MessageDialogButtons::OkCancelCustom(question.yes.to_string(), question.no.to_string());
        self.message(&question.message).buttons(buttons).blocking_show()
    }

    fn pick(&self, what: Pick, near: Option<PathBuf>) -> Option<PathBuf> {
        let mut dialog = self.app.dialog().file().set_parent(&window::get(&self.app)?);
        if let Some(folder) = near.or_else(std::env::home_dir) {
            dialog = dialog.set_directory(folder);
        }
        let picked = match what {
            Pick::Folder => dialog.set_title(text!("pick_folder").to_string()).blocking_pick_folder(),
            Pick::File => dialog.set_title(text!("pick_file").to_string()).blocking_pick_file(),
            Pick::NewFile(name) => {
                dialog.set_title(text!("pick_new_file").to_string()).set_file_name(name).blocking_save_file()
            }
        };
        picked?.into_path().ok()
    }

    fn show_folder(&self, folder: &Path) -> io::Result<()> {
        open::that_detached(folder)
    }

    fn autostart(&self) -> bool {
        autostart::is_enabled(&self.app)
    }

    fn set_autostart(&self, wanted: bool) -> io::Result<()> {
        if wanted { autostart::enable(&self.app) } else { autostart::disable(&self.app) }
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

fn log_failure(doing: &str, result: tauri::Result<()>) {
    if let Err(error) = result {
        tracing::error!("cannot {doing}: {error}");
    }
}
