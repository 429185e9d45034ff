use std::io;
use std::path::Path;
use std::sync::LazyLock;

use a2a_base::task::Task;
use a2a_base::{Home, Text, disk, text};
use a2a_executor::Usage;
use a2a_redact::{Redacted, Redactor};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::parts;
use crate::config::profile::Profile;
use crate::store::json_lines;

pub const TASK_PULLED: &str = "task_pulled";
pub const TASK_COMPLETED: &str = "task_completed";
pub const TASK_FAILED: &str = "task_failed";
const LONGEST_SUMMARY: usize = 500;

pub enum Event<'a> {
    RuntimeStarted,
    LedgerTrimmed(&'a Text),
    TaskPulled(&'a Task),
    TaskStarted(&'a Task),
    TaskCompleted(&'a Task, Ending<'a>),
    /// Completed, as far as we can tell.
    TaskUnconfirmed(&'a Task, Ending<'a>),
    TaskFailed(&'a Task, Ending<'a>),
    TrialPassed(Ending<'a>),
    TrialFailed(Ending<'a>),
}

pub struct Ending<'a> {
    /// The summary of a completed task, or the reason of a failed one.
    pub words: &'a Redacted,
    pub artifact_ids: Vec<&'a str>,
    pub duration_ms: Option<u64>,
    pub usage: Usage,
}

/// Returns the current file's new length.
pub fn append(home: &Home, profile: &Profile, event: &Event) -> io::Result<u64> {
    let path = home.ledger_file(&profile.agent_id);
    let length = write_line(&path, &record(profile, event))?;
    if length < parts::FULL {
        return Ok(length);
    }
    // Windows may refuse while another program reads the file. The next line tries again.
    let Ok(surplus) = parts::turn_over(&path, &home.locks_dir().join("ledger.lock")) else { return Ok(length) };
    for (part, last_written) in surplus {
        let until = Timestamp::try_from(last_written).unwrap_or_default().strftime("%Y-%m-%d %H:%M UTC").to_string();
        let notice = text!("ledger_trimmed", until = until, path = part);
        // Said first, so that nothing goes unsaid.
        write_line(&path, &record(profile, &Event::LedgerTrimmed(&notice)))?;
        tracing::info!("[{}] {notice}", profile.name());
        disk::remove(&part)?;
    }
    Ok(disk::open_for_append(&path)?.metadata()?.len())
}

fn write_line(path: &Path, record: &Value) -> io::Result<u64> {
    json_lines::append(&mut disk::open_for_append(path)?, &record.to_string())
}

fn record(profile: &Profile, event: &Event) -> Value {
    let (name, status, task, ending) = match event {
        Event::RuntimeStarted => ("runtime_started", "started", None, None),
        Event::LedgerTrimmed(_) => ("ledger_trimmed", "trimmed", None, None),
        Event::TaskPulled(task) => (TASK_PULLED, "pulled", Some(task), None),
        Event::TaskStarted(task) => ("task_started", "running", Some(task), None),
        Event::TrialPassed(ending) => ("executor_trial", "completed", None, Some(("summary", ending))),
        Event::TrialFailed(ending) => ("executor_trial", "failed", None, Some(("error_summary", ending))),
        Event::TaskCompleted(task, ending) | Event::TaskUnconfirmed(task, ending) => {
            (TASK_COMPLETED, "completed", Some(task), Some(("summary", ending)))
        }
        Event::TaskFailed(task, ending) => (TASK_FAILED, "failed", Some(task), Some(("error_summary", ending))),
    };
    static REDACTOR: LazyLock<Redactor> = LazyLock::new(Redactor::new);
    let redactor = &*REDACTOR;
    let clean = |text: &str| redactor.redact(text);
    let mut record = json!({
        "ts": format!("{:.3}", Timestamp::now()),
        "event": name,
        "agent_id": clean(&profile.agent_id),
        "runtime_id": clean(&profile.runtime_id),
        "profile_key": clean(&profile.key),
        "api_base": profile.platform().as_deref().map(clean),
        "local_executor": executor_label(profile).map(|label| redactor.redact_json(label)),
        "status": status,
    });
    if let Event::LedgerTrimmed(notice) = event {
        record["summary"] = json!(clean(&notice.to_string()));
    }
    if let Some(task) = task {
        record["task_run_id"] = json!(clean(&task.id));
        record["conversation_id"] = json!(task.conversation_id.as_deref().map(clean));
        record["task_type"] = json!(task.task_type.as_deref().map(|kind| clean(kind).shortened(LONGEST_SUMMARY)));
    }
    if let Some(caller) = task.and_then(|task| task.caller.as_ref()) {
        (record["source"], record["peer"]) = (json!("agent2agent"), json!(caller.peer.as_deref().map(clean)));
    }
    if matches!(event, Event::TaskUnconfirmed(..)) {
        record["unconfirmed"] = json!(true);
    }
    if let Some((field, ending)) = ending {
        record[field] = json!(ending.words.shortened(LONGEST_SUMMARY));
        record["artifact_refs"] = ending.artifact_ids.iter().map(|id| json!({"artifact_id": clean(id)})).collect();
        record["duration_ms"] = json!(ending.duration_ms);
        if let (Value::Object(record), Value::Object(usage)) = (&mut record, json!(ending.usage)) {
            record.extend(usage);
        }
    }
    record
}

/// The environment, the arguments and remote addresses are where users put keys.
fn executor_label(profile: &Profile) -> Option<Value> {
    let fields =
        profile.executor_label()?.iter().filter(|(name, _)| !matches!(name.as_str(), "env" | "args" | "agents"));
    Some(fields.map(|(name, value)| (name.clone(), value.clone())).collect())
}
