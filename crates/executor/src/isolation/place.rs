//! Where one task works, made ready before it and put in order after it.

use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem, Text, disk, text};

use super::guard::{self, Guard};
use super::protected::{Protected, folder_of, nested};
use super::room::{self, Label, Room};
use super::template::Template;
use super::{delivered, rooms};
use crate::contract::{Checkpoint, Isolation, Mapping};
use crate::discovery::Kind;

/// What decides where a task works.
#[derive(Clone)]
pub struct Request {
    pub home: Home,
    pub kind: &'static Kind,
    pub mapping: Mapping,
    /// The real path of the owner's folder.
    pub template: PathBuf,
}

pub struct Place {
    /// The room's files, or else the owner's folder.
    pub workspace: PathBuf,
    pub protected: Protected,
    /// The conversation's room had to be copied for this task.
    pub is_new: bool,
    request: Request,
    label: Label,
    /// `None` outside a conversation.
    key: Option<String>,
    /// In `shared` a conversation has one only for what it has delivered.
    room: Option<Room>,
    guard: Option<Guard>,
}

impl Request {
    /// Refuses a folder that is too large to copy for each conversation.
    pub fn check_size(&self) -> Result<(), Problem> {
        let protected = self.protected();
        let whole = protected.instructions.iter().map(|path| self.template.join(path));
        self.to_copy(&protected).check_size(&whole.collect::<Vec<_>>())
    }

    fn has_room(&self) -> bool {
        self.mapping.isolation.unwrap_or_default() != Isolation::Shared
    }

    fn protected(&self) -> Protected {
        Protected::of(&self.kind.taught, &self.template, self.mapping.instruction_file.as_deref())
    }

    fn to_copy(&self, protected: &Protected) -> Template<'_> {
        let ours = dunce::canonicalize(self.home.root()).into_iter();
        let ours = ours.chain(std::env::home_dir().and_then(|home| dunce::canonicalize(home.join(".a2a")).ok()));
        let native = |path: &PathBuf| self.template.join(path).components().collect();
        Template { folder: &self.template, except: protected.all().map(native).chain(ours).collect() }
    }
}

impl Place {
    /// `key` is that of the task's conversation.
    pub fn open(request: Request, key: Option<String>, label: Label) -> Result<Self, Problem> {
        let (home, taught, template) = (&request.home, &request.kind.taught, &request.template);
        let (mut room, mut is_new, mut workspace) = (None, false, template.clone());
        let (guard, mut protected) = if request.has_room() {
            (None, request.protected())
        } else {
            let access = request.mapping.reach();
            let begun = Guard::begin(home, request.kind, access, template, || request.protected());
            begun
                .map(|(guard, protected)| (Some(guard), protected))
                .map_err(|error| disk::unwritable(template, &error))?
        };
        if request.has_room() {
            let entered = Room::enter(home, &key.clone().unwrap_or_else(|| rooms::key_for_one_task(home)), &label)?;
            let to_copy = request.to_copy(&protected);
            is_new = match entered.furnish(&to_copy) {
                Err(problem) if key.is_none() => return entered.clear_out(false).or(Ok(())).and(Err(problem)),
                furnished => furnished?,
            };
            // A folder that git ignores is not in the room, and its instructions are not needed there.
            let is_copied = |path: &PathBuf| entered.files.join(folder_of(path, taught.in_any_folder)).exists();
            let search = |folder: &Path| nested(folder, taught.in_any_folder, home.root());
            protected.instructions.extend(search(template).into_iter().filter(is_copied));
            let mut planted = if is_new { Vec::new() } else { search(&entered.files) };
            planted.retain(|path| !protected.instructions.iter().any(|owners| path.starts_with(owners)));
            entered.renew(&to_copy, &protected, &planted)?;
            workspace = entered.files.clone();
            room = Some(entered);
        } else if let Some(key) = key.as_ref().filter(|key| room::folder(home).join(key).exists()) {
            room = Some(Room::enter(home, key, &label)?);
        }
        Ok(Self { workspace, protected, is_new, request, label, key, room, guard })
    }

    /// The room that the task works in.
    pub fn room(&self) -> Option<&Room> {
        self.room.as_ref().filter(|_| self.request.has_room())
    }

    /// Where the conversation's earlier files are kept, if it has any.
    pub fn delivered(&self) -> Option<PathBuf> {
        self.room.as_ref().map(|room| room.root.join(delivered::FOLDER)).filter(|folder| folder.exists())
    }

    /// Puts what the conversation has delivered into `output`, and gives the names.
    pub async fn lay_out(&self, output: &Path) -> Result<Vec<PathBuf>, Problem> {
        let (Some(store), output) = (self.delivered(), output.to_owned()) else { return Ok(Vec::new()) };
        disk::blocking(move || {
            delivered::lay_out(&store, &output).map_err(|error| {
                delivered::take_back(&store, &output, &[]);
                disk::unwritable(&output, &error)
            })
        })
        .await
    }

    /// Leaves in `output` only what is new or changed, and `except`.
    pub async fn take_back(&self, output: &Path, except: Vec<PathBuf>) {
        if let (Some(store), output) = (self.delivered(), output.to_owned()) {
            disk::blocking(move || delivered::take_back(&store, &output, &except)).await;
        }
    }

    /// To be polled while the agent runs. It never ends.
    pub async fn watch(&self) -> std::convert::Infallible {
        let Some(guard) = &self.guard else { return std::future::pending().await };
        loop {
            tokio::time::sleep(guard::PULSE).await;
            guard.pulse();
        }
    }

    /// `output` is the folder whose files go out with an answer. Gives what that answer must admit.
    pub fn close(mut self, output: Option<&Path>) -> Option<Text> {
        let changed = self.guard.take().map(Guard::end).transpose().unwrap_or_else(|error| {
            tracing::warn!(%error, "the agent's instructions could not be put back, which the next task tries again");
            None
        });
        if let Err(problem) = output.map_or(Ok(()), |output| self.keep(output)) {
            tracing::warn!(%problem, "a room could not be put in order");
        }
        let names: Vec<_> = changed.iter().flatten().take(10).map(|path| path.to_string_lossy()).collect();
        (!names.is_empty()).then(|| text!("note_instructions_put_back", names = names.join(", ")))
    }

    /// Nothing ran, so the room of a single task holds nothing of its own.
    pub fn abandon(mut self) {
        let unused = self.room.take_if(|_| self.key.is_none());
        unused.into_iter().for_each(|room| drop(room.clear_out(false)));
        self.close(None);
    }

    fn keep(mut self, output: &Path) -> Result<(), Problem> {
        let unwritable = |error| disk::unwritable(&room::folder(&self.request.home), &error);
        let Some(key) = &self.key else {
            let has_output = disk::entries(output).next().is_some();
            let room = self.room.take().filter(|room| !room.files.is_symlink());
            return room.map_or(Ok(()), |room| room.clear_out(has_output)).map_err(unwritable);
        };
        let names = delivered::to_send(output);
        if names.is_empty() && self.room.is_none() {
            return Ok(());
        }
        let room = Room::enter(&self.request.home, key, &self.label)?;
        if names.is_empty() {
            return Ok(());
        }
        delivered::keep(&room.root.join(delivered::FOLDER), output, &names).map_err(unwritable)
    }
}

/// For a run that died: what its conversation had delivered before is not its output.
pub fn settle_abandoned(checkpoint: &Checkpoint) {
    if let Some((store, output)) = checkpoint.delivered_dir.as_ref().zip(checkpoint.output_dir.as_ref()) {
        delivered::take_back(store, output, &[]);
    }
}
