//! Picks values out of an agent's settings, which may have any shape.

use std::path::Path;

use serde_json::Value;

use super::read_settings;

/// The items of a list that are text.
pub fn words(list: &Value) -> impl Iterator<Item = String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from)
}

pub fn names(object: &Value) -> impl Iterator<Item = String> {
    object.as_object().into_iter().flat_map(|members| members.keys().cloned())
}

/// The variables that a `.env` file sets.
pub fn variables_in(file: &Path) -> Vec<String> {
    let lines = read_settings(file);
    let names = lines.as_array().into_iter().flatten().flat_map(names);
    names.map(|name| name.trim().trim_start_matches("export ").trim().into()).collect()
}

/// Lays `over` onto `settings` as agents do with their own layers: members are merged, and lists are joined.
pub fn layer(settings: &mut Value, over: Value) {
    match (settings, over) {
        (Value::Object(members), Value::Object(over)) => {
            over.into_iter().for_each(|(name, value)| layer(members.entry(name).or_insert(Value::Null), value));
        }
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        // A file that is missing or broken.
        (Value::Object(_), _) => {}
        (settings, over) => *settings = over,
    }
}
