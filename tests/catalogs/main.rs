//! Every message exists in both languages, takes the same values in both, and is given them wherever it is used.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use fluent_syntax::ast::Entry;
use regex::Regex;
use walkdir::WalkDir;

#[derive(Debug, PartialEq)]
struct Message {
    has_next_step: bool,
    variables: BTreeSet<String>,
}

#[test]
fn neither_language_lacks_a_message_a_next_step_or_a_value() {
    for package in packages() {
        let (english, chinese) = (messages(&package, "en"), messages(&package, "zh-CN"));
        for key in english.keys().chain(chinese.keys()) {
            assert_eq!(english.get(key), chinese.get(key), "{key} in {package:?}");
        }
    }
}

#[test]
fn every_message_is_used_and_every_use_gives_its_values() {
    let call = Regex::new(r#"\b(text|help|problem)!\(\s*(?:\w+,\s*)?"(\w+)""#).unwrap();
    for package in packages() {
        let (messages, mut used) = (messages(&package, "en"), BTreeSet::new());
        for source in contents(&package.join("src"), "rs") {
            let source: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
            for found in call.captures_iter(&source) {
                let key = &found[2];
                let message = messages.get(key).unwrap_or_else(|| panic!("{key} is missing in {package:?}"));
                assert!(message.has_next_step || &found[1] != "problem", "{key} has no next step");
                let arguments = up_to_closing_bracket(&source[found.get(0).unwrap().end()..]);
                for variable in &message.variables {
                    assert!(arguments.contains(&format!(" {variable} =")), "{key} is not given {variable}");
                }
                used.insert(key.to_owned());
            }
        }
        assert_eq!(
            messages.keys().filter(|key| !used.contains(*key)).collect::<Vec<_>>(),
            [""; 0],
            "unused in {package:?}"
        );
    }
}

fn packages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let mut packages: Vec<_> = fs::read_dir(root.join("crates")).unwrap().map(|entry| entry.unwrap().path()).collect();
    packages.push(root.join("src-tauri"));
    packages.retain(|package| package.join("locales").is_dir());
    assert!(packages.len() >= 2);
    packages
}

fn messages(package: &Path, language: &str) -> BTreeMap<String, Message> {
    let source = contents(&package.join("locales").join(language), "ftl").join("\n");
    let resource = fluent_syntax::parser::parse(source).unwrap_or_else(|(_, errors)| panic!("{package:?}: {errors:?}"));
    let variable = Regex::new(r#"VariableReference \{ id: Identifier \{ name: "(\w+)""#).unwrap();
    let mut messages = BTreeMap::new();
    for entry in resource.body {
        let Entry::Message(message) = entry else { continue };
        let variables = variable.captures_iter(&format!("{message:?}")).map(|found| found[1].to_owned()).collect();
        let has_next_step = message.attributes.iter().any(|attribute| attribute.id.name == "next");
        let earlier = messages.insert(message.id.name.clone(), Message { has_next_step, variables });
        assert_eq!(earlier, None, "{} stands twice in {package:?}", message.id.name);
    }
    messages
}

fn contents(folder: &Path, extension: &str) -> Vec<String> {
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .map(|path| fs::read_to_string(path).unwrap())
        .collect()
}

fn up_to_closing_bracket(source: &str) -> &str {
    let mut depth = 1;
    let closes = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    };
    &source[..source.find(closes).unwrap()]
}
