//! Steps for the transcript, from the shapes in which agents keep them.

use std::time::Duration;

use a2a_base::json;
use jiff::Timestamp;
use serde_json::Value;
use tokio::process::Command;

use super::TurnRecord;
use crate::contract::{Deed, Run};
use crate::process::ask;

const PATIENCE: Duration = Duration::from_secs(20);

/// A message's or a result's content, which is a text or a list of blocks. A picture is only named.
pub fn words_in(content: &Value) -> String {
    match content {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().map(words_in).collect::<Vec<_>>().join("\n"),
        block => match (block["text"].as_str(), block["type"].as_str()) {
            (Some(text), _) => text.to_owned(),
            (None, Some(kind)) => format!("[{kind}]"),
            (None, None) => block.to_string(),
        },
    }
}

/// A model writes a call's arguments as the text of their JSON, and not always rightly.
pub fn arguments_in(written: &Value) -> Value {
    written.as_str().and_then(|text| json::parse(text.as_bytes())).unwrap_or_else(|| written.clone())
}

/// Runs a script of ours over an agent's own store, reports the steps that it prints, and gives its other lines.
///
/// The script's last argument is the `position` after which to go on. For each message it prints that, `at` in
/// milliseconds, and `content`, with `calls` or with `call` and `is_error`. It may stop early, with a
/// line that has only `position` and `"more": true`.
pub async fn read_stored_steps(
    script: impl Fn() -> Option<Command>,
    record: &mut TurnRecord,
    run: &Run,
) -> Option<Vec<Value>> {
    record.lacks_steps = true;
    loop {
        let (mut command, before) = (script()?, record.steps_read);
        command.arg(before.to_string());
        let reply = ask(command, PATIENCE, true).await.ok().filter(|reply| reply.exit.succeeded())?;
        let (mut others, mut has_more) = (Vec::new(), false);
        for line in reply.stdout.lines().filter_map(|line| json::parse(line.as_bytes())) {
            match line["position"].as_u64() {
                Some(position) => {
                    record.steps_read = position;
                    report(&line, run);
                    has_more = line["more"] == true;
                }
                None => others.push(line),
            }
        }
        if !has_more || record.steps_read == before {
            record.lacks_steps = false;
            return Some(others);
        }
    }
}

fn report(message: &Value, run: &Run) {
    let at = message["at"].as_i64().and_then(|at| Timestamp::from_millisecond(at).ok()).unwrap_or_else(Timestamp::now);
    let words = words_in(&message["content"]);
    if let Some(call) = message["call"].as_str() {
        return run.did(at, Deed::returned(call, &words, message["is_error"] == true));
    }
    if !words.trim().is_empty() {
        run.did(at, Deed::said(&words));
    }
    for call in message["calls"].as_array().into_iter().flatten() {
        let [id, tool] = ["id", "name"].map(|field| call[field].as_str().unwrap_or_default());
        run.did(at, Deed::called(id, tool, &arguments_in(&call["arguments"])));
    }
}
