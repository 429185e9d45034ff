//! Keeps each task's transcript. One that cannot be written warns, and stops nothing.

use std::io;
use std::path::{Path, PathBuf};

use a2a_base::task::Task;
use a2a_base::{Home, disk, problem};
use a2a_executor::Detail;
use a2a_redact::Redactor;
use serde_json::Value;

use super::Runner;
use super::rules::health::Source;
use super::verdict::Signs;
use crate::config::Settings;
use crate::store::journal::{Entry, Stage};
use crate::store::report::{Report, redactor_for};
use crate::store::transcript::{self, Place};

/// Up to this, going to another thread would cost more than the work.
const QUICK_BYTES: usize = 16 << 10;
/// A sweep leaves this share of the room free, and the next comes when that has been filled.
const SLACK: u64 = 16;

/// The steps of one run.
#[derive(Default)]
pub struct Steps {
    written: Option<transcript::Steps>,
    /// With the workspace that it is for.
    redactor: Option<(Option<PathBuf>, Redactor)>,
}

pub async fn request(runner: &Runner, entry: &Entry) {
    let Some(place) = place(runner, &entry.task.id) else { return runner.report(Source::Transcript, None) };
    a2a_executor::remember_agent_keys();
    let (task, received_at) = (&entry.task, entry.received_at);
    let written = if size_of(task) <= QUICK_BYTES {
        transcript::begin(&place, task, received_at)
    } else {
        let task = task.clone();
        disk::blocking(move || transcript::begin(&place, &task, received_at)).await
    };
    if written.is_ok() {
        runner.report(Source::Transcript, None);
    }
    warn(runner, written);
}

pub fn started(runner: &Runner, task_id: &str) {
    let executor = runner.state.borrow().mapping.as_ref().map(|mapping| mapping.kind.clone()).unwrap_or_default();
    warn(runner, place(runner, task_id).map_or(Ok(()), |place| transcript::started(&place, &executor)));
}

impl Steps {
    pub fn add(&mut self, runner: &Runner, entry: &Entry, detail: &Detail) {
        let Some(place) = place(runner, &entry.task.id) else { return };
        a2a_executor::remember_agent_keys();
        let workspace =
            if let Stage::Started(checkpoint) = &entry.stage { checkpoint.workspace.as_deref() } else { None };
        self.redactor.take_if(|(own, _)| own.as_deref() != workspace);
        let (_, redactor) =
            self.redactor.get_or_insert_with(|| (workspace.map(Path::to_owned), redactor_for(workspace)));
        warn(runner, self.written.get_or_insert_with(|| transcript::Steps::new(place)).add(detail, redactor));
    }
}

/// With `signs`, the run has just ended, and no earlier process can have written its report.
pub async fn report(runner: &Runner, entry: &Entry, signs: Option<&Signs>) {
    let (Some(place), Stage::Finished(report)) = (place(runner, &entry.task.id), &entry.stage) else { return };
    let (is_new, cause) = (signs.is_some(), signs.and_then(Signs::cause));
    let write = move |report: &Report| match is_new || !transcript::has_report(&place) {
        true => transcript::report(&place, report, cause),
        false => Ok(()),
    };
    let written = if report.waiting_bytes() <= QUICK_BYTES as u64 {
        write(report)
    } else {
        let report = report.clone();
        disk::blocking(move || write(&report)).await
    };
    warn(runner, written);
}

pub fn end(runner: &Runner, task_id: &str, report: &Report, is_in_doubt: bool) {
    let Some(place) = place(runner, task_id) else { return };
    warn(runner, transcript::end(&place, report, is_in_doubt));
    if transcript::has_grown_by(room(&runner.process.settings.lock()) / SLACK) {
        let home = runner.process.home.clone();
        tokio::task::spawn_blocking(move || sweep_transcripts(&home));
    }
}

pub fn sweep_transcripts(home: &Home) {
    if let Some(days) = Settings::days_to_keep_files(home) {
        let room = room(&Settings::in_force(home));
        transcript::sweep(home, days, room - room / SLACK);
    }
}

fn room(settings: &Settings) -> u64 {
    u64::from(settings.keep_transcripts_mib) << 20
}

/// `None` while transcripts are turned off.
fn place(runner: &Runner, task_id: &str) -> Option<Place> {
    let is_on = runner.process.settings.lock().keep_transcripts;
    is_on.then(|| Place::of(&runner.process.home, &runner.profile().agent_id, task_id))
}

fn warn(runner: &Runner, written: io::Result<()>) {
    if let Err(error) = written {
        let path = transcript::root(&runner.process.home);
        runner.report(Source::Transcript, Some(problem!(Storage, "transcript_unwritable", path = path, error = error)));
    }
}

fn size_of(task: &Task) -> usize {
    fn size(value: &Value) -> usize {
        match value {
            Value::String(text) => text.len(),
            Value::Array(items) => items.iter().map(size).sum(),
            Value::Object(fields) => fields.iter().map(|(name, value)| name.len() + size(value)).sum(),
            _ => 8,
        }
    }
    [&task.input, &task.context].into_iter().chain(&task.parts).chain(task.other_fields.values()).map(size).sum()
}
