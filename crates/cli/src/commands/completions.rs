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
        let script = String::from_utf8_lossy(&script).replace("a2a__subcmd__runtime", "a2a__runtime");
        match self.shell {
            Shell::PowerShell => script.trim_end().lines().for_each(|line| output::say(in_ascii(line))),
            _ => output::say(script.trim_end()),
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// PowerShell decodes a pipe in the console's code page, so it is left to unescape the help that ends a line.
fn in_ascii(line: &str) -> String {
    let help = line.split_once("[CompletionResultType]::").and_then(|(_, rest)| rest.split_once(", "));
    let Some((_, help)) = help.filter(|_| !line.is_ascii()) else { return line.to_owned() };
    // PowerShell takes this for a quote too, so it has been doubled.
    let literal = help.replace('\\', r"\\").replace("’’", "’");
    format!("{}[regex]::Unescape({})", &line[..line.len() - help.len()], output::escape(&literal, '\u{7f}'..=char::MAX))
}
