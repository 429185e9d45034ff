//! Generous reading of JSON that others wrote: keys in snake_case or camelCase, ids as strings or numbers.

use std::borrow::Cow;

use heck::ToLowerCamelCase;
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// Forgives a byte order mark, and text that was cut in the middle of a character.
pub fn parse(bytes: &[u8]) -> Option<Value> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mended = || serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(bytes))).ok();
    serde_json::from_slice(bytes).ok().or_else(mended)
}

/// Parses a document that is nested too deep, with null in place of all that lies below `depth`.
pub fn parse_pruned(bytes: &[u8], depth: usize) -> Option<Value> {
    let (mut kept, mut level, mut in_string, mut is_escaped) = (Vec::new(), 0usize, false, false);
    for &byte in bytes {
        let (opens, closes) = (!in_string && matches!(byte, b'[' | b'{'), !in_string && matches!(byte, b']' | b'}'));
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = in_string && byte == b'\\' && !is_escaped;
        level += usize::from(opens);
        if level <= depth {
            kept.push(byte);
        } else if opens && level == depth + 1 {
            kept.extend(b"null");
        }
        level = level.checked_sub(usize::from(closes))?;
    }
    parse(&kept)
}

/// JavaScript writes half an emoji as `\ud83d`, which is not JSON to our parser.
pub fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    let unit = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut at) = (Cow::Borrowed(json), 0);
    while let Some(found) = json.as_bytes().get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match (unit(at), unit(at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 10,
            (Some(0xD800..=0xDFFF), _) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    mended
}

/// The value under `name` or its camelCase twin. Null counts as absent.
pub fn field<'a>(object: &'a Object, name: &str) -> Option<&'a Value> {
    let present = |key: &str| object.get(key).filter(|value| !value.is_null());
    present(name).or_else(|| name.contains('_').then(|| present(&camel_case(name))).flatten())
}

/// Removes both spellings of `name` and returns the value that [`field`] would.
pub fn take(object: &mut Object, name: &str) -> Option<Value> {
    let spellings = [object.shift_remove(name), object.shift_remove(&camel_case(name))];
    spellings.into_iter().flatten().find(|value| !value.is_null())
}

/// A string that is not blank, or a number.
pub fn string(object: &Object, name: &str) -> Option<String> {
    as_string(field(object, name)?)
}

pub fn as_string(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

pub fn object<'a>(object: &'a Object, name: &str) -> Option<&'a Object> {
    field(object, name)?.as_object()
}

/// Whether the field is there and says anything but "no".
pub fn flag(object: &Object, name: &str) -> bool {
    match field(object, name) {
        None | Some(Value::Bool(false)) => false,
        Some(Value::Number(number)) => number.as_f64() != Some(0.0),
        Some(Value::String(text)) => !matches!(text.to_ascii_lowercase().as_str(), "" | "false" | "0" | "no"),
        Some(_) => true,
    }
}

/// What a hand-written value may stand for, the likeliest first.
pub fn readings(value: &Value) -> Vec<Value> {
    let whole = value.as_f64().filter(|number| number.fract() == 0.0).map(|number| (number as i64).into());
    [Some(value.clone()), whole, Some(respelled(value))].into_iter().flatten().collect()
}

/// The other way in which people write a value: `"2"` for `2`, `7` for `"7"`, `"Shell"` for `"shell"`.
fn respelled(value: &Value) -> Value {
    match value {
        Value::String(text) => text.trim().parse().map_or_else(|_| text.trim().to_lowercase().into(), Value::Number),
        Value::Number(_) | Value::Bool(_) => value.to_string().into(),
        Value::Object(fields) => fields.iter().map(|(key, value)| (key.clone(), as_text(value))).collect(),
        Value::Array(items) => items.iter().map(as_text).collect(),
        Value::Null => Value::Null,
    }
}

fn as_text(value: &Value) -> Value {
    if value.is_number() || value.is_boolean() { value.to_string().into() } else { value.clone() }
}

/// The words of an error body: `message` or `error` or `reason`, each a string, a list or another such object.
pub fn error_text(body: &Value) -> Option<String> {
    match body {
        Value::Array(items) => {
            Some(items.iter().filter_map(error_text).collect::<Vec<_>>().join("; ")).filter(|text| !text.is_empty())
        }
        Value::Object(fields) => ["message", "error", "reason", "detail", "data", "code"]
            .into_iter()
            .find_map(|name| error_text(fields.get(name)?)),
        other => as_string(other),
    }
}

pub fn camel_case(name: &str) -> String {
    name.to_lower_camel_case()
}

/// The JSON object or list that starts a line of `text`, whatever else is printed around it.
pub fn document_in(text: &str) -> Option<Value> {
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let documents = starts.filter(|at| text[*at..].starts_with(['{', '['])).filter_map(|at| {
        let mut values = serde_json::Deserializer::from_str(&text[at..]).into_iter::<Value>();
        values.next()?.ok().map(|value| (values.byte_offset(), value))
    });
    documents.max_by_key(|(length, _)| *length).map(|(_, value)| value)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pruning_counts_no_bracket_inside_a_string() {
        assert_eq!(parse_pruned(br#"{"a":"[[\"[","b":[[{"]":1}],2]}"#, 2), Some(json!({"a": "[[\"[", "b": [null, 2]})));
    }

    #[test]
    fn text_that_was_cut_inside_a_character_still_parses() {
        assert_eq!(parse(br#"["\ud83d\ude00 \ud83d", "\\ud83d"]"#), Some(json!(["😀 \u{fffd}", "\\ud83d"])));
        assert_eq!(parse(b"\"a\xe5\xa5\""), Some(json!("a\u{fffd}")));
    }

    #[test]
    fn an_errors_text_is_found_in_each_of_its_shapes() {
        for (body, text) in [
            (json!({"message": "no"}), Some("no")),
            (
                json!({"message": ["a is missing", "b is long"], "error": "Bad Request"}),
                Some("a is missing; b is long"),
            ),
            (json!({"error": "no"}), Some("no")),
            (json!({"error": {"code": "E1", "message": "no"}}), Some("no")),
            (json!({"error": {"code": "E1"}}), Some("E1")),
            (json!({"data": {"message": "no"}}), Some("no")),
            (json!({"message": ""}), None),
        ] {
            assert_eq!(error_text(&body).as_deref(), text, "{body}");
        }
    }
}
