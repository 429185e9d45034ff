use std::process::ExitCode;

use a2a_engine::{executor, text};
use clap::Args;

use crate::commands::context::{Context, Exit};
use crate::help::help;
use crate::output;

#[derive(Args)]
pub struct Login {
    #[arg(long, help = help!("help_login_forget"))]
    forget: bool,
}

impl Login {
    pub async fn run(self, context: &Context) -> Exit {
        let mapping = context.profile()?.mapping()?;
        if self.forget {
            executor::sign_out(&context.home, &mapping)?;
            output::say(text!("sandbox_signed_out"));
        } else {
            output::note(text!("sandbox_sign_in_warning"));
            executor::sign_in(&context.home, &mapping).await?;
            output::say(text!("sandbox_signed_in"));
        }
        Ok(ExitCode::SUCCESS)
    }
}
