//! All that one start of an agent's program is given.

use std::path::Path;

use tokio::process::Command;

use super::Setup;
use super::folders::Folders;
use crate::contract::{Job, Run};
use crate::discovery::Program;
use crate::input::Input;
use crate::sessions::{Owner, Thread};

pub struct Turn<'a> {
    pub setup: &'a Setup,
    pub program: &'a Program,
    pub job: &'a Job,
    pub(super) input: &'a Input,
    pub run: &'a Run,
    pub workspace: &'a Path,
    pub folders: &'a Folders,
    pub instructions: Option<&'a str>,
    /// The session to continue.
    pub resume: Option<Thread>,
    pub(super) owner: Option<Owner>,
    pub(super) has_lost_session: bool,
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

    /// `--model` and the extra arguments, as the mapping sets them.
    pub fn mapped_arguments(&self) -> impl Iterator<Item = &str> {
        let mapping = &self.setup.mapping;
        let model = mapping.model.iter().flat_map(|model| ["--model", model]);
        model.chain(mapping.args.iter().map(String::as_str))
    }
}
