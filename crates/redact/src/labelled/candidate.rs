//! The stretch of text after a name, which may be a secret.

use super::extent::Extent;
use crate::scan::{Span, head};

/// A value is judged by this much of it, and read further only to be removed.
pub const JUDGED_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub text: &'a [u8],
    pub start: usize,
    pub extent: Extent,
}

impl<'a> Value<'a> {
    /// The start of the value, and what follows that.
    pub fn judged(&self) -> (&'a [u8], &'a [u8]) {
        let rest = &self.text[self.start..];
        rest.split_at(self.extent.length(head(rest, JUDGED_BYTES)))
    }

    pub fn span(&self) -> Span {
        self.start..self.start + self.extent.length(&self.text[self.start..])
    }

    /// In `"password=" + password + "&"`, the quote after the name closes a string.
    pub fn is_between_strings(&self) -> bool {
        matches!(
            self.judged().0,
            [b' ' | b',' | b';' | b')' | b']' | b'}' | b'>', ..] | [b'+' | b'.', .., b'+' | b'.' | b')' | b';']
        )
    }
}
