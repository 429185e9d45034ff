use std::process::ExitCode;

use a2a_engine::share::{self, peers};
use a2a_engine::text;
use clap::Subcommand;
use secrecy::ExposeSecret;
use serde_json::json;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;
use crate::secret_input::{self, StoreChoice};

#[derive(Subcommand)]
pub enum Peers {
    #[command(about = help!("about_peers_add"))]
    Add { name: String },
    #[command(about = help!("about_peers_list"))]
    List(Format),
    #[command(about = help!("about_peers_remove"))]
    Remove { name: String },
    #[command(about = help!("about_peers_push_secret"))]
    PushSecret {
        #[command(flatten)]
        store: StoreChoice,
        #[arg(long, help = help!("help_remove_push_secret"))]
        remove: bool,
    },
}

impl Peers {
    pub async fn run(self, context: &Context) -> Exit {
        let (home, profile) = (&context.home, &context.profile()?);
        match self {
            Self::Add { name } => {
                output::say(peers::add(home, profile, &name)?.expose_secret());
                output::note(text!("peer_added", name = name.trim(), agent = profile.name()));
            }
            Self::List(Format { json: true }) => {
                output::json(&peers::list(profile)?.iter().map(|name| json!({"name": name})).collect::<Vec<_>>());
            }
            Self::List(_) => match &*peers::list(profile)? {
                [] => output::note(text!("no_peers")),
                names => names.iter().for_each(output::say),
            },
            Self::Remove { name } => {
                let left = peers::remove(home, profile, &name)?;
                output::say(text!("peer_removed", name = name.trim()));
                if left == 0 {
                    output::note(text!("no_peers"));
                }
            }
            Self::PushSecret { remove: true, .. } => {
                share::set_push_secret(home, profile, None).await?;
                output::say(text!("push_secret_removed"));
            }
            Self::PushSecret { store, .. } => {
                let secret = secret_input::read(&text!("prompt_push_secret"))?.ok_or_else(secret_input::none_given)?;
                let stored = share::set_push_secret(home, profile, Some((secret, store.get()))).await;
                stored.map_err(secret_input::suggest_a_file)?;
                output::say(text!("push_secret_stored", store = store.get().label()));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
