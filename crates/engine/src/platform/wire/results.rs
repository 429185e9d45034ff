//! Artifacts and completions.

use a2a_redact::{Redacted, RedactedJson};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::find;

/// What is said of a file, both when it is written and when the completion refers to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArtifactInfo {
    pub artifact_type: String,
    pub filename: Redacted,
    pub title: Redacted,
    pub summary: Redacted,
    pub mime_type: Redacted,
}

pub struct Completion<'a> {
    pub summary: Redacted,
    pub text: &'a Redacted,
    pub parts: &'a [RedactedJson],
    /// Each with the id that the platform gave it.
    pub artifacts: Vec<(&'a str, &'a ArtifactInfo)>,
}

/// The documents show two forms of completion, so both are sent at once until the platform objects.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    Both,
    Parts,
    Output,
}

impl Form {
    pub const ALL: [Self; 3] = [Self::Both, Self::Parts, Self::Output];
}

impl Completion<'_> {
    pub fn body(&self, form: Form) -> Value {
        let text = json!({"type": "text", "text": self.text});
        let needs_text = !self.text.is_empty() && !self.parts.iter().any(|part| **part == text);
        let mut parts: Vec<Value> = needs_text.then_some(text).into_iter().collect();
        parts.extend(self.parts.iter().map(|part| Value::clone(part)));
        parts.extend(self.artifacts.iter().map(|(id, info)| {
            json!({
                "type": "artifact_ref", "artifact_id": id, "title": info.title,
                "artifact_type": info.artifact_type, "mime_type": info.mime_type, "summary": info.summary,
            })
        }));
        let references = self.artifacts.iter().map(|(id, _)| json!({"type": "artifact_ref", "artifact_id": id}));
        let references: Vec<Value> = references.collect();
        let output = json!({"text": self.text, "summary": self.summary, "parts": parts, "artifact_refs": references});
        match form {
            Form::Both => json!({"summary": self.summary, "parts": parts, "output": output}),
            Form::Parts => json!({"summary": self.summary, "parts": parts}),
            Form::Output => json!({"output": output}),
        }
    }
}

pub fn read_artifact_id(reply: &Value) -> Option<String> {
    find(reply, &["artifact_id", "artifact.artifact_id", "artifact.id", "id"])
}

#[cfg(test)]
mod tests {
    use a2a_redact::Redactor;

    use super::*;

    fn clean(text: &str) -> Redacted {
        Redactor::default().redact(text)
    }

    fn info() -> ArtifactInfo {
        let [filename, title, summary, mime_type] = ["r/a.md", "报告", "摘要", "text/markdown"].map(clean);
        ArtifactInfo { artifact_type: "report".into(), filename, title, summary, mime_type }
    }

    #[test]
    fn a_completion_has_both_documented_forms_or_either_alone() {
        let (text, info) = (clean("答案"), info());
        let completion = Completion { summary: clean("s"), text: &text, parts: &[], artifacts: vec![("art_1", &info)] };
        let parts = json!([
            {"type": "text", "text": "答案"},
            {"type": "artifact_ref", "artifact_id": "art_1", "title": "报告", "artifact_type": "report",
             "mime_type": "text/markdown", "summary": "摘要"},
        ]);
        let references = json!([{"type": "artifact_ref", "artifact_id": "art_1"}]);
        let output = json!({"text": "答案", "summary": "s", "parts": parts, "artifact_refs": references});

        assert_eq!(completion.body(Form::Both), json!({"summary": "s", "parts": parts, "output": output}));
        assert_eq!(completion.body(Form::Parts), json!({"summary": "s", "parts": parts}));
        assert_eq!(completion.body(Form::Output), json!({"output": output}));
    }

    #[test]
    fn an_artifacts_id_is_read_in_each_shape() {
        for reply in [
            json!({"artifact_id": "7"}),
            json!({"id": 7}),
            json!({"id": 1, "data": {"artifactId": 7}}),
            json!({"artifact": {"id": "7"}}),
        ] {
            assert_eq!(read_artifact_id(&reply).as_deref(), Some("7"), "{reply}");
        }
        assert_eq!(read_artifact_id(&json!({"ok": true})), None);
    }
}
