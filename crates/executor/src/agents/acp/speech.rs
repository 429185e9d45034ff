//! What the agent has said since its last step, which is its answer if the turn ends there.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::contract::Run;

const LONGEST: usize = 64 << 20;

static FAILED_CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?i)^\W*(?:(?:api|model|provider) )?(?:http|error|call failed|request failed)\b[^\n]{0,40}?\b([45]\d\d)\b",
    )
    .expect("a valid pattern")
});

#[derive(Default)]
pub struct Speech {
    text: String,
    message: Option<String>,
    /// Where the latest piece begins.
    last_piece: usize,
    /// A piece was too long to read.
    pub has_gap: bool,
}

impl Speech {
    /// Returns whether `chunk` held words of the agent's own, and not of a subagent or of its program.
    pub fn add(&mut self, chunk: &Value) -> bool {
        let (meta, content) = (&chunk["_meta"], &chunk["content"]);
        let is_aside = !meta["parentToolCallId"].is_null() || !meta["backgroundTask"].is_null();
        let piece = content["text"].as_str().or(content["resource"]["text"].as_str()).or(content["uri"].as_str());
        let Some(piece) = piece.filter(|piece| !is_aside && !piece.is_empty()) else { return false };
        let message = chunk["messageId"].as_str().map(str::to_owned);
        if std::mem::replace(&mut self.message, message) != self.message && !self.text.is_empty() {
            self.text.push_str("\n\n");
        }
        self.has_gap |= self.text.len() + piece.len() > LONGEST;
        if !self.has_gap {
            self.last_piece = self.text.len();
            self.text.push_str(piece);
        }
        !piece.trim().is_empty()
    }

    /// Hands the words to the transcript, and starts anew.
    pub fn take(&mut self, run: &Run) -> String {
        run.said(&self.text);
        std::mem::take(self).text
    }

    /// Some agents tell of a failed model call as if it were the answer, such as `HTTP 401: …`. A model's words come in
    /// many pieces, and such a message in one. A status that the requester wrote of proves nothing.
    pub fn failed_call(&self, of_task: &str) -> Option<&str> {
        let piece = self.text[self.last_piece..].trim();
        let status = FAILED_CALL.captures(piece)?.get(1)?.as_str();
        let stands_alone = self.last_piece == 0 || piece.len() > status.len() + 10;
        (stands_alone && piece.lines().count() == 1 && !of_task.contains(status)).then_some(piece)
    }
}
