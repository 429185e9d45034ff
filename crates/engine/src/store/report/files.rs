//! Decides what becomes of each file that an executor produced, and keeps a copy that holds no secret.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fs, io};

use a2a_base::disk::{self, encoding};
use a2a_base::{Text, text};
use a2a_executor::{FileContent, MAX_FILE_MIB, MAX_FILES, OutputFile};
use a2a_redact::Redactor;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::file_kind;
use super::file_names::{FileNames, disk_name};
use crate::platform::wire::{ArtifactInfo, Content, WriteRequest};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportFile {
    pub info: ArtifactInfo,
    /// Set once the platform has it, so that delivery goes on from there.
    pub artifact_id: Option<String>,
    is_text: bool,
    source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Kept(PathBuf),
    /// The disk would not take it.
    Memory(Content),
}

pub struct Sorter<'a> {
    redactor: &'a Redactor,
    kept: &'a Path,
    files: &'a mut Vec<ReportFile>,
    names: FileNames,
    withheld: Vec<String>,
    altered: Vec<String>,
    pub skipped: Vec<String>,
}

impl ReportFile {
    pub fn write_request(&self, redactor: &Redactor) -> io::Result<WriteRequest> {
        let content = match &self.source {
            Source::Memory(content) => content.clone(),
            Source::Kept(path) => content_of(&fs::read(path)?, self.is_text, redactor),
        };
        Ok(WriteRequest { info: self.info.clone(), content })
    }

    pub fn size(&self) -> u64 {
        match &self.source {
            Source::Kept(path) => path.metadata().map_or(0, |about| about.len()),
            Source::Memory(Content::Text(text)) => text.len() as u64,
            Source::Memory(Content::Base64(encoded)) => encoded.len() as u64,
        }
    }

    /// Writes the file under `folder`, wherever it has been until now.
    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        let bytes = match &self.source {
            Source::Kept(path) => match fs::read(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
                bytes => bytes?,
            },
            Source::Memory(content) => content.clone().into_bytes()?,
        };
        disk::write_durably(&folder.join(disk_name(&self.info.filename)), &bytes)
    }
}

impl<'a> Sorter<'a> {
    pub fn new(redactor: &'a Redactor, kept: &'a Path, files: &'a mut Vec<ReportFile>) -> Self {
        let mut names = FileNames::default();
        files.iter().for_each(|file| drop(names.claim(&file.info.filename)));
        Self { redactor, kept, files, names, withheld: Vec::new(), altered: Vec::new(), skipped: Vec::new() }
    }

    /// Returns whether the original may go: a whole copy of it is on disk.
    pub fn add(&mut self, file: OutputFile) -> bool {
        let name = self.names.claim(&self.redactor.redact(&file.filename));
        let (bytes, text) = match &file.content {
            FileContent::Text(text) => (text.as_bytes(), Some(Cow::Borrowed(text.as_str()))),
            FileContent::Bytes(bytes) => {
                (&bytes[..], file_kind::as_text(&name, bytes).or_else(|| self.damaged_text(bytes)))
            }
        };
        let readable = text.as_deref().map_or(bytes, str::as_bytes);
        if a2a_redact::is_secret_file(&file.filename, readable)
            || (text.is_none() && self.redactor.finds_secret_in(bytes))
        {
            self.withheld.push(name);
            return false;
        }
        let without_secrets = text.as_deref().and_then(|text| self.note_changes(&name, text));
        let copy = without_secrets.as_deref().map_or(bytes, str::as_bytes);

        let (is_text, path) = (text.is_some(), self.kept.join(disk_name(&name)));
        let is_kept = disk::write_durably(&path, copy).is_ok();
        let source =
            if is_kept { Source::Kept(path) } else { Source::Memory(content_of(copy, is_text, self.redactor)) };
        self.files.push(ReportFile { info: self.describe(&file, &name, is_text), artifact_id: None, is_text, source });
        is_kept && without_secrets.is_none()
    }

    pub fn into_notes(self) -> Vec<Text> {
        let listed = |names: Vec<String>| Some(names.join(", ")).filter(|names| !names.is_empty());
        let notes = [
            listed(self.withheld).map(|names| text!("note_files_withheld", names = names)),
            listed(self.altered).map(|names| text!("note_files_altered", names = names)),
            listed(self.skipped).map(|names| text!("note_files_skipped", names = names)),
        ];
        notes.into_iter().flatten().collect()
    }

    /// Text in no encoding that we know goes untouched as bytes, unless something in it must be redacted.
    fn damaged_text<'b>(&self, bytes: &'b [u8]) -> Option<Cow<'b, str>> {
        let text = file_kind::resembles_text(bytes).then(|| String::from_utf8_lossy(bytes))?;
        (self.redactor.redact(&text).as_str() != a2a_redact::strip_controls(&text)).then_some(text)
    }

    /// Notes a file that will arrive altered. If it holds a secret, returns its text without.
    fn note_changes(&mut self, name: &str, text: &str) -> Option<String> {
        if self.redactor.redact(text).as_str() == text {
            return None;
        }
        self.altered.push(name.to_owned());
        let without_secrets = Redactor::default().redact(text).into_string();
        (without_secrets != a2a_redact::strip_controls(text)).then_some(without_secrets)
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

fn content_of(bytes: &[u8], is_text: bool, redactor: &Redactor) -> Content {
    if !is_text {
        return Content::Base64(BASE64_STANDARD.encode(bytes));
    }
    Content::Text(redactor.redact(&encoding::decode_lossy(bytes)))
}
