//! What the adapter is sent, and how its reply is read.

use std::borrow::Cow;

use a2a_base::disk::encoding;
use a2a_base::{Text, json, text};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::StatusCode;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::raw::{Members, parse_if_cheap};
use crate::contract::{Answer, CauseKind, FileContent, Job, MOST_BYTES_IN_PARTS, Outcome, OutputFile, Run, ask};
use crate::input::{Input, WITHHELD_FIELDS};

pub fn payload(job: &Job, input: Input) -> Value {
    let task = &job.task;
    let mut payload = task.other_fields.clone();
    for withheld in WITHHELD_FIELDS {
        json::take(&mut payload, withheld);
    }
    let mut payload = Value::Object(payload);
    payload["task_run_id"] = json!(task.id);
    payload["task_type"] = json!(task.task_type);
    payload["conversation_id"] = json!(task.conversation_id);
    payload["input"] = task.input.clone();
    payload["context"] = task.context.clone();
    payload["platform"] = json!(job.source);
    let files = input.files.into_iter().map(|file| {
        json!({"filename": file.name, "mime_type": file.media_type, "content_base64": BASE64_STANDARD.encode(file.bytes)})
    });
    for (name, list) in [("input_files", files.collect()), ("input_data", input.data)] {
        if !list.is_empty() {
            payload[name] = list.into();
        }
    }
    payload
}

pub fn read_reply(status: StatusCode, body: &[u8], job: &Job, run: &Run) -> Outcome {
    let decoded = encoding::decode(body);
    let is_damaged = decoded.is_none();
    let decoded = decoded.unwrap_or_else(|| String::from_utf8_lossy(body));
    let mended = json::without_lone_surrogates(decoded.trim_start_matches('\u{feff}'));
    let whole = serde_json::from_str::<&RawValue>(&mended).ok();
    let reply = whole.and_then(Members::of);
    if !status.is_success() {
        let parsed = reply.map(|reply| reply.parsed().into()).or_else(|| parse_if_cheap(whole?));
        let words = parsed.as_ref().and_then(json::error_text);
        let words = words.or_else(|| status.canonical_reason().map(Into::into)).unwrap_or_default();
        run.http_status(status.as_u16());
        return Outcome::failed(text!("adapter_status", status = status.as_u16(), words = words));
    }
    let Some(mut reply) = reply else { return Outcome::failed(text!("adapter_reply_not_json")) };
    let (output, reply) = (reply.take("output"), reply.parsed());
    let succeeded = if reply.contains_key("success") { json::flag(&reply, "success") } else { output.is_some() };
    if !succeeded {
        if reply.contains_key("success") {
            run.cause(CauseKind::Declined);
        }
        let words = ["error", "reason"].into_iter().find_map(|name| json::error_text(reply.get(name)?));
        let words = words.or_else(|| json::error_text(&reply.into()));
        return Outcome::failed(words.map_or_else(|| text!("adapter_gave_no_reason"), |words| Text::verbatim(&words)));
    }
    let mut answer = output.map(|output| read_output(output, job)).unwrap_or_default();
    answer.notes.extend((is_damaged || matches!(mended, Cow::Owned(_))).then(|| text!("note_reply_mended")));
    Outcome::Answered(answer)
}

fn read_output(whole: &RawValue, job: &Job) -> Answer {
    let Some(mut output) = Members::of(whole) else {
        return match serde_json::from_str(whole.get()) {
            Ok(text) => Answer { text, ..Answer::default() },
            Err(_) => with_parts(&[&data_part(whole)]),
        };
    };
    let mut requests: Vec<_> = output.take_list("artifacts").into_iter().map(Members::of).collect();
    let more = output.take_list("artifact_writes").into_iter().map(Members::of);
    requests.extend(more.filter(|request| !requests.contains(request)).collect::<Vec<_>>());
    let mut parts = Vec::new();
    for part in output.take_list("parts") {
        match Members::of(part) {
            // Contents never go into a completion, so a part that carries some is a write request too.
            Some(part) if part.get("content_text").or(part.get("content_base64")).is_some() => {
                requests.push(Some(part))
            }
            // An adapter cannot reach the platform, so any artifact id that it gives is invented.
            Some(part) if part.get("type").is_some_and(|kind| kind.get() == "\"artifact_ref\"") => {}
            _ => parts.push(part.get()),
        }
    }
    output.take("artifact_refs");
    let mut defect = None;
    let readings = requests.into_iter().enumerate().map(read_write_request);
    let files =
        readings.filter_map(|reading| reading.map_err(|reason| defect.get_or_insert(reason).clone()).ok()).collect();

    let text = output.take_text("text").unwrap_or_default().into_owned();
    let summary = output.take_text("summary").filter(|summary| !summary.trim().is_empty()).map(Cow::into_owned);
    let question = match output.take("input_required").and_then(parse_if_cheap) {
        Some(Value::String(question)) => Some(question).filter(|question| !question.trim().is_empty()),
        asks => asks.filter(|asks| *asks == true).map(|_| text.clone()),
    };
    let other_fields = (!output.is_empty()).then(|| data_part(&output));
    parts.extend(other_fields.as_deref());
    let mut answer = Answer { text, summary, files, defect, ..with_parts(&parts) };
    if let Some(question) = question {
        ask(&mut answer, &question, job);
    }
    answer
}

fn read_write_request((index, request): (usize, Option<Members>)) -> Result<OutputFile, Text> {
    let number = index + 1;
    let unusable = || text!("adapter_artifact_unusable", number = number);
    let mut request = request.ok_or_else(unusable)?;
    let content = match (request.take_text("content_text"), request.take_text("content_base64")) {
        (text, Some(encoded)) if text.as_deref().is_none_or(str::is_empty) => {
            // The usual spelling needs no copy.
            let bytes = BASE64_STANDARD.decode(&*encoded).ok().or_else(|| agent2agent::decode_base64(&encoded));
            FileContent::Bytes(bytes.ok_or_else(unusable)?)
        }
        (text, _) => FileContent::Text(text.ok_or_else(unusable)?.into_owned()),
    };
    let request = request.parsed();
    Ok(OutputFile {
        filename: json::string(&request, "filename").unwrap_or_else(|| format!("artifact-{number}")),
        title: json::string(&request, "title"),
        summary: json::string(&request, "summary"),
        artifact_type: json::string(&request, "artifact_type"),
        mime_type: json::string(&request, "mime_type"),
        content,
    })
}

/// Parts that are too large or too deep to parse stay text.
fn with_parts(parts: &[&str]) -> Answer {
    let list = format!("[{}]", parts.join(","));
    match (list.len() <= MOST_BYTES_IN_PARTS).then(|| serde_json::from_str(&list).ok()).flatten() {
        Some(parts) => Answer { parts, ..Answer::default() },
        None => Answer { large_parts: Some(list), ..Answer::default() },
    }
}

fn data_part(json: &(impl std::fmt::Display + ?Sized)) -> String {
    format!(r#"{{"type":"data","data":{json}}}"#)
}

#[cfg(test)]
mod tests {
    use super::*;
    use a2a_base::Language;

    fn read_reply(status: StatusCode, body: &[u8]) -> Outcome {
        super::read_reply(status, body, &Job::of(Default::default()), &Run::new().0)
    }

    #[test]
    fn a_question_is_the_answer_to_a_task_of_the_platform_and_the_summary_says_how_to_reply() {
        for output in [json!({"input_required": "哪一年？"}), json!({"text": "哪一年？", "input_required": true})]
        {
            let answer = answer(output);
            assert_eq!((answer.text.as_str(), answer.question.as_deref()), ("哪一年？", Some("哪一年？")));
            assert!(answer.notes[0].get(Language::En).contains("send it again") && answer.parts.is_empty());
        }
        assert_eq!(answer(json!({"text": "t", "input_required": false})).question, None);
    }

    fn answer(output: Value) -> Answer {
        match read_reply(StatusCode::OK, json!({"success": true, "output": output}).to_string().as_bytes()) {
            Outcome::Answered(answer) => answer,
            other => panic!("{other:?}"),
        }
    }

    fn reason(status: u16, body: impl ToString) -> String {
        match read_reply(StatusCode::from_u16(status).unwrap(), body.to_string().as_bytes()) {
            Outcome::Failed(failure) => failure.reason.get(Language::En).to_owned(),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn write_requests_are_read_from_both_keys_and_each_only_once() {
        let report = json!({"filename": "a.md", "artifactType": "report", "content_text": "甲"});
        let answer = answer(json!({
            "artifacts": [report], "artifact_writes": [report, {"filename": "b.bin", "content_base64": "AAE="}],
        }));
        let contents: Vec<_> = answer.files.iter().map(|file| &file.content).collect();
        assert_eq!(contents, [&FileContent::Text("甲".into()), &FileContent::Bytes(vec![0, 1])]);
        assert_eq!(answer.files[0].artifact_type.as_deref(), Some("report"));
    }

    #[test]
    fn summary_parts_and_other_fields_pass_on_but_invented_artifact_ids_do_not() {
        let answer = answer(json!({
            "text": "t", "summary": "s", "score": 3, "artifact_refs": [{"artifact_id": "art_fake"}],
            "parts": [{"type": "json", "value": 1}, {"type": "artifact_ref", "artifact_id": "art_fake"}],
        }));
        assert_eq!((answer.text.as_str(), answer.summary.as_deref()), ("t", Some("s")));
        assert_eq!(answer.parts, [json!({"type": "json", "value": 1}), json!({"type": "data", "data": {"score": 3}})]);
    }

    #[test]
    fn broken_characters_cost_only_themselves_and_are_admitted() {
        for body in [&br#"{"output": "half \ud83d"}"#[..], b"{\"output\": \"half \xe5\"}"] {
            let Outcome::Answered(answer) = read_reply(StatusCode::OK, body) else { panic!() };
            assert_eq!((&*answer.text, answer.notes), ("half \u{fffd}", vec![text!("note_reply_mended")]));
        }
    }

    #[test]
    fn data_that_is_too_deep_to_parse_is_passed_on_as_it_was_written() {
        let deep = "[".repeat(500) + &"]".repeat(500);
        let Outcome::Answered(answer) = read_reply(StatusCode::OK, format!(r#"{{"output": {deep}}}"#).as_bytes())
        else {
            panic!()
        };
        assert_eq!(answer.large_parts.unwrap(), format!(r#"[{{"type":"data","data":{deep}}}]"#));
    }

    #[test]
    fn each_form_of_failure_gives_its_reason() {
        assert_eq!(reason(200, json!({"success": false, "error": "no disk"})), "no disk");
        assert_eq!(
            reason(200, json!({"success": false, "message": "Error", "error": {"message": "no disk"}})),
            "no disk"
        );
        assert_eq!(reason(200, json!({"success": false, "reason": "no disk"})), "no disk");
        assert!(reason(500, json!({"success": true, "error": "no disk"})).contains("500: no disk"));
        assert!(reason(302, "").contains("302"));
        assert!(reason(200, "<html>").contains("JSON"));
    }

    #[test]
    fn one_unusable_artifact_costs_neither_the_text_nor_the_others() {
        let answer = answer(json!({"text": "t", "artifacts": [{"filename": "empty.md"}, {"content_base64": "_-8"}]}));
        assert!(answer.defect.unwrap().get(Language::En).contains("number 1"));
        assert_eq!((answer.text.as_str(), &answer.files[0].content), ("t", &FileContent::Bytes(vec![0xff, 0xef])));
    }
}
