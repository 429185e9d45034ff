//! `hermes chat -Q` prints its answer among diffs and warnings. Progress, tokens and the reason why a turn ended are
//! only in its log.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use super::notices::{ending_of, is_denial, is_missing_session};
use crate::contract::{Run, Usage};
use crate::driver::{Ending, Reader, TurnRecord};
use crate::process::Exit;

const LONGEST_OUTPUT: usize = 64 << 20;
const LONGEST_LOG_READ: u64 = 16 << 20;
/// In lines. Hermes shortens longer ones.
const LONGEST_DIFF: usize = 100;
const FOOTER: &str = "File-mutation verifier:";
/// The reasons for which a turn ends with a real answer.
const GOOD_REASONS: [&str; 3] = ["text_response", "fallback_prior_turn_content", "partial_stream_recovery"];

pub struct Quiet {
    log: PathBuf,
    read_up_to: u64,
    /// How our prompt starts, which tells our session's lines from those of others.
    opening: String,
    session_tag: Option<String>,
    end_reason: Option<String>,
    answer_chars: Option<usize>,
    output: String,
    is_too_long: bool,
}

impl Quiet {
    pub fn new(log: PathBuf, opening: String) -> Self {
        let read_up_to = log.metadata().map_or(0, |metadata| metadata.len());
        Self {
            log,
            read_up_to,
            opening,
            session_tag: None,
            end_reason: None,
            answer_chars: None,
            output: String::new(),
            is_too_long: false,
        }
    }

    fn new_log_lines(&mut self) -> Option<String> {
        let mut file = File::open(&self.log).ok()?;
        if file.metadata().ok()?.len() < self.read_up_to {
            // It was rotated.
            self.read_up_to = 0;
        }
        file.seek(SeekFrom::Start(self.read_up_to)).ok()?;
        let mut bytes = Vec::new();
        file.take(LONGEST_LOG_READ).read_to_end(&mut bytes).ok()?;
        bytes.truncate(memchr::memrchr(b'\n', &bytes)? + 1);
        self.read_up_to += bytes.len() as u64;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn log_line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        if self.session_tag.is_none() && line.contains(&self.opening) {
            turn.set_session(field(line, "session"));
            self.session_tag = field(line, "session").map(|id| format!(" [{id}] "));
        }
        let ours = self.session_tag.as_ref().and_then(|tag| line.split_once(tag));
        let Some((_, message)) = ours.and_then(|(_, rest)| rest.split_once(": ")) else { return };
        run.alive();
        match message.splitn(4, ' ').collect::<Vec<_>>()[..] {
            ["API", "call", ..] => {
                let [input_tokens, output_tokens] = ["in", "out"].map(|name| field(message, name)?.parse().ok());
                turn.add_usage(Usage { input_tokens, output_tokens, cost_usd: None });
            }
            ["tool" | "Tool", name, "completed" | "returned", details] => {
                turn.tool_used(name, run);
                if is_denial(details) {
                    turn.tool_denied(name);
                }
            }
            ["Turn", "ended:" | "ended", ..] => {
                self.end_reason = field(message, "reason").map(str::to_owned);
                self.answer_chars = field(message, "response_len").and_then(|length| length.parse().ok());
            }
            _ => {}
        }
    }
}

impl Reader for Quiet {
    fn line(&mut self, line: &str, _turn: &mut TurnRecord, _run: &Run) {
        self.is_too_long |= self.output.len() + line.len() > LONGEST_OUTPUT;
        if !self.is_too_long {
            self.output.extend([line, "\n"]);
        }
    }

    fn tick(&mut self, turn: &mut TurnRecord, run: &Run) {
        self.new_log_lines().unwrap_or_default().lines().for_each(|line| self.log_line(line, turn, run));
        turn.is_over = self.end_reason.is_some() && !answer_in(&self.output, self.answer_chars).is_empty();
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.tick(turn, run);
        // Compressing a long history gives the session a new id, and this one is the latest.
        turn.set_session(exit.stderr.lines().rev().find_map(|line| line.strip_prefix("session_id: ")).map(str::trim));
        let (answer, reason) = (answer_in(&self.output, self.answer_chars), self.end_reason.as_deref());
        let has_failed = exit.status.is_some_and(|status| !status.success());
        let is_at_limit = |line: &str| line.starts_with('⚠') && line.contains("Reached maximum iterations");
        turn.ending = match reason {
            None if has_failed
                && self.session_tag.is_none()
                && is_missing_session(&format!("{}{}", self.output, exit.stderr)) =>
            {
                Some(Ending::SessionGone)
            }
            Some(reason) if reason.contains("max_iterations_reached") || reason == "budget_exhausted" => {
                Some(Ending::TurnLimit)
            }
            None if self.output.lines().any(is_at_limit) => Some(Ending::TurnLimit),
            Some("empty_response_exhausted") => Some(Ending::Answer(String::new())),
            _ if self.is_too_long || (has_failed && answer.is_empty()) => None,
            _ if has_failed => Some(Ending::Error(answer)),
            Some(reason) if !GOOD_REASONS.iter().any(|good| reason.starts_with(good)) => {
                Some(Ending::Error(format!("{reason}: {answer}")))
            }
            _ => Some(ending_of(answer)),
        };
    }
}

fn field<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
}

/// Drops the diffs and notices that come before the answer. Where they end can be ambiguous, and then the length that
/// the log gave decides.
fn answer_in(output: &str, length: Option<usize>) -> String {
    let output = a2a_redact::strip_controls(output);
    let all: Vec<_> = output.lines().collect();
    let mut lines = all.iter().copied().peekable();
    while let Some(line) = lines.next_if(|line| is_notice(line)) {
        if line.trim() == "┊ review diff" {
            skip_diff(&mut lines);
        }
    }
    let skipped = all.len() - lines.count();
    // A footer about failed writes is added after the length is logged.
    let footer = all.iter().rposition(|line| line.contains(FOOTER)).map_or(all.len(), |at| at.saturating_sub(1));
    let has_the_length = |start: &usize| {
        let chars = all.get(*start..footer).map(|lines| lines.iter().map(|line| line.chars().count() + 1).sum());
        length.is_some_and(|length| chars == Some(length + 1))
    };
    let start = (0..=skipped).rev().take(LONGEST_DIFF).find(has_the_length).unwrap_or(skipped);
    all[start..].join("\n").trim().to_owned()
}

fn is_notice(line: &str) -> bool {
    let indented = line.strip_prefix("  ").unwrap_or_default().trim_start();
    line.trim().is_empty()
        || indented.starts_with(['┊', '⚠', '⏱'])
        || line.starts_with("Warning: Unknown toolsets")
        || line.starts_with("↻ Resumed session")
}

/// Counts lines by the hunks' headers, because an answer may itself start with `-` or `+`.
fn skip_diff<'a>(lines: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) {
    let (mut old, mut new) = (0_usize, 0_usize);
    while let Some(line) = lines.peek() {
        let is_in_hunk = old + new > 0;
        match line.chars().next() {
            Some('-') if is_in_hunk => old = old.saturating_sub(1),
            Some('+') if is_in_hunk => new = new.saturating_sub(1),
            Some(' ') if is_in_hunk => (old, new) = (old.saturating_sub(1), new.saturating_sub(1)),
            _ if line.starts_with("@@ -") => {
                let length = |index| {
                    let range = line.split(' ').nth(index).and_then(|range: &str| range.split_once(','));
                    range.and_then(|(_, length)| length.parse().ok()).unwrap_or(1)
                };
                (old, new) = (length(1), length(2));
            }
            _ if line.starts_with("… omitted ") => (old, new) = (0, 0),
            _ if line.starts_with("\\ No newline") || (line.starts_with("a/") && line.contains(" → ")) => {}
            _ => return,
        }
        lines.next();
    }
}
