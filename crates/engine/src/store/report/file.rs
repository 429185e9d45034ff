//! A file of a report. Its kept copy is exactly what is sent.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};

use a2a_base::disk;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::{Deserialize, Serialize};

use super::file_names::disk_name;
use crate::platform::wire::{ArtifactInfo, Upload};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportFile {
    pub info: ArtifactInfo,
    /// Set once the platform has it, so that delivery goes on from there.
    pub artifact_id: Option<String>,
    /// Format 1 says so of GBK and UTF-16 too, which go as bytes all the same.
    is_text: bool,
    source: Source,
    /// Format 1 has none.
    size: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Kept(PathBuf),
    /// The disk would not take it.
    Memory(Held),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Held {
    #[serde(rename = "content_text")]
    Text(String),
    #[serde(rename = "content_base64")]
    Base64(String),
}

impl ReportFile {
    /// Puts `bytes`, which must have been screened, under `folder`.
    pub(super) fn keep(info: ArtifactInfo, bytes: &[u8], is_text: bool, folder: &Path) -> Self {
        let path = folder.join(disk_name(&info.filename));
        let source = match disk::write_durably(&path, bytes) {
            Ok(()) => Source::Kept(path),
            Err(_) => Source::Memory(Held::Base64(BASE64_STANDARD.encode(bytes))),
        };
        Self { info, artifact_id: None, is_text, source, size: Some(bytes.len() as u64) }
    }

    pub fn upload(&self) -> io::Result<Upload> {
        match &self.source {
            Source::Kept(path) => Upload::new(&self.info, File::open(path)?, self.is_text),
            Source::Memory(_) => Upload::new(&self.info, Cursor::new(self.read()?), self.is_text),
        }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        match &self.source {
            Source::Kept(path) => fs::read(path),
            Source::Memory(Held::Text(text)) => Ok(text.clone().into()),
            Source::Memory(Held::Base64(encoded)) => BASE64_STANDARD.decode(encoded).map_err(io::Error::other),
        }
    }

    /// Writes the file under `folder`, wherever it has been until now.
    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        match self.read() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            bytes => disk::write_durably(&folder.join(disk_name(&self.info.filename)), &bytes?),
        }
    }

    pub(super) fn is_on_disk(&self) -> bool {
        matches!(self.source, Source::Kept(_))
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Source::Kept(path) = &self.source { Some(path) } else { None }
    }

    pub(crate) fn size(&self) -> u64 {
        self.size.unwrap_or_else(|| match &self.source {
            Source::Kept(path) => path.metadata().map_or(0, |about| about.len()),
            Source::Memory(Held::Text(held) | Held::Base64(held)) => held.len() as u64,
        })
    }
}
