//! What the app and its agents are called, and the flag that autostart gives it.

use a2a_engine::{Text, text};

pub const PROGRAM: &str = "a2a-tray";
pub const PRODUCT: &str = "A2A Runtime";
pub const HIDDEN: &str = "--hidden";

/// No word or number that a person would choose has so many hexadecimal digits in a row.
const SHORTEST_ID: usize = 20;

/// An agent that has no name goes by its id, which is no title for people.
pub fn agent_title(name: &str) -> Text {
    let mut runs = name.split(|letter: char| !letter.is_ascii_hexdigit() && letter != '-');
    match runs.find(|run| run.len() >= SHORTEST_ID) {
        Some(id) => text!("unnamed_agent", id = id[id.len() - 4..]),
        None => Text::verbatim(name),
    }
}

#[test]
fn an_id_is_never_a_title_and_a_name_always_is() {
    for (name, title) in [
        ("3f2a9c1e-7b4d-4e0a-9c55-0d1e2f3a4b5c", "Unnamed agent (4b5c)"),
        ("agent_3F2A9C1E7B4D4E0A9C550D1E2F3A4B5C", "Unnamed agent (4B5C)"),
        ("写作助手 2026-01-01", "写作助手 2026-01-01"),
        ("decaf-cafe", "decaf-cafe"),
    ] {
        assert_eq!(agent_title(name).get(a2a_engine::Language::En), title);
    }
}
