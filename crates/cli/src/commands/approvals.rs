use std::process::ExitCode;

use a2a_engine::approvals::{self, Approval, ApprovalScope, Decision, Span};
use a2a_engine::{Text, text};
use clap::Subcommand;
use jiff::Timestamp;

use super::context::{Context, Exit, Format};
use crate::help::help;
use crate::output;

const LONGEST_REQUEST: usize = 400;

#[derive(Subcommand)]
pub enum Approvals {
    #[command(about = help!("about_approvals_list"))]
    List(Format),
    #[command(about = help!("about_approvals_allow"))]
    Allow {
        #[arg(value_name = "ID", help = help!("help_approval"))]
        id: String,
        #[arg(long, help = help!("help_for_task"))]
        for_task: bool,
    },
    #[command(about = help!("about_approvals_deny"))]
    Deny {
        #[arg(value_name = "ID", help = help!("help_approval"))]
        id: String,
    },
}

impl Approvals {
    pub async fn run(self, context: &Context) -> Exit {
        let (id, decision) = match self {
            Self::List(format) => return list(context, &format),
            Self::Allow { id, for_task: false } => (id, Decision::Allow),
            Self::Allow { id, for_task: true } => (id, Decision::AllowForTask),
            Self::Deny { id } => (id, Decision::Deny),
        };
        let Approval { tool, task_run_id: task, scope, .. } = approvals::answer(&context.home, &id, decision).await?;
        output::say(match (decision, scope) {
            (Decision::Allow, _) => text!("allowed_once", tool = tool, task = task),
            (Decision::AllowForTask, ApprovalScope::Commands) => text!("allowed_commands", task = task),
            (Decision::AllowForTask, ApprovalScope::Files) => text!("allowed_files", tool = tool, task = task),
            (Decision::AllowForTask, _) => text!("allowed_step", tool = tool, task = task),
            _ => text!("denied_step", tool = tool, task = task),
        });
        Ok(ExitCode::SUCCESS)
    }
}

/// Those of every agent, unless one is chosen.
fn list(context: &Context, format: &Format) -> Exit {
    let mut open = approvals::list(&context.home)?;
    if context.choice.is_named() {
        let profile = context.profile()?;
        open.retain(|approval| approval.agent_id.as_ref().is_none_or(|agent| *agent == profile.agent_id));
    }
    if format.json {
        output::say(with_all_in_sight(&serde_json::to_string_pretty(&open).unwrap_or_default()));
    } else if open.is_empty() {
        output::note(text!("no_approvals"));
    } else {
        open.iter().for_each(print);
    }
    Ok(ExitCode::SUCCESS)
}

/// Every line of the agent's stands behind a bar, so that none passes for ours. The size comes last, where it is seen
/// even if the start has scrolled away.
fn print(approval: &Approval) {
    let agent = approval.agent_name.as_deref().map_or_else(|| text!("approval_of_a_test"), Text::verbatim);
    output::say(text!("approval_heading", id = approval.id, agent = agent, task = approval.task_run_id));
    let request = Text::verbatim(&output::one_line(&approval.request)).shortened(LONGEST_REQUEST);
    output::say(format!("  {}", text!("approval_request", request = joined(&approvals::spans(&request.to_string())))));
    output::say(format!("  {}", text!("approval_tool", tool = approval.tool)));
    let (mut lines, mut characters) = (0, 0);
    for field in approvals::fields(&approval.arguments) {
        let value = joined(&field.value);
        output::say(format!("  │ {}:\n  │     {}", field.name, value.replace('\n', "\n  │     ")));
        (lines, characters) = (lines + value.lines().count(), characters + value.chars().count());
    }
    let left = Text::of_duration(approval.expires_at.duration_since(Timestamp::now()).try_into().unwrap_or_default());
    output::say(format!("  {}", text!("approval_size", lines = lines, characters = characters, left = left)));
    if approval.is_unconfined {
        output::say(format!("  {}", text!("approval_unconfined")));
    }
    output::say(format!("    a2a-runtime approvals allow {0}\n    a2a-runtime approvals deny {0}\n", approval.id));
}

fn joined(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

/// The same JSON, for a person who reads it as it is.
fn with_all_in_sight(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if approvals::is_unseen(c) {
            escaped.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
