use std::sync::atomic::{AtomicUsize, Ordering};

use notify_rust::{Notification, NotificationResponse};
use tauri::AppHandle;

use super::handle::act;
use crate::names::PRODUCT;
use crate::notices::Notice;
use crate::tray::Action;

/// Each notification that awaits a click holds a thread, and some desktops keep them for days.
const MOST_AWAITED: usize = 16;

pub fn show(app: &AppHandle, notice: Notice) {
    let app = app.clone();
    std::thread::spawn(move || {
        if let Err(error) = show_and_await_click(&app, notice) {
            tracing::warn!("cannot show a notification: {error}");
        }
    });
}

fn show_and_await_click(app: &AppHandle, notice: Notice) -> notify_rust::error::Result<()> {
    static AWAITED: AtomicUsize = AtomicUsize::new(0);

    let mut notification = Notification::new();
    notification.appname(PRODUCT).summary(&notice.title.to_string()).body(&notice.body.to_string());
    adapt(app, &mut notification)?;
    let shown = notification.show()?;
    let mut awaited = Ok(());
    if AWAITED.fetch_add(1, Ordering::Relaxed) < MOST_AWAITED {
        awaited = shown.wait_for_response(|response: &NotificationResponse| {
            if !matches!(response, NotificationResponse::Closed(_)) {
                act(app, Action::Open(Some(notice.opens)));
            }
        });
    }
    AWAITED.fetch_sub(1, Ordering::Relaxed);
    awaited
}

#[cfg(target_os = "linux")]
fn adapt(_: &AppHandle, notification: &mut Notification) -> notify_rust::error::Result<()> {
    let capabilities = notify_rust::get_capabilities()?;
    let offers = |capability| capabilities.iter().any(|offered| offered == capability);
    if offers("body-markup") {
        notification.body = notification.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    }
    if offers("actions") {
        notification.action("default", &a2a_engine::text!("notice_open").to_string());
    }
    // Plasma keeps a notification in its history only if it names its app's desktop file.
    notification.icon(crate::names::PROGRAM).hint(notify_rust::Hint::DesktopEntry(crate::names::PROGRAM.into()));
    Ok(())
}

/// Only the installer registers the app's id, and Windows drops the notifications of an id that it does not know.
#[cfg(windows)]
fn adapt(app: &AppHandle, notification: &mut Notification) -> notify_rust::error::Result<()> {
    if tauri::utils::platform::bundle_type().is_some() {
        notification.app_id(&app.config().identifier);
    }
    Ok(())
}

/// It can be set only once, and fails outside an app bundle; notifications show either way.
#[cfg(target_os = "macos")]
fn adapt(app: &AppHandle, _: &mut Notification) -> notify_rust::error::Result<()> {
    notify_rust::set_application(&app.config().identifier).ok();
    Ok(())
}
