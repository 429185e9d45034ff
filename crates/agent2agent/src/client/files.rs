//! The files in an artifact. A peer may send one in chunks, and name it on any chunk or on the artifact.

use crate::model::{Artifact, File, Link, Part, text_of};

/// Gives each file one part, and a name if there is any. `was_appended` says that the stream showed chunks;
/// a polled task does not, so there only a name joins parts.
pub fn assemble(artifact: &mut Artifact, was_appended: bool) {
    let file_name = artifact.name.as_deref().filter(|name| has_extension(name));
    let mut parts = Vec::new();
    for part in std::mem::take(&mut artifact.parts) {
        match (parts.last_mut(), part) {
            (Some(Part::File(file)), Part::File(chunk))
                if continues(file, &chunk) && (was_appended || file.name.is_some() || file_name.is_some()) =>
            {
                file.bytes.extend(chunk.bytes);
                file.name = file.name.take().or(chunk.name);
            }
            (_, part) => parts.push(part),
        }
    }
    for part in &mut parts {
        match part {
            Part::File(File { name: name @ None, .. }) => name.clone_from(&artifact.name),
            // Otherwise the address has the better name.
            Part::Link(Link { name: name @ None, .. }) => *name = file_name.map(Into::into),
            _ => {}
        }
    }
    artifact.parts = parts;
}

/// Adds a streamed chunk to its artifact.
pub fn append(held: &mut Artifact, chunk: Artifact) {
    held.name = held.name.take().or(chunk.name);
    for part in chunk.parts {
        match (&mut held.parts[..], part) {
            // Text that bears a file name is read as a file, and later chunks need not repeat the name.
            ([Part::File(file)], Part::Text(more)) if is_text(file) => file.bytes.extend(more.into_bytes()),
            (_, part) => held.parts.push(part),
        }
    }
}

/// The file that an artifact of nothing but text stands for, if it is named like one.
pub fn text_file(artifact: &Artifact) -> Option<File> {
    let name = artifact.name.clone().filter(|name| has_extension(name))?;
    let is_text = !artifact.parts.is_empty() && artifact.parts.iter().all(|part| matches!(part, Part::Text(_)));
    is_text.then(|| File { name: Some(name), media_type: None, bytes: text_of(&artifact.parts, "").into() })
}

fn continues(file: &File, chunk: &File) -> bool {
    let agree = |own: &Option<String>, other: &Option<String>| own.is_none() || other.is_none() || own == other;
    agree(&file.name, &chunk.name) && agree(&file.media_type, &chunk.media_type)
}

fn is_text(file: &File) -> bool {
    file.media_type.as_ref().is_none_or(|kind| kind.starts_with("text/")) && str::from_utf8(&file.bytes).is_ok()
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        extension.len() <= 5
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
    })
}
