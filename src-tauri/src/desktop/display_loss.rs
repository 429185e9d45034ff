//! A crash of the display, or a logout on Linux, takes the display away. GDK then logs one line and calls `_exit`.

use std::sync::Arc;

use tauri::AppHandle;

use super::tray_icon;
use crate::controller::Controller;

const FATAL_MESSAGES: [&str; 5] = [
    "Fatal IO error",
    "Lost connection to Wayland compositor",
    "dispatching to Wayland display",
    "Error reading events from display",
    "Error flushing display",
];

/// Holds the main thread in that line until the running tasks have finished: the engine needs neither it nor a display.
pub fn finish_tasks_first(app: AppHandle, controller: Arc<Controller>) {
    glib::log_set_writer_func(move |level, fields| {
        let field = |key| fields.iter().find(|field| field.key() == key).and_then(glib::LogField::value_str);
        let is_fatal = |message: &str| FATAL_MESSAGES.iter().any(|words| message.contains(words));
        if field("GLIB_DOMAIN") == Some("Gdk") && field("MESSAGE").is_some_and(is_fatal) {
            tracing::warn!("the display has gone: quitting once the running tasks have finished");
            // The session's bus may live on, and the next login starts an app of its own, which takes over from this one.
            tauri_plugin_single_instance::destroy(&app);
            tray_icon::remove(&app);
            tauri::async_runtime::block_on(async {
                controller.finish_tasks().await;
                controller.shut_down().await;
            });
        }
        glib::log_writer_default(level, fields)
    });
}
