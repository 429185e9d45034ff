//! Judges a turn. Success takes a final record, an answer that is not empty, and no error in the exit code.

use a2a_base::i18n::followed_by;
use a2a_base::{Language, Problem, Text, problem, text};

use super::{Ending, ModelError, Phase, Turn, TurnRecord};
use crate::contract::{Answer, Cause, CauseKind, Failure, Outcome};
use crate::discovery::Kind;
use crate::process::{Exit, first_words, last_words};

pub(super) fn judge(record: TurnRecord, exit: &Exit, turn: &Turn) -> Outcome {
    let (kind, usage, mut notes) = (turn.setup.kind, turn.spent.plus(record.usage), record.notes);
    let (agent, status) = (kind.name, exit.status.map(|status| status.to_string()).unwrap_or_default());
    let denied = Vec::from_iter(record.denied).join(", ");
    let denied = (!denied.is_empty()).then(|| text!("note_tools_denied", tools = denied));
    // A signal after the last record takes nothing from the answer. An error code is the program's word against it.
    let was_killed_late = exit.was_killed() && record.phase != Phase::Working && !record.is_of_a_server;
    let has_crashed = exit.failed() && !was_killed_late && !record.is_of_a_server;
    let (reason, cause, blocks_executor) = match record.ending {
        Some(Ending::Answer(text)) if !has_crashed && !text.trim().is_empty() => {
            notes.extend(was_killed_late.then(|| text!("note_killed_late", agent = agent, status = status)));
            notes.extend(denied);
            return Outcome::Answered(Answer { text, notes, usage, ..Answer::default() });
        }
        Some(Ending::Busy(words)) => {
            return Outcome::NotStarted(problem!(Executor, "agent_busy", agent = agent, words = first_words(&words)));
        }
        Some(Ending::Answer(_)) if !has_crashed => (text!("agent_answer_empty", agent = agent), None, None),
        Some(Ending::Unreadable(reason)) => (reason, None, None),
        Some(Ending::Failed(reason, cause)) => (reason, cause.map(Cause::from), None),
        Some(Ending::Halted(words)) => (text!("agent_error", agent = agent, words = first_words(&words)), None, None),
        Some(Ending::TurnLimit) => (text!("agent_turn_limit", agent = agent), Some(CauseKind::TurnLimit.into()), None),
        Some(Ending::CostCap) => {
            let reason = match turn.setup.mapping.task_cost_cap {
                Some(cap) => text!("task_cost_cap_reached", cap = cap.to_string()),
                None => text!("agent_budget_spent", agent = agent),
            };
            (reason, Some(CauseKind::Cap.into()), None)
        }
        Some(Ending::Error(error)) => {
            let (cause, words) = (error.cause(&turn.requesters_text()), first_words(&error.words));
            let blocker = blocker(kind, cause, &words);
            error.status.and_then(|status| status.try_into().ok()).into_iter().for_each(|it| turn.run.http_status(it));
            let reason = match (&blocker, cause.map(|cause| cause.kind)) {
                (Some(blocker), _) => blocker.to_text(),
                (_, Some(CauseKind::Overloaded)) => text!("agent_overloaded", agent = agent, words = words),
                (_, Some(CauseKind::RequestRejected)) => text!("agent_request_rejected", agent = agent, words = words),
                _ => text!("agent_error", agent = agent, words = words),
            };
            (reason, cause, blocker)
        }
        Some(Ending::Answer(_) | Ending::SessionGone) | None => {
            let words = last_words(&format!("{}\n{}", record.stray.text(), exit.stderr));
            let cause = ModelError::saying(words.get(Language::En)).cause(&turn.requesters_text());
            let reason = text!("agent_ended_badly", agent = agent, status = status, words = words);
            (reason, cause, blocker(kind, cause, &words))
        }
    };
    cause.into_iter().for_each(|cause| turn.run.cause(cause));
    let reason = denied.into_iter().fold(reason, |cause, next| followed_by(&cause, &next));
    Outcome::Failed(Failure { reason, blocks_executor, usage })
}

/// The problem that is sure to fail the next task too.
fn blocker(kind: &Kind, cause: Option<Cause>, words: &Text) -> Option<Problem> {
    let agent = kind.name;
    Some(match cause?.kind {
        CauseKind::Login => {
            problem!(Executor, "agent_login", agent = agent, words = words).with_command(kind.login_command)
        }
        CauseKind::Quota => problem!(Executor, "agent_quota", agent = agent, words = words),
        CauseKind::Region => problem!(Executor, "agent_region", agent = agent, words = words),
        CauseKind::Offline => problem!(Executor, "agent_offline", agent = agent, words = words),
        CauseKind::ModelUnavailable => problem!(Executor, "agent_model_unavailable", agent = agent, words = words),
        _ => return None,
    })
}
