//! Finds a mark, such as `A2A_REFUSE`, that an agent has set in its answer.

/// What stands before and after the first `mark` that starts a line outside a quotation or code.
/// Models like to set it in bold, and Chinese ones to follow it with a full-width colon.
pub(super) fn split_at_mark<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let text = text.trim_start();
    let (mut at, mut open_fence) = (0, None);
    for line in text.split_inclusive('\n') {
        let (before, rest) = text.split_at(at);
        at += line.len();
        if let Some(opening) = open_fence {
            let closes = fence(line).is_some_and(|fence| fence.starts_with(opening) && fence == line.trim());
            open_fence = open_fence.filter(|_| !closes);
            continue;
        }
        open_fence = fence(line);
        let is_indented_code = line.starts_with("    ") || line.starts_with('\t');
        if is_indented_code || !undressed(line).starts_with(mark) {
            continue;
        }
        let after = &undressed(rest)[mark.len()..];
        if !after.trim_start_matches('_').starts_with(|c: char| c.is_ascii_alphanumeric()) {
            let after = after.trim_start_matches(['*', '_', ' ']).trim_start_matches([':', '：']);
            return Some((before, after.trim_start_matches('*').trim()));
        }
    }
    None
}

fn undressed(line: &str) -> &str {
    line.trim_start().trim_start_matches(['#', ' ']).trim_start_matches(['*', '_'])
}

/// The run of backticks or tildes with which a line opens or closes a block of code.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let (run, rest) = line.split_at(line.len() - line.trim_start_matches(sign).len());
    (run.len() >= 3 && !rest.contains('`')).then_some(run)
}
