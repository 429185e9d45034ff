//! Secrets that are known by the name in front of them: `NAME=value`, `"name": "value"`, `密码：value`, `--name value`.

mod candidate;
mod extent;
mod headers;
mod names;
mod values;

use self::candidate::{JUDGED_BYTES, Value};
use self::extent::Extent;
pub use self::names::Label;
use self::names::{MAX_NAME_BYTES, chinese_label, is_name_byte, is_upper_case};
use self::values::{Style, is_expression, is_prose, is_secret};
pub use self::values::{could_be_a_secret, is_notation, is_stand_in, looks_like_a_secret};
use crate::caution::Caution;
use crate::randomness::is_one_of;
use crate::scan::{Span, ends_with_ignoring_case, head, run, run_back, starts_with_ignoring_case, tail};

/// Room for the spaces that line up a column.
const MAX_GAP_BYTES: usize = 40;
const CHINESE_LINKS: [(&str, Link); 8] = [
    ("＝", Link::Equals),
    ("：", Link::Colon),
    ("是：", Link::Is),
    ("为：", Link::Is),
    ("是:", Link::Is),
    ("为:", Link::Is),
    ("是", Link::Is),
    ("为", Link::Is),
];
const TYPES: [&str; 5] = [": &str", ": &'static str", ": str", ": string", " string"];

pub fn find(text: &[u8], caution: Caution, found: &mut Vec<Span>) {
    let mut done = 0;
    for at in 0..text.len() {
        // The last three bytes open the Chinese links.
        if at < done || !matches!(text[at], b'=' | b':' | b'>' | b' ' | 0xe4 | 0xe6 | 0xef) {
            continue;
        }
        if let Some((span, label)) = secret_after(text, at, caution) {
            done = span.end;
            found.extend(
                Some(span)
                    .filter(|span| caution == Caution::Message || looks_like_a_secret(label, &text[span.clone()])),
            );
        }
    }
}

/// Whether a variable of this name surely holds a password or a credential.
pub fn names_a_secret(name: &str) -> bool {
    matches!(label_of_key(name), Some(Label::Password | Label::Credential))
}

/// What a key of a JSON object says about its value.
pub fn label_of_key(key: &str) -> Option<Label> {
    let key = tail(key.as_bytes(), MAX_NAME_BYTES);
    chinese_label(key).or_else(|| names::label(key))
}

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Equals,
    /// A colon, `:=` or `=>`.
    Colon,
    /// "is", in either language.
    Is,
    /// The end of an XML tag.
    Tag,
    /// The space after a command's option.
    Space,
}

struct Name<'a> {
    label: Label,
    /// Empty for a Chinese one.
    text: &'a [u8],
    before: &'a [u8],
    /// Whether the link follows with no space or quote between.
    is_tight: bool,
}

fn secret_after(text: &[u8], at: usize, caution: Caution) -> Option<(Span, Label)> {
    let in_header = |span: Option<Span>| Some((span?, Label::Authorization));
    let (before, rest) = text.split_at(at);
    let (link, length) = match rest {
        [b':', b':' | b'/', ..] | [b'=', b'=', ..] => return None,
        [b':', b'=', ..] | [b'=', b'>', ..] => (Link::Colon, 2),
        [b'=', ..] => (Link::Equals, 1),
        [b':', ..] => (Link::Colon, 1),
        [b'>', ..] => (Link::Tag, 1),
        [b' ', b'i', b's', b' ', ..] => (Link::Is, 4),
        [b' ', ..] if ends_with_ignoring_case(before, "bearer") => {
            return in_header(headers::bearer_token(text, at + 1));
        }
        [b' ', ..] if before.ends_with(b"Basic") => return in_header(headers::basic_credentials(text, at + 1)),
        [b' ', ..] => (Link::Space, 1),
        _ => CHINESE_LINKS
            .iter()
            .find(|(text, _)| rest.starts_with(text.as_bytes()))
            .map(|&(text, link)| (link, text.len()))?,
    };
    let name = Name::ending(before, link)?;
    let span = match link {
        Link::Tag => element_text(text, at + length, &name),
        _ => assigned_value(text, at + length, &name, link, caution),
    };
    Some((span?, name.label))
}

fn element_text(text: &[u8], start: usize, name: &Name) -> Option<Span> {
    let value = Value { text, start, extent: Extent::Until("<") };
    let (content, after) = value.judged();
    (after.starts_with(b"</") && is_secret(name.label, name.text, Style::Quoted, content, after)).then(|| value.span())
}

fn assigned_value(text: &[u8], after_link: usize, name: &Name, link: Link, caution: Caution) -> Option<Span> {
    // Markdown's bold may close after the colon.
    let is_bold = tail(name.before, MAX_GAP_BYTES).contains(&b'*')
        && matches!(text[after_link..], [b'*', b'*', next, ..] if next != b'*');
    let bold = if is_bold { 2 } else { 0 };
    let gap = run(head(&text[after_link + bold..], MAX_GAP_BYTES), |byte| matches!(byte, b' ' | b'\t'));
    let start = after_link + bold + gap;
    let is_setting = link == Link::Equals && name.is_tight && gap == 0 && name.is_setting();
    let (value, style) = match Extent::quoted(&text[start..]) {
        Some((quote, extent)) => {
            let value = Value { text, start: start + quote, extent };
            if value.is_between_strings() {
                return None;
            }
            (value, if is_setting { Style::Setting } else { Style::Quoted })
        }
        None if is_setting && name.starts_line() && !name.starts_list(&text[start..]) => {
            (Value { text, start, extent: Extent::Line }, Style::Setting)
        }
        None => (Value { text, start, extent: Extent::Word }, if is_setting { Style::Setting } else { Style::Bare }),
    };
    let line = match value.extent {
        Extent::Until(_) => value.extent,
        _ => Extent::quoted(tail(name.before, 1)).map_or(Extent::Until("\n"), |(_, extent)| extent),
    };
    let (content, after) = value.judged();
    let style = match name.label {
        Label::Cookie => match headers::cookies(text, value.start, line) {
            None if is_upper_case(name.text) => style,
            list => return list,
        },
        Label::Authorization => match headers::after_scheme(text, value.start, line) {
            Some(span) => return Some(span),
            None if is_prose(content, after) || headers::is_scheme(content, after) => return None,
            None if link != Link::Is && name.is_header() && headers::is_whole_value(content, after) => Style::Setting,
            None => style,
        },
        _ => style,
    };
    // Minified code has no spaces, so what follows `=` runs on, and some of it is bound to look random.
    let is_code = caution == Caution::Deliverable && value.extent == Extent::Word && is_expression(content);
    (!is_code && is_secret(name.label, name.text, style, content, after)).then(|| value.span())
}

impl<'a> Name<'a> {
    /// The name that `text` ends with, if it promises a secret.
    fn ending(text: &'a [u8], link: Link) -> Option<Self> {
        let trimmed = if matches!(link, Link::Tag | Link::Space) { text } else { without_closers(text) };
        let nearby = tail(trimmed, MAX_NAME_BYTES);
        let length = run_back(nearby, is_name_byte);
        // The letter of an escaped line break is not part of the name.
        let is_escaped = matches!(trimmed[..trimmed.len() - length], [.., b'\\'])
            && matches!(tail(trimmed, length), [b'n' | b'r' | b't', ..]);
        let (before, name) = trimmed.split_at(trimmed.len() - length + usize::from(is_escaped));
        let label = match link {
            Link::Space if !name.starts_with(b"--") => return None,
            Link::Tag if !before.ends_with(b"<") => return None,
            _ if name.is_empty() => chinese_label(before)?,
            _ if is_one_of(name, "key")
                && ["api ", "access ", "secret ", "app "]
                    .into_iter()
                    .any(|word| ends_with_ignoring_case(before, word)) =>
            {
                Label::Credential
            }
            _ => names::label(name)?,
        };
        let name = Name { label, text: name, before, is_tight: trimmed.len() == text.len() };
        (!name.is_harmless()).then_some(name)
    }

    fn is_harmless(&self) -> bool {
        let is_working_directory = self.text == b"PWD" && !self.before.ends_with(b";");
        // A signed link, or one to a shared folder or a meeting, is made to be passed on.
        let is_part_of_link = self.is_in_query()
            && (is_one_of(self.text, "pwd security-token")
                || ["x-amz-", "x-oss-", "x-cos-", "x-tos-", "x-goog-"]
                    .into_iter()
                    .any(|cloud| starts_with_ignoring_case(self.text, cloud)));
        // `${PASSWORD:-default}` and `/etc/passwd:12`.
        let is_reference = self.before.ends_with(b"${") || (self.before.ends_with(b"/") && self.text == b"passwd");
        is_working_directory || is_part_of_link || is_reference
    }

    fn is_setting(&self) -> bool {
        is_upper_case(self.text)
            || self.text.starts_with(b"-")
            || self.is_in_query()
            || matches!(self.before, [] | [.., b'\n' | b';'] | [.., b'\\', b'n'])
            || self.before.ends_with(b"export ")
    }

    fn starts_line(&self) -> bool {
        let before = self.before.strip_suffix(b"export ").unwrap_or(self.before);
        let indentation = run_back(tail(before, MAX_GAP_BYTES), |byte| b" \t-+#".contains(&byte));
        matches!(before[..before.len() - indentation], [] | [.., b'\n'])
    }

    /// A form's body or a connection string that starts with the secret.
    fn starts_list(&self, value: &[u8]) -> bool {
        let value = head(value, JUDGED_BYTES);
        !is_upper_case(self.text) && matches!(value[Extent::Word.length(value)..], [b'&' | b';' | b'\\', ..])
    }

    fn is_in_query(&self) -> bool {
        matches!(self.before, [.., b'?' | b'&']) || self.before.ends_with(b"&amp;")
    }

    fn is_header(&self) -> bool {
        self.is_tight && (self.text.starts_with(b"A") || self.text.contains(&b'-'))
    }
}

/// Without what may stand between a name and its link: spaces, a type, closing quotes, brackets and bold.
fn without_closers(text: &[u8]) -> &[u8] {
    let text = &text[..text.len() - run_back(tail(text, MAX_GAP_BYTES), |byte| matches!(byte, b' ' | b'\t'))];
    let annotation = TYPES.into_iter().find(|annotation| ends_with_ignoring_case(text, annotation));
    let text = &text[..text.len() - annotation.map_or(0, str::len)];
    &text[..text.len() - run_back(tail(text, 4), |byte| b"\"'`\\*]".contains(&byte))]
}
