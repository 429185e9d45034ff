//! What the adapter is sent, and how its reply is read.

use a2a_base::json::{self, Object};
use a2a_base::{Text, text};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use reqwest::StatusCode;
use serde_json::{Value, json};

use crate::contract::{Answer, CauseKind, FileContent, Job, Outcome, OutputFile, Run, ask};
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
    let reply = json::parse(a2a_base::disk::encoding::decode(body).as_deref().map_or(body, str::as_bytes));
    let words = reply.as_ref().and_then(json::error_text);
    if !status.is_success() {
        let words = words.or_else(|| status.canonical_reason().map(Into::into)).unwrap_or_default();
        return Outcome::failed(text!("adapter_status", status = status.as_u16(), words = words));
    }
    let Some(Value::Object(mut reply)) = reply else { return Outcome::failed(text!("adapter_reply_not_json")) };
    let output = json::take(&mut reply, "output");
    let succeeded = if reply.contains_key("success") { json::flag(&reply, "success") } else { output.is_some() };
    if !succeeded {
        if reply.contains_key("success") {
            run.cause(CauseKind::Declined);
        }
        let words = ["error", "reason"].into_iter().find_map(|name| json::error_text(reply.get(name)?));
        let words = words.or_else(|| json::error_text(&reply.into()));
        return Outcome::failed(words.map_or_else(|| text!("adapter_gave_no_reason"), |words| Text::verbatim(&words)));
    }
    match output {
        Some(Value::Object(output)) => Outcome::Answered(read_output(output, job)),
        Some(Value::String(text)) => Outcome::Answered(Answer { text, ..Answer::default() }),
        Some(data) => Outcome::Answered(Answer { parts: vec![data_part(data)], ..Answer::default() }),
        None => Outcome::Answered(Answer::default()),
    }
}

fn read_output(mut output: Object, job: &Job) -> Answer {
    let mut requests = take_list(&mut output, "artifacts");
    let more: Vec<_> =
        take_list(&mut output, "artifact_writes").into_iter().filter(|r| !requests.contains(r)).collect();
    requests.extend(more);
    // Contents never go into a completion, so a part that carries some is a write request too.
    let (carrying, mut parts): (Vec<_>, Vec<_>) = take_list(&mut output, "parts").into_iter().partition(has_content);
    requests.extend(carrying);
    let mut defect = None;
    let readings = requests.into_iter().enumerate().map(read_write_request);
    let files =
        readings.filter_map(|reading| reading.map_err(|reason| defect.get_or_insert(reason).clone()).ok()).collect();

    // An adapter cannot reach the platform, so any artifact id that it gives is invented.
    json::take(&mut output, "artifact_refs");
    parts.retain(|part| part["type"] != "artifact_ref");

    let text = take_text(&mut output, "text").unwrap_or_default();
    let summary = take_text(&mut output, "summary").filter(|summary| !summary.trim().is_empty());
    let question = match json::take(&mut output, "input_required") {
        Some(Value::String(question)) => Some(question).filter(|question| !question.trim().is_empty()),
        asks => asks.filter(|asks| *asks == true).map(|_| text.clone()),
    };
    if !output.is_empty() {
        parts.push(data_part(output.into()));
    }
    let mut answer = Answer { text, summary, parts, files, defect, ..Answer::default() };
    if let Some(question) = question {
        ask(&mut answer, &question, job);
    }
    answer
}

fn read_write_request((index, request): (usize, Value)) -> Result<OutputFile, Text> {
    let number = index + 1;
    let unusable = || text!("adapter_artifact_unusable", number = number);
    let Value::Object(mut request) = request else { return Err(unusable()) };
    let content = match (take_text(&mut request, "content_text"), take_text(&mut request, "content_base64")) {
        (text, Some(encoded)) if text.as_ref().is_none_or(String::is_empty) => {
            FileContent::Bytes(agent2agent::decode_base64(&encoded).ok_or_else(unusable)?)
        }
        (text, _) => FileContent::Text(text.ok_or_else(unusable)?),
    };
    Ok(OutputFile {
        filename: json::string(&request, "filename").unwrap_or_else(|| format!("artifact-{number}")),
        title: json::string(&request, "title"),
        summary: json::string(&request, "summary"),
        artifact_type: json::string(&request, "artifact_type"),
        mime_type: json::string(&request, "mime_type"),
        content,
    })
}

fn has_content(part: &Value) -> bool {
    let has = |name| part.as_object().and_then(|part| json::field(part, name)).is_some();
    has("content_text") || has("content_base64")
}

fn data_part(data: Value) -> Value {
    json!({"type": "data", "data": data})
}

fn take_list(object: &mut Object, name: &str) -> Vec<Value> {
    match json::take(object, name) {
        Some(Value::Array(items)) => items,
        single => single.into_iter().collect(),
    }
}

fn take_text(object: &mut Object, name: &str) -> Option<String> {
    json::take(object, name).map(|value| match value {
        Value::String(text) => text,
        other => format!("{other:#}"),
    })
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
