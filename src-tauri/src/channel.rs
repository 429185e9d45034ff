//! What the tray's process and the window's say to each other: lines of JSON on the window's stdin and stdout.

use std::ffi::OsString;

use a2a_engine::Problem;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

/// The hidden subcommand of the window's process. [`RELEASE`] follows it.
pub const WINDOW_COMMAND: &str = "__window";
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// The exit code of a window that an upgrade has made of another release than its tray. No release may change it.
pub const OTHER_RELEASE: u8 = 3;

/// The window's process passes views and replies on to its page unread.
#[derive(Serialize, Deserialize)]
pub enum ToWindow {
    Raise,
    View { view: Box<RawValue>, may_close: bool },
    Reply { id: u64, result: Result<Box<RawValue>, Problem> },
    Pick(Picker),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum ToTray {
    Opened,
    Failed(String),
    Call {
        id: u64,
        name: String,
        arguments: Value,
    },
    Picked(Option<OsString>),
    /// Said before the window goes, so that a click on the icon cannot fall between that and the process's end.
    Closing,
}

/// A file dialog. Paths are `OsString`s, which need not be Unicode to be JSON.
#[derive(Serialize, Deserialize)]
pub struct Picker {
    pub title: String,
    pub near: Option<OsString>,
    pub wanted: Wanted,
}

#[derive(Serialize, Deserialize)]
pub enum Wanted {
    Folder,
    File,
    NewFile(String),
}

/// It begins a line of its own, because graphics drivers and input methods print to stdout too.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    format!("\n{}\n", serde_json::to_string(message).expect("a message holds only strings, numbers and JSON")).into()
}

/// `None` for a line that is not ours.
pub fn decode<Message: DeserializeOwned>(line: &[u8]) -> Option<Message> {
    serde_json::from_slice(line).ok()
}

#[test]
fn a_message_survives_its_own_line_breaks_and_a_librarys_noise() {
    let call = || ToTray::Call { id: 1, name: "pair".into(), arguments: "第一行\n第二行".into() };
    let output =
        [&b"libEGL warning: \xff no newline"[..], &encode(&call()), b"{}\n", &encode(&ToTray::Closing)].concat();
    let heard: Vec<ToTray> = output.split(|byte| *byte == b'\n').filter_map(decode).collect();
    assert_eq!(heard, [call(), ToTray::Closing]);
}
