//! What every command is given, and what it gives back.

use std::process::ExitCode;

use a2a_engine::profile::{Choice, Profile, Profiles};
use a2a_engine::{Home, Problem};
use clap::Args;

use crate::help::help;

pub const PROGRAM: &str = "a2a-runtime";

pub type Exit = Result<ExitCode, Problem>;

pub struct Context {
    pub home: Home,
    pub choice: Choice,
}

#[derive(Args)]
pub struct Format {
    #[arg(long, help = help!("help_json"))]
    pub json: bool,
}

impl Context {
    pub fn profile(&self) -> Result<Profile, Problem> {
        Profiles::load(&self.home)?.choose(&self.choice).cloned()
    }
}
