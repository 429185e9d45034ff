use std::process::ExitCode;

use a2a_engine::executor::display_name;
use a2a_engine::executor::sessions::{self, Session};
use a2a_engine::text;
use clap::Subcommand;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
pub enum Sessions {
    #[command(about = help!("about_sessions_list"))]
    List(Format),
    #[command(about = help!("about_sessions_forget"))]
    Forget {
        #[arg(help = help!("help_session_key"))]
        key: String,
    },
}

impl Sessions {
    pub fn run(self, context: &Context) -> Exit {
        match self {
            Self::List(format) => list(context, &format),
            Self::Forget { key } => {
                sessions::forget(&context.home, &key)?;
                output::say(text!("session_forgotten"));
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

/// Those of every agent, unless one is chosen. A record whose owner is unknown may be anyone's.
fn list(context: &Context, format: &Format) -> Exit {
    let mut sessions = sessions::list(&context.home);
    if context.choice.is_named() {
        let profile = context.profile()?;
        sessions.retain(|session| session.owner.as_ref().is_none_or(|owner| owner.agent_id == profile.agent_id));
    }
    if format.json {
        output::json(&sessions);
    } else if sessions.is_empty() {
        output::note(text!("no_sessions"));
    } else {
        output::table(sessions.into_iter().map(row));
    }
    Ok(ExitCode::SUCCESS)
}

fn row(Session { key, owner, last_used, .. }: Session) -> [String; 5] {
    let Some((owner, last_used)) = owner.zip(last_used) else {
        return [key, "-".into(), "-".into(), "-".into(), text!("session_unverified").to_string()];
    };
    let used = text!("session_last_used", time = output::time_since(last_used));
    [key, owner.agent_id, display_name(&owner.executor).into(), owner.conversation_id, used.to_string()]
}
