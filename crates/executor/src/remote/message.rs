//! What a remote agent is sent.

use a2a_base::{Text, text};
use agent2agent::client::Client;
use agent2agent::{File, Part};

use crate::input::Input;

/// An agent whose card lists only text may still read files, so it gets them too, and the text files in words.
pub fn parts(input: &Input, recap: Option<String>, to: &Client) -> Vec<Part> {
    let passages = [
        Some(input.text.clone()),
        input.text_files().filter(|_| to.takes_only_text()),
        input.fields.as_ref().map(|fields| format!("Further fields of this request:\n{fields}")),
        input.context.as_ref().map(|context| format!("Context of this request:\n{context}")),
        recap,
    ];
    let words = Part::Text(passages.into_iter().flatten().collect::<Vec<_>>().join("\n\n"));
    let data = input.data.iter().filter(|_| !to.takes_only_text()).cloned().map(Part::Data);
    let files = input.files.iter().map(|file| {
        Part::File(File {
            name: Some(file.name.clone()),
            media_type: Some(file.media_type.clone()),
            bytes: file.bytes.clone(),
        })
    });
    [words].into_iter().chain(data).chain(files).collect()
}

/// Names the files that the agent may have dropped without a word.
pub fn note_on_unread_files(input: &Input, to: &Client) -> Option<Text> {
    let unread = input.files.iter().filter(|file| to.takes_only_text() && file.text().is_none());
    let names: Vec<_> = unread.map(|file| file.name.as_str()).collect();
    (!names.is_empty()).then(|| text!("note_remote_files_unread", names = names.join(", ")))
}
