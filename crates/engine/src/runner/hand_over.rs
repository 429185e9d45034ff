//! Gives a finished task's report to the peer that sent it.

use std::io;

use a2a_base::{disk, text};
use a2a_redact::Redacted;
use agent2agent::server::{self, Answer, TurnEnd};
use agent2agent::{File, Link, Part};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::Runner;
use crate::store::report::Report;

/// Puts the answer in the server's store, so that the journal can let go of it. The function returned tells the peer.
pub async fn hand_over(runner: &Runner, task_id: &str, report: &mut Report) -> impl FnOnce() + use<> {
    let (peer_link, was_cancelled) = match runner.state.borrow().tasks.get(task_id) {
        Some(task) => (task.peer_link.clone(), task.cancel.is_cancelled()),
        None => (None, false),
    };
    let listener = peer_link.and_then(|peer_link| peer_link.take_listener());
    if report.failure.is_none() && listener.as_ref().is_some_and(oneshot::Sender::is_closed) {
        report.fail(&text!("peer_result_too_late"));
    }
    let mut completed = None;
    if report.failure.is_none() {
        let (folder, id, finished) = (runner.dir.shared_tasks(), task_id.to_owned(), report.clone());
        let storing = move || {
            let answer = contents(&finished)?;
            server::store_turn(&folder, &id, &answer).map(|()| TurnEnd::Answered(answer))
        };
        match disk::blocking(storing).await {
            Ok(outcome) => completed = Some(outcome),
            Err(error) => report.fail(&text!("peer_result_not_stored", error = error)),
        }
    }
    let failed = || TurnEnd::Failed { reason: report.reason_to_send().cloned().unwrap_or_default().into_string() };
    let outcome = completed.or(was_cancelled.then_some(TurnEnd::Canceled)).unwrap_or_else(failed);
    move || drop(listener.map(|listener| listener.send(outcome)))
}

/// A peer may read only the first artifact, so its text holds the notes and the names of the files too.
fn contents(report: &Report) -> io::Result<Answer> {
    let (mut contents, mut passages) = (Answer::default(), Vec::new());
    for file in &report.files {
        let (name, media_type) = (Some(file.info.filename.to_string()), Some(file.info.mime_type.to_string()));
        contents.parts.push(Part::File(File { name, media_type, bytes: file.read()? }));
    }
    if let Some(answer) = &report.answer {
        passages.push(answer.words().to_string());
        for part in answer.parts.iter().map(|part| read_part(json!(part))) {
            match part {
                Part::Text(text) => passages.extend((!passages.contains(&text)).then_some(text)),
                other => contents.parts.push(other),
            }
        }
        passages.push(Redacted::join(&answer.notes, "\n").into_string());
        contents.question = answer.question.as_ref().map(ToString::to_string);
    }
    let names = contents.parts.iter().filter_map(|part| match part {
        Part::File(file) => file.name.as_deref(),
        Part::Link(link) => Some(link.url.as_str()),
        Part::Text(_) | Part::Data(_) => None,
    });
    let names = names.collect::<Vec<_>>().join(", ");
    passages.extend((!names.is_empty()).then(|| text!("peer_files", names = names).to_string()));
    passages.retain(|passage| !passage.is_empty());
    contents.parts.insert(0, Part::Text(passages.join("\n\n")));
    Ok(contents)
}

/// A part in the platform's shape. One that says more than its Agent2Agent twin could is passed whole, as data.
fn read_part(mut part: Value) -> Part {
    let has_only = |keys: &[&str]| {
        part.as_object().is_some_and(|fields| fields.keys().all(|key| key == "type" || keys.contains(&key.as_str())))
    };
    let string = |key: &str| part[key].as_str().map(str::to_owned);
    match (string("type").as_deref(), string("text"), string("url")) {
        (Some("text"), Some(text), _) if has_only(&["text"]) => Part::Text(text),
        (Some("file"), _, Some(url)) if has_only(&["url", "filename", "mime_type"]) => {
            Part::Link(Link { name: string("filename"), media_type: string("mime_type"), url })
        }
        (Some("data"), ..) if has_only(&["data"]) && !part["data"].is_null() => Part::Data(part["data"].take()),
        _ => Part::Data(part),
    }
}
