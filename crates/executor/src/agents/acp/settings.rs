//! An agent's settings, which come in layers.

use std::path::PathBuf;

use a2a_base::Problem;
use serde_json::{Value, json};

use crate::isolation::sandbox::AgentHome;

/// Lays `over` on `settings`: objects key by key, and lists end to end, so that no layer drops another's rules.
pub fn combine(settings: &mut Value, over: Value) {
    match (settings, over) {
        (Value::Object(fields), Value::Object(over)) => {
            over.into_iter().for_each(|(name, value)| combine(fields.entry(name).or_insert(Value::Null), value));
        }
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (settings, over) => *settings = over,
    }
}

/// The later files rank higher.
pub fn read_layers(home: &AgentHome, files: impl IntoIterator<Item = PathBuf>) -> Result<Value, Problem> {
    let mut settings = json!({});
    for file in files {
        combine(&mut settings, home.read(&file)?);
    }
    Ok(settings)
}

/// The members of `servers` that the owner has chosen.
pub fn chosen(servers: &Value, names: &[String]) -> Value {
    names.iter().filter_map(|name| Some((name, servers.get(name)?.clone()))).collect()
}
