use a2a_local_platform::{Fault, LocalPlatform, Route, TaskState};
use serde_json::json;

use crate::scene::{AGENT, Scene};

async fn pair_with(scene: &Scene, code: &str) -> a2a_tests::Output {
    scene.run(&format!("pair {code} --api-base {} --token-store file", scene.platform.api_base())).await
}

#[tokio::test]
async fn pairing_writes_the_documented_profile_and_shows_no_token() {
    let scene = Scene::unpaired().await;
    let (code, api_base) = (scene.platform.issue_code(AGENT), scene.platform.api_base());
    let (pasted, slashed) = (format!("\u{3000}“{code}”\r\n"), format!("{api_base}/"));
    let arguments = [
        "pair",
        &pasted,
        "--api-base",
        &slashed,
        "--token-store",
        "file",
        "--agent-name",
        "小助",
        "--device-name",
        "笔记本",
    ];

    let output = scene.sandbox.run(arguments).await.ok().says(AGENT);

    assert!(!output.to_string().contains(&scene.token()));
    let request = &scene.platform.requests()[0];
    assert_eq!(request.body, json!({"pairing_token": code, "device_name": "笔记本", "agent_name": "小助"}));
    let (file, key) = (scene.profiles(), format!("{AGENT}/{}", scene.platform.runtime_id(AGENT).unwrap()));
    assert_eq!(
        json!([file["version"], file["active_profile"], file["profiles"][&key]["api_base"]]),
        json!([1, key, api_base])
    );
    let holders = scene.sandbox.files_containing(scene.token());
    assert!(matches!(&holders[..], [only] if only.starts_with(scene.path("tokens"))), "{holders:?}");
}

#[tokio::test]
async fn the_whole_connect_instruction_can_be_pasted_and_an_ambiguous_one_spends_nothing() {
    let scene = Scene::unpaired().await;
    let (code, api_base) = (scene.platform.issue_code(AGENT), scene.platform.api_base());
    let instruction =
        format!("请接入 A2A 平台。\r\n配对码：{code}\r\n执行 `a2a-runtime pair {code} --api-base {api_base}/`。");
    let pair = async |text: String| scene.sandbox.run_with_stdin(["pair", "--token-store", "file"], text).await;

    pair(format!("{instruction}\n旧的配对码：OLD-12345")).await.fails().says("2 different pairing codes");
    pair(format!("{instruction}\nAPI base: http://127.0.0.1:1")).await.fails().says("More than one platform address");
    assert_eq!(scene.platform.count(Route::Attach), 0);
    pair(instruction).await.ok();
}

#[tokio::test]
async fn a_wrong_code_is_explained_and_never_shown() {
    let scene = Scene::unpaired().await;
    let foreign = LocalPlatform::start().await.unwrap().issue_code(AGENT);
    pair_with(&scene, &foreign).await.fails().says("used, expired, or from another environment");

    scene.platform.inject(Route::Attach, Fault::Json(400, json!({"message": ["no such code WRONG-1234"]})), 1);
    let output = pair_with(&scene, "WRONG-1234").await.fails().says("no such code [REDACTED]");
    assert!(!output.to_string().contains("WRONG-1234") && !scene.path("runtime.json").exists());
}

#[tokio::test]
async fn a_code_is_never_sent_twice_and_the_message_says_whether_it_is_spent() {
    let scene = Scene::unpaired().await;
    let code = scene.platform.issue_code(AGENT);
    scene.platform.inject(Route::Attach, Fault::Portal(200), 1);
    scene.platform.inject(Route::Attach, Fault::DropAfter, 1);

    pair_with(&scene, &code).await.fails().says("has not been used");
    pair_with(&scene, &code).await.fails().says("may have been used");
    assert_eq!(scene.platform.count(Route::Attach), 2);
}

#[tokio::test]
async fn the_code_is_not_spent_when_the_token_could_not_be_stored() {
    let scene = Scene::unpaired().await;
    let (code, api_base) = (scene.platform.issue_code(AGENT), scene.platform.api_base());
    if cfg!(target_os = "linux") {
        scene.run(&format!("pair {code} --api-base {api_base}")).await.fails().says("--token-store file");
    }
    scene.write("tokens", "a file where the folder should be");
    pair_with(&scene, &code).await.fails().says("Could not write");
    scene.write("runtime.json", "{");
    pair_with(&scene, &code).await.fails().says("line 1");

    assert_eq!(scene.platform.count(Route::Attach), 0);
}

#[tokio::test]
async fn pairing_again_revives_a_running_agent_with_its_executor_history_and_waiting_result() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let (id, old_token) = (scene.send_held().await, scene.token());
    scene.platform.revoke(AGENT);
    scene.release();
    let status = scene
        .status_until("a waiting result", |status| {
            status["awaiting_delivery"] == 1 && status["state"] == "needs_attention"
        })
        .await;
    assert_eq!(json!([status["online"], status["problems"][0]["code"]]), json!([false, "token_invalid"]));

    scene.sandbox.pair(&scene.platform, AGENT).await.says("executor and history are kept");

    assert_eq!((scene.ended(&id).await.state, scene.runs_of(&id)), (TaskState::Completed, 1));
    assert_eq!(scene.ended(&scene.send("more")).await.state, TaskState::Completed);
    assert_eq!(scene.ledger_of(&id).await.len(), 3);
    assert_eq!(scene.profiles()["profiles"].as_object().unwrap().len(), 1);
    assert!(scene.sandbox.files_containing(old_token).is_empty());
}
