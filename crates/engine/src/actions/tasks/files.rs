//! A task's files, to look at. Strangers choose their names and contents, so nothing here lets one run.

use std::ffi::OsStr;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use a2a_base::disk::{self, encoding};
use a2a_base::{Problem, problem};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Serialize;
use ts_rs::TS;

use crate::store::transcript::{FileCopy, ListedFile};

const PREVIEWED_TEXT: u64 = 256 << 10;
const LARGEST_IMAGE: u64 = 16 << 20;
/// As an image in a page, even an SVG runs no script and loads nothing.
const IMAGES: [&str; 7] = ["png", "jpg", "jpeg", "gif", "webp", "bmp", "svg"];

/// What the system is asked to open: endings that can hold no program, and what their contents must look like, since
/// some desktops go by those.
const DOCUMENTS: [(&[&str], Contents); 6] = [
    (&["txt", "md", "markdown", "log", "json", "jsonl"], Contents::Text),
    (&["csv", "tsv"], Contents::Table),
    (&["pdf"], Contents::OneOf(&["pdf"])),
    (&["docx", "xlsx", "pptx"], Contents::OneOf(&["docx", "xlsx", "pptx", "zip"])),
    (&["png", "jpg", "jpeg", "gif", "webp", "bmp"], Contents::OneOf(&["png", "jpg", "gif", "webp", "bmp"])),
    (
        &["mp3", "wav", "m4a", "mp4", "mov", "webm"],
        Contents::OneOf(&["mp3", "wav", "m4a", "mp4", "m4v", "mov", "webm"]),
    ),
];

#[derive(Clone, Copy)]
enum Contents {
    Text,
    Table,
    OneOf(&'static [&'static str]),
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "TaskFile")]
#[non_exhaustive]
pub struct File {
    pub name: String,
    pub size: u64,
    pub copy: FileCopy,
    pub is_kept: bool,
    /// By its name. Its contents may yet stand in the way.
    pub can_open: bool,
    /// The task has ended, and the requester does not have it.
    pub is_unsent: bool,
    #[serde(skip)]
    pub(super) media_type: String,
    #[serde(skip)]
    path: Option<PathBuf>,
    /// How many of the folders above it the task has named.
    #[serde(skip)]
    depth: usize,
}

#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
#[ts(rename = "FilePreview")]
#[non_exhaustive]
pub enum Preview {
    Text {
        text: String,
        is_markdown: bool,
        is_cut: bool,
    },
    /// A `data:` address.
    Image {
        address: String,
    },
    None,
}

impl File {
    pub(super) fn of_request(file: ListedFile) -> Self {
        Self { depth: 0, ..Self::of_answer(file) }
    }

    pub(super) fn of_answer(ListedFile { name, media_type, size, copy, path }: ListedFile) -> Self {
        let path = path.map(PathBuf::from);
        let (is_kept, can_open) = (path.is_some(), path.as_deref().and_then(contents_promised_by).is_some());
        Self {
            depth: name.matches('/').count(),
            name,
            size,
            copy,
            is_kept,
            can_open,
            is_unsent: false,
            media_type,
            path,
        }
    }

    pub fn preview(&self) -> Result<Preview, Problem> {
        let ending = ending_of(self.path()?);
        if IMAGES.contains(&&*ending) && self.size <= LARGEST_IMAGE {
            let kind = mime_guess::from_ext(&ending).first_or_octet_stream();
            return Ok(Preview::Image { address: format!("data:{kind};base64,{}", self.in_base64()?) });
        }
        let mut start = self.read(PREVIEWED_TEXT)?;
        let (is_cut, is_markdown) = (self.size > PREVIEWED_TEXT, ["md", "markdown"].contains(&&*ending));
        // The cut may fall inside a character, and UTF-8 that is cut so can pass for GBK.
        let torn = str::from_utf8(&start).err().filter(|error| is_cut && error.error_len().is_none());
        start.truncate(torn.map_or(start.len(), |error| error.valid_up_to()));
        let mut lengths = (0..if is_cut { 4 } else { 1 }).map(|less| start.len().saturating_sub(less));
        let text = lengths.find_map(|length| text_in(&start[..length])).filter(|_| ending != "pdf");
        Ok(text.map_or(Preview::None, |text| Preview::Text { text, is_markdown, is_cut }))
    }

    /// The path to hand to the system, which is given only for a document.
    pub fn to_open(&self) -> Result<&Path, Problem> {
        let (path, bytes) = (self.path()?, self.read(u64::MAX)?);
        let looks_like = infer::get(&bytes).map(|kind| kind.extension());
        let text = || text_in(&bytes).filter(|_| looks_like.is_none());
        let is_document = match contents_promised_by(path) {
            Some(Contents::Text) => text().is_some(),
            Some(Contents::Table) => {
                text().is_some_and(|table| !table.split([',', ';', '\t', '\n', '\r']).any(is_formula))
            }
            Some(Contents::OneOf(kinds)) => looks_like.is_some_and(|kind| kinds.contains(&kind)),
            None => false,
        };
        if is_document { Ok(path) } else { Err(problem!(Input, "file_could_run", name = self.name)) }
    }

    /// The nearest folder above it that is safe to open: macOS starts one that is named like `Name.app`.
    pub fn folder(&self) -> Result<&Path, Problem> {
        let folders: Vec<_> = self.path()?.ancestors().skip(1).take(self.depth + 1).collect();
        let has_ending = |folder: &&Path| folder.file_name().is_some_and(|name| name.to_string_lossy().contains('.'));
        let highest_unsafe = folders.iter().take(self.depth).rposition(has_ending);
        folders.get(highest_unsafe.map_or(0, |place| place + 1)).copied().ok_or_else(|| self.gone())
    }

    pub(super) fn in_base64(&self) -> Result<String, Problem> {
        Ok(BASE64_STANDARD.encode(self.read(u64::MAX)?))
    }

    fn path(&self) -> Result<&Path, Problem> {
        self.path.as_deref().filter(|path| path.is_file()).ok_or_else(|| self.gone())
    }

    fn read(&self, most: u64) -> Result<Vec<u8>, Problem> {
        let (path, mut bytes) = (self.path()?, Vec::new());
        let read = fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(|error| disk::unreadable(path, &error))
    }

    fn gone(&self) -> Problem {
        problem!(Storage, "file_not_kept", name = self.name)
    }
}

fn ending_of(path: &Path) -> String {
    path.extension().and_then(OsStr::to_str).unwrap_or_default().to_ascii_lowercase()
}

fn contents_promised_by(path: &Path) -> Option<Contents> {
    let ending = ending_of(path);
    DOCUMENTS.iter().find(|(endings, _)| endings.contains(&&*ending)).map(|(_, contents)| *contents)
}

fn text_in(bytes: &[u8]) -> Option<String> {
    encoding::decode(bytes).filter(|text| !text.contains('\0')).map(Into::into)
}

/// A sign alone does not make one: it needs a function or a program to call.
fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start_matches(|c: char| c == '"' || c.is_whitespace());
    cell.starts_with(['=', '＝']) || (cell.starts_with(['+', '-', '@', '＋', '－', '＠']) && cell.contains(['(', '|']))
}
