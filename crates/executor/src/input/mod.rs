//! A task's input as an executor hands it on: its words, its data, and its inline files as files.

mod files;
mod shapes;
#[cfg(test)]
mod tests;

use a2a_base::Text;
use a2a_base::json::{self, Object};
use a2a_base::task::Task;
use serde_json::Value;

use self::files::Collector;
use crate::contract::{CauseKind, Run};

pub use files::InputFile;

/// What the platform may put beside a task for the runtime alone.
pub const WITHHELD_FIELDS: [&str; 4] = ["api_base", "runtime_token", "agent_token", "pairing_token"];

/// No text here holds a file's contents. A file's name stands where they stood.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Input {
    pub text: String,
    pub context: Option<String>,
    /// The sender's fields beside `input`, as JSON.
    pub fields: Option<String>,
    /// The data parts. `text` shows them too.
    pub data: Vec<Value>,
    pub files: Vec<InputFile>,
}

impl Input {
    /// The error tells the requester why the task cannot run. It is no fault of the executor's.
    pub fn for_run(task: &Task, run: &Run) -> Result<Self, Text> {
        Self::of(task).inspect_err(|_| run.cause(CauseKind::Declined))
    }

    /// All that can be taken of a task, even of one that cannot run.
    pub fn as_far_as_readable(task: &Task) -> Self {
        Self::gather(task).0
    }

    fn of(task: &Task) -> Result<Self, Text> {
        let (input, obstacle) = Self::gather(task);
        obstacle.map_or(Ok(input), Err)
    }

    fn gather(task: &Task) -> (Self, Option<Text>) {
        let mut input = if task.parts.is_empty() { task.input.clone() } else { task.parts.clone().into() };
        let (mut fields, mut context) = (Value::from(for_the_agent(&task.other_fields)), task.context.clone());
        let data = data_parts(&input);
        let mut collector = Collector::default();
        collector.take_from(&mut input);
        collector.take_from(&mut fields);
        let obstacle = collector.obstacle.take();
        // A file of an earlier turn that is cut short or one too many must not fail this one.
        collector.take_from(&mut context);

        let input = if task.parts.is_empty() { input } else { input[0].take() };
        let words = Task { input, context, ..Task::default() };
        let input = Self {
            text: words.input_text(),
            context: words.context_text(),
            fields: fields.as_object().is_some_and(|fields| !fields.is_empty()).then(|| format!("{fields:#}")),
            data,
            files: collector.files,
        };
        (input, obstacle)
    }

    /// The contents of the text files, for an agent that cannot open one.
    pub fn text_files(&self) -> Option<String> {
        let files = self.files.iter().filter_map(|file| Some(format!("[file {:?}]\n{}", file.name, file.text()?)));
        Some(files.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
    }
}

pub(crate) fn for_the_agent(fields: &Object) -> Object {
    let mut fields = fields.clone();
    fields.retain(|name, value| !value.is_null() && !name.to_ascii_lowercase().ends_with("token"));
    withhold(&mut fields);
    fields
}

fn withhold(fields: &mut Object) {
    WITHHELD_FIELDS.iter().for_each(|name| drop(json::take(fields, name)));
    fields.values_mut().filter_map(Value::as_object_mut).for_each(withhold);
}

fn data_parts(input: &Value) -> Vec<Value> {
    let lists = [input, &input["parts"], &input["message"]["parts"], &input["content"]];
    let parts = lists.into_iter().filter_map(Value::as_array).flatten();
    let data = parts.filter(|part| part["type"] == "data" || part["kind"] == "data");
    data.filter_map(|part| part.get("data").cloned()).collect()
}
