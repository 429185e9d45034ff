//! A logout on Linux may take the display away before any signal comes. GDK then logs one line and calls `_exit`.

use std::sync::Arc;

use crate::controller::Controller;

const FATAL_MESSAGES: [&str; 5] = [
    "Fatal IO error",
    "Lost connection to Wayland compositor",
    "dispatching to Wayland display",
    "Error reading events from display",
    "Error flushing display",
];

/// That line is the only chance to end the tasks in order and report them.
pub fn shut_down_first(controller: Arc<Controller>) {
    glib::log_set_writer_func(move |level, fields| {
        let field = |key| fields.iter().find(|field| field.key() == key).and_then(glib::LogField::value_str);
        let is_fatal = |message: &str| FATAL_MESSAGES.iter().any(|words| message.contains(words));
        if field("GLIB_DOMAIN") == Some("Gdk") && field("MESSAGE").is_some_and(is_fatal) {
            tauri::async_runtime::block_on(controller.shut_down());
        }
        glib::log_writer_default(level, fields)
    });
}
