//! Gathers a task's inline files, under safe names and within the limits on files.

use std::path::Path;

use a2a_base::disk::names;
use a2a_base::{Text, text};
use serde_json::Value;

use super::shapes::{self, Inline};
use crate::contract::{MAX_FILE_MIB, MAX_FILES};

/// An agent that finds a Markdown file of such a name in its workspace obeys it as its owner's.
const INSTRUCTION_FILES: [&str; 4] = ["claude", "agents", "gemini", "hermes"];

#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub struct InputFile {
    /// Without folders, valid on every system, and unlike any other in the task.
    pub name: String,
    pub media_type: String,
    pub bytes: Vec<u8>,
}

#[derive(Default)]
pub struct Collector {
    pub files: Vec<InputFile>,
    /// Why the first file that was left out could not be taken.
    pub obstacle: Option<Text>,
}

impl InputFile {
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(&self.bytes).ok().filter(|text| !text.contains('\0'))
    }
}

impl Collector {
    /// Leaves a note in the place of each file's contents.
    pub fn take_from(&mut self, value: &mut Value) {
        self.walk(value, 0, true);
    }

    fn walk(&mut self, value: &mut Value, depth: usize, is_expected: bool) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.walk(item, depth, is_expected)),
            Value::Object(object) => match shapes::take_file(object, is_expected) {
                Some(file) => drop(object.insert("contents".into(), self.add(file).into())),
                None => object
                    .iter_mut()
                    .for_each(|(key, inner)| self.walk(inner, depth + 1, depth == 0 || shapes::holds_files(key))),
            },
            Value::String(text) => {
                if let Some(file) = shapes::from_data_url(text) {
                    *text = self.add(file);
                }
            }
            _ => {}
        }
    }

    /// Gives the note for the agent.
    fn add(&mut self, file: Inline) -> String {
        match self.try_add(file) {
            Ok(name) => format!("[attached as the file {name}]"),
            Err(obstacle) => {
                self.obstacle.get_or_insert(obstacle);
                "[left out: damaged, too large or one file too many]".into()
            }
        }
    }

    fn try_add(&mut self, Inline { name, media_type, bytes }: Inline) -> Result<String, Text> {
        let name = safe_name(name.as_deref().unwrap_or_default(), media_type.as_deref());
        let bytes = bytes.ok_or_else(|| text!("input_file_damaged", name = name))?;
        if bytes.len() as u64 > MAX_FILE_MIB << 20 {
            return Err(text!("input_file_too_large", name = name, limit = MAX_FILE_MIB));
        }
        // The context often repeats the message.
        if self.files.iter().any(|earlier| earlier.name == name && earlier.bytes == bytes) {
            return Ok(name);
        }
        if self.files.len() == MAX_FILES {
            return Err(text!("input_files_too_many", limit = MAX_FILES));
        }
        let is_free = |name: &String| self.files.iter().all(|other| other.name.to_lowercase() != name.to_lowercase());
        let numbered = (2..).map(|number| format!("{number}-{name}"));
        let name = [name.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let media_type = media_type.unwrap_or_else(|| mime_guess::from_path(&name).first_or_octet_stream().to_string());
        self.files.push(InputFile { name: name.clone(), media_type, bytes });
        Ok(name)
    }
}

fn safe_name(wanted: &str, media_type: Option<&str>) -> String {
    let last = wanted.rsplit(['/', '\\']).next().unwrap_or_default().trim();
    let name = if last.trim_matches('.').is_empty() { "file".into() } else { names::portable(last) };
    // Neither a hidden settings file nor a flag.
    let name = if name.starts_with(['.', '-']) { format!("_{name}") } else { name };
    let lower = name.to_lowercase();
    if lower.ends_with(".md") && INSTRUCTION_FILES.iter().any(|stem| lower.split('.').next() == Some(stem)) {
        return format!("{name}.txt");
    }
    // Agents' tools tell a picture or a PDF by its extension.
    match media_type.filter(|_| Path::new(&name).extension().is_none()).and_then(extension_of) {
        Some(extension) => format!("{name}.{extension}"),
        None => name,
    }
}

/// Only where the type has one extension, or is named after one.
fn extension_of(media_type: &str) -> Option<&'static str> {
    let essence = media_type.split(';').next()?.trim();
    match mime_guess::get_mime_extensions_str(essence)? {
        [only] => Some(*only),
        several => several.iter().copied().find(|extension| essence.split('/').nth(1) == Some(extension)),
    }
}
