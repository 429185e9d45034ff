//! What a turn gives its caller, and the artifacts that it becomes.

use std::io;

use serde_json::{Value, json};

use super::limits::STATUS_CHARS;
use crate::model::{Artifact, Dialect, File, Part, State, read};

/// The first artifact's id in every turn, so that a later answer replaces a draft.
const FIRST: &str = "answer";

/// The outcome of a turn that went well. With nothing in it, the task fails.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// Text and data make the first artifact, and each file and link a further one. Hermes reads only the first,
    /// so the text should hold the question too, and name the files.
    pub parts: Vec<Part>,
    /// Ends the turn as INPUT_REQUIRED. The caller's next message in this context continues the task.
    pub question: Option<String>,
}

/// An answer as it is kept on disk.
pub struct Stored {
    pub artifacts: Vec<Artifact>,
    pub question: Option<String>,
}

impl Answer {
    pub(super) fn of(text: String, files: Vec<File>) -> Self {
        Self {
            parts: [Part::Text(text)].into_iter().chain(files.into_iter().map(Part::File)).collect(),
            question: None,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.question.is_none() && self.parts.iter().all(Part::is_blank)
    }
}

impl Stored {
    pub fn new(Answer { mut parts, question }: Answer) -> Self {
        parts.retain(|part| !part.is_blank());
        // The status message says it all.
        if matches!(&parts[..], [Part::Text(text)] if Some(text) == question.as_ref() && text.len() <= STATUS_CHARS) {
            parts.clear();
        }
        let (first, files): (Vec<_>, Vec<_>) =
            parts.into_iter().partition(|part| matches!(part, Part::Text(_) | Part::Data(_)));
        let first = (!first.is_empty()).then(|| Artifact { id: FIRST.into(), name: None, parts: first });
        let files = files.into_iter().zip(1..).map(|(part, number)| Artifact {
            id: format!("file-{number}"),
            name: part.file_name().map(Into::into),
            parts: vec![part],
        });
        Self { artifacts: first.into_iter().chain(files).collect(), question }
    }

    pub fn state(&self) -> State {
        if self.question.is_some() { State::InputRequired } else { State::Completed }
    }

    /// A list of artifacts, or an object that holds a question too.
    pub fn encode(&self) -> Vec<u8> {
        let artifacts: Value = self.artifacts.iter().map(|artifact| artifact.write(Dialect::V1_0)).collect();
        let whole = match &self.question {
            Some(question) => json!({"question": question, "artifacts": artifacts}),
            None => artifacts,
        };
        whole.to_string().into_bytes()
    }

    pub fn decode(bytes: &[u8]) -> io::Result<Self> {
        let whole: Value = serde_json::from_slice(bytes)?;
        let artifacts = whole.get("artifacts").unwrap_or(&whole).as_array().ok_or(io::ErrorKind::InvalidData)?;
        let artifacts =
            artifacts.iter().map(|artifact| read::artifact(artifact).map_err(|bad| io::Error::other(bad.0)));
        let question = whole["question"].as_str().map(Into::into);
        Ok(Self { artifacts: artifacts.collect::<io::Result<_>>()?, question })
    }
}

/// A task's artifacts: those of its latest turn, then the files of earlier ones that have not been sent anew.
pub fn artifacts_of(turns: Vec<Stored>) -> Vec<Artifact> {
    let (mut all, latest) = (Vec::<Artifact>::new(), turns.len());
    for (index, Stored { mut artifacts, .. }) in turns.into_iter().enumerate().rev() {
        let is_replaced =
            |old: &Artifact| old.id == FIRST || (old.name.is_some() && all.iter().any(|newer| newer.name == old.name));
        artifacts.retain(|artifact| index + 1 == latest || !is_replaced(artifact));
        for artifact in artifacts.iter_mut().filter(|artifact| index > 0 && artifact.id != FIRST) {
            artifact.id = format!("turn-{}-{}", index + 1, artifact.id);
        }
        all.append(&mut artifacts);
    }
    all
}
