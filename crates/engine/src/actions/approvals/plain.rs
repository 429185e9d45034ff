//! A step's arguments as plain text in which all can be seen. Nothing is left out, and nothing moves what is around it.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

/// A longer blank could push what follows it out of sight.
const WIDEST_BLANK: usize = 40;
const TALLEST_BLANK: usize = 3;
const TAB_WIDTH: usize = 8;
/// Letters and symbols by their category, which fonts draw as nothing.
const BLANK_GLYPHS: [char; 7] = ['\u{115f}', '\u{1160}', '\u{2800}', '\u{3164}', '\u{ffa0}', '\u{fffc}', '\u{1d159}'];

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "ApprovalField")]
#[non_exhaustive]
pub struct Field {
    /// With those above it, as in `changes.0.path`.
    pub name: String,
    pub value: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "ApprovalSpan")]
#[non_exhaustive]
pub struct Span {
    pub text: String,
    /// It stands for characters that cannot be seen, as `⟦U+202E⟧` does.
    pub is_mark: bool,
}

/// A command comes first, ahead of whatever the model says of it.
pub fn fields(arguments: &Value) -> Vec<Field> {
    let mut fields = Vec::new();
    flatten("", arguments, &mut fields);
    fields.sort_by_key(|field| field.name != "command");
    fields
}

pub fn spans(mut text: &str) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    while let Some(first) = text.chars().next() {
        let is_alike = |c: char| if is_blank(first) { is_blank(c) } else { c == first };
        let (run, rest) = text.split_at(text.find(|c| !is_alike(c)).unwrap_or(text.len()));
        match (mark_for(run, first), spans.last_mut()) {
            (Some(text), _) => spans.push(Span { text, is_mark: true }),
            (None, Some(last)) if !last.is_mark => last.text += run,
            (None, _) => spans.push(Span { text: run.to_owned(), is_mark: false }),
        }
        text = rest;
    }
    spans
}

/// Controls, marks of direction and width, odd spaces, what is drawn over another character, and what Unicode lacks.
pub fn is_unseen(c: char) -> bool {
    !is_blank(c) && !c.is_ascii_graphic() && (c.escape_debug().len() > 1 || BLANK_GLYPHS.contains(&c))
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\n')
}

fn mark_for(run: &str, first: char) -> Option<String> {
    let named = |c: char| match run.matches(c).count() {
        0 => None,
        1 => Some(format!("U+{:04X}", c as u32)),
        count => Some(format!("U+{:04X}×{count}", c as u32)),
    };
    if !is_blank(first) {
        return is_unseen(first).then(|| named(first)).flatten().map(|name| format!("⟦{name}⟧"));
    }
    let (breaks, width) = (run.matches('\n').count(), run.len() + run.matches('\t').count() * (TAB_WIDTH - 1));
    (breaks > TALLEST_BLANK || width > WIDEST_BLANK).then(|| {
        let names = Vec::from_iter([' ', '\t', '\n'].into_iter().filter_map(named)).join(" ");
        // A line break ends a command or a comment, so one stays.
        format!("⟦{names}⟧{}", if breaks > 0 { "\n" } else { "" })
    })
}

fn flatten(name: &str, value: &Value, fields: &mut Vec<Field>) {
    let below = |step: &str| {
        let step: String = spans(step).into_iter().map(|span| span.text.replace('\n', "⟦U+000A⟧")).collect();
        if name.is_empty() { step } else { format!("{name}.{step}") }
    };
    match value {
        Value::Object(inner) if !inner.is_empty() => {
            inner.iter().for_each(|(step, value)| flatten(&below(step), value, fields));
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().enumerate().for_each(|(at, item)| flatten(&below(&at.to_string()), item, fields));
        }
        Value::String(text) => fields.push(Field { name: name.to_owned(), value: spans(text) }),
        other => fields.push(Field { name: name.to_owned(), value: spans(&other.to_string()) }),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn joined(spans: &[Span]) -> String {
        spans.iter().map(|span| span.text.as_str()).collect()
    }

    #[test]
    fn what_cannot_be_seen_is_named_and_all_else_stays_as_it_is() {
        let ordinary = "if a:\n\tprint('你好，\\n \"é\" 🙂')\n\n\n        b";
        assert_eq!(spans(ordinary), [Span { text: ordinary.into(), is_mark: false }]);
        for (text, shown) in [
            ("ls #\u{202e}x\u{2066}", "ls #⟦U+202E⟧x⟦U+2066⟧"),
            ("rm x\r\x1b[2Kls", "rm x⟦U+000D⟧⟦U+001B⟧[2Kls"),
            ("a\u{200b}\u{200b}\u{a0}\u{3164}\u{e0041}\u{fe0f}", "a⟦U+200B×2⟧⟦U+00A0⟧⟦U+3164⟧⟦U+E0041⟧⟦U+FE0F⟧"),
            ("a\u{2028}b\u{336}\0", "a⟦U+2028⟧b⟦U+0336⟧⟦U+0000⟧"),
            (&format!("ls{}; rm x", " ".repeat(500)), "ls⟦U+0020×500⟧; rm x"),
            (&format!("ls #{}rm x", " \n".repeat(90)), "ls #⟦U+0020×90 U+000A×90⟧\nrm x"),
        ] {
            assert_eq!(joined(&spans(text)), shown);
        }
    }

    #[test]
    fn every_argument_is_a_field_and_the_command_is_the_first() {
        let long = "x;".repeat(100_000);
        let arguments = json!({"why\n\u{202e}": [{"a": 1}, []], "command": long});
        let shown = Vec::from_iter(fields(&arguments).into_iter().map(|field| (field.name, joined(&field.value))));
        let expected = [("command", &*long), ("why⟦U+000A⟧⟦U+202E⟧.0.a", "1"), ("why⟦U+000A⟧⟦U+202E⟧.1", "[]")];
        assert_eq!(shown, expected.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }
}
