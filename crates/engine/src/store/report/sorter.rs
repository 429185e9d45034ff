//! Decides what becomes of each file that an executor produced, and keeps a copy that holds no secret.

use std::path::Path;

use a2a_base::disk::left_out;
use a2a_base::{Text, text};
use a2a_executor::{FileContent, MAX_FILE_MIB, MAX_FILES, OutputFile};
use a2a_redact::{PLACEHOLDER, Redactor, Screened};

use super::file::ReportFile;
use super::file_kind;
use super::file_names::FileNames;
use crate::platform::wire::ArtifactInfo;

pub struct Sorter<'a> {
    /// For what is said of a file.
    redactor: &'a Redactor,
    kept: &'a Path,
    files: &'a mut Vec<ReportFile>,
    names: FileNames,
    withheld: Vec<String>,
    altered: Vec<String>,
    pub skipped: Vec<String>,
    /// Folders of version history and dependencies.
    left_out: Vec<String>,
}

impl<'a> Sorter<'a> {
    pub fn new(redactor: &'a Redactor, kept: &'a Path, files: &'a mut Vec<ReportFile>) -> Self {
        let mut names = FileNames::default();
        files.iter().for_each(|file| drop(names.claim(&file.info.filename)));
        let [withheld, altered, skipped, left_out] = Default::default();
        Self { redactor, kept, files, names, withheld, altered, skipped, left_out }
    }

    /// Returns whether the original may go: a whole copy of it is on disk.
    pub fn add(&mut self, file: OutputFile) -> bool {
        let name = self.names.claim(&self.redactor.redact(&file.filename));
        let (bytes, is_meant_as_text) = match &file.content {
            FileContent::Text(text) => (text.as_bytes(), true),
            FileContent::Bytes(bytes) => (&bytes[..], file_kind::is_named_as_text(&name)),
        };
        let rewritten = match a2a_redact::screen_file(&file.filename, bytes, is_meant_as_text) {
            Screened::Unchanged => None,
            Screened::Rewritten(without_secrets) => Some(without_secrets),
            Screened::Withheld => {
                self.withheld.push(name);
                return false;
            }
        };
        let copy = rewritten.as_deref().unwrap_or(bytes);
        let is_text = file_kind::is_text(copy);
        let kept = ReportFile::keep(self.describe(&file, &name, is_text), copy, is_text, self.kept);
        let is_whole_on_disk = kept.is_on_disk() && rewritten.is_none();
        self.files.push(kept);
        if rewritten.is_some() || (name.contains(PLACEHOLDER) && !file.filename.contains(PLACEHOLDER)) {
            self.altered.push(name);
        }
        is_whole_on_disk
    }

    /// Takes those in a folder of history or dependencies out of `files`.
    pub fn leave_out_folders(&mut self, files: &mut Vec<OutputFile>) {
        files.retain(|file| {
            let folder = left_out::folder_in(&file.filename);
            folder.inspect(|folder| self.leave_out(folder)).is_none()
        });
    }

    pub fn leave_out(&mut self, folder: &str) {
        if self.left_out.len() < MAX_FILES && !self.left_out.iter().any(|known| known == folder) {
            self.left_out.push(folder.into());
        }
    }

    pub fn into_notes(self) -> Vec<Text> {
        let listed = |names: Vec<String>| Some(names.join(", ")).filter(|names| !names.is_empty());
        let notes = [
            listed(self.withheld).map(|names| text!("note_files_withheld", names = names)),
            listed(self.altered).map(|names| text!("note_files_altered", names = names)),
            listed(self.skipped).map(|names| text!("note_files_skipped", names = names)),
            listed(self.left_out).map(|names| text!("note_folders_left_out", names = names)),
        ];
        notes.into_iter().flatten().collect()
    }

    fn describe(&self, file: &OutputFile, name: &str, is_text: bool) -> ArtifactInfo {
        let mime = file.mime_type.as_deref().unwrap_or_else(|| file_kind::mime_type(name, is_text));
        let title = file.title.as_deref().unwrap_or_else(|| name.rsplit('/').next().unwrap_or(name));
        let clean = |text: &str, longest| self.redactor.redact(text).shortened(longest);
        ArtifactInfo {
            artifact_type: file_kind::artifact_type(file.artifact_type.as_deref(), name, mime).into(),
            filename: self.redactor.redact(name),
            title: clean(title, 200),
            summary: clean(file.summary.as_deref().unwrap_or(title), 500),
            mime_type: clean(mime, 200),
        }
    }
}

pub fn check_limits<'a>(files: impl Iterator<Item = (&'a str, u64)>) -> Result<(), Text> {
    for (index, (name, size)) in files.enumerate() {
        if index == MAX_FILES {
            return Err(text!("too_many_files", limit = MAX_FILES));
        }
        if size > MAX_FILE_MIB << 20 {
            return Err(text!("file_too_large", name = name, limit = MAX_FILE_MIB));
        }
    }
    Ok(())
}
