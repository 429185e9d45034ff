//! File dialogs belong here: they stand over the window, and what they load ends with it.

use tauri::AppHandle;
use tauri_plugin_dialog::{DialogExt, FilePath};

use super::{frame, tray_link};
use crate::channel::{Picker, ToTray, Wanted};

pub fn show(app: &AppHandle, Picker { title, near, wanted }: Picker) {
    let answer = |picked: Option<FilePath>| {
        tray_link::tell(&ToTray::Picked(picked.and_then(|path| path.into_path().ok()).map(Into::into)));
    };
    let Some(window) = frame::get(app) else { return answer(None) };
    let mut dialog = app.dialog().file().set_parent(&window).set_title(title);
    if let Some(folder) = near {
        dialog = dialog.set_directory(folder);
    }
    match wanted {
        Wanted::Folder => dialog.pick_folder(answer),
        Wanted::File => dialog.pick_file(answer),
        Wanted::NewFile(name) => dialog.set_file_name(name).save_file(answer),
    }
}
