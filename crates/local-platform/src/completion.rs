//! What the platform accepts as the body of `complete`.

use axum::http::StatusCode;
use serde_json::Value;

use crate::StoredArtifact;
use crate::refusal::Refusal;

/// The platform's documents show two forms, and do not say whether one body may hold both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompletionForm {
    #[default]
    Any,
    /// `summary` and `parts`; anything with `output` gets 400.
    PartsOnly,
    /// `output`; anything with `summary` or `parts` beside it gets 422.
    OutputOnly,
    /// Every completion gets 400.
    None,
}

impl CompletionForm {
    pub(crate) fn check(self, body: &Value, written: &[StoredArtifact]) -> Result<(), Refusal> {
        self.check_form(body)?;
        let output = &body["output"];
        if let Some(key) = ["artifacts", "artifact_writes"].into_iter().find(|key| output.get(key).is_some()) {
            return Err(Refusal::bad_request(format!("output.{key} must not be sent with a completion")));
        }
        check_references(body, written)
    }

    fn check_form(self, body: &Value) -> Result<(), Refusal> {
        let has = |key| body.get(key).is_some();
        match self {
            Self::None => Err(Refusal::bad_request("The completion has an unknown form")),
            Self::PartsOnly if has("output") => Err(Refusal::bad_request("property output should not exist")),
            Self::OutputOnly if has("summary") || has("parts") => {
                Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "summary and parts belong in output"))
            }
            _ if body["output"].is_object() || (body["summary"].is_string() && body["parts"].is_array()) => Ok(()),
            _ => Err(Refusal::bad_request("A completion needs summary and parts, or output")),
        }
    }
}

/// At any depth, a file appears only as a reference to an artifact of this task.
fn check_references(value: &Value, written: &[StoredArtifact]) -> Result<(), Refusal> {
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| check_references(item, written)),
        Value::Object(fields) => {
            if fields.contains_key("content_text") || fields.contains_key("content_base64") {
                return Err(Refusal::bad_request("Artifact contents must not be sent with a completion"));
            }
            let id = &value["artifact_id"];
            if value["type"] == "artifact_ref" && !written.iter().any(|artifact| *id == artifact.id) {
                return Err(Refusal::bad_request(format!("Unknown artifact_id {id}")));
            }
            fields.values().try_for_each(|field| check_references(field, written))
        }
        _ => Ok(()),
    }
}
