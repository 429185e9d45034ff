use a2a_engine::{ledger, text};
use a2a_local_platform::TaskState;
use clap::Args;

use super::context::{Exit, PROGRAM};
use super::logs;
use crate::help::help;
use crate::output;

#[derive(Args)]
pub struct Demo {
    #[arg(help = help!("help_demo_prompt"))]
    prompt: Vec<String>,
}

impl Demo {
    pub async fn run(self) -> Exit {
        let prompt = if self.prompt.is_empty() { text!("demo_prompt").to_string() } else { self.prompt.join(" ") };
        let demo = a2a_engine::demo::Demo::start(PROGRAM).await?;
        output::say(text!("demo_paired", api_base = demo.profile.platform().unwrap_or_default()));
        output::say(text!("demo_sent", prompt = prompt));

        let task = demo.result(&demo.send(&prompt)).await;
        demo.engine.shutdown().await;
        output::say(format!("\n{}\n{}", text!("demo_result"), task.reason.clone().unwrap_or_else(|| task.text())));
        for artifact in &task.artifacts {
            output::say(text!(
                "demo_artifact",
                id = artifact.id,
                name = artifact.request["filename"].as_str().unwrap_or_default()
            ));
        }

        output::say(format!("\n{}", text!("demo_ledger")));
        ledger::replay(demo.engine.home(), &demo.profile.agent_id, 20)?.map_or(Ok(()), logs::print)?;
        output::say(format!("\n{}", text!("demo_next")));
        Ok(output::exit_code(task.state == TaskState::Completed))
    }
}
