//! Reads the command line, with clap's own words in the user's language too.

use std::process::ExitCode;

use a2a_engine::{Language, text};
use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory, FromArgMatches};

use crate::commands::Cli;
use crate::help::help;
use crate::output;

const USAGE_ERROR: u8 = 2;

/// An error is the exit code, its message having been printed.
pub fn arguments() -> Result<Cli, ExitCode> {
    let mut words = a2a_engine::restart::arguments();
    // clap's own `help` command cannot be translated.
    if words.get(1).is_some_and(|word| word == "help") {
        words.remove(1);
        words.push("--help".into());
    }
    command()
        .try_get_matches_from(words)
        .and_then(|matches| Cli::from_arg_matches(&matches))
        .map_err(|error| explain(&error))
}

pub fn command() -> Command {
    let flag = |name: &'static str, short, action| Arg::new(name).long(name).short(short).action(action);
    let command = Cli::command().disable_help_flag(true).disable_version_flag(true).disable_help_subcommand(true);
    let help = flag("help", 'h', ArgAction::Help).help(help!("help_help")).global(true);
    translate(command.arg(help).arg(flag("version", 'V', ArgAction::Version).help(help!("help_version"))))
}

fn translate(command: Command) -> Command {
    let heading = |arg: Arg| match arg.is_positional() {
        true => arg.help_heading(help!("heading_arguments")),
        false => arg.help_heading(help!("heading_options")),
    };
    let template = format!("{{about}}\n\n{} {{usage}}\n\n{{all-args}}{{after-help}}", text!("heading_usage"));
    let command = command.help_template(template).subcommand_help_heading(help!("heading_commands"));
    command.mut_args(heading).mut_subcommands(translate)
}

fn explain(error: &clap::Error) -> ExitCode {
    let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let (argument, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
    let message = match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            error.print().ok();
            return ExitCode::from(if error.use_stderr() { USAGE_ERROR } else { 0 });
        }
        _ if Language::current() == Language::En => None,
        ErrorKind::UnknownArgument => Some(text!("usage_unknown", word = argument)),
        ErrorKind::InvalidSubcommand => Some(text!("usage_unknown", word = part(ContextKind::InvalidSubcommand))),
        ErrorKind::MissingRequiredArgument => Some(text!("usage_missing", argument = argument)),
        ErrorKind::InvalidValue if value.is_empty() => Some(text!("usage_missing", argument = argument)),
        ErrorKind::InvalidValue | ErrorKind::ValueValidation => {
            Some(text!("usage_invalid", argument = argument, value = value))
        }
        ErrorKind::ArgumentConflict => {
            Some(text!("usage_conflict", argument = argument, other = part(ContextKind::PriorArg)))
        }
        _ => None,
    };
    match message {
        Some(message) => output::note(text!("usage_error", message = message)),
        None => output::note(a2a_engine::Text::verbatim(error.to_string().trim_end())),
    }
    ExitCode::from(USAGE_ERROR)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_command_line_is_consistent() {
        super::command().debug_assert();
    }
}
