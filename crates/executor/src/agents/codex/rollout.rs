//! The file in which Codex records a thread. Only there does it count tokens during a turn, name an error's kind,
//! and show every tool call.

use std::path::{Path, PathBuf};

use a2a_base::{disk, json};
use jiff::Timestamp;
use serde_json::Value;

use crate::contract::CauseKind;
use crate::driver::{GrowingFile, ModelError, Open};

pub struct Rollout {
    sessions: PathBuf,
    open: Open,
    file: Option<GrowingFile>,
    pub has_called_a_tool: bool,
    pub messages_since_call: usize,
    error_info: Value,
    limited_until: Option<Timestamp>,
}

impl Rollout {
    pub fn new(sessions: PathBuf, resumed_thread: Option<&str>, open: Open) -> Self {
        let file =
            resumed_thread.and_then(|thread| find(&sessions, thread)).map(|path| GrowingFile::from_end(path, open));
        Self {
            sessions,
            open,
            file,
            has_called_a_tool: false,
            messages_since_call: 0,
            error_info: Value::Null,
            limited_until: None,
        }
    }

    /// Shows each new record to `see`, and gives the thread's token counts, if new ones have come.
    pub fn read_on(&mut self, thread: &str, mut see: impl FnMut(&Value)) -> Option<Value> {
        self.file = self
            .file
            .take()
            .or_else(|| find(&self.sessions, thread).map(|path| GrowingFile::from_start(path, self.open)));
        let (lines, mut counts) = (self.file.as_mut()?.new_lines()?, None);
        for record in lines.lines().filter_map(|line| json::parse(line.as_bytes())) {
            see(&record);
            let payload = &record["payload"];
            if record["type"] == "response_item" {
                if payload["type"].as_str().is_some_and(|kind| kind.ends_with("_call")) {
                    (self.has_called_a_tool, self.messages_since_call) = (true, 0);
                }
                self.messages_since_call += usize::from(payload["role"] == "assistant");
            }
            let told = payload.get("thread_token_usage").or(payload["info"].get("total_token_usage"));
            counts = told.cloned().or(counts);
            if let Some(limits) = payload["rate_limits"].as_object() {
                let spent = limits.values().filter(|window| window["used_percent"].as_f64() >= Some(100.0));
                let latest = spent.filter_map(|window| window["resets_at"].as_i64()).max();
                self.limited_until = latest.and_then(|second| Timestamp::from_second(second).ok());
            }
            if let Some(info) = payload["error"].get("codex_error_info") {
                self.error_info = info.clone();
            }
        }
        counts
    }

    pub fn explain(&self, error: &mut ModelError) {
        let details = self.error_info.as_object().and_then(|variant| variant.values().next());
        error.status = details.and_then(|details| details["http_status_code"].as_u64()).or(error.status);
        error.lifts_at = self.limited_until;
        error.verdict = match self.error_info.as_str().unwrap_or_default() {
            "context_window_exceeded" | "invalid_prompt" => Some(CauseKind::RequestRejected),
            name if name.ends_with("_policy") => Some(CauseKind::RequestRejected),
            name if name.ends_with("_limit_exceeded") => Some(CauseKind::Quota),
            "unauthorized" => Some(CauseKind::Login),
            "model_not_found" => Some(CauseKind::ModelUnavailable),
            "server_overloaded" | "internal_server_error" => Some(CauseKind::Overloaded),
            _ => None,
        };
    }
}

/// The files lie in a folder for each year, month and day. The latest are searched first.
fn find(folder: &Path, thread: &str) -> Option<PathBuf> {
    let mut entries: Vec<_> = disk::entries(folder).collect();
    entries.sort_by_cached_key(std::fs::DirEntry::file_name);
    entries.iter().rev().find_map(|entry| match entry.file_type().ok()?.is_dir() {
        true => find(&entry.path(), thread),
        false => entry.file_name().to_str()?.strip_suffix(".jsonl")?.ends_with(thread).then(|| entry.path()),
    })
}
