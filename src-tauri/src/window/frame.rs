//! The native window around the page.

use std::sync::atomic::{AtomicBool, Ordering};

use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent};

use super::tray_link;
use crate::channel::ToTray;
use crate::names::PRODUCT;

const LABEL: &str = "main";

static MAY_CLOSE: AtomicBool = AtomicBool::new(true);

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// It is never hidden, because WebKitGTK may not paint a page that has loaded out of sight.
pub fn open(app: &AppHandle) -> tauri::Result<()> {
    let _window = WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
        .title(PRODUCT)
        .inner_size(620.0, 640.0)
        .min_inner_size(460.0, 420.0)
        .center()
        .prevent_overflow()
        .on_navigation(is_our_page)
        .build()?;
    #[cfg(target_os = "linux")]
    super::webkit::reload_after_a_crash(&_window)?;
    raise(app)
}

pub fn raise(app: &AppHandle) -> tauri::Result<()> {
    let Some(window) = get(app) else { return Ok(()) };
    window.unminimize()?;
    window.set_focus()
}

pub fn allow_closing(may_close: bool) {
    MAY_CLOSE.store(may_close, Ordering::Relaxed);
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    match event {
        WindowEvent::CloseRequested { .. } if MAY_CLOSE.load(Ordering::Relaxed) => tray_link::tell(&ToTray::Closing),
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            window.minimize().ok();
        }
        // The user may be back from the system's own autostart settings.
        WindowEvent::Focused(true) => tray_link::order("redraw"),
        _ => {}
    }
}

fn is_our_page(url: &Url) -> bool {
    let ours = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == ours
}
