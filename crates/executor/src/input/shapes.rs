//! The ways in which a sender writes a file into JSON. The platform documents none.

use a2a_base::json::{self, Object};
use serde_json::Value;

/// Under these keys an object needs no `type` to be a file.
const HOLDERS: [&str; 7] = ["parts", "content", "files", "attachments", "images", "file", "source"];
const FILE_TYPES: [&str; 6] = ["file", "image", "document", "audio", "video", "attachment"];

/// A file as it was sent.
pub struct Inline {
    pub name: Option<String>,
    pub media_type: Option<String>,
    /// `None` if they were to be base64 and are not.
    pub bytes: Option<Vec<u8>>,
}

pub fn holds_files(key: &str) -> bool {
    HOLDERS.contains(&key)
}

/// Takes the contents out of an object that is a file. `is_expected` says that a file belongs at this place.
pub fn take_file(object: &mut Object, is_expected: bool) -> Option<Inline> {
    let first = |keys: &[&str]| keys.iter().find_map(|key| json::string(object, key));
    let is_typed = first(&["type", "kind"]).is_some_and(|kind| FILE_TYPES.contains(&kind.as_str()));
    if !is_typed && !is_expected {
        return None;
    }
    let (file_name, media_type) =
        (first(&["filename", "file_name"]), first(&["mime_type", "media_type", "content_type"]));
    let says_base64 = ["type", "encoding"].iter().any(|key| object.get(*key).is_some_and(|word| word == "base64"));
    let name = file_name.clone().or(first(&["name"]));
    let is_described = file_name.is_some() || media_type.is_some();

    // Each key that can hold the contents, whether it does in this object, and whether they are base64.
    let places = [
        ("content_base64", true, true),
        ("base64", is_typed || is_described || name.is_some(), true),
        ("raw", is_described, true),
        ("bytes", is_described || name.is_some(), true),
        ("data", says_base64 || (is_typed && is_described), true),
        ("content", says_base64, true),
        ("content_text", name.is_some(), false),
        ("content", is_typed && name.is_some(), false),
    ];
    let content = |key| json::field(object, key).and_then(Value::as_str);
    let mut places = places.into_iter().filter(|(key, applies, _)| *applies && content(key).is_some());
    let (key, _, is_base64) = places.clone().find(|(key, ..)| content(key) != Some("")).or_else(|| places.next())?;
    let content = content(key)?;
    let file = from_data_url(content).unwrap_or_else(|| Inline {
        name: None,
        media_type: None,
        bytes: if is_base64 { agent2agent::decode_base64(content) } else { Some(content.into()) },
    });
    // Keys such as `bytes` have other uses, so words, a number and whatever does not decode are left alone.
    let is_something_else = file.bytes.is_none() || content.contains(' ') || content.parse::<u64>().is_ok();
    if is_base64 && is_something_else && !says_base64 && !key.contains("base64") {
        return None;
    }
    json::take(object, key);
    Some(Inline { name, media_type: media_type.or(file.media_type), bytes: file.bytes })
}

/// `data:image/png;base64,…`
pub fn from_data_url(text: &str) -> Option<Inline> {
    let (head, content) = text.strip_prefix("data:")?.split_once(',')?;
    let media_type = head.strip_suffix(";base64")?.split(';').next().filter(|kind| !kind.is_empty());
    // Words that follow the address make it part of a sentence.
    let bytes = Some(content).filter(|content| !content.contains(' ')).and_then(agent2agent::decode_base64)?;
    Some(Inline { name: None, media_type: media_type.map(Into::into), bytes: Some(bytes) })
}
