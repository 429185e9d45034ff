//! From the endings of remote tasks to one outcome.

use a2a_base::{Problem, Text, text};
use agent2agent::client::{self, Banner, Ending};
use serde_json::json;

use crate::contract::{Answer, CauseKind, FanOut, FileContent, Job, MAX_FILES, Outcome, OutputFile, ask, refusal};

const LONGEST_REASON: usize = 600;

/// What one agent is called before the owner, and before the requester.
pub struct Names {
    pub own: String,
    pub public: String,
}

/// What one agent made of the job.
#[derive(Debug)]
pub enum Reply {
    Answer(Answer),
    Question(Answer),
    Failed(Text),
    NotStarted(Problem),
}

impl Reply {
    /// `draft` is what came with a question.
    pub fn of(ending: Ending, draft: client::Answer, job: &Job) -> Self {
        let given = |reason: &str| match reason.trim() {
            "" => text!("remote_no_reason"),
            reason => Text::verbatim(reason).shortened(LONGEST_REASON),
        };
        Self::Failed(match ending {
            Ending::Completed(answer) => match refusal(&answer.text) {
                Some(reason) => text!("remote_rejected", reason = given(reason)),
                None => return Self::Answer(read(answer)),
            },
            Ending::InputRequired { question, .. } => {
                let mut answer = read(draft);
                ask(&mut answer, &question, job);
                return Self::Question(answer);
            }
            Ending::Empty => text!("remote_empty"),
            Ending::AuthRequired { reason } => text!("remote_auth_required", reason = given(&reason)),
            Ending::Failed { reason } => text!("remote_failed", reason = given(&reason)),
            Ending::ReplyTimeout => text!("remote_reply_timeout"),
            Ending::Disconnected => text!("remote_disconnected"),
            Ending::TurnCap { reason } | Ending::Rejected { reason } => {
                text!("remote_rejected", reason = given(&reason))
            }
            Ending::Canceled => text!("remote_canceled"),
        })
    }

    pub fn with_note(mut self, note: Option<Text>) -> Self {
        if let Self::Answer(answer) | Self::Question(answer) = &mut self {
            answer.notes.extend(note);
        }
        self
    }
}

pub fn cause_of(ending: &Ending) -> Option<CauseKind> {
    match (ending, ending.banner()) {
        (Ending::Rejected { .. }, _) => Some(CauseKind::Declined),
        (Ending::TurnCap { .. }, _) => Some(CauseKind::TurnLimit),
        (Ending::Disconnected, _) => Some(CauseKind::Lost),
        (Ending::Completed(answer), _) => refusal(&answer.text).map(|_| CauseKind::Declined),
        (_, Some(Banner::Login)) => Some(CauseKind::Login),
        (_, Some(Banner::Quota)) => Some(CauseKind::Quota),
        (_, Some(Banner::Refused)) => Some(CauseKind::RequestRejected),
        (_, Some(Banner::Unavailable)) => Some(CauseKind::Overloaded),
        _ => None,
    }
}

/// `replies` holds each agent's names, and its reply unless another's answer came first.
pub fn combine(mode: FanOut, replies: Vec<(Names, Option<Reply>)>) -> Outcome {
    let is_alone = replies.len() == 1;
    let nothing_ran = replies.iter().all(|(_, reply)| matches!(reply, Some(Reply::NotStarted(_))));
    let (mut answers, mut questions, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (name, reply) in replies {
        match reply {
            Some(Reply::Answer(answer)) => answers.push((name.public, answer)),
            Some(Reply::Question(question)) => questions.push((name.public, question)),
            Some(Reply::NotStarted(problem)) if nothing_ran => return Outcome::NotStarted(problem),
            Some(Reply::NotStarted(problem)) => failures.push((name, problem.cause)),
            Some(Reply::Failed(reason)) if is_alone => return Outcome::failed(reason),
            Some(Reply::Failed(reason)) => failures.push((name, reason)),
            None => {}
        }
    }
    if mode == FanOut::All || answers.is_empty() {
        answers.append(&mut questions);
    }
    if answers.is_empty() {
        return Outcome::failed(text!("remote_all_failed", reasons = listed(&failures)));
    }
    if !is_alone && (mode == FanOut::All || answers.len() > 1) {
        return Outcome::Answered(labelled(answers, &failures));
    }
    let (name, mut answer) = answers.swap_remove(0);
    answer.notes.extend((!is_alone).then(|| text!("note_remote_first", agent = name)));
    Outcome::Answered(answer)
}

fn read(answer: client::Answer) -> Answer {
    let links = answer.links.iter().take(MAX_FILES).map(|link| match &link.name {
        Some(name) => format!("{name}: {}", link.url),
        None => link.url.clone(),
    });
    let passages: Vec<_> = [answer.text].into_iter().chain(answer.remark).chain(links).collect();
    let files = answer.files.into_iter().zip(1..).map(|(file, number)| OutputFile {
        filename: file.name.unwrap_or_else(|| format!("file-{number}")),
        mime_type: file.media_type,
        content: FileContent::Bytes(file.bytes),
        ..OutputFile::default()
    });
    Answer {
        text: passages.join("\n\n").trim().to_owned(),
        parts: answer.data.into_iter().map(|data| json!({"type": "data", "data": data})).collect(),
        files: files.collect(),
        notes: Vec::from_iter((!answer.links.is_empty()).then(|| text!("note_remote_links"))),
        ..Answer::default()
    }
}

fn labelled(answers: Vec<(String, Answer)>, failures: &[(Names, Text)]) -> Answer {
    // The task waits for a reply only if nobody has answered.
    let questions = answers.iter().map(|(name, answer)| Some(format!("{name}: {}", answer.question.as_ref()?)));
    let question = questions.collect::<Option<Vec<_>>>().map(|questions| questions.join("\n"));
    let mut all = Answer { question, ..Answer::default() };
    let mut sections = Vec::new();
    for (name, Answer { text, mut parts, mut files, notes, .. }) in answers {
        sections.push(format!("## {name}\n\n{text}"));
        parts.iter_mut().for_each(|part| part["agent"] = name.as_str().into());
        files.iter_mut().for_each(|file| file.summary = Some(format!("{name}: {}", file.filename)));
        all.parts.append(&mut parts);
        all.files.append(&mut files);
        all.notes.extend(notes.iter().map(|note| text!("remote_labelled", agent = name, words = note)));
    }
    if !failures.is_empty() {
        // Their reasons can hold the owner's balance or gateway.
        tracing::warn!("{}", listed(failures));
        let names: Vec<_> = failures.iter().map(|(name, _)| name.public.as_str()).collect();
        sections.push(format!("## {}\n\n- {}", text!("remote_failed_heading"), names.join("\n- ")));
        all.notes.push(text!("note_remote_some_failed", agents = names.join(", ")));
    }
    Answer { text: sections.join("\n\n"), ..all }
}

fn listed(failures: &[(Names, Text)]) -> Text {
    let lines = failures.iter().map(|(name, reason)| text!("remote_labelled", agent = name.own, words = reason));
    let lines = lines.map(|line| line.map(|words| format!("- {words}")));
    lines.reduce(|above, line| text!("remote_lines", above = above, line = line)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use a2a_base::problem;

    fn reply(ending: Ending) -> Reply {
        Reply::of(ending, client::Answer::default(), &Job::of(Default::default()))
    }

    fn completed(text: &str) -> Reply {
        reply(Ending::Completed(client::Answer { text: text.into(), ..client::Answer::default() }))
    }

    fn combined(mode: FanOut, replies: [Reply; 2]) -> Outcome {
        let names = |name: &str| Names { own: name.into(), public: name.into() };
        combine(mode, ["one", "two"].map(names).into_iter().zip(replies.map(Some)).collect())
    }

    #[test]
    fn a_refusal_is_no_success_and_a_question_counts_only_for_want_of_one() {
        let question = || reply(Ending::InputRequired { question: "哪个？".into(), task_id: "t".into() });
        let text = |replies| match combined(FanOut::First, replies) {
            Outcome::Answered(answer) => answer.text,
            other => panic!("{other:?}"),
        };
        assert_eq!(text([question(), completed("好")]), "好");
        assert_eq!(text([completed("A2A_REFUSE: no tool"), question()]), "哪个？");
    }

    #[test]
    fn a_fan_out_waits_for_a_reply_only_if_nobody_has_answered() {
        let question = || reply(Ending::InputRequired { question: "哪个？".into(), task_id: "t".into() });
        let asked = |replies| match combined(FanOut::All, replies) {
            Outcome::Answered(answer) => answer.question,
            other => panic!("{other:?}"),
        };
        assert_eq!(asked([question(), question()]).unwrap(), "one: 哪个？\ntwo: 哪个？");
        assert_eq!(asked([question(), completed("好")]), None);
    }

    #[test]
    fn a_banner_and_a_refusal_name_their_cause_and_any_other_failure_names_none() {
        let failed = |reason: &str| cause_of(&Ending::Failed { reason: reason.into() });
        assert_eq!(failed("⚠️ Provider authentication failed: no key"), Some(CauseKind::Login));
        assert_eq!(failed("⏱️ The model provider is rate-limiting requests."), Some(CauseKind::Quota));
        assert_eq!(failed("it went wrong"), None);
        assert_eq!(cause_of(&Ending::Rejected { reason: "no".into() }), Some(CauseKind::Declined));
    }

    #[test]
    fn a_task_may_be_tried_again_only_if_no_agent_has_seen_it() {
        let down = || Reply::NotStarted(problem!(Executor, "remote_forbids", url = "u"));
        assert!(matches!(combined(FanOut::All, [down(), down()]), Outcome::NotStarted(_)));
        assert!(matches!(combined(FanOut::All, [down(), reply(Ending::Empty)]), Outcome::Failed(_)));
    }
}
