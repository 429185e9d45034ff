//! How an agent says that it has not done the task.

use super::mark::split_at_mark;

const REFUSAL_MARK: &str = "A2A_REFUSE";

/// The reason: what follows the mark, or else what stands before it.
pub fn refusal(answer: &str) -> Option<&str> {
    // An answer that opens with the mark has nothing to quote it in, so there backticks only dress it.
    let dressed = || {
        let rest = answer.trim().strip_prefix('`')?.strip_prefix(REFUSAL_MARK)?;
        Some(rest.trim_start_matches('`').strip_prefix([':', '：'])?.trim_matches('`').trim())
    };
    let (before, after) = match split_at_mark(answer, REFUSAL_MARK) {
        Some(split) => split,
        None => return dressed(),
    };
    Some(if after.is_empty() { before.trim() } else { after })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_counts_at_the_start_of_any_line() {
        for answer in [
            "抱歉，我无法完成。\n\nA2A_REFUSE: 缺少日期范围",
            "抱歉。\r\n**A2A_REFUSE：** 缺少日期范围\r\n",
            "A2A_REFUSE 缺少日期范围",
            "A2A_REFUSE缺少日期范围",
            "```\nx\n```\n## A2A_REFUSE\n缺少日期范围",
            "```x``` is code\nA2A_REFUSE: 缺少日期范围",
            "`A2A_REFUSE: 缺少日期范围`",
            "缺少日期范围\nA2A_REFUSE",
        ] {
            assert_eq!(refusal(answer), Some("缺少日期范围"), "{answer}");
        }
    }

    #[test]
    fn a_mark_that_is_quoted_or_in_code_is_only_text() {
        for answer in [
            "> A2A_REFUSE: x",
            "It said:\n“A2A_REFUSE: x”",
            "```\nA2A_REFUSE: x\n```",
            "````md\n```\nA2A_REFUSE: x\n```\n````",
            "~~~\n```\nA2A_REFUSE: x",
            "Like this:\n\n    A2A_REFUSE: x",
            "Like this:\n`A2A_REFUSE: x`",
            "`A2A_REFUSE` is the mark.",
            "Marks:\n* A2A_REFUSE: x",
            "A2A_REFUSED: x",
        ] {
            assert_eq!(refusal(answer), None, "{answer}");
        }
    }
}
