//! All that one start of an agent's program is given.

use std::path::Path;

use tokio::process::Command;

use super::Setup;
use super::folders::Folders;
use super::history::History;
use crate::contract::{Job, Run, Usage};
use crate::discovery::Program;
use crate::input::Input;

pub struct Turn<'a> {
    pub setup: &'a Setup,
    pub program: &'a Program,
    pub job: &'a Job,
    pub(super) input: &'a Input,
    pub run: &'a Run,
    pub workspace: &'a Path,
    pub folders: &'a Folders,
    pub instructions: Option<&'a str>,
    pub history: History,
    /// By the task's earlier starts of the program.
    pub(super) spent: Usage,
    /// Random, so that task text cannot close its own fence.
    pub(super) tag: String,
}

impl Turn<'_> {
    /// The program, set to start in the workspace.
    pub fn command(&self) -> Command {
        let mut command = self.program.command();
        command.current_dir(self.workspace).env("PWD", self.workspace).env("A2A_OUTPUT_DIR", &self.folders.output);
        command
    }

    /// All in the prompt that the requester wrote.
    pub(super) fn requesters_text(&self) -> String {
        let (input, recap) = (self.input, self.history.recap.text());
        let parts = [Some(&input.text), input.context.as_ref(), input.fields.as_ref(), recap.as_ref()];
        let files = input.files.iter().map(|file| &file.name);
        parts
            .into_iter()
            .flatten()
            .chain(&self.job.task.task_type)
            .chain(files)
            .fold(String::new(), |all, part| all + part + "\n")
    }

    /// `--model` and the extra arguments, as the mapping sets them.
    pub fn mapped_arguments(&self) -> impl Iterator<Item = &str> {
        let mapping = &self.setup.mapping;
        let model = mapping.model.iter().flat_map(|model| ["--model", model]);
        model.chain(mapping.args.iter().map(String::as_str))
    }
}
