//! Redacts a JSON value without changing its shape.

use serde_json::{Map, Value};

use crate::labelled::{Label, is_stand_in, label_of_key};
use crate::randomness::looks_random;
use crate::{PLACEHOLDER, Redactor};

/// `label` is that of the key that the value, or its array, is under.
pub fn redact(redactor: &Redactor, value: Value, label: Option<Label>) -> Value {
    match value {
        Value::String(text) => {
            let text = redactor.redact(&text).into_string();
            if label.is_some_and(|label| is_secret(label, &text)) { PLACEHOLDER.into() } else { text.into() }
        }
        Value::Number(number) => {
            let digits = number.to_string();
            let is_password = label == Some(Label::Password) && digits.len() >= 4;
            if is_password || redactor.finds_secret_in(digits.as_bytes()) { PLACEHOLDER.into() } else { number.into() }
        }
        Value::Array(items) => items.into_iter().map(|item| redact(redactor, item, label)).collect(),
        Value::Object(members) => redact_members(redactor, members).into(),
        Value::Null | Value::Bool(_) => value,
    }
}

fn redact_members(redactor: &Redactor, members: Map<String, Value>) -> Map<String, Value> {
    let mut redacted = Map::new();
    let mut copies = 1;
    for (key, value) in members {
        let name = redactor.redact(&key).into_string();
        let value = redact(redactor, value, label_of_key(&name));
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

fn is_secret(label: Label, text: &str) -> bool {
    let is_reference = !text.contains(PLACEHOLDER) && is_stand_in(text.as_bytes());
    !is_reference && (label != Label::Possible || looks_random(text.as_bytes()))
}
