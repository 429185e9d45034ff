//! Which variables and settings hold secrets, and which pieces of their values the redactor must know.

use a2a_redact::{Redactor, could_be_a_secret, names_a_secret, remember_secret};
use serde_json::Value;

const SECRET_WORDS: &str = "KEY KEYS APIKEY TOKEN SECRET SECRETS PASSWORD PASSWORDS PASSWD PASS PAT CREDENTIAL CREDENTIALS AUTHORIZATION COOKIE COOKIES SK";
/// `TOKEN_URL` and `key_env` are about a secret, and hold none.
const SETTING_WORDS: &str = "MS URL FILE PATH DIR HELPER ENV NAME TYPE";

/// For what the owner gave for this one mapping, which counts however short it is.
pub fn remember_mapped(name: &str, value: &str) {
    if is_secret(name) {
        remember_secret(value);
    }
    remember_found(name, value);
}

/// For what was merely found among the variables or in an agent's settings.
pub fn remember_found(name: &str, value: &str) {
    if words(name).last().is_some_and(|word| word == "HEADERS") {
        let headers = value.split(['\n', ',']).filter_map(|header| header.split_once([':', '=']));
        headers.for_each(|(name, value)| remember_found(name, value));
    } else if is_secret(name) {
        match serde_json::from_str(value) {
            Ok(settings @ (Value::Object(_) | Value::Array(_))) => remember_settings(name, &settings),
            _ => pieces(value).chain([value]).filter(|piece| could_be_a_secret(piece)).for_each(remember_secret),
        }
    }
}

/// `name` is that of the setting that holds `value`, or its list.
pub fn remember_settings(name: &str, value: &Value) {
    match value {
        Value::Object(members) => members.iter().for_each(|(name, value)| remember_settings(name, value)),
        Value::Array(items) => items.iter().for_each(|item| remember_settings(name, item)),
        // OpenClaw's names for the two halves of a login.
        Value::String(text) if matches!(name, "access" | "refresh") => remember_found("token", text),
        Value::String(text) => remember_found(&telling_part(name), text),
        _ => {}
    }
}

/// For a variable or a setting that a sandbox might be given. Any header may hold one.
pub fn holds_a_secret(name: &str, value: &str) -> bool {
    is_secret(&telling_part(name))
        || words(name).last().is_some_and(|word| word == "HEADERS")
        || url::Url::parse(value).is_ok_and(|url| url.password().is_some())
        || Redactor::default().for_deliverables().redact(value).as_str() != value
}

/// Unlike a variable's, a setting's name is read from its end: `firstTokenDate` is a date.
fn telling_part(name: &str) -> String {
    let last = words(name).pop().unwrap_or_default();
    let is_telling = !name.contains(char::is_lowercase) || names_a_secret(name) || last == "TOKENS";
    if is_telling { name.into() } else { last }
}

/// Each key of a list, the token after a scheme, and each cookie's value may turn up alone.
fn pieces(value: &str) -> impl Iterator<Item = &str> {
    let pieces = value.split(|letter: char| letter.is_whitespace() || ",;|".contains(letter));
    pieces.map(|piece| piece.trim_end_matches('=').split_once('=').map_or(piece, |(_, content)| content))
}

/// Wider than the redactor's rule for names in text, since a wrong guess here blanks only one value.
fn is_secret(name: &str) -> bool {
    let (words, is_in) = (words(name), |list: &str, word: &String| list.split(' ').any(|known| known == word));
    let holds_tokens = words.ends_with(&["TOKENS".into()]) && names_a_secret(name.trim_end_matches(['s', 'S']));
    let is_named_so = names_a_secret(name) || holds_tokens || words.iter().any(|word| is_in(SECRET_WORDS, word));
    is_named_so && !words.last().is_some_and(|last| is_in(SETTING_WORDS, last))
}

/// In capitals, from a name in any style.
fn words(name: &str) -> Vec<String> {
    heck::ToShoutySnakeCase::to_shouty_snake_case(name).split('_').map(Into::into).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_told_from_a_setting_by_its_name() {
        let secrets = "ANTHROPIC_API_KEY github_token AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD API_KEYS AUTHORIZATION \
                       XHS_COOKIE ALIYUN_SK ACCESS_TOKENS botToken x-api-key";
        for name in secrets.split(' ') {
            assert!(is_secret(name), "{name}");
        }
        let settings = "MAX_THINKING_TOKENS PATH CLAUDE_CODE_API_KEY_HELPER_TTL_MS OAUTH_TOKEN_URL api_key_file \
                        SSH_AUTH_SOCK apiKeyHelper";
        for name in settings.split_whitespace() {
            assert!(!is_secret(name), "{name}");
        }
    }
}
