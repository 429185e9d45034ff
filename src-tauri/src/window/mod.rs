//! The window's process. It holds the webview and no state, and ends when the window closes or the tray's process has gone.

mod frame;
#[cfg(target_os = "macos")]
mod macos;
mod picker;
mod tray_link;
#[cfg(target_os = "linux")]
mod webkit;

use std::io::{BufRead, stdin};
use std::process::ExitCode;

use tauri::{AppHandle, Context, Emitter};

use crate::channel::{self, OTHER_RELEASE, RELEASE, ToTray, ToWindow, WINDOW_COMMAND};

/// `main` exits if it gets a code.
pub fn run_if_asked(context: impl FnOnce() -> Context) -> Option<ExitCode> {
    let mut arguments = std::env::args_os().skip(1);
    arguments.next().filter(|command| command == WINDOW_COMMAND)?;
    if arguments.next().is_none_or(|release| release != RELEASE) {
        return Some(OTHER_RELEASE.into());
    }
    // It was started as `/proc/self/exe`, and would be listed as "exe".
    #[cfg(target_os = "linux")]
    std::fs::write("/proc/self/comm", crate::names::PROGRAM).ok();
    let Err(error) = run(context()) else { return Some(ExitCode::SUCCESS) };
    tray_link::tell(&ToTray::Failed(format!("{error:#}")));
    Some(ExitCode::FAILURE)
}

fn run(context: Context) -> anyhow::Result<()> {
    // Tauri's own runtime would start a thread for each core.
    let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    tauri::async_runtime::set(runtime.handle().clone());

    let app = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tray_link::forward)
        .on_window_event(frame::on_event)
        .setup(|app| {
            #[cfg(target_os = "macos")]
            macos::adapt(app)?;
            let listening = app.handle().clone();
            std::thread::spawn(move || listen(&listening));
            match frame::open(app.handle()) {
                Ok(()) => tray_link::tell(&ToTray::Opened),
                Err(error) => tray_link::give_up(app.handle(), &error.to_string()),
            }
            Ok(())
        });
    app.build(context)?.run(|_app, _event| {
        // The system may take either process for the app.
        #[cfg(target_os = "macos")]
        if let tauri::RunEvent::Reopen { .. } = _event {
            frame::raise(_app).ok();
        }
    });
    Ok(())
}

fn listen(app: &AppHandle) {
    for message in stdin().lock().split(b'\n').map_while(Result::ok).filter_map(|line| channel::decode(&line)) {
        match message {
            ToWindow::Raise => drop(frame::raise(app)),
            ToWindow::View { view, may_close } => {
                frame::allow_closing(may_close);
                app.emit("view", view).ok();
            }
            ToWindow::Reply { id, result } => tray_link::settle(id, result),
            ToWindow::Pick(picker) => picker::show(app, picker),
        }
    }
    app.exit(0);
}
