//! Makes paths in a workspace relative and writes the home folder as `~`.
//!
//! A folder's own shape says whether Windows rules apply, so the same code runs, and is tested, on every system.

use std::path::Path;

use crate::caution::Caution;
use crate::escapes;
use crate::scan::{
    Span, ends_at_word_break, ends_with_ignoring_case, head, run, run_back, starts_with_ignoring_case, tail,
};

/// Four rounds of JSON escaping.
const MAX_BACKSLASHES: usize = 16;
const MAX_NAME_BYTES: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Home,
    Workspace,
}

#[derive(Clone, Debug)]
pub struct Folder {
    role: Role,
    root: Root,
    /// The spellings of each name on the way down.
    names: Vec<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Root {
    Unix,
    Drive(u8),
    Network,
}

impl Folder {
    /// The folder under each name that it goes by. None for a relative path or a bare root, which reveal nothing.
    pub fn aliases(path: &Path, role: Role) -> Vec<Folder> {
        let path = path.to_string_lossy().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "");
        let (root, rest) = match path.as_bytes() {
            [letter, b':', b'/' | b'\\', ..] => (Root::Drive(letter.to_ascii_lowercase()), &path[2..]),
            [b'\\', b'\\', ..] => (Root::Network, &path[..]),
            [b'/', ..] => (Root::Unix, &path[..]),
            _ => return Vec::new(),
        };
        let is_separator = |character| character == '/' || (character == '\\' && root != Root::Unix);
        let names: Vec<_> = rest.split(is_separator).filter(|name| !matches!(*name, "" | ".")).collect();
        // On macOS, /tmp and /var are links into /private.
        let other = match (root, &names[..]) {
            (_, []) => return Vec::new(),
            (Root::Unix, ["private", "tmp" | "var", ..]) => Some(names[1..].to_vec()),
            (Root::Unix, ["tmp" | "var", ..]) => Some([&["private"], &names[..]].concat()),
            _ => None,
        };
        let folder = |names: Vec<&str>| Folder { role, root, names: names.into_iter().map(name_spellings).collect() };
        other.into_iter().chain([names]).map(folder).collect()
    }

    /// The edit for a path in this folder whose first separator, or the colon of whose drive, is at `at`.
    fn edit_at(&self, text: &str, at: usize) -> Option<(Span, &'static str)> {
        let bytes = text.as_bytes();
        let (start, mut end) = self.root.span_at(bytes, at)?;
        let mut separator = 0;
        for spellings in &self.names {
            separator = self.root.separator_length(&bytes[end..])?;
            end += separator;
            end += spellings.iter().filter(|name| self.root.has_name(&bytes[end..], name)).map(String::len).max()?;
        }
        if self.name_goes_on(text, end) {
            return None;
        }
        let start = match opening_length(&bytes[..start]) {
            Some(length) => start - length,
            None if self.can_start_between(&bytes[..start], &bytes[end..]) => start,
            None => return None,
        };
        if self.role == Role::Home {
            return Some((start..end, "~"));
        }
        // Among doubled backslashes, a single one starts an escape such as `\n`.
        let next = self.root.separator_length(&bytes[end..]).filter(|&next| next >= separator || bytes[end] == b'/');
        let starts_name = |character: char| character.is_alphanumeric() || matches!(character, '.' | '_');
        Some(match next {
            Some(next) if text[end + next..].starts_with(starts_name) => (start..end + next, ""),
            _ => (start..end, "."),
        })
    }

    fn name_goes_on(&self, text: &str, end: usize) -> bool {
        let rest = &text[end..];
        let joiners = run(head(rest.as_bytes(), 2), |byte| matches!(byte, b'.' | b'-' | b'_' | b'+' | b'@' | b'%'));
        if rest[joiners..].starts_with(|next: char| next.is_ascii_alphanumeric()) {
            return true;
        }
        let joiners = usize::from(rest.starts_with(['-', '_']));
        let letters = rest[joiners..].chars().take(MAX_NAME_BYTES).take_while(|next| next.is_alphanumeric());
        let letters: usize = letters.map(char::len_utf8).sum();
        if letters == 0 || joiners > 0 {
            return joiners > 0;
        }
        // Chinese puts no space after a path. When in doubt, the user's name goes and a workspace's name stays.
        let is_doubtful = !text.as_bytes()[end - 1].is_ascii();
        rest[letters..].starts_with(['/', '\\']) || (is_doubtful && self.role == Role::Workspace)
    }

    /// A lone `/root` or `/app` is also an everyday piece of URLs, XML, Dockerfiles and other paths.
    fn is_common(&self) -> bool {
        self.root == Root::Unix && self.names.len() == 1
    }

    fn can_start_between(&self, before: &[u8], after: &[u8]) -> bool {
        let is_common = self.is_common();
        match before {
            _ if matches!(self.root, Root::Drive(_)) => ends_at_word_break(before),
            [.., b'.', b'.', b'.'] | [.., b' ', b'-', b'I' | b'L' | b'C' | b'o'] | [.., b'*', b'*'] if !is_common => {
                true
            }
            [.., b'/', b'/'] | [.., b'/', b'/', b'f', b'i', b'l', b'e'] if !is_common => true,
            [.., b':'] if self.root == Root::Network => false,
            [.., b'.' | b'_' | b'~' | b'/' | b'\\' | b'}'] => false,
            [.., b'-' | b')' | b']' | b'*' | b'#' | b'%'] if is_common => false,
            [.., b'<'] if is_common => after.starts_with(b"/"),
            [.., 0x80..=0xff] if is_common => !ends_inside_path(before),
            _ => ends_at_word_break(before),
        }
    }
}

impl Root {
    /// Where the root starts, and where the separator before the first name starts.
    fn span_at(self, bytes: &[u8], at: usize) -> Option<(usize, usize)> {
        match (self, &bytes[..at], &bytes[at..]) {
            (Root::Unix, _, [b'/' | b'\\', ..]) | (Root::Network, _, [b'\\', b'\\', ..]) => Some((at, at)),
            (Root::Drive(drive), [.., letter], [b':', ..]) if letter.to_ascii_lowercase() == drive => {
                Some((at - 1, at + 1))
            }
            // Git Bash, WSL and Cygwin.
            (Root::Drive(drive), before, [b'/', letter, b'/', ..]) if letter.to_ascii_lowercase() == drive => {
                let mount = ["/mnt", "/cygdrive"].into_iter().find(|mount| before.ends_with(mount.as_bytes()));
                Some((at - mount.map_or(0, str::len), at + 2))
            }
            _ => None,
        }
    }

    fn separator_length(self, bytes: &[u8]) -> Option<usize> {
        let backslashes = run(head(bytes, MAX_BACKSLASHES), |byte| byte == b'\\');
        if bytes.get(backslashes) == Some(&b'/') {
            return Some(backslashes + 1);
        }
        (self != Root::Unix && backslashes > 0).then_some(backslashes)
    }

    fn has_name(self, bytes: &[u8], name: &str) -> bool {
        match self {
            Root::Unix => bytes.starts_with(name.as_bytes()),
            Root::Drive(_) | Root::Network => starts_with_ignoring_case(bytes, name),
        }
    }
}

/// What to replace, and with what, in order. The deepest folder wins, and a workspace wins over an equal home.
pub fn edits(text: &str, folders: &[Folder], caution: Caution) -> Vec<(Span, &'static str)> {
    let mut edits = Vec::new();
    let folders: Vec<_> = folders.iter().filter(|folder| caution == Caution::Message || !folder.is_common()).collect();
    if folders.is_empty() {
        return edits;
    }
    let mut done = 0;
    for (at, byte) in text.bytes().enumerate() {
        if !matches!(byte, b'/' | b'\\' | b':') || at < done {
            continue;
        }
        let candidates = folders.iter().filter_map(|folder| Some((folder, folder.edit_at(text, at)?)));
        let best = candidates.max_by_key(|(folder, _)| (folder.names.len(), folder.role));
        if let Some((_, edit)) = best.filter(|(_, (span, _))| span.start >= done) {
            done = edit.0.end;
            edits.push(edit);
        }
    }
    edits
}

fn name_spellings(name: &str) -> Vec<String> {
    let mut spellings = escapes::spellings(name);
    spellings.extend(name.contains(' ').then(|| name.replace(' ', "\\ ")));
    spellings
}

/// The length of what makes sense only in front of an absolute path, and so goes with it.
fn opening_length(before: &[u8]) -> Option<usize> {
    let openings = ["file:///", "file://", r"\\\\?\\", r"\\?\", "//?/"];
    openings.into_iter().find(|opening| ends_with_ignoring_case(before, opening)).map(str::len)
}

fn ends_inside_path(before: &[u8]) -> bool {
    let before = tail(before, MAX_NAME_BYTES);
    let name = run_back(before, |byte| !byte.is_ascii() || byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
    let (outside, name) = before.split_at(before.len() - name);
    let is_name = |name: &str| name.chars().all(|character| character.is_ascii() || character.is_alphanumeric());
    outside.ends_with(b"/") && str::from_utf8(name).is_ok_and(is_name)
}
