//! WebKitGTK leaves the window blank when the process that draws the page has died.

use std::cell::Cell;

use glib::object::ObjectExt;
use tauri::{Manager, WebviewWindow};

use super::tray_link;

/// Only once, because a graphics driver may crash it at every load.
pub fn reload_after_a_crash(window: &WebviewWindow) -> tauri::Result<()> {
    let (page, has_crashed) = (window.clone(), Cell::new(false));
    window.with_webview(move |webview| {
        webview.inner().connect_local("web-process-terminated", false, move |_| {
            if has_crashed.replace(true) || page.reload().is_err() {
                tray_link::give_up(page.app_handle(), "WebKitWebProcess keeps crashing");
            }
            None
        });
    })
}
