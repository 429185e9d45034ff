//! Whether what follows a label is the secret itself, or only code or prose about it.

use std::borrow::Cow;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;

use super::names::{Label, is_upper_case, label, last_two};
use crate::PLACEHOLDER;
use crate::randomness::{is_one_of, looks_like_a_sample, looks_random, words};
use crate::scan::{head, run};

/// How a value is written, which says how much else it could be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// `NAME=value` in an environment file, a command or a URL: always a literal.
    Setting,
    /// A string in code or data: a literal, but maybe a caption or the name of a field.
    Quoted,
    /// `name: value` or `name = value`: as often a type, a variable or the next word of a sentence.
    Bare,
}

const NON_SECRETS: &str = "true false yes no on off none null nil undefined unset empty required optional missing \
                           invalid expired hidden masked hashed encrypted omitted string str bytes text value todo tbd \
                           n/a include omit same-origin inherit change_me change-me";
/// With a number after them, these are types and algorithms.
const TECHNICAL: &str = "u i f int uint float bytes base utf sha md aes rsa sm ed x p hs rs es argon pbkdf oauth pkcs \
                         secp hmac chacha blake v";
const FILE_EXTENSIONS: &str = "pem key json txt p12 pfx jks der crt env yaml yml toml";
const CHINESE_INSTRUCTIONS: [&str; 9] = ["你", "您", "请", "填", "替换", "这里", "此处", "密钥", "自己"];

/// `value` is the start of the value, and `after` is what follows it.
pub fn is_secret(label: Label, name: &[u8], style: Style, value: &[u8], after: &[u8]) -> bool {
    if is_no_secret(value) {
        return false;
    }
    let is_number = value.iter().all(|byte| byte.is_ascii_digit() || b".-_".contains(byte));
    match (label, style) {
        (Label::Possible | Label::Cookie, _) => {
            value.len() >= 16 && is_one_word(value) && is_random_literal(value, after)
        }
        (Label::Password, Style::Setting) if is_number => value.len() >= 4,
        _ if is_number => value.len() >= if label == Label::Password { 6 } else { 12 },
        (Label::Token, _) if is_contract_address(value) => false,
        (Label::Token, Style::Setting) if !is_upper_case(name) && value.len() < 12 => false,
        (_, Style::Setting) => value.len() >= 3 && !is_code_in_setting(value, after),
        (_, Style::Quoted) => is_one_word(value) && !repeats_a_name(name, value) && is_quoted_secret(label, value),
        (_, Style::Bare) => !is_call(value, after) && is_bare_secret(label, name, value, after),
    }
}

/// Whether a value gives itself away: a machine made it up, or it is built as password rules demand. `postgres`,
/// `admin123` and `test-key-1` may be passwords, but are far more often samples.
pub fn looks_like_a_secret(label: Label, value: &[u8]) -> bool {
    let password = basic_password(value).filter(|_| label == Label::Authorization);
    let value = &*password.map_or_else(|| Cow::from(percent_encoding::percent_decode(value)), Cow::Owned);
    if matches!(label, Label::Token | Label::Possible) {
        return value.len() >= 16 && looks_random(value);
    }
    let has = |class: fn(&u8) -> bool| usize::from(value.iter().any(class));
    let classes = has(u8::is_ascii_lowercase) + has(u8::is_ascii_uppercase) + has(|byte| b"!@#$%^&*+?~".contains(byte));
    let is_chosen = value.len() >= 8 && !value.contains(&b' ') && classes >= 2 && has_telling_digits(value);
    (is_chosen && !is_variable_name(value)) || (value.len() >= 10 && looks_random(value))
}

/// Whether a value without quotes holds the punctuation of code.
pub fn is_expression(value: &[u8]) -> bool {
    value.iter().any(|byte| b"()[]{};".contains(byte))
        || value.windows(2).any(|pair| matches!(pair, b"||" | b"&&" | b"??"))
}

/// Whether a setting with a secret's name may really hold one, and so is worth removing wherever it turns up. A short
/// word, such as a test database's password `postgres`, would blank that word in every result.
pub fn could_be_a_secret(value: &str) -> bool {
    let value = value.trim().as_bytes();
    let names_a_variable = value.iter().all(|byte| byte.is_ascii_uppercase() || *byte == b'_') && value.contains(&b'_');
    let is_distinct = value.len() >= 16
        || looks_like_a_secret(Label::Password, value)
        || (value.len() >= 10 && has_telling_digits(value));
    is_distinct && !names_a_variable && !is_no_secret(value)
}

/// What programs write beside a secret's name to say something about it: a range of versions, a list of validation
/// rules, or a regular expression.
pub fn is_notation(value: &[u8]) -> bool {
    let is_versions = || {
        let numbers = &value[run(value, |byte| b"^~<>=v".contains(&byte))..];
        let mut parts =
            numbers[..run(numbers, |byte| byte.is_ascii_digit() || byte == b'.')].split(|&byte| byte == b'.');
        let least = if numbers.len() < value.len() { 2 } else { 3 };
        parts.clone().count() >= least && parts.all(|part| part.len() <= 4) && !looks_random(value)
    };
    let is_rule = |rule: &[u8]| {
        let name = run(rule, |byte| byte.is_ascii_lowercase() || byte == b'_');
        name >= 2 && rule.get(name).is_none_or(|&next| next == b':')
    };
    let is_rules = || value.contains(&b'|') && value.split(|&byte| byte == b'|').all(is_rule);
    let encloses = |openings: &[&str], closing: u8| {
        let rest = |opening: &&str| Some(&value[memchr::memmem::find(value, opening.as_bytes())?..]);
        openings.iter().filter_map(rest).any(|rest| rest.contains(&closing))
    };
    let is_pattern = || {
        (value.contains(&b'[') && encloses(&["[^", "a-z", "A-Z", "0-9", r"\w", r"\s", r"\d"], b']'))
            || (value.contains(&b'(') && encloses(&["(?:", "(?P<", "(.*", "(.+", r"(\w", r"(\S", r"(\d"], b')'))
    };
    let repeats_a_class = || value.windows(3).any(|three| matches!(three, [b'\\', b'w' | b'S' | b'd', b'*' | b'+']));
    is_versions() || is_rules() || is_pattern() || repeats_a_class()
}

/// Whether a value only stands for a secret: `$TOKEN`, `<token>`, `{{ token }}`, `%s`, `****`, `your-key`.
pub fn is_stand_in(value: &[u8]) -> bool {
    let is_name = |name: &[u8]| name.iter().all(|&byte| is_identifier_byte(byte));
    let is_reference = match value {
        [b'$' | b'#' | b'%' | b'@', b'{' | b'(', ..] | [b'{', b'{' | b'$', ..] | [b'\\', b'$' | b'(', ..] => true,
        [b'$', rest @ ..] => {
            let (name, after) = rest.split_at(run(rest, is_identifier_byte));
            let is_password = name.iter().any(u8::is_ascii_digit) && name.iter().any(u8::is_ascii_lowercase);
            !is_password && after.first().is_none_or(|next| b"/[(-:.\\".contains(next))
        }
        [b'<', .., b'>'] | [b'{', .., b'}'] | [b'[', .., b']'] | [b'%', _] | [b'%', b'#' | b'+', _] => true,
        [b'%', b's', .., b'%', b's'] | [b'\\', b'w' | b's' | b'S' | b'd', b'+' | b'*' | b'{', ..] => true,
        [b'%', name @ .., b'%'] | [b'_', b'_', name @ .., b'_', b'_'] => is_name(name),
        [b'{' | b'[' | b'<', rest @ ..] => is_name(rest) && !looks_random(rest),
        _ => false,
    };
    let is_masked = || value.windows(3).any(|three| three == b"***" || three == b"..." || three == "…".as_bytes());
    let is_instruction = || {
        let text = String::from_utf8_lossy(value);
        !value.is_ascii() && CHINESE_INSTRUCTIONS.iter().any(|word| text.contains(word))
    };
    is_reference
        || value.starts_with(PLACEHOLDER.as_bytes())
        || !String::from_utf8_lossy(value).chars().any(char::is_alphanumeric)
        || is_masked()
        || has_a_blank_to_fill(value)
        || looks_like_a_sample(value)
        || is_instruction()
}

/// A word of a sentence, as in "Bearer tokens are…".
pub fn is_prose(value: &[u8], after: &[u8]) -> bool {
    let is_word = value.len() < 16 && value.iter().skip(1).all(u8::is_ascii_lowercase);
    let goes_on = matches!(after, [b' ', b'a'..=b'z' | b'(', ..] | [b',' | b'.', b' ', ..]);
    is_word && (goes_on || is_one_of(value, "token tokens credentials header scheme auth authentication bearer basic"))
}

/// The password in the base64 of `user:password`, or the user where that is a key.
fn basic_password(value: &[u8]) -> Option<Vec<u8>> {
    let decoded = String::from_utf8(STANDARD.decode(value).ok()?).ok()?;
    let (user, password) = decoded.split_once(':')?;
    Some(if user.len() >= 16 && looks_random(user.as_bytes()) { user } else { password }.into())
}

/// `newPassword2` and `apiKey$1`, but not `MyPassword2024`.
fn is_variable_name(value: &[u8]) -> bool {
    value.iter().all(|&byte| is_path_byte(byte) || byte == b'$') && mentions_a_secret(value)
}

fn is_no_secret(value: &[u8]) -> bool {
    is_stand_in(value)
        || is_notation(value)
        || is_location(value)
        || is_object_id(value)
        || is_one_of(value, NON_SECRETS)
}

/// `sk-$(openssl rand -hex 32)`, `pat/<token>`, `key-{name}`.
fn has_a_blank_to_fill(value: &[u8]) -> bool {
    let before = run(value, |byte| byte.is_ascii_alphabetic() || b"-_/".contains(&byte));
    match &value[before..] {
        [b'$', b'(' | b'{', rest @ ..] => run(rest, is_identifier_byte) >= 3 && !looks_random(rest),
        [b'<' | b'{', name @ .., b'>' | b'}'] => name.len() >= 3 && run(name, is_identifier_byte) == name.len(),
        _ => false,
    }
}

fn is_quoted_secret(label: Label, value: &[u8]) -> bool {
    match label {
        Label::Password => value.len() >= 4,
        Label::Token => value.len() >= 8 && (looks_random(value) || has_telling_digits(value)),
        _ => value.len() >= 8 || (value.len() >= 6 && has_telling_digits(value)),
    }
}

fn is_bare_secret(label: Label, name: &[u8], value: &[u8], after: &[u8]) -> bool {
    if value.len() < 6 || matches!(value[0], b'&' | b'*' | b'(' | b'[' | b'{' | b'|' | b':' | b'!' | b'.') {
        return false;
    }
    let is_identifier = !value[0].is_ascii_digit() && value.iter().all(|&byte| is_path_byte(byte));
    let ends_like_code =
        matches!(after, [b',' | b';' | b')' | b'}', ..] | [b' ', b'{' | b'}' | b'=' | b'|' | b'+', ..]);
    if value.len() >= 16 && is_random_literal(value, after) {
        return true;
    }
    if is_identifier && (ends_like_code || is_member(value) || mentions_a_secret(value)) {
        return false;
    }
    let has_symbols = value[..value.len() - 1].iter().any(|byte| b"!@#$%^*".contains(byte)) && value[0] != b'@';
    let fills_yaml_line =
        is_upper_case(name) && !value[0].is_ascii_uppercase() && matches!(after, [] | [b'\r' | b'\n', ..]);
    match label {
        Label::Password => has_telling_digits(value) || has_symbols || fills_yaml_line,
        Label::Token => value.len() >= 12 && has_telling_digits(value),
        _ => has_telling_digits(value) || fills_yaml_line,
    }
}

fn is_random_literal(value: &[u8], after: &[u8]) -> bool {
    let has_digits = value.iter().any(u8::is_ascii_digit);
    looks_random(value)
        && !is_call(value, after)
        && (has_digits || !matches!(after, [b',' | b';' | b')', ..] | [b' ', b'=', ..]))
}

/// Digits, other than those of `u32`, `SHA256` or `256-bit`.
fn has_telling_digits(value: &[u8]) -> bool {
    let mut previous: &[u8] = b"";
    let has_other_digits = words(value).any(|word| {
        let follows_term = is_one_of(std::mem::replace(&mut previous, word), TECHNICAL);
        word[0].is_ascii_digit()
            && !(follows_term
                && (word.len() <= 3 || word == b"25519" || word.len() == 4 && is_one_of(word, "1024 2048 3072 4096")))
    });
    let is_measure = value[0].is_ascii_digit()
        && words(value)
            .last()
            .is_some_and(|unit| is_one_of(unit, "bit bits byte bytes digit digits char chars character characters"));
    has_other_digits && !is_measure
}

/// `get_token()`, `Option<String>`, `env["KEY"]`, `Token::Comma`.
fn is_call(value: &[u8], after: &[u8]) -> bool {
    let (callee, rest) = value.split_at(run(value, |byte| is_path_byte(byte) || byte == b'$'));
    let next = if rest.is_empty() { after } else { rest };
    let opens = matches!(
        next,
        [b'(' | b'[' | b'<' | b'{', ..]
            | [b'!', b'(' | b'[' | b'{', ..]
            | [b')', b'[' | b'.' | b'(', ..]
            | [b'?', b'.' | b';' | b',' | b')', ..]
    );
    !callee.is_empty() && (opens || callee.windows(2).any(|pair| pair == b"::"))
}

/// Python's keyword arguments are written like settings.
fn is_code_in_setting(value: &[u8], after: &[u8]) -> bool {
    let callee = &value[..run(value, is_path_byte)];
    if callee.iter().any(u8::is_ascii_digit) {
        return false;
    }
    let is_argument = callee.len() == value.len() && matches!(after, [b',' | b')', ..]) && mentions_a_secret(value);
    let is_closed = matches!(value[callee.len()..], [] | [_] | [.., b')' | b']' | b'>' | b','])
        || matches!(after, [b')' | b']' | b'"' | b'\'', ..]);
    is_argument || (is_call(value, after) && is_closed) || (is_member(value) && mentions_a_secret(value))
}

fn is_member(value: &[u8]) -> bool {
    value.contains(&b'.')
        && value.split(|&byte| byte == b'.').all(|part| {
            part.iter().all(|&byte| is_identifier_byte(byte))
                && part.first().is_some_and(|first| !first.is_ascii_digit())
        })
        && run_of_digits(value) < 3
}

/// `new_password` and `token2` are variables; `password123` is not.
fn mentions_a_secret(value: &[u8]) -> bool {
    run_of_digits(value) < 2
        && (label(value).is_some() || words(value).last().is_some_and(|word| is_one_of(word, "key")))
}

fn run_of_digits(value: &[u8]) -> usize {
    value.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).max().unwrap_or(0)
}

/// `PASSWORD = "password"`, `API_KEY_HEADER = "x-api-key"`, `api_key = "OPENAI_API_KEY"`.
fn repeats_a_name(name: &[u8], value: &[u8]) -> bool {
    let ([name_before, name_last], [before, last]) = (last_two(words(name)), last_two(words(value)));
    let is_repeated =
        last.eq_ignore_ascii_case(name_last) && (before.is_empty() || before.eq_ignore_ascii_case(name_before));
    let is_header_name = name_last.eq_ignore_ascii_case(b"authorization") && mentions_a_secret(value);
    is_repeated || is_header_name || (is_upper_case(value) && value.contains(&b'_') && mentions_a_secret(value))
}

/// Where the secret is kept.
fn is_location(value: &[u8]) -> bool {
    let extension = value.rsplit(|&byte| byte == b'.').next().filter(|extension| extension.len() < value.len());
    match value {
        [b'~' | b'.', b'/' | b'\\', ..] | [b'.', b'.', b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..] => true,
        [b'/', ..] if !looks_random(value) => true,
        _ if value.starts_with(b"os.environ/") => true,
        _ => {
            head(value, 16).windows(3).any(|three| three == b"://")
                || extension.is_some_and(|extension| is_one_of(extension, FILE_EXTENSIONS))
        }
    }
}

/// An ASN.1 object identifier, such as `2.5.4.35`.
fn is_object_id(value: &[u8]) -> bool {
    let mut parts = value.split(|&byte| byte == b'.');
    parts.clone().count() >= 4 && parts.all(|part| part.iter().all(u8::is_ascii_digit))
}

fn is_contract_address(value: &[u8]) -> bool {
    value.len() == 42 && value.starts_with(b"0x")
}

fn is_one_word(value: &[u8]) -> bool {
    value.iter().all(u8::is_ascii_graphic)
}

fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn is_path_byte(byte: u8) -> bool {
    is_identifier_byte(byte) || matches!(byte, b'.' | b':')
}
