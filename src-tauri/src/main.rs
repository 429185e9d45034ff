//! The tray app. [`controller`] decides what is shown; [`desktop`] shows it with Tauri, and starts the [`window`].

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

#[cfg(test)]
mod bindings;
mod channel;
mod commands;
mod controller;
mod desktop;
mod forms;
mod names;
mod notices;
mod remedy;
mod tray;
mod view;
mod window;

use std::process::ExitCode;

use a2a_engine::i18n::Catalog;
use a2a_engine::logging::{FlushAtEnd, Logging};
use a2a_engine::{Home, Settings, catalog, restart};
use clap::Parser;

use crate::names::PROGRAM;

static CATALOG: Catalog = catalog!["tray"];

#[derive(Parser)]
#[command(name = PROGRAM, version, about)]
struct Arguments {
    /// Start in the tray, without opening the window
    #[arg(long)]
    hidden: bool,
}

fn main() -> anyhow::Result<ExitCode> {
    a2a_engine::memory::return_large_blocks();
    if let Some(code) = a2a_engine::run_hidden_command().or_else(|| window::run_if_asked(context)) {
        return Ok(code);
    }
    let Arguments { hidden } = Arguments::parse_from(restart::arguments());
    let home = Home::locate()?;
    if restart::passes_rehearsal() {
        return Ok(ExitCode::SUCCESS);
    }
    restart::offer();
    Settings::in_force(&home).language.resolve().make_current();
    Logging { file: Some((home.clone(), PROGRAM)), terminal: Some(tracing::Level::ERROR) }.install();
    a2a_engine::executor::watch_agent_keys();
    let _last_lines = FlushAtEnd::default();
    // On Windows there is no terminal to tell.
    desktop::run(context(), home, hidden).inspect_err(|error| tracing::warn!("{error:#}"))?;
    Ok(ExitCode::SUCCESS)
}

/// The configuration and the UI's files, which are in the program once.
fn context() -> tauri::Context {
    tauri::generate_context!()
}
