//! An outcome made fit to leave the machine: redacted, with its files sorted. The journal holds it until it has left.

mod file;
mod file_kind;
mod file_names;
mod output_dir;
mod screening;
mod sorter;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use a2a_base::task::Task;
use a2a_base::{Text, text};
use a2a_executor::{Answer, Checkpoint, FileContent, MOST_BYTES_IN_PARTS, Outcome, OutputFile, Usage, refusal};
use a2a_redact::{Redacted, RedactedJson, Redactor};
use serde::{Deserialize, Serialize};

use self::output_dir::OutputDir;
use self::screening::Screening;
use self::sorter::Sorter;
use crate::platform::wire::Completion;

pub(crate) use file::ReportFile;

const LONGEST_INLINE_ANSWER: usize = 8000;
const LONGEST_SUMMARY: usize = 500;
/// Notes may crowd the summary's own words down to this, and no further.
const SHORTEST_SUMMARY: usize = 120;
/// Of an answer that has too many.
const MOST_FILES_KEPT: usize = 500;
const LONGEST_REASON: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Report {
    /// Present if the executor answered, and kept even if the platform then refuses it.
    pub answer: Option<FinalAnswer>,
    /// Present if the task is to be failed.
    pub failure: Option<Redacted>,
    /// The same in both languages, for a result that is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure_words: Option<Text>,
    /// What the requester hears, where `failure` is for the owner alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    told: Option<Redacted>,
    pub files: Vec<ReportFile>,
    pub duration_ms: Option<u64>,
    pub usage: Usage,
    /// A completion may have reached the platform without its reply reaching us.
    pub maybe_delivered: bool,
    workspace: Option<PathBuf>,
    output_dir: Option<OutputDir>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FinalAnswer {
    summary: Redacted,
    pub text: Redacted,
    pub parts: Vec<RedactedJson>,
    pub notes: Vec<Redacted>,
    /// What the agent asks its requester. `text` holds it too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub question: Option<Redacted>,
    /// Which of the report's files the text has moved to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    moved_to: Option<usize>,
}

/// The run that an outcome came from, and the folder that keeps its files.
pub(crate) struct Origin {
    pub context_cut: bool,
    /// An Agent2Agent caller gets the answer in one piece, however long.
    pub wants_whole_text: bool,
    pub checkpoint: Checkpoint,
    pub duration: Option<Duration>,
    /// The requester's version of a failure.
    pub told: Option<Text>,
    pub kept: PathBuf,
}

impl FinalAnswer {
    pub fn words(&self) -> &Redacted {
        if self.text.is_empty() { &self.summary } else { &self.text }
    }

    /// All of it, for a person to read.
    pub fn to_markdown(&self) -> String {
        let text = self.words();
        match self.parts.is_empty() {
            true => text.to_string(),
            false => format!("{text}\n\n```json\n{:#}\n```", serde_json::json!(self.parts)).trim_start().to_owned(),
        }
    }
}

impl Origin {
    pub fn new(task: &Task, checkpoint: Checkpoint, duration: Option<Duration>, kept: PathBuf) -> Self {
        Self {
            context_cut: task.context_cut,
            wants_whole_text: task.caller.is_some(),
            checkpoint,
            duration,
            told: None,
            kept,
        }
    }
}

impl Report {
    /// The output folder, which can take long, is left for [`Self::sort_output`], so that the answer is safe first.
    pub fn new(outcome: Outcome, origin: Origin) -> Self {
        a2a_executor::remember_agent_keys();
        let mut report = Self {
            answer: None,
            failure: None,
            failure_words: None,
            told: None,
            files: Vec::new(),
            duration_ms: origin.duration.map(|duration| duration.as_millis() as u64),
            usage: Usage::default(),
            maybe_delivered: false,
            workspace: origin.checkpoint.workspace.clone(),
            output_dir: origin.checkpoint.output_dir.clone().and_then(OutputDir::unless_empty),
        };
        match outcome {
            Outcome::Answered(answer) => report.take_answer(answer, &origin),
            Outcome::Failed(failure) => {
                report.usage = failure.usage;
                report.fail(&failure.reason);
            }
            Outcome::NotStarted(problem) => report.fail(&problem.to_text()),
        }
        report.told = origin.told.map(|told| report.redactor().redact(&told.to_string()));
        report.reject_if_empty();
        report
    }

    pub fn fail(&mut self, reason: &Text) {
        let redactor = self.redactor();
        let fit = |words: &str| redactor.redact(words).shortened(LONGEST_REASON);
        self.failure = Some(fit(&reason.to_string()));
        self.failure_words = Some(reason.map(|words| fit(words).into_string()));
    }

    /// The owner's version of the failure. An earlier release has stored it in one language only.
    pub fn failure_words(&self) -> Text {
        let in_one_language = || Text::verbatim(self.failure.as_deref().unwrap_or_default());
        self.failure_words.clone().unwrap_or_else(in_one_language)
    }

    /// The reason that the requester is given.
    pub fn reason_to_send(&self) -> Option<&Redacted> {
        self.failure.as_ref().map(|failure| self.told.as_ref().unwrap_or(failure))
    }

    /// Fails the task without looking at its output folder again.
    pub fn give_up(&mut self, reason: &Text) {
        self.output_dir = None;
        self.fail(reason);
    }

    /// What is still to be sent.
    pub fn waiting_bytes(&self) -> u64 {
        let Some(answer) = self.answer.as_ref().filter(|_| self.failure.is_none()) else { return 0 };
        let files = self.files.iter().filter(|file| file.artifact_id.is_none());
        answer.text.len() as u64 + files.map(ReportFile::size).sum::<u64>()
    }

    pub fn is_only_an_answer(&self) -> bool {
        self.failure.is_none() && self.files.is_empty() && self.output_dir.is_none()
    }

    pub fn has_unsorted_output(&self) -> bool {
        self.output_dir.as_ref().is_some_and(|folder| !folder.is_sorted())
    }

    /// Copies the output folder's files to `kept`. It changes nothing in the folder, so a crash merely repeats it.
    pub fn sort_output(&mut self, kept: &Path) {
        a2a_executor::remember_agent_keys();
        let redactor = self.redactor().for_deliverables();
        let Some(folder) = self.output_dir.as_mut().filter(|folder| !folder.is_sorted()) else { return };
        let mut sorter = Sorter::new(&redactor, kept, &mut self.files);
        let sorted = folder.sort(&mut sorter);
        let notes = sorter.into_notes();
        self.add_notes(notes);
        if let Err(reason) = sorted {
            let earlier = self.failure.is_some().then(|| self.failure_words());
            self.give_up(&reason);
            earlier.iter().for_each(|earlier| self.fail(earlier));
        }
        self.reject_if_empty();
    }

    /// Removes from the workspace what has been copied. Call it only once the sorted report is in the journal.
    pub fn clear_output(&self) {
        self.output_dir.iter().for_each(OutputDir::clear);
    }

    /// Makes the completion smaller, text first and parts next, and tells whether there was anything left to move.
    pub fn move_some_to_a_file(&mut self, kept: &Path) -> bool {
        let Some(answer) = &mut self.answer else { return false };
        let (filename, text) = if answer.text.len() > answer.summary.len() {
            answer.moved_to = Some(self.files.len());
            ("answer.md", std::mem::replace(&mut answer.text, answer.summary.clone()).into_string())
        } else if !answer.parts.is_empty() {
            ("answer.json", format!("{:#}", serde_json::json!(std::mem::take(&mut answer.parts))))
        } else {
            return false;
        };
        self.add_answer_file(filename, text, kept);
        true
    }

    /// The answer's words, also where they are sent as a file.
    pub fn whole_text(&self) -> Option<String> {
        let answer = self.answer.as_ref()?;
        let file = self.files.get(answer.moved_to.unwrap_or(usize::MAX));
        let file = file.filter(|file| file.info.filename.starts_with("answer"));
        Some(
            file.and_then(|file| String::from_utf8(file.read().ok()?).ok())
                .unwrap_or_else(|| answer.words().to_string()),
        )
    }

    /// The summary, with all that it must admit.
    pub fn summary(&self) -> Option<Redacted> {
        let answer = self.answer.as_ref()?;
        let taken: usize = answer.notes.iter().map(|note| note.chars().count() + 1).sum();
        let own = match answer.summary.is_empty() {
            true => self.redactor().redact(&text!("summary_without_text", files = self.files.len()).to_string()),
            false => answer.summary.shortened(LONGEST_SUMMARY.saturating_sub(taken).max(SHORTEST_SUMMARY)),
        };
        Some(Redacted::join([&own].into_iter().chain(&answer.notes), "\n"))
    }

    pub fn completion(&self) -> Option<Completion<'_>> {
        let answer = self.answer.as_ref()?;
        let artifacts = self.files.iter().filter_map(|file| Some((file.artifact_id.as_deref()?, &file.info))).collect();
        Some(Completion { summary: self.summary()?, text: &answer.text, parts: &answer.parts, artifacts })
    }

    pub fn redactor(&self) -> Redactor {
        redactor_for(self.workspace.as_deref())
    }

    fn take_answer(&mut self, mut answer: Answer, origin: &Origin) {
        self.usage = answer.usage;
        if let Some(reason) = refusal(&answer.text) {
            return self.fail(&if reason.is_empty() {
                text!("refused_without_reason")
            } else {
                Text::verbatim(reason)
            });
        }
        let redactor = self.redactor().for_deliverables();
        let mut screening = Screening::new(&redactor);
        let text = screening.text(&std::mem::take(&mut answer.text));
        let summary = match &answer.summary {
            Some(summary) => screening.text(summary.trim()),
            None => redactor.redact(opening_of(&text).trim()),
        };
        let large_parts = take_large_parts(&mut answer).map(|json| screening.text(&json).into_string());
        let parts = answer.parts.into_iter().map(|part| screening.json(part)).collect();
        let question = answer.question.map(|question| screening.text(&question));
        let is_long = !origin.wants_whole_text && text.chars().count() > LONGEST_INLINE_ANSWER;
        self.answer = Some(FinalAnswer {
            summary: summary.shortened(LONGEST_SUMMARY),
            text,
            parts,
            notes: Vec::new(),
            question,
            moved_to: None,
        });
        self.add_notes(origin.context_cut.then(|| text!("note_context_cut")).into_iter().chain(answer.notes));
        self.add_notes(screening.into_note());

        let mut sorter = Sorter::new(&redactor, &origin.kept, &mut self.files);
        sorter.leave_out_folders(&mut answer.files);
        let over_limit = sorter::check_limits(answer.files.iter().map(|file| (&*file.filename, file.content.size())));
        for file in answer.files.into_iter().take(MOST_FILES_KEPT) {
            sorter.add(file);
        }
        let notes = sorter.into_notes();
        self.add_notes(notes);
        if let Some(json) = large_parts {
            self.add_answer_file("answer.json", json, &origin.kept);
        }
        if let Some(reason) = answer.defect.or(over_limit.err()) {
            return self.fail(&reason);
        }
        if is_long {
            self.move_some_to_a_file(&origin.kept);
        }
    }

    fn add_answer_file(&mut self, filename: &str, text: String, kept: &Path) {
        let (redactor, title) = (self.redactor().for_deliverables(), Some(text!("full_answer_title").to_string()));
        let file =
            OutputFile { filename: filename.into(), title, content: FileContent::Text(text), ..OutputFile::default() };
        let count = self.files.len();
        let mut sorter = Sorter::new(&redactor, kept, &mut self.files);
        sorter.add(file);
        let notes = sorter.into_notes();
        // The executor may have a file of that name already.
        let pointer =
            self.files.get(count).map(|file| text!("note_answer_in_file", name = file.info.filename.as_str()));
        self.add_notes(notes.into_iter().chain(pointer));
    }

    fn add_notes(&mut self, notes: impl IntoIterator<Item = Text>) {
        let redactor = self.redactor();
        if let Some(answer) = &mut self.answer {
            answer.notes.extend(notes.into_iter().map(|note| redactor.redact(&note.to_string()).shortened(300)));
        }
    }

    /// Never pretend to have delivered.
    fn reject_if_empty(&mut self) {
        let has_more = !self.files.is_empty() || self.has_unsorted_output() || self.failure.is_some();
        let is_blank = |answer: &mut FinalAnswer| answer.summary.is_empty() && answer.parts.is_empty() && !has_more;
        if let Some(answer) = self.answer.take_if(is_blank) {
            self.fail(
                &text!("empty_answer", notes = Redacted::join(&answer.notes, " ").trim())
                    .map(|words| words.trim().into()),
            );
        }
    }
}

pub(crate) fn redactor_for(workspace: Option<&Path>) -> Redactor {
    workspace.into_iter().fold(Redactor::new(), Redactor::with_workspace)
}

/// As the text of a JSON list. Left as they are, they would be held, journalled and sent several times over.
fn take_large_parts(answer: &mut Answer) -> Option<String> {
    answer.large_parts.take().or_else(|| {
        let json = serde_json::to_string(&answer.parts).ok().filter(|json| json.len() > MOST_BYTES_IN_PARTS)?;
        answer.parts = Vec::new();
        Some(json)
    })
}

/// More than a summary's worth of text that is redacted already.
fn opening_of(text: &Redacted) -> &str {
    let text = text.trim_start();
    text.char_indices().nth(2 * LONGEST_SUMMARY).map_or(text, |(end, _)| &text[..end])
}
