//! The secrets that this process holds itself, in every spelling.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, PoisonError, RwLock};

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

use crate::scan::{Span, ends_at_word_break, head, is_base64, is_base64_url, run};
use crate::{PLACEHOLDER, escapes, strip_controls};

const MIN_CHARS: usize = 6;
/// Anything shorter turns up inside hashes and numbers by chance, so it must be a whole word.
const MIN_BYTES_INSIDE_A_WORD: usize = 8;
const MIN_BYTES_ACROSS_LINES: usize = 16;
const FILTER_BITS: u32 = 16;

static REMEMBERED: RwLock<Index> =
    RwLock::new(Index { filter: [0; _], by_ending: BTreeMap::new(), in_utf16: BTreeMap::new() });

/// From now on every [`Redactor`](crate::Redactor) in this process removes `secret`: plain, URL-encoded, JSON-escaped,
/// and in base64 of either alphabet at any alignment. A value of fewer than six characters is ignored.
pub fn remember_secret(secret: &str) {
    let secret = strip_controls(secret);
    let secret = secret.trim();
    if secret.chars().count() < MIN_CHARS || PLACEHOLDER.contains(secret) {
        return;
    }
    let secret = &Arc::from(secret);
    let plain = escapes::spellings(secret).into_iter().map(|text| Spelling::new(&text, Edges::Exact, secret));
    let spellings: Vec<_> = plain.chain(base64_spellings(secret)).collect();
    let mut index = REMEMBERED.write().unwrap_or_else(PoisonError::into_inner);
    spellings.into_iter().for_each(|spelling| index.insert(spelling));
    if !secret.is_ascii() {
        let orders = [u16::to_le_bytes, u16::to_be_bytes];
        index.in_utf16.extend(orders.map(|order| (secret.encode_utf16().flat_map(order).collect(), secret.clone())));
    }
}

/// The remembered secrets that stand in `bytes` in some spelling, also as UTF-16.
pub fn remembered_in(bytes: &[u8]) -> BTreeSet<String> {
    let index = REMEMBERED.read().unwrap_or_else(PoisonError::into_inner);
    let mut found: BTreeSet<_> = index.in_utf16_beyond_ascii(bytes).map(str::to_owned).collect();
    let mut note = |_, spelling: &Spelling| found.extend([spelling.of.to_string()]);
    index.search(bytes, &mut note);
    if bytes.contains(&0) {
        index.search(&bytes.iter().copied().filter(|byte| *byte != 0).collect::<Vec<_>>(), &mut note);
    }
    found
}

pub fn is_in_utf16_beyond_ascii(bytes: &[u8]) -> bool {
    REMEMBERED.read().unwrap_or_else(PoisonError::into_inner).in_utf16_beyond_ascii(bytes).next().is_some()
}

pub fn find(text: &[u8], found: &mut Vec<Span>) {
    REMEMBERED.read().unwrap_or_else(PoisonError::into_inner).search(text, |span, _| found.push(span));
}

/// Spellings by their last four bytes. Unlike an automaton, it grows without being rebuilt and stays a few
/// hundred bytes a token.
struct Index {
    /// A bit for each hashed ending, which spares almost every position the look-up.
    filter: [u64; (1 << FILTER_BITS) / 64],
    by_ending: BTreeMap<u32, Vec<Spelling>>,
    /// The few secrets that are not ASCII, in both byte orders.
    in_utf16: BTreeMap<Vec<u8>, Arc<str>>,
}

#[derive(PartialEq)]
struct Spelling {
    /// Without line breaks, which the search skips: `base64` and terminals wrap long lines.
    bytes: Box<[u8]>,
    edges: Edges,
    of: Arc<str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Edges {
    Exact,
    /// Whether the digit before, and the digit after, hold some bits of the secret.
    Base64 {
        before: bool,
        after: bool,
    },
}

impl Index {
    fn insert(&mut self, spelling: Spelling) {
        if spelling.bytes.len() < MIN_CHARS {
            return;
        }
        let ending = spelling.bytes.iter().copied().fold(0, roll);
        let (word, bit) = filter_slot(ending);
        self.filter[word] |= bit;
        let known = self.by_ending.entry(ending).or_default();
        if !known.contains(&spelling) {
            known.reserve_exact(1);
            known.push(spelling);
        }
    }

    fn search(&self, text: &[u8], mut found: impl FnMut(Span, &Spelling)) {
        if self.by_ending.is_empty() {
            return;
        }
        let mut ending = 0;
        for (at, &byte) in text.iter().enumerate().filter(|&(_, &byte)| !is_line_break(byte)) {
            ending = roll(ending, byte);
            for spelling in self.ending_in(ending) {
                spelling.ending_at(text, at + 1).into_iter().for_each(|span| found(span, spelling));
            }
        }
    }

    fn in_utf16_beyond_ascii(&self, bytes: &[u8]) -> impl Iterator<Item = &str> {
        let found = self.in_utf16.iter().filter(move |(spelling, _)| memchr::memmem::find(bytes, spelling).is_some());
        found.map(|(_, secret)| &**secret)
    }

    fn ending_in(&self, ending: u32) -> &[Spelling] {
        let (word, bit) = filter_slot(ending);
        if self.filter[word] & bit == 0 {
            return &[];
        }
        self.by_ending.get(&ending).map_or(&[], Vec::as_slice)
    }
}

impl Spelling {
    fn new(text: &str, edges: Edges, of: &Arc<str>) -> Self {
        Self { bytes: text.bytes().filter(|&byte| !is_line_break(byte)).collect(), edges, of: of.clone() }
    }

    fn ending_at(&self, text: &[u8], end: usize) -> Option<Span> {
        let start = self.start(&text[..end])?;
        let Edges::Base64 { before, after } = self.edges else {
            let is_word = ends_at_word_break(&text[..start]) && !text.get(end).is_some_and(u8::is_ascii_alphanumeric);
            return (is_word || self.bytes.len() >= MIN_BYTES_INSIDE_A_WORD).then_some(start..end);
        };
        let is_digit = |byte: Option<&u8>| byte.is_some_and(|&byte| is_base64(byte) || is_base64_url(byte));
        let start = start - usize::from(before && is_digit(text[..start].last()));
        let end = end + usize::from(after && is_digit(text.get(end)));
        Some(start..end + run(head(&text[end..], 2), |byte| byte == b'='))
    }

    fn start(&self, text: &[u8]) -> Option<usize> {
        let may_wrap = self.bytes.len() >= MIN_BYTES_ACROSS_LINES;
        let mut backwards = text.iter().enumerate().rev().filter(|&(_, &byte)| !(may_wrap && is_line_break(byte)));
        self.bytes.iter().rev().try_fold(text.len(), |_, expected| {
            backwards.next().filter(|&(_, byte)| byte == expected).map(|(at, _)| at)
        })
    }
}

/// For each of the three alignments, the digits that depend on the secret alone.
fn base64_spellings(secret: &Arc<str>) -> Vec<Spelling> {
    let mut all = Vec::new();
    for offset in 0..3 {
        let shifted = [&[0; 2][..offset], secret.as_bytes()].concat();
        let own_digits = (offset * 8).div_ceil(6)..shifted.len() * 8 / 6;
        let edges = Edges::Base64 { before: offset > 0, after: !shifted.len().is_multiple_of(3) };
        let standard = &STANDARD_NO_PAD.encode(&shifted)[own_digits.clone()];
        let url_safe = &URL_SAFE_NO_PAD.encode(&shifted)[own_digits];
        let in_a_url = &standard.replace('+', "%2B").replace('/', "%2F");
        all.extend([standard, url_safe, in_a_url].map(|digits| Spelling::new(digits, edges, secret)));
    }
    all
}

fn roll(ending: u32, byte: u8) -> u32 {
    ending << 8 | u32::from(byte)
}

fn filter_slot(ending: u32) -> (usize, u64) {
    let hash = ending.wrapping_mul(0x9e37_79b1) >> (u32::BITS - FILTER_BITS);
    (hash as usize / 64, 1 << (hash % 64))
}

fn is_line_break(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
