//! Runs a task's request once more, as a trial.

use a2a_base::task::Task;
use a2a_base::{Home, Problem, Text, problem};
use a2a_executor::Mapping;
use serde_json::{Value, json};

use super::{File, Overview};
use crate::actions::trial::{self, Trial};

/// The request as its transcript keeps it: redacted, and with the files that have a copy. It belongs to no
/// conversation, so it neither sees nor changes the requester's.
pub struct Again(Task);

impl Again {
    pub fn of(overview: &Overview) -> Result<Self, Problem> {
        let request = overview.request.as_ref().ok_or_else(|| problem!(Input, "request_not_kept"))?;
        let input = Value::from(request.words.text.as_str());
        let mut parts = request.files.iter().filter(|file| file.is_kept).map(part).collect::<Result<Vec<_>, _>>()?;
        if !parts.is_empty() {
            parts.insert(0, input.clone());
        }
        let context = request.context.as_ref().map(|context| context.text.as_str());
        let fields = request.fields.as_ref().and_then(|fields| serde_json::from_str(&fields.text).ok());
        Ok(Self(Task {
            task_type: request.task_type.clone(),
            input,
            parts,
            context: context.map(|text| serde_json::from_str(text).unwrap_or_else(|_| text.into())).unwrap_or_default(),
            context_cut: request.context.as_ref().is_some_and(|context| context.cut_from.is_some()),
            other_fields: fields.unwrap_or_default(),
            ..Task::default()
        }))
    }

    /// As [`trial::run`].
    pub async fn run(
        self,
        home: &Home,
        mapping: &Mapping,
        on_step: impl FnMut(&Text) + Send,
        stop: impl Future<Output = ()>,
    ) -> Result<Trial, Problem> {
        trial::run_task(home, mapping, self.0, on_step, stop).await
    }
}

fn part(file: &File) -> Result<Value, Problem> {
    Ok(
        json!({"type": "file", "filename": file.name, "mime_type": file.media_type, "content_base64": file.in_base64()?}),
    )
}
