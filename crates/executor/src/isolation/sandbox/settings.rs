//! Takes the secrets out of an agent's settings, before a room gets them.

use serde_json::Value;

use crate::discovery::holds_a_secret;

/// Without the members that `dropped` names at the top, and without any secret, at any depth.
pub fn filtered(settings: &Value, dropped: &str) -> Value {
    let mut kept = settings.as_object().cloned().unwrap_or_default();
    kept.retain(|name, _| !dropped.split_whitespace().any(|dropped| dropped == name));
    let mut kept = kept.into();
    remove_secrets("", &mut kept);
    kept
}

/// Lays `over` onto `settings`, member by member.
pub fn merge(settings: &mut Value, over: Value) {
    match (settings, over) {
        (Value::Object(members), Value::Object(over)) => {
            over.into_iter().for_each(|(name, value)| merge(members.entry(name).or_insert(Value::Null), value));
        }
        (settings, over) => *settings = over,
    }
}

/// The members that are text.
pub fn texts(object: &Value) -> impl Iterator<Item = (&str, &str)> {
    object.as_object().into_iter().flatten().filter_map(|(name, value)| Some((name.as_str(), value.as_str()?)))
}

/// Returns whether anything of `value` may stay.
fn remove_secrets(name: &str, value: &mut Value) -> bool {
    match value {
        Value::String(text) => return !holds_a_secret(name, text),
        Value::Array(items) => items.retain_mut(|item| remove_secrets(name, item)),
        // A reference to a secret, or headers, of which any may be one.
        Value::Object(_) if holds_a_secret(name, "") => return false,
        Value::Object(members) => members.retain(|name, value| remove_secrets(name, value)),
        _ => {}
    }
    true
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn secrets_go_wherever_they_stand_and_the_rest_stays() {
        let allowed = "Bash(curl -H 'Authorization: Bearer Zk3vQ9dummy7Lw2Rr8TtXx01')";
        let settings = json!({
            "model": {"name": "m", "max_tokens": 9, "api_key": "x", "key_env": "MY_KEY", "extra_headers": {"X-Id": "y"}},
            "search": [{"apiKey": {"source": "env", "id": "K"}, "url": "https://me:word@search.test/"}],
            "permissions": {"allow": [allowed, "Bash(ls:*)"], "deny": ["Read(~/.ssh/**)", "Read(./secrets/**)"]},
            "hooks": {},
        });
        let expected = json!({
            "model": {"name": "m", "max_tokens": 9, "key_env": "MY_KEY"},
            "search": [{}],
            "permissions": {"allow": ["Bash(ls:*)"], "deny": ["Read(~/.ssh/**)", "Read(./secrets/**)"]},
        });
        assert_eq!(filtered(&settings, "hooks other"), expected);
    }
}
