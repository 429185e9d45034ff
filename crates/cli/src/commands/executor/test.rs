use a2a_engine::{Text, signals, text, trial};
use clap::Args;
use futures_util::{FutureExt, StreamExt};

use crate::commands::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

#[derive(Args)]
pub struct Test {
    #[arg(help = help!("help_test_prompt"))]
    prompt: Vec<String>,
    #[command(flatten)]
    format: Format,
}

impl Test {
    pub async fn run(self, context: &Context) -> Exit {
        let (mapping, prompt) = (context.profile()?.mapping()?, self.prompt.join(" "));
        let mut stop_requests = signals::stop_requests();
        let show = |step: &Text| output::note(format!("… {step}"));
        let trial = trial::run(&context.home, &mapping, Some(&prompt), show, stop_requests.next().map(drop)).await?;
        if self.format.json {
            output::json(&trial);
        } else if let Some(reason) = &trial.failure {
            output::note(text!("test_failed", reason = reason));
        } else {
            output::say(&trial.answer);
            trial.notes.iter().for_each(output::note);
            trial.files.iter().for_each(|name| output::note(text!("test_file", path = trial.folder.join(name))));
            output::note(text!("test_passed", seconds = format!("{:.1}", trial.duration_ms as f64 / 1000.0)));
        }
        Ok(output::exit_code(trial.failure.is_none()))
    }
}
