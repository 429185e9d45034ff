//! All that one start of an agent's program is given.

use std::path::{Path, PathBuf};

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, disk};
use tokio::process::Command;

use super::Setup;
use super::folders::Folders;
use super::growing_file::{Open, open_without_links};
use super::history::History;
use crate::contract::{Job, Run, Usage};
use crate::discovery::{Environment, Program};
use crate::input::Input;
use crate::isolation::sandbox::Sandbox;
use crate::isolation::{Place, Room};

pub struct Turn<'a> {
    /// In a sandbox, with the variables that the agent has there.
    pub setup: &'a Setup,
    /// In a sandbox its home is the room's, which a task can write: start nothing from it but by [`Self::command`]
    /// and [`Self::reading_command`].
    pub program: &'a Program,
    /// The agent's variables outside any sandbox, which lead to the owner's own settings.
    pub owner: &'a Environment,
    pub sandbox: Option<&'a Sandbox>,
    pub job: &'a Job,
    pub(super) input: &'a Input,
    pub run: &'a Run,
    /// The room's files, or in `shared` the owner's folder.
    pub workspace: &'a Path,
    /// The owner's folder.
    pub template: &'a Path,
    pub room: Option<&'a Room>,
    pub(super) place: &'a Place,
    /// What the conversation has delivered, and so is in the output folder already.
    pub(super) delivered: &'a [PathBuf],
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
        // A repository around our folder is not the task's.
        command.envs(self.room.map(|room| ("GIT_CEILING_DIRECTORIES", &room.root)));
        command
    }

    /// For a script of ours that reads the agent's state, where a task may have left links.
    pub fn reading_command(&self, interpreter: &Path) -> Command {
        let command = self.program.command_for(interpreter);
        self.sandbox.map(|sandbox| sandbox.confine_to_home(&command)).unwrap_or(command)
    }

    /// The same, for a file that we read ourselves.
    pub fn opener(&self) -> Open {
        if self.sandbox.is_some() { open_without_links } else { |path| std::fs::File::open(path) }
    }

    /// What the owner has added to the sandbox for tasks to write.
    pub fn allowed_to_write(&self) -> impl Iterator<Item = PathBuf> {
        self.setup.mapping.allow_write.iter().map(|path| expand_tilde(Path::new(path)))
    }

    /// Writes settings that may hold secrets where other users cannot read them, nor the task unless it is in a sandbox
    /// with the program. Gives the path.
    pub fn write_private(&self, name: &str, content: String) -> Result<PathBuf, Problem> {
        match self.sandbox {
            Some(sandbox) => self.folders.write_input(name, sandbox.conceal(&content)),
            None => self.folders.write_private(name, content.as_bytes()),
        }
    }

    /// The mapping's instructions, and then `more`.
    pub fn instructions_with(&self, more: Option<String>) -> Option<String> {
        self.instructions.map(String::from).into_iter().chain(more).reduce(|first, second| first + "\n\n" + &second)
    }

    /// What the task must not write: the agent's instructions and settings. A path need not exist, and is no link.
    pub fn protected(&self) -> Vec<PathBuf> {
        let paths = self.place.protected.all().map(|path| self.workspace.join(path));
        paths.filter(|path| !path.is_symlink()).collect()
    }

    /// What the task must not read: our folder. Where that holds the task's room, all else in it but the other rooms.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let (folders, home) = (self.setup.private_folders(), &self.setup.home);
        let Some(rooms) = self.room.and_then(|room| room.root.parent()) else { return folders };
        // These may be made while the task runs.
        let usual = [home.profiles_file(), home.settings_file(), home.tokens_dir(), home.state_dir()];
        let usual = usual.iter().filter_map(|path| path.file_name()).chain(["logs".as_ref()]);
        let is_above_rooms = |path: &Path| dunce::canonicalize(path).is_ok_and(|real| rooms.starts_with(real));
        let (holding, mut paths): (Vec<_>, Vec<_>) = folders.into_iter().partition(|folder| is_above_rooms(folder));
        for folder in holding {
            let found = disk::entries(&folder).filter(|entry| !disk::is_draft(&entry.file_name()));
            let all = found.map(|entry| entry.path()).chain(usual.clone().map(|name| folder.join(name)));
            paths.extend(all.filter(|path| !is_above_rooms(path)));
        }
        paths.sort();
        paths.dedup();
        paths
    }

    /// All in the prompt that the requester wrote.
    pub fn requesters_text(&self) -> String {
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
