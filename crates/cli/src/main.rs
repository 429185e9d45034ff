//! `a2a-runtime`: the engine behind a command line.

mod commands;
mod help;
mod hosting;
mod output;
mod parse;
mod platform_flags;
mod secret_input;
#[cfg(any(windows, test))]
mod user_path;

use std::process::ExitCode;

use a2a_engine::i18n::Catalog;
use a2a_engine::logging::FlushAtEnd;
use a2a_engine::{Home, Problem, Settings, catalog, problem};

static CATALOG: Catalog =
    catalog!["acp", "agent2agent", "agents", "approvals", "help", "install", "messages", "rooms", "tasks"];

fn main() -> ExitCode {
    a2a_engine::memory::return_large_blocks();
    if let Some(code) = a2a_engine::run_hidden_command() {
        return code;
    }
    #[cfg(windows)]
    if let Some(code) = user_path::change_if_asked() {
        return code;
    }
    let _last_lines = FlushAtEnd::default();
    let home = Home::locate();
    let settings = home.as_ref().map(Settings::in_force).unwrap_or_default();
    settings.language.resolve().make_current();
    settings.proxy.make_current();
    let cli = match parse::arguments() {
        Ok(cli) => cli,
        Err(code) => return code,
    };
    home.and_then(|home| run(cli, home)).unwrap_or_else(|problem| {
        output::error(&problem);
        ExitCode::FAILURE
    })
}

fn run(cli: commands::Cli, home: Home) -> Result<ExitCode, Problem> {
    // One thread is plenty for work that is nearly all waiting, and keeps the process small.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| problem!(Process, "cannot_start", error = error))?;
    let result = runtime.block_on(cli.run(home, parse::command));
    runtime.shutdown_background();
    result
}
