//! The subcommands under which our programs start themselves. People never type them.

use std::io::Write;
use std::process::ExitCode;

use crate::isolation::sandbox::{self, PROBE_COMMAND, RELAY_COMMAND};
use crate::kinds::unpack;
use crate::process::{RELEASE, RELEASE_COMMAND, SUPERVISE_COMMAND, offer_this_program};
use crate::supervisor::{END_LEFTOVERS_COMMAND, RunFolder, end_leftovers_of, serve};

/// A front end calls this before all else, and exits if it gets a code. Without it, runs stay in the caller's process.
pub fn run_hidden_command() -> Option<ExitCode> {
    offer_this_program();
    let mut arguments = std::env::args_os().skip(1);
    let has_succeeded = match arguments.next()?.to_str()? {
        RELEASE_COMMAND => std::io::stdout().write_all(RELEASE.as_bytes()).is_ok(),
        RELAY_COMMAND => sandbox::enter(arguments).inspect_err(complain).is_ok(),
        PROBE_COMMAND => sandbox::probe(arguments).inspect_err(complain).is_ok(),
        SUPERVISE_COMMAND => block_on(serve(RunFolder::at(arguments.next()?), unpack)),
        END_LEFTOVERS_COMMAND => block_on(end_leftovers_of(RunFolder::at(arguments.next()?))),
        _ => return None,
    };
    Some(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn complain(error: &std::io::Error) {
    writeln!(std::io::stderr(), "{error}").ok();
}

fn block_on(work: impl Future<Output = ()>) -> bool {
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else { return false };
    runtime.block_on(work);
    runtime.shutdown_background();
    true
}
