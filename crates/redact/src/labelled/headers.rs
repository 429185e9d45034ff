//! HTTP credentials: the values of `Authorization` and `Cookie`, and `Bearer` and `Basic` wherever they stand.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::candidate::{JUDGED_BYTES, Value};
use super::extent::Extent;
use super::names::{Label, is_name_byte, is_upper_case};
use super::values::{Style, is_prose, is_secret, is_stand_in};
use crate::randomness::{is_one_of, looks_random};
use crate::scan::{Span, head, is_base64, run};

const SCHEMES: &str = "bearer basic token bot apikey api-key key negotiate ntlm jwt dpop ssws appcode";

/// What follows a scheme's name, which stays. `line` is how far the header goes.
pub fn after_scheme(text: &[u8], start: usize, line: Extent) -> Option<Span> {
    let scheme = &text[start..start + run(head(&text[start..], 32), is_name_byte)];
    let spaces = run(head(&text[start + scheme.len()..], 8), |byte| byte == b' ');
    if scheme.is_empty() || spaces == 0 {
        return None;
    }
    let value = Value { text, start: start + scheme.len() + spaces, extent: Extent::Word };
    let (word, after) = value.judged();
    // Digest, OAuth 1 and the clouds' signatures are lists of parameters.
    let parameter = run(word, is_name_byte);
    if matches!(text[value.start + parameter..], [b'=', b'!'..=b'<' | b'>'..=b'~', ..])
        && scheme[0].is_ascii_uppercase()
    {
        let parameters = Value { extent: line, ..value };
        return looks_random(parameters.judged().0).then(|| parameters.span());
    }
    let is_credential = is_one_of(scheme, SCHEMES) || (word.len() >= 16 && looks_random(word));
    (is_credential
        && !is_prose(word, after)
        && !names_a_variable(word)
        && is_secret(Label::Credential, b"", Style::Setting, word, after))
    .then(|| value.span())
}

/// Whether a value is only a scheme's name, or starts with one.
pub fn is_scheme(value: &[u8], after: &[u8]) -> bool {
    let is_word = value.len() < 16 && value.iter().all(u8::is_ascii_alphabetic);
    let is_algorithm = is_upper_case(value) && value.windows(4).any(|part| part == b"-SHA");
    is_one_of(value, SCHEMES) || value.contains(&b' ') || is_algorithm || (is_word && after.starts_with(b" "))
}

/// Whether a value with no scheme is written as in a request, and not as in code.
pub fn is_whole_value(value: &[u8], after: &[u8]) -> bool {
    value.iter().all(|&byte| is_name_byte(byte) || b"+/=~".contains(&byte))
        && !matches!(after, [b',' | b';' | b':' | b')', ..] | [b' ', b'{' | b'}' | b'=' | b'+', ..])
}

/// The whole list, if it holds anything that could be a session.
pub fn cookies(text: &[u8], start: usize, line: Extent) -> Option<Span> {
    let value = Value { text, start, extent: line };
    let list = value.judged().0;
    let name = run(list, is_name_byte);
    let is_list = name > 0 && list.get(name) == Some(&b'=') && !list.starts_with(b"[");
    let is_session = |cookie: &[u8]| {
        let content = cookie.splitn(2, |&byte| byte == b'=').nth(1).unwrap_or_default();
        content.len() >= 12 && looks_random(content) && !is_stand_in(content)
    };
    (is_list && list.split(|&byte| byte == b';').any(is_session)).then(|| value.span())
}

pub fn bearer_token(text: &[u8], start: usize) -> Option<Span> {
    let value = Value { text, start, extent: Extent::Word };
    let (word, after) = value.judged();
    is_secret(Label::Token, b"", Style::Bare, word, after).then(|| value.span())
}

/// Base64 of `user:password`.
pub fn basic_credentials(text: &[u8], start: usize) -> Option<Span> {
    let rest = head(&text[start..], JUDGED_BYTES);
    let digits = run(rest, is_base64);
    let decoded = STANDARD_NO_PAD.decode(&rest[..digits]).ok()?;
    let is_credentials =
        digits >= 8 && decoded.contains(&b':') && decoded.iter().all(|byte| (b' '..=b'~').contains(byte));
    is_credentials.then(|| start..start + digits + run(&rest[digits..], |byte| byte == b'='))
}

/// `Bearer ACCESS_TOKEN`.
fn names_a_variable(word: &[u8]) -> bool {
    word.iter().all(|&byte| byte.is_ascii_uppercase() || byte == b'_') && !looks_random(word)
}
