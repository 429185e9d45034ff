//! Redacts a JSON value without changing its shape.

use serde_json::{Map, Value};

use crate::PLACEHOLDER;
use crate::caution::Caution;
use crate::labelled::{Label, is_notation, is_stand_in, label_of_key, looks_like_a_secret};
use crate::randomness::looks_random;
use crate::secrets;

struct Walk<'a> {
    redact_text: &'a dyn Fn(&str) -> String,
    caution: Caution,
}

pub fn redact(redact_text: &dyn Fn(&str) -> String, caution: Caution, value: Value) -> Value {
    Walk { redact_text, caution }.value(value, None)
}

impl Walk<'_> {
    /// `label` is that of the key that the value, or its array, is under.
    fn value(&self, value: Value, label: Option<Label>) -> Value {
        match value {
            Value::String(text) => {
                let text = (self.redact_text)(&text);
                if label.is_some_and(|label| self.is_secret(label, &text)) { PLACEHOLDER.into() } else { text.into() }
            }
            Value::Number(number) => {
                let digits = number.to_string();
                let is_password =
                    self.caution == Caution::Message && label == Some(Label::Password) && digits.len() >= 4;
                if is_password || secrets::are_in_binary(digits.as_bytes()) {
                    PLACEHOLDER.into()
                } else {
                    number.into()
                }
            }
            Value::Array(items) => items.into_iter().map(|item| self.value(item, label)).collect(),
            Value::Object(members) => self.members(members).into(),
            Value::Null | Value::Bool(_) => value,
        }
    }

    fn members(&self, members: Map<String, Value>) -> Map<String, Value> {
        let mut redacted = Map::new();
        let mut copies = 1;
        for (key, value) in members {
            let name = (self.redact_text)(&key);
            let value = self.value(value, label_of_key(&name));
            // Two keys may be the same once redacted, and neither value may be lost.
            let mut key = name.clone();
            while redacted.contains_key(&key) {
                copies += 1;
                key = format!("{name} ({copies})");
            }
            redacted.insert(key, value);
        }
        redacted
    }

    fn is_secret(&self, label: Label, text: &str) -> bool {
        let bytes = text.as_bytes();
        let is_reference = !text.contains(PLACEHOLDER) && (is_stand_in(bytes) || is_notation(bytes));
        // A sentence under such a key is a caption; a secret within it has gone already.
        let is_caption = text.contains(char::is_whitespace) && !matches!(label, Label::Cookie | Label::Authorization);
        !is_reference
            && (label != Label::Possible || looks_random(bytes))
            && (self.caution == Caution::Message || (!is_caption && looks_like_a_secret(label, bytes)))
    }
}
