use std::net::{AddrParseError, IpAddr, Ipv4Addr};

use a2a_engine::settings::StoredSettings;
use a2a_engine::share::{self, Listen, SharingStatus, peers};
use a2a_engine::{Engine, Problem, Scope, restart, signals, text};
use clap::Args;
use futures_util::StreamExt;

use super::context::{Context, Exit, PROGRAM};
use crate::help::help;
use crate::{hosting, output};

#[derive(Args)]
pub struct Serve {
    #[arg(long, value_name = "H", value_parser = host, help = help!("help_serve_host"))]
    host: Option<IpAddr>,
    #[arg(long, value_name = "N", help = help!("help_serve_port"))]
    port: Option<u16>,
}

impl Serve {
    pub async fn run(self, context: &Context) -> Exit {
        let mut stop_requests = signals::stop_requests();
        let (home, profile) = (&context.home, context.profile()?);
        let listen = Listen { host: self.host, port: self.port };
        profile.mapping()?;
        let settings = StoredSettings::read(home)?.settings;
        share::check(home, &profile, &settings, listen).map_err(|problem| self.reword(problem))?;
        if restart::passes_rehearsal() {
            return Ok(std::process::ExitCode::SUCCESS);
        }

        let engine = Engine::start(home.clone(), Scope::One(Box::new(profile.clone())), PROGRAM);
        hosting::announce(&engine.snapshot().agents).map_err(|problem| match problem.is("already_running") {
            true => Problem { next: text!("serve_elsewhere_next"), ..problem }
                .with_command(format!("a2a-runtime config set share_agent {}", profile.agent_id)),
            false => problem,
        })?;
        engine.serve(listen);
        let listening = tokio::select! {
            listening = listening(&engine) => listening.map(Some),
            _ = stop_requests.next() => Ok(None),
        };
        let Ok(Some(url)) = listening else {
            engine.shutdown().await;
            return listening.map(|_| std::process::ExitCode::SUCCESS).map_err(|problem| self.reword(problem));
        };
        let port_in_use = url.trim_end_matches('/').rsplit(':').next().and_then(|port| port.parse().ok());
        let port = if self.port.unwrap_or(settings.share_port) == 0 { port_in_use } else { self.port };
        // A paused terminal must not hold up the engine, which shares this thread.
        tokio::task::spawn_blocking(move || output::say(url));
        let count = peers::list(&profile)?.len();
        output::note(if count == 0 { text!("serve_open_locally") } else { text!("serve_needs_token", count = count) });
        Ok(hosting::run_until_stopped(&engine, stop_requests, hosting::Role::Serve(Listen { port, ..listen })).await)
    }

    /// A setting would not change the port that the command line names.
    fn reword(&self, problem: Problem) -> Problem {
        match self.port.filter(|_| problem.is("share_port_taken") || problem.is("share_calls_itself")) {
            Some(port) => problem.with_command(format!("a2a-runtime serve --port {}", port.wrapping_add(1))),
            None => problem,
        }
    }
}

async fn listening(engine: &Engine) -> Result<String, Problem> {
    let mut changes = engine.changes();
    loop {
        match engine.snapshot().agents.into_iter().find_map(|agent| agent.sharing) {
            Some(SharingStatus { url: Some(url), .. }) => return Ok(url),
            Some(SharingStatus { problem: Some(problem), .. }) => return Err(problem),
            _ => drop(changes.changed().await),
        }
    }
}

fn host(written: &str) -> Result<IpAddr, AddrParseError> {
    match written.eq_ignore_ascii_case("localhost") {
        true => Ok(Ipv4Addr::LOCALHOST.into()),
        false => written.trim_matches(['[', ']']).parse(),
    }
}
