//! Finds a field in a reply, wherever it stands.

use a2a_base::json::{self, Object};
use a2a_base::{Problem, problem};
use serde_json::Value;

/// The reply's own objects: what is wrapped in `data` first, then the wrapping.
pub fn layers(reply: &Value) -> impl Iterator<Item = &Object> {
    let outer = reply.as_object();
    outer.and_then(|outer| json::object(outer, "data")).into_iter().chain(outer)
}

/// The first of `paths` that holds a string or number. A path is `key` or `parent.key`.
pub fn find(reply: &Value, paths: &[&str]) -> Option<String> {
    paths.iter().find_map(|path| {
        layers(reply).find_map(|layer| match path.split_once('.') {
            Some((parent, key)) => json::string(json::object(layer, parent)?, key),
            None => json::string(layer, path),
        })
    })
}

/// Names the keys and never the values, which may be a token or a task.
pub fn not_understood(route: &str, reply: &Value) -> Problem {
    let shape = match reply {
        Value::Object(_) => {
            let keys: Vec<&str> = layers(reply).flat_map(Object::keys).take(20).map(String::as_str).collect();
            format!("{{{}}}", keys.join(", "))
        }
        Value::Array(_) => "[…]".into(),
        Value::String(_) => "\"…\"".into(),
        Value::Number(_) => "number".into(),
        Value::Bool(_) | Value::Null => reply.to_string(),
    };
    problem!(Platform, "reply_not_understood", route = route, shape = a2a_base::Text::verbatim(&shape).shortened(300))
}
