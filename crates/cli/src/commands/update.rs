use std::process::ExitCode;

use a2a_engine::update::{self, INSTALLED_VERSION, Release, Updater};
use a2a_engine::{restart, text};
use clap::Args;
use serde_json::json;

use super::context::{Context, Exit};
use super::restart::tell;
use crate::help::help;
use crate::output;

#[derive(Args)]
pub struct Update {
    #[arg(long, help = help!("help_update_check"))]
    check: bool,
    #[arg(long, requires = "check", help = help!("help_json"))]
    json: bool,
}

impl Update {
    pub async fn run(self, context: &Context) -> Exit {
        let release = update::check().await?;
        match &release {
            _ if self.json => {
                output::data(
                    &json!({"installed": INSTALLED_VERSION, "available": release.as_ref().map(Release::version)}),
                );
            }
            None => output::say(text!("update_latest", version = INSTALLED_VERSION)),
            Some(release) if self.check => {
                output::say(text!("update_available", version = release.version(), installed = INSTALLED_VERSION));
            }
            Some(release) => return install(context, release).await,
        }
        Ok(ExitCode::SUCCESS)
    }
}

async fn install(context: &Context, release: &Release) -> Exit {
    update::download(&context.home, release, Updater::CommandLine).await?.put_in_place()?;
    output::say(text!("update_installed", version = release.version()));
    let mut all_is_well = true;
    restart::restart_others(&context.home, |news| all_is_well &= tell(news)).await?;
    Ok(output::exit_code(all_is_well))
}
