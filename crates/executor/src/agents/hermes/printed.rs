//! Finds the answer in what `hermes chat -Q` prints. Diffs, warnings and the model's reasoning come first, and the box
//! around the reasoning is never closed. So the answer is found from the end, by the length that the log gives.

const FOOTER: &str = "File-mutation verifier:";

/// `length` is in characters. `None` if the answer cannot be told from the reasoning.
pub fn answer_in(output: &str, length: Option<usize>) -> Option<String> {
    let lines: Vec<_> = output.lines().collect();
    let plain: Vec<_> = lines.iter().map(|line| a2a_redact::strip_controls(line)).collect();
    let mut rest = plain.iter().map(|line| &**line).peekable();
    while let Some(line) = rest.next_if(|line| is_notice(line)) {
        if line.trim() == "┊ review diff" {
            skip_diff(&mut rest);
        }
    }
    let has_reasoning = rest.peek().is_some_and(|line| line.starts_with("┌─ Reasoning "));
    let after_notices = lines.len() - rest.count();
    let start = match length.and_then(|length| start_by_length(&lines, length)) {
        Some(start) if has_reasoning || start <= after_notices => start,
        _ if has_reasoning => return None,
        _ => after_notices,
    };
    Some(plain[start..].join("\n").trim().to_owned())
}

/// Our reader drops the CR of a CRLF, so an answer with those is shorter than its length by one for each line.
fn start_by_length(lines: &[&str], length: usize) -> Option<usize> {
    // A footer about failed writes is added after the length is logged, and after the answer's last blanks are cut.
    let end = lines.iter().rposition(|line| line.contains(FOOTER)).map_or(lines.len(), |at| at.saturating_sub(1));
    let (mut chars, mut nearest) = (0, None);
    for start in (0..end).rev() {
        let line_ends = end - start - 1;
        chars += lines[start].chars().count();
        if chars + line_ends > length {
            break;
        }
        if chars + line_ends == length {
            return Some(start);
        }
        let cut_blanks = if end < lines.len() { 2 } else { 0 };
        if chars + 2 * line_ends + cut_blanks >= length {
            nearest = Some(start);
        }
    }
    nearest
}

fn is_notice(line: &str) -> bool {
    let indented = line.strip_prefix("  ").unwrap_or_default().trim_start();
    line.trim().is_empty()
        || indented.starts_with(['┊', '⚠', '⏱'])
        || line.starts_with("Warning: Unknown toolsets")
        || line.starts_with("↻ Resumed session")
}

/// Counts lines by the hunks' headers, because an answer may itself start with `-` or `+`.
fn skip_diff<'a>(lines: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>) {
    let (mut old, mut new) = (0_usize, 0_usize);
    while let Some(line) = lines.peek() {
        let is_in_hunk = old + new > 0;
        match line.chars().next() {
            Some('-') if is_in_hunk => old = old.saturating_sub(1),
            Some('+') if is_in_hunk => new = new.saturating_sub(1),
            Some(' ') if is_in_hunk => (old, new) = (old.saturating_sub(1), new.saturating_sub(1)),
            _ if line.starts_with("@@ -") => {
                let length = |index| {
                    let range = line.split(' ').nth(index).and_then(|range: &str| range.split_once(','));
                    range.and_then(|(_, length)| length.parse().ok()).unwrap_or(1)
                };
                (old, new) = (length(1), length(2));
            }
            _ if line.starts_with("… omitted ") => (old, new) = (0, 0),
            _ if line.starts_with("\\ No newline") || (line.starts_with("a/") && line.contains(" → ")) => {}
            _ => return,
        }
        lines.next();
    }
}
