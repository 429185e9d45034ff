use std::process::ExitCode;

use clap::{Args, Command};
use clap_complete::Shell;

use super::context::{Exit, PROGRAM};
use crate::help::help;
use crate::output;

#[derive(Args)]
pub struct Completions {
    #[arg(value_name = "SHELL", hide_possible_values = true, help = help!("help_shell"))]
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut grammar: Command) -> Exit {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut grammar, PROGRAM, &mut script);
        // The bash script spells the hyphen in our name in two ways, and then completes nothing after a command.
        output::say(String::from_utf8_lossy(&script).replace("a2a__subcmd__runtime", "a2a__runtime").trim_end());
        Ok(ExitCode::SUCCESS)
    }
}
