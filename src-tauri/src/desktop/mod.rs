//! The real desktop, through Tauri.

mod autostart;
#[cfg(target_os = "linux")]
mod display_loss;
#[cfg(target_os = "linux")]
mod graphics;
mod handle;
mod notification;
mod shell;
mod signals;
#[cfg(target_os = "linux")]
mod tray_host;
mod tray_icon;
mod updater;
mod window_process;

use a2a_engine::{Home, problem};
use anyhow::{Context, bail};
use tauri::{AppHandle, Manager, RunEvent};

use self::handle::{act, controller};
use crate::controller::Controller;
use crate::names::HIDDEN;
use crate::tray::Action;

pub fn run(context: tauri::Context, home: Home, hidden: bool) -> anyhow::Result<()> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        bail!(problem!(Process, "no_display"));
    }
    // Tauri's own runtime would start a thread for each core.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    tauri::async_runtime::set(runtime.handle().clone());

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| {
            if !arguments.iter().any(|argument| argument == HIDDEN) {
                act(app, Action::Open(None));
            }
        }))
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_updater::Builder::new().build())
        // Its Quit would not ask first.
        .enable_macos_default_menu(false)
        .setup(move |app| {
            #[cfg(target_os = "macos")]
            app.set_activation_policy(tauri::ActivationPolicy::Accessory);
            start(app.handle(), home, hidden);
            Ok(())
        });
    app.build(context).context("cannot start the desktop app")?.run(on_event);
    Ok(())
}

/// Runs only in the first instance.
fn start(app: &AppHandle, home: Home, hidden: bool) {
    let runtime = tauri::async_runtime::handle();
    let _inside = runtime.inner().enter();
    let has_icon = tray_icon::create(app).inspect_err(|error| tracing::warn!("no tray icon: {error}")).is_ok();
    let controller = Controller::start(home, shell::Desktop::new(app.clone()));
    app.manage(controller.clone());
    tokio::spawn(signals::quit_on_request(controller.clone()));
    tokio::spawn(controller.clone().restart_on_request());
    tokio::spawn(controller.clone().watch_for_updates());
    #[cfg(target_os = "macos")]
    autostart::bring_up_to_date(app);
    #[cfg(target_os = "linux")]
    display_loss::finish_tasks_first(app.clone(), controller.clone());

    if !hidden {
        controller.open(None);
    }
    if has_icon {
        #[cfg(target_os = "linux")]
        tokio::spawn(tray_host::watch(controller));
    } else {
        controller.set_has_tray(false);
    }
}

fn on_event(app: &AppHandle, event: RunEvent) {
    #[cfg(target_os = "macos")]
    if let RunEvent::Reopen { .. } = event {
        act(app, Action::Open(None));
    }
    // A logout on Windows and macOS gives no other warning.
    if let RunEvent::Exit = event {
        if let Some(controller) = controller(app) {
            controller.hurry();
            tauri::async_runtime::block_on(controller.shut_down());
        }
        a2a_engine::logging::flush();
    }
}
