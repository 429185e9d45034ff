//! Reaches the controller from Tauri's callbacks.

use std::sync::Arc;

use tauri::{AppHandle, Manager};

use crate::controller::Controller;
use crate::tray::Action;

/// Off the main thread, which a dialog needs to be free.
pub fn act(app: &AppHandle, action: Action) {
    if let Some(controller) = controller(app) {
        tauri::async_runtime::spawn_blocking(move || controller.act(action));
    }
}

/// `None` in the first moments.
pub fn controller(app: &AppHandle) -> Option<Arc<Controller>> {
    app.try_state::<Arc<Controller>>().map(|controller| Arc::clone(&controller))
}
