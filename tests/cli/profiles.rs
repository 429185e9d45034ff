use a2a_local_platform::{NewTask, TaskState};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene};

/// A profile whose token stays where it is, so that no keychain is involved.
async fn inline_profile(scene: &Scene) -> Value {
    let mut profile = scene.official_profile().await;
    profile["keep_token_inline"] = json!(true);
    profile
}

#[tokio::test]
async fn the_official_runtimes_profile_runs_in_every_layout_and_encoding() {
    let scene = Scene::unpaired().await;
    let profile = inline_profile(&scene).await;
    let key = format!("{AGENT}/{}", profile["runtime_id"].as_str().unwrap());
    let windows = |layout: Value| format!("\u{feff}{layout:#}").replace('\n', "\r\n");
    let files = [
        windows(json!({"active_profile": key, "profiles": {&key: profile}})).into_bytes(),
        windows(json!({"profiles": [profile]})).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::GBK.encode(&profile.to_string()).0.into_owned(),
    ];
    for content in files {
        scene.write("runtime.json", &content);
        let mut runtime = scene.sandbox.spawn(["start", "--api-base", &scene.platform.api_base()]);
        let id = scene.send("hi");

        assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
        assert_eq!(scene.ledger_of(&id).await[0]["local_executor"], json!({"type": "cursor", "ref": "光标"}));
        runtime.terminate().wait().await.ok();
        assert_eq!(std::fs::read(scene.path("runtime.json")).unwrap(), content);
    }
}

#[tokio::test]
async fn a_broken_file_is_located_never_quoted_or_overwritten_and_stops_no_running_agent() {
    let scene = Scene::unpaired().await;
    let whole = format!("{:#}", inline_profile(&scene).await);
    scene.write("runtime.json", &whole);
    let mut runtime = scene.start();
    scene.ended(&scene.send("before")).await;
    let broken = whole.replace(&format!("{}\",", scene.token()), &format!("{}\"，", scene.token()));
    scene.write("runtime.json", &broken);

    for command in ["status", "doctor", "start", "logs", "executor set http --url localhost:1", "profiles add-local x"]
    {
        let output = scene.run(command).await.fails().says("line 5, column");
        assert!(!output.to_string().contains(&scene.token()[..8]), "{output}");
    }
    assert_eq!(std::fs::read_to_string(scene.path("runtime.json")).unwrap(), broken);
    runtime.wait_for_output("line 5, column").await;
    assert_eq!(scene.ended(&scene.send("after")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_name_reaches_the_running_process_survives_pairing_again_and_can_be_taken_back() {
    let scene = Scene::paired().await;
    scene.use_adapter(&[]).await;
    let listed = async || scene.run("profiles list --json").await.ok().json()[0]["agent_name"].clone();
    let rename = async |name: &str| scene.sandbox.run(["profiles", "rename", "ag_1", name]).await;
    let (platforms, _runtime) = (listed().await, scene.sandbox.spawn(["start"]));
    scene.ended(&scene.send("first")).await;

    rename("\u{3000}写作 助手 ").await.ok().says("“写作 助手”");
    let status = async || scene.run("status --json").await.json();
    a2a_tests::eventually_async("the new name", async || status().await["agent_name"] == "写作 助手").await;
    assert_eq!(status().await["today"], serde_json::json!({"tasks": 1, "cost_usd": null, "tokens": null}));
    for unfit in ["two\nlines", "\u{1b}[31m", &"长".repeat(81)] {
        rename(unfit).await.fails().says("one line of at most 80 characters");
    }
    scene.run("profiles rename nobody x").await.fails().says("nobody");

    scene.sandbox.pair(&scene.platform, "ag_1").await;
    assert_eq!(listed().await, "写作 助手");
    rename("").await.ok();
    assert_eq!(listed().await, platforms);
}

#[tokio::test]
async fn processes_that_write_at_once_lose_nothing() {
    let scene = Scene::unpaired().await;
    let writers: Vec<_> =
        (0..8).map(|number| scene.sandbox.spawn(["profiles", "add-local", &format!("本地{number}")])).collect();
    for mut writer in writers {
        writer.wait().await.ok();
    }
    assert_eq!(scene.run("profiles list --json").await.ok().json().as_array().unwrap().len(), 8);
    scene.run("profiles add-local desk").await.ok().says("--agent-id desk");
}

#[tokio::test]
async fn start_all_runs_every_agent_those_paired_later_too_and_a_second_start_names_the_holder() {
    let scene = Scene::paired().await;
    scene.sandbox.pair(&scene.platform, "ag_2").await;
    scene.use_adapter(&[]).await;
    let runtime = scene.sandbox.spawn(["start", "--all"]);
    scene.ended(&scene.send("first")).await;
    // Added whole, since an agent with no executor would call the default adapter's port, which is not this test's.
    let elsewhere = Scene::unpaired().await;
    elsewhere.sandbox.pair(&scene.platform, "ag_3").await;
    elsewhere.use_adapter(&[]).await;
    elsewhere.run("token move inline").await.ok();
    let mut file = scene.profiles();
    file["profiles"].as_object_mut().unwrap().extend(elsewhere.profiles()["profiles"].as_object().unwrap().clone());
    scene.write("runtime.json", file.to_string());

    for agent in ["ag_2", "ag_3"] {
        assert_eq!(scene.ended(&scene.platform.enqueue(agent, NewTask::new("hi"))).await.state, TaskState::Completed);
    }
    for command in ["start", "start --agent-id ag_1", "start --all"] {
        scene.run(command).await.fails().says(&format!("a2a-runtime, process {}", runtime.pid()));
    }
}

#[tokio::test]
async fn start_all_takes_over_an_agent_when_its_process_ends() {
    let scene = Scene::paired().await;
    scene.sandbox.pair(&scene.platform, "ag_2").await;
    scene.use_adapter(&[]).await;
    let mut first = scene.sandbox.spawn(["start", "--agent-id", AGENT]);
    first.wait_for_output("Online").await;
    let mut second = scene.sandbox.spawn(["start", "--all"]);
    second.wait_for_output("is running already").await;

    first.kill().wait().await;

    scene.more(a2a_local_platform::Route::Pull, 2).await;
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn the_active_profile_can_be_changed_and_a_busy_one_is_not_removed_by_accident() {
    let scene = Scene::paired().await;
    scene.sandbox.pair(&scene.platform, "ag_2").await;
    scene.use_adapter(&[]).await;
    assert_eq!(scene.run("status --json").await.json()["agent_id"], "ag_2");
    scene.run("profiles use ag_1").await.ok();
    let _runtime = scene.start();
    let id = scene.send_held().await;

    scene.run("profiles remove ag_1").await.fails().says("--force");
    scene.run("profiles remove ag_1 --force").await.ok();
    scene.release();

    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
    scene.run("logs --agent-id ag_1").await.ok().says("task_started");
    scene.run("status --profile ag_9/x").await.fails().says("profiles list");
}
