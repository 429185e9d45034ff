//! The owner's skills, which all agents keep alike: a folder for each, with a `SKILL.md` that begins with its fields.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::disk::{self, encoding};
use jiff::Timestamp;
use serde_json::Value;

const FILE: &str = "SKILL.md";
/// Skills may be sorted into categories, and those again.
const DEEPEST: usize = 4;

pub struct Skill {
    pub name: String,
    pub file: PathBuf,
    pub text: String,
    fields: BTreeMap<String, Value>,
}

impl Skill {
    /// Those in `folders`. Links are followed, so no task may have had a chance to leave one there.
    pub fn all_in(folders: impl IntoIterator<Item = PathBuf>) -> Vec<Self> {
        folders.into_iter().flat_map(|folder| Self::below(&folder, DEEPEST)).collect()
    }

    pub fn has_field(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    pub fn has_changed_since(&self, moment: Timestamp) -> bool {
        // A skill that is moved or unpacked into place keeps its file's date.
        let dates = self.file.ancestors().take(3).filter_map(|path| path.metadata().ok()?.modified().ok());
        dates.max() >= Some(moment.into())
    }

    /// For a prompt: `lead`, and then a line for each skill. `None` if there are none.
    pub fn index(lead: &str, skills: impl IntoIterator<Item = Self>) -> Option<String> {
        let line = |skill: Self| {
            let description = skill.fields.get("description").and_then(Value::as_str).unwrap_or_default();
            let description = Vec::from_iter(description.split_whitespace()).join(" ");
            format!("\n- {} ({}): {description}", skill.name, skill.file.display())
        };
        let lines: String = skills.into_iter().map(line).collect();
        (!lines.is_empty()).then(|| format!("{lead}{lines}"))
    }

    fn below(folder: &Path, depth: usize) -> Vec<Self> {
        let shown =
            disk::entries(folder).filter(|entry| depth > 0 && !entry.file_name().to_string_lossy().starts_with('.'));
        let mut folders = Vec::from_iter(shown.map(|entry| entry.path()));
        folders.sort();
        let in_one =
            |folder: &PathBuf| Self::read(folder).map_or_else(|| Self::below(folder, depth - 1), |it| vec![it]);
        folders.iter().flat_map(in_one).collect()
    }

    fn read(folder: &Path) -> Option<Self> {
        let file = Some(folder.join(FILE)).filter(|file| file.is_file())?;
        let text = encoding::decode_lossy(&fs::read(&file).ok()?).into_owned();
        let fields = fields_of(&text);
        let named = fields.get("name").and_then(Value::as_str).map(String::from);
        Some(Self { name: named.or_else(|| Some(folder.file_name()?.to_string_lossy().into()))?, file, text, fields })
    }
}

fn fields_of(text: &str) -> BTreeMap<String, Value> {
    let mut lines = text.trim_start().lines().map(str::trim_end);
    let is_fenced = lines.next() == Some("---");
    let lines = Vec::from_iter(lines.take_while(|line| is_fenced && *line != "---"));
    // Agents also take what is not quite YAML, such as a description with a colon in it.
    serde_norway::from_str(&lines.join("\n")).unwrap_or_else(|_| {
        let pairs = lines.iter().filter_map(|line| line.split_once(':'));
        pairs.map(|(name, value)| (name.into(), value.trim().into())).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skill_reads_the_same_however_it_was_saved() {
        let clean = "---\nname: 报价\ndescription: Quotes a price\n---\nBody";
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            clean.as_bytes().to_vec(),
            format!("\u{feff}{}", clean.replace('\n', " \r\n")).into_bytes(),
            clean.replace("Quotes a", ">\n  Quotes\n  a").into_bytes(),
            clean.replace("name:", "hint: not: YAML\nname:").into_bytes(),
            utf16,
        ] {
            let folder = tempfile::tempdir().unwrap();
            let file = folder.path().join("sales").join("quote").join(FILE);
            disk::write_atomically(&file, &bytes).unwrap();
            disk::write_atomically(&folder.path().join(".archive/old").join(FILE), b"").unwrap();

            let index = Skill::index("Skills:", Skill::all_in([folder.path().to_owned()]));
            assert_eq!(index.unwrap(), format!("Skills:\n- 报价 ({}): Quotes a price", file.display()));
        }
    }
}
