//! Runs a prompt on an executor just as a task would run, without touching the platform.

use std::path::PathBuf;

use a2a_base::task::Task;
use a2a_base::{Home, Problem, Text, disk, text};
use a2a_executor::supervisor::{Ending, Limits, Watcher, try_out};
use a2a_executor::{Job, Mapping, Outcome, RunEvent, Source, Usage};
use serde::Serialize;
use tokio::time::Instant;
use ts_rs::TS;

use crate::config::{Settings, executors};
use crate::store::report::{Origin, Report};

#[derive(Debug, Serialize, TS)]
pub struct Trial {
    /// The reason, as the owner is given it. `None` means that the task would complete.
    pub failure: Option<String>,
    pub answer: String,
    pub notes: Vec<String>,
    pub files: Vec<String>,
    /// Holds the files until the next trial.
    pub folder: PathBuf,
    #[ts(type = "number")]
    pub duration_ms: u64,
    pub usage: Usage,
}

/// An error means that the executor could not even start. `stop` ends the run early.
pub async fn run(
    home: &Home,
    mapping: &Mapping,
    prompt: Option<&str>,
    on_step: impl FnMut(&Text) + Send,
    stop: impl Future<Output = ()>,
) -> Result<Trial, Problem> {
    let prompt =
        prompt.filter(|prompt| !prompt.trim().is_empty()).map_or_else(|| text!("trial_prompt").to_string(), Into::into);
    let task = Task { task_type: Some("test".into()), input: prompt.into(), ..Task::default() };
    run_task(home, mapping, task, on_step, stop).await
}

/// The task gets an id of its own.
pub(super) async fn run_task(
    home: &Home,
    mapping: &Mapping,
    task: Task,
    on_step: impl FnMut(&Text) + Send,
    stop: impl Future<Output = ()>,
) -> Result<Trial, Problem> {
    let executor = executors::build(home, mapping)?;
    executor.check().await?;
    let task = Task { id: format!("test-{}", uuid::Uuid::new_v4().simple()), ..task };
    let source = Source { name: "A2A Runtime test".into(), origin: "local".into() };
    let job = Job { task, source, conversation: None };

    let began = Instant::now();
    let mut watcher = Steps { limits: Settings::in_force(home).limits_under(mapping), on_step };
    let stop = async {
        stop.await;
        text!("task_cancelled")
    };
    let Ending { outcome, checkpoint, .. } = try_out(home, &*executor, &job, &mut watcher, stop).await;
    if let Outcome::NotStarted(problem) = outcome {
        return Err(problem);
    }
    let origin = Origin::new(&job.task, checkpoint, Some(began.elapsed()), folder(home));
    Ok(disk::blocking(move || conclude(outcome, origin)).await)
}

/// Holds the files of the latest trial.
pub fn folder(home: &Home) -> PathBuf {
    home.state_dir().join("trial")
}

fn conclude(outcome: Outcome, origin: Origin) -> Trial {
    let folder = origin.kept.clone();
    std::fs::remove_dir_all(&folder).ok();
    let mut report = Report::new(outcome, origin);
    report.sort_output(&folder);
    report.clear_output();
    let answer = report.answer.as_ref();
    Trial {
        answer: answer.map(|answer| answer.to_markdown()).unwrap_or_default(),
        notes: answer.iter().flat_map(|answer| &answer.notes).map(ToString::to_string).collect(),
        files: report.files.iter().map(|file| file.info.filename.to_string()).collect(),
        failure: report.failure.map(|reason| reason.into_string()),
        folder,
        duration_ms: report.duration_ms.unwrap_or_default(),
        usage: report.usage,
    }
}

struct Steps<F> {
    limits: Limits,
    on_step: F,
}

impl<F: FnMut(&Text) + Send> Watcher for Steps<F> {
    fn limits(&self) -> Limits {
        self.limits
    }

    async fn observe(&mut self, event: &RunEvent) {
        if let RunEvent::Step(step) = event {
            (self.on_step)(step);
        }
    }
}
