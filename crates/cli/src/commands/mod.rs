//! A file for each command.

mod approvals;
mod cancel;
mod completions;
mod config;
mod context;
mod demo;
mod doctor;
mod executor;
mod inquiry;
mod logs;
mod pair;
mod pause;
mod peers;
mod profiles;
mod restart;
mod rooms;
mod serve;
mod service;
mod sessions;
mod start;
mod status;
mod tasks;
mod token;
mod update;

use a2a_engine::Home;
use a2a_engine::logging::Logging;
use a2a_engine::profile::Choice;
use clap::{Parser, Subcommand};

use self::context::{Context, Exit, PROGRAM};
use self::inquiry::Inquiry;
use crate::help::help;

#[derive(Parser)]
#[command(name = PROGRAM, version, about = help!("about"), after_help = help!("after_help"))]
#[command(arg_required_else_help = true)]
pub struct Cli {
    #[arg(long, global = true, value_name = "AGENT_ID/RUNTIME_ID", help = help!("help_profile"), display_order = 100)]
    profile: Option<String>,
    #[arg(long, global = true, value_name = "ID", help = help!("help_agent_id"), display_order = 101)]
    agent_id: Option<String>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(about = help!("about_pair"))]
    Pair(pair::Pair),
    #[command(about = help!("about_start"))]
    Start(start::Start),
    #[command(about = help!("about_restart"))]
    Restart,
    #[command(about = help!("about_status"))]
    Status(Inquiry),
    #[command(about = help!("about_doctor"))]
    Doctor(Inquiry),
    #[command(about = help!("about_logs"))]
    Logs(logs::Logs),
    #[command(subcommand, about = help!("about_tasks"))]
    Tasks(tasks::Tasks),
    #[command(subcommand, about = help!("about_approvals"))]
    Approvals(approvals::Approvals),
    #[command(subcommand, about = help!("about_executor"))]
    Executor(executor::Executor),
    #[command(about = help!("about_pause"))]
    Pause,
    #[command(about = help!("about_resume"))]
    Resume,
    #[command(about = help!("about_cancel"))]
    Cancel(cancel::Cancel),
    #[command(subcommand, about = help!("about_sessions"))]
    Sessions(sessions::Sessions),
    #[command(subcommand, about = help!("about_rooms"))]
    Rooms(rooms::Rooms),
    #[command(subcommand, about = help!("about_profiles"))]
    Profiles(profiles::Profiles),
    #[command(subcommand, about = help!("about_config"))]
    Config(config::Config),
    #[command(subcommand, about = help!("about_token"))]
    Token(token::Token),
    #[command(about = help!("about_serve"))]
    Serve(serve::Serve),
    #[command(subcommand, about = help!("about_peers"))]
    Peers(peers::Peers),
    #[command(about = help!("about_demo"))]
    Demo(demo::Demo),
    #[command(subcommand, about = help!("about_service"))]
    Service(service::Service),
    #[command(about = help!("about_update"))]
    Update(update::Update),
    #[command(about = help!("about_completions"))]
    Completions(completions::Completions),
}

impl Cli {
    /// `grammar` gives the whole command line as it is parsed, from which completions are made.
    pub async fn run(self, home: Home, grammar: fn() -> clap::Command) -> Exit {
        let home = if let Command::Service(service) = &self.command { service.home().unwrap_or(home) } else { home };
        let context = &Context { home, choice: Choice { profile: self.profile, agent_id: self.agent_id } };
        let logging = match self.command {
            Command::Start(_) | Command::Serve(_) | Command::Service(service::Service::Run { .. }) => {
                a2a_engine::restart::offer();
                Logging { file: Some((context.home.clone(), PROGRAM)), terminal: Some(tracing::Level::INFO) }
            }
            _ => Logging { file: None, terminal: Some(tracing::Level::WARN) },
        };
        logging.install();
        a2a_engine::executor::watch_agent_keys();
        match self.command {
            Command::Pair(pair) => pair.run(context).await,
            Command::Start(start) => start.run(context).await,
            Command::Restart => restart::run(context).await,
            Command::Status(inquiry) => status::run(context, &inquiry).await,
            Command::Doctor(inquiry) => doctor::run(context, &inquiry).await,
            Command::Logs(logs) => logs.run(context),
            Command::Tasks(tasks) => tasks.run(context),
            Command::Approvals(approvals) => approvals.run(context).await,
            Command::Executor(executor) => executor.run(context).await,
            Command::Pause => pause::pause(context).await,
            Command::Resume => pause::resume(context).await,
            Command::Cancel(cancel) => cancel.run(context).await,
            Command::Sessions(sessions) => sessions.run(context),
            Command::Rooms(rooms) => rooms.run(context),
            Command::Profiles(profiles) => profiles.run(context).await,
            Command::Config(config) => config.run(context),
            Command::Token(token) => token.run(context).await,
            Command::Serve(serve) => serve.run(context).await,
            Command::Peers(peers) => peers.run(context).await,
            Command::Demo(demo) => demo.run().await,
            Command::Service(service) => service.run(context).await,
            Command::Update(update) => update.run(context).await,
            Command::Completions(completions) => completions.run(grammar()),
        }
    }
}
