use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fluent_syntax::ast::Entry;
use walkdir::WalkDir;

use crate::list;

/// A problem is a message with a next step, in any package. The `catalogs` test sees to it that each is in use.
#[test]
fn every_released_problem_code_is_still_in_a_catalog() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = ["crates", "src-tauri"].into_iter().flat_map(|folder| WalkDir::new(root.join(folder)));
    let catalogs =
        files.map(|file| file.unwrap().into_path()).filter(|path| path.parent().unwrap().ends_with("locales/en"));
    let mut codes = BTreeSet::new();
    for catalog in catalogs {
        for entry in fluent_syntax::parser::parse(fs::read_to_string(catalog).unwrap()).unwrap().body {
            if let Entry::Message(message) = entry
                && message.attributes.iter().any(|attribute| attribute.id.name == "next")
            {
                codes.insert(message.id.name);
            }
        }
    }
    list::assert_all_present("problem-codes.txt", &codes);
}
