//! A unit of work, wherever it came from.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Task {
    #[serde(rename = "task_run_id")]
    pub id: String,
    pub task_type: Option<String>,
    pub conversation_id: Option<String>,
    pub input: Value,
    /// A peer's message that holds more than words: its words, then its data and files. `input` is all of it in words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Value>,
    pub context: Value,
    /// The sender truncated or degraded the context, which the summary must admit.
    #[serde(default)]
    pub context_cut: bool,
    /// The sender's fields beside `input`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub other_fields: Map<String, Value>,
    /// Set if the task came over Agent2Agent, and not from the platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<Caller>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Caller {
    /// The name of its token. `None` is a program on this machine, where no tokens are in use.
    pub peer: Option<String>,
}

impl Caller {
    /// Stands where a platform's address would.
    pub fn origin(&self) -> String {
        format!("agent2agent:{}", self.peer.as_deref().unwrap_or_default())
    }
}

impl Task {
    /// The input as an agent should read it: its words first, then whatever else it holds, as JSON.
    pub fn input_text(&self) -> String {
        render(&self.input)
    }

    /// Leaves only what names the task.
    pub fn forget_contents(&mut self) {
        (self.input, self.parts, self.context, self.other_fields) = Default::default();
    }

    pub fn context_text(&self) -> Option<String> {
        Some(render(&self.context)).filter(|text| !matches!(text.trim(), "" | "{}" | "[]"))
    }
}

fn render(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Object(fields) => render_object(fields),
        other => format!("{other:#}"),
    }
}

fn render_object(fields: &Map<String, Value>) -> String {
    let mut rest = fields.clone();
    let mut passages = Vec::new();
    for key in ["text", "prompt", "message", "content", "parts"] {
        match fields.get(key) {
            Some(Value::String(text)) => passages.push(text.clone()),
            Some(Value::Array(parts)) => passages.extend(parts.iter().map(render_part)),
            Some(nested @ Value::Object(_)) => passages.push(render(nested)),
            _ => continue,
        }
        rest.shift_remove(key);
    }
    if !rest.is_empty() {
        passages.push(format!("{:#}", Value::Object(rest)));
    }
    passages.join("\n\n")
}

fn render_part(part: &Value) -> String {
    let Value::Object(fields) = part else { return render(part) };
    let mut fields = fields.clone();
    fields.retain(|key, value| !(matches!(key.as_str(), "type" | "kind") && value == "text"));
    render_object(&fields)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn text_of(input: Value) -> String {
        Task { input, ..Task::default() }.input_text()
    }

    #[test]
    fn the_words_are_found_in_each_shape_of_input() {
        assert_eq!(text_of(json!("你好")), "你好");
        for key in ["text", "prompt", "message", "content"] {
            assert_eq!(text_of(json!({key: "你好"})), "你好");
        }
        assert_eq!(text_of(json!({"parts": [{"type": "text", "text": "a"}, "b"]})), "a\n\nb");
        assert_eq!(text_of(json!({"message": {"parts": [{"kind": "text", "text": "a"}]}})), "a");
    }

    #[test]
    fn nothing_in_the_input_is_dropped() {
        let text = text_of(json!({
            "text": "one", "prompt": "two", "content": 3, "deadline": "four",
            "parts": [{"type": "file", "url": "five"}, {"type": "text", "text": "six", "lang": "seven"}],
        }));
        for word in ["one", "two", "3", "deadline", "four", "file", "five", "six", "seven"] {
            assert!(text.contains(word), "{word} is missing from {text}");
        }
        assert_eq!(serde_json::from_str::<Value>(&text_of(json!([1, {"a": null}]))).unwrap(), json!([1, {"a": null}]));
    }
}
