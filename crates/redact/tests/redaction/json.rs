use a2a_redact::{RedactedJson, Redactor, remember_secret};
use serde_json::{Value, json};

use crate::fakes::keys;

#[track_caller]
fn assert_becomes(value: Value, expected: &Value) {
    let once = Redactor::default().redact_json(value);
    assert_eq!(&*once, expected);
    assert_eq!(Redactor::default().redact_json(expected.clone()), once);
    assert_eq!(serde_json::from_str::<RedactedJson>(&expected.to_string()).ok(), Some(once));
}

#[test]
fn strings_are_redacted_at_any_depth() {
    let key = &keys(1)[0];
    assert_becomes(json!({"a": [{"b": format!("use {key}\0")}, 1]}), &json!({"a": [{"b": "use [REDACTED]"}, 1]}));
}

#[test]
fn what_stands_under_a_secret_name_goes() {
    for name in ["password", "apiKey", "X-Runtime-Token", "Authorization", "token", "Cookie", "数据库密码"] {
        assert_becomes(json!({name: "two words"}), &json!({name: "[REDACTED]"}));
        assert_becomes(json!({name: ["a", null]}), &json!({name: ["[REDACTED]", null]}));
    }
}

#[test]
fn a_number_goes_if_it_is_a_password_or_a_remembered_code() {
    remember_secret("735190");
    assert_becomes(json!({"password": 8642, "code": 735190}), &json!({"password": "[REDACTED]", "code": "[REDACTED]"}));
}

#[test]
fn counts_schemas_and_references_stay() {
    let value = json!({
        "max_tokens": 4096, "token": 17, "token_type": "bearer", "key": "colour", "auth": "none", "secret": false,
        "password": {"type": "string"}, "api_key": "${API_KEY}", "access_token": "",
    });
    assert_becomes(value.clone(), &value);
}

#[test]
fn keys_that_become_equal_keep_their_values() {
    let keys = keys(1);
    assert_becomes(json!({&keys[0]: 1, &keys[1]: 2}), &json!({"[REDACTED]": 1, "[REDACTED] (2)": 2}));
}
