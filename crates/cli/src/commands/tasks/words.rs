//! A transcript for a terminal. Whatever others wrote is indented, so that it cannot pass for a line of ours.

use std::collections::HashMap;
use std::time::Duration;

use a2a_engine::executor::display_name;
use a2a_engine::tasks::{Call, Content, End, Entry, FileCopy, ListedFile, Piece, Reported, Request, Task, Verdict};
use a2a_engine::{Text, text};

use crate::output;

const MARGIN: &str = "          ";

pub struct Words<'a> {
    task: &'a Task,
    steps: usize,
    /// The number of each call that has no result yet.
    open: HashMap<String, usize>,
    /// The reason for failing that has been given.
    failure: Option<String>,
    lines: Vec<String>,
}

impl<'a> Words<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self { task, steps: 0, open: HashMap::new(), failure: None, lines: Vec::new() }
    }

    pub fn print(&mut self, entries: &[Entry]) {
        for entry in entries {
            self.entry(entry);
            if !self.lines.is_empty() {
                output::say(std::mem::take(&mut self.lines).join("\n"));
            }
        }
    }

    fn entry(&mut self, entry: &Entry) {
        let time = output::local_time(entry.at, "%H:%M:%S");
        match &entry.content {
            Content::Request(request) => self.request(entry, &time, request),
            Content::Started { executor } => {
                self.heading(&time, text!("shown_started", executor = display_name(executor)))
            }
            Content::Said(said) => {
                self.heading(&time, text!("shown_said"));
                self.piece(said);
            }
            Content::Call(call) => {
                self.steps += 1;
                self.open.insert(call.id.clone(), self.steps);
                self.heading(&time, text!("shown_call", number = self.steps, tool = call.tool));
                self.arguments(call);
            }
            Content::Result { id, result, is_error, .. } => {
                let number = self.open.remove(id).unwrap_or(self.steps);
                let heading = if *is_error {
                    text!("shown_error", number = number)
                } else {
                    text!("shown_result", number = number)
                };
                self.heading(&time, heading);
                self.piece(result);
            }
            Content::Question(call) => {
                self.heading(&time, text!("shown_question", tool = call.tool));
                self.arguments(call);
            }
            Content::Decision { is_allowed: true, how, .. } => self.heading(&time, text!("shown_allowed", how = how)),
            Content::Decision { how, .. } => self.heading(&time, text!("shown_denied", how = how)),
            Content::Note { text } => self.heading(&time, text!("label_note", cause = text)),
            Content::Report(report) => self.report(&time, report),
            Content::End(end) => self.end(&time, end),
            _ => {}
        }
    }

    fn request(&mut self, entry: &Entry, time: &str, request: &Request) {
        (self.steps, self.failure) = (0, None);
        let (task, day) = (self.task, output::local_time(entry.at, "%Y-%m-%d"));
        let title = text!("shown_task", task = task.task_run_id, agent = task.agent_id, day = day);
        let attempt = (request.attempt > 1).then(|| text!("shown_attempt", number = request.attempt));
        let requester = match (&request.requester, request.is_from_peer) {
            (Some(who), true) => Some(text!("shown_peer", who = who)),
            (None, true) => Some(text!("shown_local_peer")),
            (who, false) => who.as_ref().map(|who| text!("shown_requester", who = who)),
        };
        let conversation = request.conversation_id.as_ref().map(|id| text!("shown_conversation", id = id));
        let facts = [Some(title), attempt, requester, conversation].into_iter().flatten();
        self.lines.extend(facts.map(|fact| output::one_line(&fact.to_string())));
        self.lines.push(String::new());
        self.heading(time, text!("shown_request"));
        self.piece(&request.words);
        for (heading, piece) in [(text!("shown_context"), &request.context), (text!("shown_fields"), &request.fields)] {
            if let Some(piece) = piece {
                self.heading("", heading);
                self.piece(piece);
            }
        }
        self.files(text!("shown_input_files"), &request.files);
    }

    fn report(&mut self, time: &str, report: &Reported) {
        if let Some(answer) = &report.answer {
            self.heading(time, text!("shown_answer"));
            self.piece(answer);
        }
        report.parts.iter().for_each(|part| self.quote(&format!("{part:#}")));
        report.notes.iter().for_each(|note| self.heading("", text!("label_note", cause = note)));
        self.files(text!("shown_output_files"), &report.files);
        self.fail(time, report.failure.as_ref());
        let (usage, duration) = (&report.usage, report.duration_ms.map(Duration::from_millis));
        let (input, output) = (usage.input_tokens.unwrap_or(0), usage.output_tokens.unwrap_or(0));
        let facts = [
            duration.map(|duration| text!("shown_duration", duration = duration)),
            usage.input_tokens.or(usage.output_tokens).map(|_| text!("shown_tokens", input = input, output = output)),
            usage.cost_usd.map(|cost| text!("shown_cost", cost = format!("{cost:.4}"))),
        ];
        facts.into_iter().flatten().for_each(|fact| self.heading("", fact));
    }

    fn end(&mut self, time: &str, end: &End) {
        self.fail(time, end.reason.as_ref());
        if let Some(told) = &end.told {
            self.heading("", text!("shown_told"));
            self.quote(told);
        }
        if !end.delivered.is_empty() {
            self.heading("", text!("shown_delivered", names = end.delivered.join(", ")));
        }
        let ending = match end.outcome {
            Verdict::Completed => text!("shown_completed"),
            Verdict::Unconfirmed => text!("shown_unconfirmed"),
            _ => text!("shown_failed"),
        };
        self.heading(time, ending);
        self.lines.push(String::new());
    }

    fn fail(&mut self, time: &str, reason: Option<&String>) {
        if let Some(reason) = reason.filter(|reason| self.failure.as_ref() != Some(reason)) {
            self.heading(time, text!("shown_reason"));
            self.quote(reason);
            self.failure = Some(reason.clone());
        }
    }

    fn files(&mut self, heading: Text, files: &[ListedFile]) {
        if !files.is_empty() {
            self.heading("", heading);
        }
        for file in files {
            let path = file.path.as_deref().unwrap_or_default();
            let copy = match file.copy {
                FileCopy::Whole => Text::verbatim(path),
                FileCopy::Redacted => text!("copy_redacted", path = path),
                FileCopy::Withheld => text!("copy_withheld"),
                _ => text!("copy_missing"),
            };
            self.quote(&text!("shown_file", name = file.name, size = file.size, copy = copy).to_string());
        }
    }

    fn arguments(&mut self, call: &Call) {
        for (name, value) in &call.arguments {
            let value = output::plain(value);
            self.quote(&format!("{name}:{}{value}", if value.contains('\n') { "\n" } else { " " }));
            self.cut(call.cut_from.get(name).copied());
        }
    }

    fn piece(&mut self, piece: &Piece) {
        self.quote(&piece.text);
        self.cut(piece.cut_from);
    }

    fn cut(&mut self, whole: Option<u64>) {
        self.lines.extend(whole.map(|whole| format!("{MARGIN}{}", text!("shown_cut", size = whole))));
    }

    fn heading(&mut self, time: &str, words: Text) {
        self.lines.push(format!("{time:8}  {}", output::one_line(&words.to_string())));
    }

    fn quote(&mut self, text: &str) {
        self.lines.extend(text.lines().map(|line| format!("{MARGIN}│ {line}")));
    }
}
