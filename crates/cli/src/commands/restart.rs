use a2a_engine::restart::{self, News};
use a2a_engine::text;

use super::context::{Context, Exit};
use crate::output;

pub async fn run(context: &Context) -> Exit {
    let only = context.choice.is_named().then(|| context.profile()).transpose()?;
    let mut all_is_well = true;
    restart::restart(&context.home, only.as_ref(), |news| all_is_well &= tell(news)).await?;
    Ok(output::exit_code(all_is_well))
}

/// Returns whether all is well.
pub fn tell(news: News) -> bool {
    match &news {
        News::Waiting { task } => output::note(text!("restart_waits", task = task)),
        News::Restarted(new) => {
            output::say(text!("restarted", holder = text!("holder", program = new.program, pid = new.pid)));
        }
        News::Failed(problem) => output::error(problem),
        _ => {}
    }
    !matches!(news, News::Failed(_))
}
