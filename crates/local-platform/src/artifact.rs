//! What the platform accepts and keeps as an artifact.

use serde_json::Value;

use crate::refusal::{Refusal, required_text};

const ARTIFACT_TYPES: [&str; 5] = ["report", "dataset", "evidence", "media", "other"];

#[derive(Clone, Debug, PartialEq)]
pub struct StoredArtifact {
    pub id: String,
    /// The write request, contents included.
    pub request: Value,
}

pub(crate) fn check_write_request(request: &Value) -> Result<(), Refusal> {
    required_text(request, "filename")?;
    if !ARTIFACT_TYPES.contains(&required_text(request, "artifact_type")?) {
        return Err(Refusal::bad_request(format!("artifact_type must be one of {}", ARTIFACT_TYPES.join(", "))));
    }
    if request.get("artifact_id").is_some() {
        return Err(Refusal::bad_request("artifact_id is made by the platform"));
    }
    if request["content_text"].is_string() == request["content_base64"].is_string() {
        return Err(Refusal::bad_request("An artifact needs either content_text or content_base64"));
    }
    Ok(())
}
