//! Copies the files that an answer names into the output folder, from where they go like any other.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use a2a_base::{disk, text};

use super::{AgentCli, Ending, Turn, TurnRecord};
use crate::contract::MAX_FILE_MIB;

pub(super) async fn collect(record: &mut TurnRecord, turn: &Turn<'_>, agent: &dyn AgentCli) {
    let Some(Ending::Answer(answer)) = &mut record.ending else { return };
    let (mut delivered, mut withheld) = (Vec::new(), Vec::new());
    for reference in &record.attachments {
        let path = path_of(reference, turn);
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let is_copied = match readable(&path, turn, agent).await {
            Some(real) => {
                let output = turn.folders.output.clone();
                disk::blocking(move || copy_into(&output, &real)).await.is_ok()
            }
            None => false,
        };
        let names = if is_copied { &mut delivered } else { &mut withheld };
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if answer.trim().is_empty() {
        *answer = delivered.join("\n");
    }
    if !withheld.is_empty() {
        record.notes.push(text!("note_attachments_withheld", files = withheld.join(", "), limit = MAX_FILE_MIB));
    }
}

pub(super) fn path_of(reference: &str, turn: &Turn) -> PathBuf {
    match reference.strip_prefix("~/") {
        Some(in_home) => turn.program.environment.home().join(in_home),
        None => turn.workspace.join(reference),
    }
}

/// We read with the owner's rights, so the real path must be one that the task itself may read.
async fn readable(path: &Path, turn: &Turn<'_>, agent: &dyn AgentCli) -> Option<PathBuf> {
    let real = dunce::canonicalize(path).ok()?;
    real.metadata().ok().filter(|about| about.is_file() && about.len() <= MAX_FILE_MIB << 20)?;
    let is_in_room = turn.room.is_some_and(|room| real.starts_with(&room.files) || real.starts_with(&room.home));
    let is_ours = !is_in_room && turn.setup.private_folders().iter().any(|private| real.starts_with(private));
    let may_read = match turn.sandbox {
        Some(sandbox) => sandbox.shows(&real),
        None => real.starts_with(turn.workspace) || agent.may_read_outside(turn, &real).await,
    };
    (!is_ours && may_read).then_some(real)
}

fn copy_into(output: &Path, file: &Path) -> io::Result<()> {
    // The task may have put a link in the folder's place.
    if dunce::canonicalize(output)? != output {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    if file.starts_with(output) {
        return Ok(());
    }
    let content = fs::read(file)?;
    let is_the_same = |other: fs::DirEntry| {
        other.metadata().is_ok_and(|about| about.is_file() && about.len() == content.len() as u64)
            && other.file_name() == file.file_name().unwrap_or_default()
            && fs::read(other.path()).is_ok_and(|theirs| theirs == content)
    };
    if disk::entries(output).any(is_the_same) {
        return Ok(());
    }
    let stem = file.file_stem().unwrap_or_default().display();
    let ending = file.extension().map(|ending| format!(".{}", ending.display())).unwrap_or_default();
    let names =
        (1..100).map(|copy| if copy == 1 { format!("{stem}{ending}") } else { format!("{stem}-{copy}{ending}") });
    let free = names.map(|name| output.join(name)).find(|path| path.symlink_metadata().is_err());
    io::Write::write_all(&mut File::create_new(free.ok_or(io::ErrorKind::AlreadyExists)?)?, &content)
}
