//! How an agent ends its turn with a question. A peer's task then waits for the reply; the platform has no such state.

use a2a_base::text;

use super::mark::split_at_mark;
use super::{Answer, Job, Outcome};

/// Offered only to a peer's task, and read only there.
const ASK_MARK: &str = "A2A_ASK";

/// Makes the answer a question. Its text, which may be a draft, gains the question unless it has it.
pub fn ask(answer: &mut Answer, question: &str, job: &Job) {
    let question = match question.trim() {
        "" => text!("remote_question_blank").to_string(),
        question => question.to_owned(),
    };
    if !answer.text.contains(&question) {
        answer.text = format!("{}\n\n{question}", answer.text.trim_end()).trim_start().to_owned();
    }
    answer.question = Some(question);
    if job.task.caller.is_none() {
        answer.notes.push(if job.conversation.is_some() {
            text!("note_remote_asks")
        } else {
            text!("note_remote_asks_once")
        });
    }
}

/// Turns an answer that bears the mark into a question.
pub fn read_ask_mark(mut outcome: Outcome, job: &Job) -> Outcome {
    if let (Outcome::Answered(answer), Some(_)) = (&mut outcome, &job.task.caller)
        && let Some((draft, question)) = split_at_mark(&answer.text.clone(), ASK_MARK)
    {
        answer.text = format!("{}\n\n{question}", draft.trim_end()).trim().to_owned();
        ask(answer, question, job);
    }
    outcome
}

#[cfg(test)]
mod tests {
    use a2a_base::task::{Caller, Task};

    use super::*;

    fn read(text: &str, caller: Option<Caller>) -> (String, Option<String>) {
        let job = Job::of(Task { caller, ..Task::default() });
        match read_ask_mark(Outcome::Answered(Answer { text: text.into(), ..Answer::default() }), &job) {
            Outcome::Answered(answer) => (answer.text, answer.question),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn the_mark_asks_at_the_start_of_any_line_and_leaves_the_text() {
        for (text, left) in [
            ("A2A_ASK: 哪一年？", "哪一年？"),
            ("草稿\n**A2A_ASK**：哪一年？\n", "草稿\n\n哪一年？"),
            ("```\nx\n```\nA2A_ASK\n哪一年？", "```\nx\n```\n\n哪一年？"),
        ] {
            assert_eq!(read(text, Some(Caller::default())), (left.into(), Some("哪一年？".into())));
        }
    }

    #[test]
    fn a_mark_that_is_quoted_or_in_a_task_of_the_platform_is_only_text() {
        for text in ["> A2A_ASK: x", "```\nA2A_ASK: x\n```", "Write A2A_ASK: x", "`A2A_ASK: x`", "A2A_ASKED: x"] {
            assert_eq!(read(text, Some(Caller::default())), (text.into(), None));
        }
        assert_eq!(read("A2A_ASK: x", None), ("A2A_ASK: x".into(), None));
    }
}
