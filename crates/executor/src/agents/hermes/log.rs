//! Hermes' `agent.log`, which all its sessions share. It tells of each model call as it ends.

use std::path::PathBuf;

use crate::contract::{CauseKind, Usage};
use crate::driver::{GrowingFile, ModelError, Open};

pub struct Log {
    file: GrowingFile,
    /// How our prompt starts, which tells our session's lines from those of others.
    opening: String,
    /// Known once the log has shown our turn.
    pub session: Option<String>,
    pub usage: Usage,
    /// Of the last model call.
    pub error: Option<ModelError>,
}

impl Log {
    pub fn new(path: PathBuf, opening: String, open: Open) -> Self {
        Self { file: GrowingFile::from_end(path, open), opening, session: None, usage: Usage::default(), error: None }
    }

    /// Our session's new messages.
    pub fn read_on(&mut self) -> Vec<String> {
        let lines = self.file.new_lines().unwrap_or_default();
        lines.lines().filter_map(|line| self.line(line)).map(str::to_owned).collect()
    }

    fn line<'a>(&mut self, line: &'a str) -> Option<&'a str> {
        if self.session.is_none() && line.contains(&self.opening) {
            self.session = field(line, "session").map(str::to_owned);
        }
        let (_, message) = line.split_once(&format!(" [{}] ", self.session.as_ref()?))?.1.split_once(": ")?;
        if message.starts_with("API call #") {
            let [input_tokens, output_tokens] = ["in", "out"].map(|name| field(message, name)?.parse().ok());
            (self.usage, self.error) = (self.usage.plus(Usage { input_tokens, output_tokens, cost_usd: None }), None);
        } else if message.starts_with("API call failed (") {
            let (_, summary) = message.split_once(" summary=")?;
            let status = summary.strip_prefix("HTTP ").and_then(|rest| rest.get(..3)?.parse().ok());
            let verdict = (field(message, "error_type") == Some("APIConnectionError")).then_some(CauseKind::Offline);
            self.error = Some(ModelError { status, verdict, ..ModelError::saying(summary) });
        } else if message.contains("(finish_reason=content_filter). ") {
            let verdict = Some(CauseKind::RequestRejected);
            self.error = Some(ModelError { verdict, ..ModelError::saying("finish_reason=content_filter") });
        }
        Some(message)
    }
}

pub fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
}
