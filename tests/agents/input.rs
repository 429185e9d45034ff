//! What a task brings, as the real agents get it.

use a2a_local_platform::NewTask;
use a2a_tests::{Sandbox, ScriptedModel, http, within};
use serde_json::{Value, json};

use crate::rig::{Rig, tool};

/// One red pixel.
const PICTURE: &str =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
/// `MARK_inside`
const NOTES: &str = "TUFSS19pbnNpZGU=";

pub fn with_files(text: &str) -> NewTask {
    let file = |name, content| json!({"type": "file", "filename": name, "content_base64": content});
    NewTask::new(json!({"parts": [text, file("../a.png", PICTURE), file("CLAUDE.md", NOTES)]}))
}

/// For an agent whose tool of this name reads the file at `path`.
pub async fn opens_an_inline_file(rig: &Rig, reading_tool: &str, taught_marks: &[String]) {
    let read = tool(reading_tool, json!({"path": rig.input_folder("inline").join("files/CLAUDE.md.txt")}));
    let recalled = rig.completed(with_files(&format!("{read}[[recall]]")).id("inline")).await.text();
    let marks = recalled.strip_prefix("recall: ").unwrap().split(',');
    assert_eq!(Vec::from_iter(marks.filter(|mark| !taught_marks.iter().any(|taught| taught == mark))), ["MARK_inside"]);
}

/// The images that the model was last shown.
pub fn images(rig: &Rig) -> usize {
    let body = rig.model.requests().pop().unwrap()["body"].to_string();
    body.matches(r#""type":"image""#).count() + body.matches(r#""type":"input_image""#).count()
}

#[tokio::test]
async fn claude_code_opens_inline_files_and_reads_the_fields_beside_the_input() {
    let model = ScriptedModel::start().await;
    let rig = Rig::start(Sandbox::new().with_claude(&model), model, "claude_cli --cwd WORKSPACE").await;
    let path = |task, name| rig.input_folder(task).join("files").join(name);
    let read = |task, name| tool("Read", json!({"file_path": path(task, name)}));

    let task = with_files(&format!("{}[[recall]]", read("one", "a.png"))).id("one").field("title", "MARK_title");
    assert_eq!(rig.completed(task).await.text(), "recall: MARK_title");
    assert!(images(&rig) == 1 && rig.model_saw(path("one", "a.png").to_str().unwrap()));
    assert!(!rig.model_saw(NOTES) && !rig.model_saw("A2A_ASK"));

    let task = with_files(&format!("{}[[recall]]", read("two", "CLAUDE.md.txt"))).id("two");
    let record = rig.completed(task).await;
    assert_eq!((record.text().as_str(), record.artifacts.len()), ("recall: MARK_inside", 0));
    assert!(!rig.input_folder("two").exists());
}

#[tokio::test]
async fn a_shared_claude_code_opens_a_peers_file_asks_a_question_and_goes_on_with_the_reply() {
    let model = ScriptedModel::start().await;
    let sandbox = Sandbox::new().with_claude(&model);
    sandbox.run(["profiles", "add-local", "desk"]).await.ok();
    sandbox.run(["executor", "set", "claude_cli", "--cwd", sandbox.workspace().to_str().unwrap()]).await.ok();
    let (_server, url) = sandbox.serve().await;
    let send = async |message: Value| {
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}});
        let reply = within("the turn's end", http().post(&url).json(&call).send().await.unwrap().json::<Value>());
        reply.await.unwrap()["result"]["task"].take()
    };

    let asking = send(json!({"parts": [{"text": "MARK_first [[say 草稿如下。\n\n**A2A_ASK：** 哪一年？]]"}]})).await;
    assert_eq!(asking["status"]["state"], "TASK_STATE_INPUT_REQUIRED", "{asking}");
    assert_eq!(asking["status"]["message"]["parts"][0]["text"], "哪一年？");
    assert_eq!(asking["artifacts"][0]["parts"][0]["text"], "草稿如下。\n\n哪一年？");
    assert!(model.requests().iter().any(|request| request["body"].to_string().contains("A2A_ASK: and")));

    let file = sandbox.workspace().join(format!(".a2a-out/.input-{}-2/files/a.txt", asking["id"].as_str().unwrap()));
    let text = format!("{}[[recall]]", tool("Read", json!({"file_path": file})));
    let done =
        send(json!({"taskId": asking["id"], "parts": [{"text": text}, {"raw": NOTES, "filename": "a.txt"}]})).await;
    assert_eq!((&done["id"], &done["status"]["state"]), (&asking["id"], &json!("TASK_STATE_COMPLETED")));
    assert_eq!(done["artifacts"][0]["parts"][0]["text"], "recall: MARK_first,MARK_inside");
    let first_of_the_turn = model.requests().into_iter().find(|request| request["body"].to_string().contains("a.txt"));
    assert!(!first_of_the_turn.unwrap()["body"].to_string().contains("MARK_inside"));
}
