//! The password in `scheme://user:password@host`, and in Go's `user:password@tcp(host)`.

use crate::labelled::{is_notation, is_stand_in};
use crate::randomness::{is_one_of, looks_random};
use crate::scan::{Span, head, run, run_back, tail};

const MAX_USER_BYTES: usize = 2048;
const MAX_DSN_USER_BYTES: usize = 128;

pub fn find(text: &[u8], found: &mut Vec<Span>) {
    for at in memchr::memchr2_iter(b':', b'@', text) {
        found.extend(match text[at..] {
            [b':', b'/', b'/', ..] => in_url(text, at + 3),
            [b':', b'\\', b'/', b'\\', b'/', ..] => in_url(text, at + 5),
            [b'@', b't', b'c', b'p', b'(', ..] => in_dsn(&text[..at]),
            _ => None,
        });
    }
}

fn in_url(text: &[u8], start: usize) -> Option<Span> {
    let rest = head(&text[start..], MAX_USER_BYTES);
    let user = run(rest, |byte| is_in_url(byte) && !b":/?#,".contains(&byte));
    if rest.get(user) != Some(&b':') {
        // A token may stand alone, as the user.
        let name = &rest[..rest[..user].iter().position(|&byte| byte == b'@')?];
        return (name.len() >= 20 && looks_random(name) && !is_stand_in(name)).then_some(start..start + name.len());
    }
    let after = &rest[user + 1..];
    let length = password_length(after).filter(|_| !rest.starts_with(b"[") && !is_notation(&rest[..user]))?;
    is_password(&after[..length]).then_some(start + user + 1..start + user + 1 + length)
}

/// People leave `@`, `#`, `?` and `/` in passwords unescaped. Such a password is told from a port and a path by
/// not starting with a number.
fn password_length(after: &[u8]) -> Option<usize> {
    let port = run(after, |byte| byte.is_ascii_digit() || byte == b'.');
    let is_port = port > 0 && after.get(port).is_none_or(|byte| b"/?,;)".contains(byte));
    let is_variable_port =
        matches!(after, [b'$' | b'{' | b'%' | b'/', ..]) || head(after, 5).eq_ignore_ascii_case(b"port/");
    if is_port {
        return None;
    }
    let mut last = None;
    for (at, &byte) in after.iter().enumerate() {
        match byte {
            b'@' => last = Some(at),
            b'/' if is_variable_port || after[..at].ends_with(b":") || after[..at].ends_with(b":\\") => break,
            b'/' | b'?' | b',' if last.is_some() => break,
            _ if !is_in_url(byte) => break,
            _ => {}
        }
    }
    last
}

fn in_dsn(before: &[u8]) -> Option<Span> {
    let nearby = tail(before, MAX_DSN_USER_BYTES);
    let credentials = tail(nearby, run_back(nearby, |byte| is_in_url(byte) && byte != b'('));
    let password = &credentials[credentials.iter().position(|&byte| byte == b':')? + 1..];
    is_password(password).then_some(before.len() - password.len()..before.len())
}

fn is_password(password: &[u8]) -> bool {
    !is_stand_in(password) && !is_notation(password) && !is_one_of(password, "password passwd pass pwd token")
}

fn is_in_url(byte: u8) -> bool {
    byte.is_ascii_graphic() && !b"\"'`<>".contains(&byte)
}
