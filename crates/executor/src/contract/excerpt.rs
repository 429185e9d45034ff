//! The start of something long, cut so that no half of a secret gets past the redactor.
//!
//! Whoever cuts does not know every secret. So the cut keeps a margin, the redactor sees it, and only then is it
//! dropped, together with any half of a secret in it.

use a2a_redact::Redactor;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Longer than any secret that holds a space or a line break, but for private keys, which are known by their start.
const MARGIN: usize = 8 << 10;

/// Not redacted yet, and so readable only through [`Self::redacted`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    head: Value,
    /// Set if the whole is longer than may be shown. `head` is a string then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cut: Option<Cut>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Cut {
    shown: usize,
    whole: usize,
}

impl Excerpt {
    /// Shows at most `shown` bytes.
    pub fn of_text(text: &str, shown: usize) -> Self {
        let head = text[..text.floor_char_boundary(shown + MARGIN)].into();
        Self { head, cut: (text.len() > shown).then_some(Cut { shown, whole: text.len() }) }
    }

    /// A value that fits keeps its shape. Any other becomes the start of its JSON.
    pub fn of(value: &Value, shown: usize) -> Self {
        if let Value::String(text) = value {
            return Self::of_text(text, shown);
        }
        let text = value.to_string();
        if text.len() <= shown { Self { head: value.clone(), cut: None } } else { Self::of_text(&text, shown) }
    }

    /// What may be shown, and the size of the whole if that is not all. `name` is that of the field that held it, which
    /// can mark it as a secret.
    pub fn redacted(&self, name: &str, redactor: &Redactor) -> (Value, Option<u64>) {
        let field = redactor.redact_json(json!({name: self.head}));
        let value = field.as_object().and_then(|field| field.values().next()).cloned().unwrap_or_default();
        let (Some(Cut { shown, whole }), Some(text)) = (self.cut, value.as_str()) else { return (value, None) };
        let safe = if whole > shown + MARGIN { without_margin(text) } else { text };
        let kept = &safe[..safe.floor_char_boundary(shown)];
        let is_all = whole <= shown + MARGIN && kept.len() == text.len();
        (kept.into(), (!is_all).then_some(whole as u64))
    }
}

/// Counted from the end of the redacted text, which may have shrunk. A word that reaches the cut goes whole.
fn without_margin(text: &str) -> &str {
    let before_last_word = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_+/=.%~".contains(c));
    &text[..text.floor_char_boundary(text.len().saturating_sub(MARGIN)).min(before_last_word.len())]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> (String, Option<u64>) {
        let (value, whole) = Excerpt::of_text(text, 100).redacted("result", &Redactor::default());
        (value.as_str().unwrap().to_owned(), whole)
    }

    #[test]
    fn no_piece_of_a_secret_shows_wherever_the_cut_falls() {
        let (phrase, long) = ("QQ excerpt QQ test QQ phrase", "QQ7".repeat(4000));
        [phrase, &long].into_iter().for_each(a2a_redact::remember_secret);
        // Colours vanish in redaction, which brings the cut into view.
        for filler in ["word", "\x1b[0m"] {
            for secret in [phrase, &long] {
                for at in (70..110).chain(MARGIN + 70..MARGIN + 110).step_by(4) {
                    let (text, _) = shown(&format!("{} {secret} {}", filler.repeat(at / 4), "and so ".repeat(2000)));
                    assert!(!text.contains('Q') && text.len() <= 100, "{at}: {text}");
                }
            }
        }
    }

    #[test]
    fn a_long_text_shows_its_start_and_its_size_and_a_short_one_is_whole() {
        assert_eq!(shown(&"好".repeat(100_000)), ("好".repeat(33), Some(300_000)));
        assert_eq!(shown(&"好".repeat(34)), ("好".repeat(33), Some(102)));
        assert_eq!(shown("好"), ("好".into(), None));
        assert!(serde_json::to_string(&Excerpt::of(&json!(["a".repeat(1 << 20)]), 100)).unwrap().len() < MARGIN + 200);
    }
}
