//! Secrets come from a prompt or from stdin. On a command line, every user of the machine could read them.

use std::io::{self, IsTerminal};

use a2a_engine::token::{Token, TokenStore};
use a2a_engine::{Problem, Text, problem};
use clap::{Args, ValueEnum};

use crate::help::help;

#[derive(Args)]
pub struct StoreChoice {
    #[arg(long, value_name = "keychain|file", hide_possible_values = true, help = help!("help_token_store"))]
    token_store: Option<Store>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Store {
    Keychain,
    File,
}

impl StoreChoice {
    pub fn is_given(&self) -> bool {
        self.token_store.is_some()
    }

    pub fn get(&self) -> TokenStore {
        match self.token_store {
            Some(Store::File) => TokenStore::File,
            Some(Store::Keychain) | None => TokenStore::Keychain,
        }
    }
}

/// One line, unseen if it is typed. An empty line is `None`.
pub fn read(prompt: &Text) -> Result<Option<Token>, Problem> {
    let line = match io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!("{prompt} ")),
        false => io::stdin().lines().next().unwrap_or(Ok(String::new())),
    };
    let line = line.map_err(|error| problem!(Input, "secret_unreadable", error = error))?;
    // PowerShell may begin what it pipes with a byte order mark.
    let secret = line.trim_start_matches('\u{feff}').trim();
    Ok((!secret.is_empty()).then(|| Token::new(secret)))
}

pub fn none_given() -> Problem {
    problem!(Input, "secret_not_given")
}

/// Adds the way out to a keychain's failure. It is never taken unasked.
pub fn suggest_a_file(problem: Problem) -> Problem {
    match problem.code.starts_with("keychain_") {
        true => Problem { next: a2a_engine::text!("secret_store_next"), ..problem },
        false => problem,
    }
}
