use a2a_engine::diagnosis::Depth;
use a2a_engine::snapshot::{AgentSnapshot, RunningTask};
use a2a_engine::{Area, Problem, Text, executor, text};
use serde_json::json;

use super::context::{Context, Exit};
use super::inquiry::Inquiry;
use crate::output;

pub async fn run(context: &Context, inquiry: &Inquiry) -> Exit {
    let diagnosis = inquiry.diagnose(context, Depth::Status).await?;
    let all_is_well = diagnosis.next_step().is_none();
    let agent = diagnosis.agent.clone().map(|agent| AgentSnapshot {
        // The running process may not have heard yet what the platform has just told us.
        online: agent.online && !diagnosis.problems().any(|problem| problem.area == Area::Credential),
        problems: diagnosis.problems().cloned().collect(),
        warnings: diagnosis.warnings().cloned().collect(),
        ..agent
    });
    match (agent, inquiry.format.json) {
        (Some(agent), true) => {
            let mut report = json!(agent);
            report.as_object_mut().map(|fields| fields.shift_remove("ledger_revision"));
            (report["ok"], report["platform_status"]) = (json!(all_is_well), json!(diagnosis.platform_status));
            output::json(&report);
        }
        (Some(agent), false) => print(&agent, diagnosis.platform_status.as_deref()),
        (None, true) => {
            output::json(&json!({"ok": false, "online": false, "problems": diagnosis.problems().collect::<Vec<_>>()}))
        }
        (None, false) => diagnosis.problems().for_each(output::error),
    }
    Ok(output::exit_code(all_is_well))
}

fn print(agent: &AgentSnapshot, platform_status: Option<&str>) {
    let row = |label: Text, value: Text| [label.to_string(), value.to_string()];
    let named = |name: &str, value: &str| [name.to_owned(), value.to_owned()];
    let mut rows = vec![
        row(text!("row_agent"), Text::verbatim(&agent.agent_name)),
        named("agent_id", &agent.agent_id),
        named("runtime_id", &agent.runtime_id),
        row(text!("row_state"), state(agent)),
    ];
    if let Some(api_base) = &agent.api_base {
        let platform = platform_status
            .map_or_else(|| Text::verbatim(api_base), |word| text!("platform_says", api_base = api_base, word = word));
        let heartbeat =
            agent.heartbeat.last_ok.map_or_else(|| text!("none"), |at| text!("ago", time = output::time_since(at)));
        rows.extend([
            row(text!("row_online"), if agent.online { text!("yes") } else { text!("no") }),
            row(text!("row_platform"), platform),
            row(text!("row_heartbeat"), heartbeat),
            row(text!("row_pull"), agent.pull.label()),
        ]);
    }
    // A problem is told in full below.
    let admission = agent.admission.iter().filter(|admission| admission.open || agent.problems.is_empty());
    let words = admission.map(|admission| admission.message.clone().unwrap_or_else(|| text!("admission_open")));
    rows.extend(words.map(|words| row(text!("row_admission"), words)));
    rows.push(row(text!("row_executor"), executor_line(agent)));
    let shared_at = agent.sharing.iter().flat_map(|sharing| &sharing.url);
    rows.extend(shared_at.map(|url| row(text!("row_shared"), Text::verbatim(url))));
    rows.extend(agent.running_tasks.is_empty().then(|| row(text!("row_task"), text!("none"))));
    rows.extend(agent.running_tasks.iter().map(|task| row(text!("row_task"), task_line(task))));
    for approval in &agent.approvals {
        rows.push(row(text!("row_approval"), text!("approval_waiting", id = approval.id, task = approval.task_run_id)));
    }
    if agent.awaiting_delivery > 0 {
        rows.push(row(text!("row_waiting"), text!("results_waiting", count = agent.awaiting_delivery)));
    }
    for result in &agent.waiting_results {
        let line = |cause: &Text| text!("result_waiting", task = result.task_run_id, cause = cause);
        rows.extend(result.error.as_ref().map(|cause| row(text!("row_waiting"), line(cause))));
    }
    let refused = agent.undelivered.iter().map(|result| (text!("row_undelivered"), result));
    for (label, result) in refused.chain(agent.unconfirmed.iter().map(|result| (text!("row_unconfirmed"), result))) {
        let line = text!("result_kept", task = result.task_run_id, path = result.path, reason = result.reason);
        rows.push(row(label, line));
    }
    output::table(rows);
    let describe = |problem: &Problem| output::describe(&text!("label_problem", cause = problem.cause), problem);
    agent.problems.iter().for_each(|problem| output::say(format!("\n{}", describe(problem))));
    agent.warnings.iter().for_each(output::warn);
}

fn state(agent: &AgentSnapshot) -> Text {
    let Some(holder) = &agent.holder else { return agent.state.label() };
    text!("state_in", state = agent.state.label(), holder = text!("holder", program = holder.program, pid = holder.pid))
}

fn executor_line(agent: &AgentSnapshot) -> Text {
    let Some(kind) = &agent.executor.kind else { return text!("none") };
    let (kind, location) = (executor::display_name(kind), agent.executor.location.as_deref().unwrap_or_default());
    match agent.executor.ready {
        Some(true) => text!("executor_ready", kind = kind, location = location),
        _ => text!("executor_not_ready", kind = kind, location = location),
    }
}

fn task_line(task: &RunningTask) -> Text {
    let Some(started_at) = task.started_at else { return text!("task_waiting", task = task.task_run_id) };
    let progress = task.progress.as_ref().map(|step| step.map(|words| format!("· {words}"))).unwrap_or_default();
    text!("task_running", task = task.task_run_id, time = output::time_since(started_at), progress = progress)
}
