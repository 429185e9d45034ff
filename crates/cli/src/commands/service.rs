use std::path::PathBuf;
use std::process::ExitCode;

use a2a_engine::service::{self, stop};
use a2a_engine::{Home, signals, text};
use clap::Subcommand;
use futures_util::{FutureExt, stream};

use super::context::{Context, Exit};
use super::start::Start;
use crate::help::help;
use crate::hosting::Role;
use crate::output;

#[derive(Subcommand)]
pub enum Service {
    #[command(about = help!("about_service_install"))]
    Install,
    #[command(about = help!("about_service_remove"))]
    Remove,
    // A Windows task can neither set `A2A_HOME` nor send a signal.
    #[command(hide = true, about = help!("about_service_run"))]
    Run { home: PathBuf },
}

impl Service {
    /// The home that replaces the usual one.
    pub fn home(&self) -> Option<Home> {
        if let Self::Run { home } = self { Some(Home::at(home)) } else { None }
    }

    pub async fn run(self, context: &Context) -> Exit {
        match self {
            Self::Install => {
                let installed = service::install(&context.home)?;
                output::say(text!("service_installed", definition = installed.definition));
                installed.notes.iter().for_each(output::warn);
            }
            Self::Remove => {
                let existed = service::remove(&context.home)?;
                output::say(if existed { text!("service_removed") } else { text!("service_absent") });
            }
            Self::Run { .. } => {
                let listener = stop::Listener::new(&context.home)?;
                let requests = stream::select(signals::stop_requests(), listener.requested().boxed().into_stream());
                return Start::all().run_until(context, requests, Role::Service).await;
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
