//! Redacts an answer, and keeps track of what that changed.

use a2a_base::{Text, text};
use a2a_redact::{PLACEHOLDER, Redacted, RedactedJson, Redactor};
use serde_json::Value;

pub struct Screening<'a> {
    redactor: &'a Redactor,
    lost_secrets: bool,
    was_tidied: bool,
}

impl<'a> Screening<'a> {
    pub fn new(redactor: &'a Redactor) -> Self {
        Self { redactor, lost_secrets: false, was_tidied: false }
    }

    pub fn text(&mut self, text: &str) -> Redacted {
        let redacted = self.redactor.redact(text);
        self.compare(text, &redacted);
        redacted
    }

    pub fn json(&mut self, value: Value) -> RedactedJson {
        let before = value.to_string();
        let redacted = self.redactor.redact_json(value);
        self.compare(&before, &redacted.to_string());
        redacted
    }

    /// What the summary must admit.
    pub fn into_note(self) -> Option<Text> {
        match (self.lost_secrets, self.was_tidied) {
            (true, _) => Some(text!("note_answer_lost_secrets")),
            (false, true) => Some(text!("note_answer_tidied")),
            (false, false) => None,
        }
    }

    fn compare(&mut self, before: &str, after: &str) {
        if before != after {
            self.was_tidied = true;
            self.lost_secrets |= after.matches(PLACEHOLDER).count() > before.matches(PLACEHOLDER).count();
        }
    }
}
