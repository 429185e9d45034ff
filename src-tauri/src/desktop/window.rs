//! The window exists only while it is open.

use parking_lot::Mutex;
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent};

use super::handle::controller;
use crate::names::PRODUCT;

const LABEL: &str = "main";

static OPENING: Mutex<()> = Mutex::new(());

pub fn get(app: &AppHandle) -> Option<WebviewWindow> {
    app.get_webview_window(LABEL)
}

/// Must not run on the main thread, where creating a webview deadlocks on Windows.
pub fn open(app: &AppHandle) -> tauri::Result<()> {
    let _alone = OPENING.lock();
    let window = match get(app) {
        Some(window) => window,
        None => WebviewWindowBuilder::new(app, LABEL, WebviewUrl::default())
            .title(PRODUCT)
            .inner_size(620.0, 640.0)
            .min_inner_size(460.0, 420.0)
            // Until it is built, nothing would hear a request to close it.
            .visible(false)
            .center()
            .prevent_overflow()
            .on_navigation(is_our_page)
            .build()?,
    };
    window.show()?;
    window.unminimize()?;
    window.set_focus()
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let Some(controller) = controller(window.app_handle()) else { return };
    match event {
        WindowEvent::CloseRequested { api, .. } if !controller.window_may_close() => {
            api.prevent_close();
            window.minimize().ok();
        }
        WindowEvent::Destroyed => {
            controller.window_closed();
            #[cfg(target_os = "linux")]
            give_memory_back(window.app_handle().clone());
        }
        // The user may be back from the system's own autostart settings.
        WindowEvent::Focused(true) => drop(controller.redraw()),
        _ => {}
    }
}

#[cfg(target_os = "linux")]
fn give_memory_back(app: AppHandle) {
    /// A page that is still ending would start the process again.
    const PAGE_ENDS_WITHIN: std::time::Duration = std::time::Duration::from_secs(3);
    std::thread::spawn(move || {
        std::thread::sleep(PAGE_ENDS_WITHIN);
        let _alone = OPENING.lock();
        if get(&app).is_none() {
            super::webkit::end_network_process();
        }
    });
}

fn is_our_page(url: &Url) -> bool {
    let ours = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == ours
}
