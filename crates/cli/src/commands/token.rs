use std::process::ExitCode;

use a2a_engine::text;
use a2a_engine::token::{TokenStore, move_token};
use clap::{Subcommand, ValueEnum};

use super::context::{Context, Exit};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
pub enum Token {
    #[command(about = help!("about_token_move"))]
    Move {
        #[arg(value_name = "keychain|file|inline", hide_possible_values = true, help = help!("help_token_destination"))]
        to: Destination,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Destination {
    Keychain,
    File,
    Inline,
}

impl Token {
    pub async fn run(self, context: &Context) -> Exit {
        let Self::Move { to } = self;
        let store = match to {
            Destination::Keychain => TokenStore::Keychain,
            Destination::File => TokenStore::File,
            Destination::Inline => TokenStore::Inline,
        };
        let profile = context.profile()?;
        move_token(&context.home, &profile, store).await?;
        output::say(text!("token_now", agent = profile.name(), store = store.label()));
        Ok(ExitCode::SUCCESS)
    }
}
