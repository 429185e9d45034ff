use a2a_base::{Problem, Text};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

pub const MAX_FILES: usize = 100;
pub const MAX_FILE_MIB: u64 = 25;

/// Structured parts that take more than this as JSON are delivered as a file.
pub const MOST_BYTES_IN_PARTS: usize = 256 * 1024;

/// Nothing in an outcome is redacted yet, so nothing in it may be cut to length yet.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Answered(Answer),
    Failed(Failure),
    /// Certainly nothing ran, so the task may be tried again once the problem is mended.
    NotStarted(Problem),
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub text: String,
    /// What the agent needs to know before it can go on. `text` holds it too.
    pub question: Option<String>,
    /// The executor's own summary. Without one, the start of the text serves.
    pub summary: Option<String>,
    /// Structured parts to pass on as they are.
    pub parts: Vec<Value>,
    /// In place of `parts`, where parsing them would cost too much: the text of their JSON list.
    pub large_parts: Option<String>,
    /// Files that came with the answer. Those in [`Checkpoint::output_dir`](super::Checkpoint) are found there.
    pub files: Vec<OutputFile>,
    /// What the summary must admit, such as denied tools or a lost session.
    pub notes: Vec<Text>,
    /// Part of the answer is unusable. The task fails with this reason, and the rest is kept for the user.
    pub defect: Option<Text>,
    pub usage: Usage,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Failure {
    /// Words that a person can act on.
    pub reason: Text,
    /// Set when the next task would fail alike, as after a login or quota error. Pulling then rests for a while.
    pub blocks_executor: Option<Problem>,
    pub usage: Usage,
}

impl Outcome {
    pub fn failed(reason: Text) -> Self {
        Self::Failed(Failure { reason, blocks_executor: None, usage: Usage::default() })
    }
}

/// The optional fields are worked out from the name and content where absent.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct OutputFile {
    pub filename: String,
    pub title: Option<String>,
    pub summary: Option<String>,
    pub artifact_type: Option<String>,
    pub mime_type: Option<String>,
    pub content: FileContent,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FileContent {
    Text(String),
    Bytes(Vec<u8>),
}

impl FileContent {
    pub fn size(&self) -> u64 {
        match self {
            Self::Text(text) => text.len() as u64,
            Self::Bytes(bytes) => bytes.len() as u64,
        }
    }
}

impl Default for FileContent {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

/// What one task consumed, where the agent reports it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Usage {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
}

impl Usage {
    /// Read and written together.
    pub fn tokens(&self) -> u64 {
        self.input_tokens.unwrap_or(0).saturating_add(self.output_tokens.unwrap_or(0))
    }

    pub(crate) fn plus(self, more: Self) -> Self {
        let sum = |a: Option<u64>, b| a.into_iter().chain(b).reduce(u64::saturating_add);
        Self {
            input_tokens: sum(self.input_tokens, more.input_tokens),
            output_tokens: sum(self.output_tokens, more.output_tokens),
            cost_usd: self.cost_usd.into_iter().chain(more.cost_usd).reduce(|a, b| a + b),
        }
    }
}
