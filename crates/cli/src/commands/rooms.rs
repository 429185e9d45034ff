use std::process::ExitCode;

use a2a_engine::executor::display_name;
use a2a_engine::executor::rooms::{self, StoredRoom};
use a2a_engine::text;
use clap::Subcommand;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
pub enum Rooms {
    #[command(about = help!("about_rooms_list"))]
    List(Format),
    #[command(about = help!("about_rooms_open"))]
    Open {
        #[arg(value_name = "NAME", help = help!("help_room_name"))]
        name: String,
        #[arg(long, help = help!("help_room_print"))]
        print: bool,
    },
}

impl Rooms {
    pub fn run(self, context: &Context) -> Exit {
        match self {
            Self::List(format) => list(context, &format),
            Self::Open { name, print } => {
                let folder = rooms::find(&context.home, &name)?.folder;
                output::say(folder.display());
                if !print && open::that_detached(&folder).is_err() {
                    output::note(text!("room_not_opened"));
                }
                Ok(ExitCode::SUCCESS)
            }
        }
    }
}

/// Those of every agent, unless one is chosen.
fn list(context: &Context, format: &Format) -> Exit {
    let mut rooms = rooms::list(&context.home);
    if context.choice.is_named() {
        let profile = context.profile()?;
        rooms.retain(|room| room.agent_id.as_ref().is_none_or(|agent| *agent == profile.agent_id));
    }
    if format.json {
        output::json(&rooms);
    } else if rooms.is_empty() {
        output::note(text!("no_rooms"));
    } else {
        output::table(rooms.into_iter().map(row));
    }
    Ok(ExitCode::SUCCESS)
}

fn row(room: StoredRoom) -> [String; 5] {
    let used = text!("session_last_used", time = output::time_since(room.last_used)).to_string();
    let whose = room.conversation_id.unwrap_or_else(|| text!("room_of_task", task = room.task_id).to_string());
    [room.key, room.agent_id.unwrap_or_else(|| "-".into()), display_name(&room.executor).into(), whose, used]
}
