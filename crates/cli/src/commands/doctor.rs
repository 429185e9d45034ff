use a2a_engine::diagnosis::{Check, Depth};
use a2a_engine::text;
use serde_json::json;

use super::context::{Context, Exit};
use super::inquiry::Inquiry;
use crate::output;

pub async fn run(context: &Context, inquiry: &Inquiry) -> Exit {
    let diagnosis = inquiry.diagnose(context, Depth::Doctor).await?;
    let next_step = diagnosis.next_step();
    if inquiry.format.json {
        let checks: Vec<_> = diagnosis.checks.iter().map(as_json).collect();
        output::json(&json!({"ok": next_step.is_none(), "checks": checks, "next_step": next_step}));
        return Ok(output::exit_code(next_step.is_none()));
    }
    output::table(diagnosis.checks.iter().map(row));
    for warning in diagnosis.warnings() {
        output::say(format!("\n{}", output::describe(&text!("label_note", cause = warning.cause), warning)));
    }
    match next_step {
        Some(problem) => output::say(format!("\n{}", output::describe(&text!("doctor_next_step"), problem))),
        None => output::say(format!("\n{}", text!("doctor_all_well"))),
    }
    Ok(output::exit_code(next_step.is_none()))
}

fn row(check: &Check) -> [String; 3] {
    let (mark, words) = match (&check.problem, &check.finding) {
        (Some(problem), _) => ("✗", problem.cause.clone()),
        (None, Some(finding)) => ("✓", finding.clone()),
        (None, None) => ("-", text!("doctor_skipped")),
    };
    [mark.into(), check.title.to_string(), words.to_string()]
}

fn as_json(check: &Check) -> serde_json::Value {
    let status = match (&check.problem, &check.finding) {
        (Some(_), _) => "failed",
        (None, Some(_)) => "ok",
        (None, None) => "skipped",
    };
    json!({"step": check.step, "status": status, "finding": check.finding, "problem": check.problem, "warnings": check.warnings})
}
