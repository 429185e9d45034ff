use a2a_base::Language;
use serde_json::json;

use super::*;

/// The bytes 0, 255 and 1.
const ENCODED: &str = "AP8B";

fn read(input: Value) -> Input {
    Input::of(&Task { input, ..Task::default() }).unwrap()
}

fn file(name: &str) -> Value {
    json!({"type": "file", "filename": name, "content_base64": ENCODED})
}

fn names(input: &Input) -> Vec<&str> {
    input.files.iter().map(|file| file.name.as_str()).collect()
}

#[test]
fn each_way_of_writing_a_file_gives_its_bytes_and_keeps_them_out_of_the_words() {
    let url = format!("data:image/png;base64,{ENCODED}");
    for (input, name) in [
        (file("a.png"), "a.png"),
        (json!([file("a.png")]), "a.png"),
        (json!({"order": {"items": [{"photo": file("a.png")}]}}), "a.png"),
        (json!({"attachments": [{"fileName": "a.png", "content_text": "", "contentBase64": ENCODED}]}), "a.png"),
        (json!({"photo": {"name": "a.png", "encoding": "base64", "content": ENCODED}}), "a.png"),
        (json!({"message": {"parts": [{"raw": ENCODED, "filename": "a.png"}]}}), "a.png"),
        (json!({"parts": [{"kind": "file", "file": {"bytes": ENCODED, "name": "a.png"}}]}), "a.png"),
        (json!({"files": [{"filename": "a.png", "content_base64": url}]}), "a.png"),
        (json!({"content": [{"type": "image", "data": ENCODED, "mimeType": "image/png"}]}), "file.png"),
        (
            json!([{"type": "image", "source": {"type": "base64", "media_type": "image/jpeg", "data": ENCODED}}]),
            "file.jpeg",
        ),
        (json!({"content": [{"type": "image_url", "image_url": {"url": url}}]}), "file.png"),
    ] {
        let read = read(input.clone());
        assert_eq!((names(&read), &read.files[0].bytes[..]), (vec![name], &[0, 255, 1][..]), "{input}");
        assert!(read.text.contains(name) && !read.text.contains(ENCODED), "{}", read.text);
    }
    let text =
        read(json!({"parts": [{"type": "file", "filename": "a.csv", "content_text": "甲,乙\r\n", "title": "表"}]}));
    assert_eq!((text.files[0].text(), text.files[0].media_type.as_str()), (Some("甲,乙\r\n"), "text/csv"));
    assert!(text.text.contains('表'));
}

#[test]
fn what_only_resembles_a_file_stays_in_the_words() {
    for input in [
        json!({"name": "Li", "raw": "some text"}),
        json!({"name": "disk", "bytes": "1024"}),
        json!({"content_type": "text/plain", "raw": "good time"}),
        json!({"text": "Why does this not decode?", "base64": "a$"}),
        json!({"type": "file", "filename": "a.png", "url": "https://example.com/a.png"}),
        json!({"type": "document", "content": "Dear Li"}),
        json!({"example": {"reply": {"artifacts": [{"filename": "a.png", "content_base64": ENCODED}]}}}),
        json!("data:image/png;base64,AP8B is what my page shows"),
    ] {
        let task = Task { input, ..Task::default() };
        let read = Input::of(&task).unwrap();
        assert_eq!((read.text, read.files), (task.input_text(), Vec::new()));
    }
}

#[test]
fn names_lead_nowhere_else_hide_nothing_instruct_no_agent_and_never_clash() {
    let wanted = [
        "../../etc/passwd",
        "C:\\x\\图.png",
        "..",
        ".mcp.json",
        "-rf",
        "NUL.txt",
        "a\n:b",
        "Claude.local.md",
        "A",
        "a",
    ];
    let safe =
        ["passwd", "图.png", "file", "_.mcp.json", "_-rf", "_NUL.txt", "a__b", "Claude.local.md.txt", "A", "2-a"];
    assert_eq!(names(&read(wanted.map(file).into())), safe);
    assert!(read(file(&"长".repeat(500))).files[0].name.len() < 250);
}

#[test]
fn a_file_beyond_the_limits_or_damaged_fails_the_task_unless_it_is_only_in_the_context() {
    let too_many: Value = (0..=100).map(|number| file(&number.to_string())).collect();
    let too_large = json!({"filename": "big.txt", "content_text": "x".repeat((25 << 20) + 1)});
    let damaged = json!({"filename": "cut.png", "content_base64": "AP8B…"});
    for (value, words) in [(too_many, "100 files"), (too_large, "big.txt"), (damaged, "cut.png")] {
        let reason = Input::of(&Task { input: value.clone(), ..Task::default() }).unwrap_err();
        assert!(reason.get(Language::En).contains(words), "{reason}");
        let context = Input::of(&Task { context: value, ..Task::default() }).unwrap().context.unwrap();
        assert!(context.contains("left out") && context.len() < 20_000);
    }
}

#[test]
fn files_beside_the_input_and_in_the_context_are_taken_too_and_a_repeated_one_once() {
    let Value::Object(other_fields) = json!({"attachments": [file("b.png")]}) else { unreachable!() };
    let context = json!({"history": [{"parts": [file("a.png"), file("c.png")]}]});
    let input = Input::of(&Task { input: file("a.png"), context, other_fields, ..Task::default() }).unwrap();
    assert_eq!(names(&input), ["a.png", "b.png", "c.png"]);
    assert!(!format!("{:?}{:?}", input.fields, input.context).contains(ENCODED));
}

#[test]
fn fields_beside_the_input_are_passed_on_without_the_platforms_credentials() {
    let fields = json!({"title": "周报", "none": null, "leaseToken": "x", "runtime": {"id": 1, "runtimeToken": "x"}});
    let Value::Object(other_fields) = fields else { unreachable!() };
    let fields = Input::of(&Task { other_fields, ..Task::default() }).unwrap().fields.unwrap();
    assert_eq!(fields.parse::<Value>().unwrap(), json!({"title": "周报", "runtime": {"id": 1}}));
    assert_eq!(read("hi".into()).fields, None);
}
