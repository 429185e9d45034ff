use a2a_local_platform::{Fault, Route};
use a2a_tests::{ReservedPort, Sandbox};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene};

async fn next_step(scene: &Scene) -> Value {
    let report = scene.run("doctor --json").await.fails().json();
    let steps: Vec<_> = report["checks"].as_array().unwrap().iter().map(|check| &check["step"]).collect();
    assert_eq!(steps, ["profile", "token", "network", "credential", "executor", "runtime"]);
    json!([
        report["next_step"]["code"],
        report["next_step"]["command"].as_str().is_some_and(|command| command.contains(" pair "))
    ])
}

#[tokio::test]
async fn doctor_names_the_first_failure_and_asks_for_a_code_only_when_one_is_needed() {
    let (scene, port) = (Scene::unpaired().await, ReservedPort::new());
    assert_eq!(next_step(&scene).await, json!(["not_paired", true]));

    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene.run(&format!("executor set http --url {}", port.url())).await.ok();
    scene.platform.inject(Route::Status, Fault::Portal(403), 1);
    assert_eq!(next_step(&scene).await, json!(["platform_unreachable", false]));
    assert_eq!(next_step(&scene).await, json!(["adapter_unreachable", false]));

    scene.use_adapter(&[]).await;
    scene.platform.inject(Route::Status, Fault::Status(403), 1);
    assert_eq!(next_step(&scene).await, json!(["not_running", false]));

    [Route::Status, Route::Heartbeat].iter().for_each(|route| scene.platform.inject(*route, Fault::Status(404), 1));
    assert_eq!(next_step(&scene).await, json!(["runtime_rejected", false]));

    let mut runtime = scene.start();
    runtime.wait_for_output("Online").await;
    assert!(scene.run("doctor").await.ok().stdout.ends_with("All is well.\n"));

    scene.platform.revoke(AGENT);
    assert_eq!(next_step(&scene).await, json!(["token_invalid", true]));
    scene.run("doctor").await.says("this same agent");
}

#[tokio::test]
async fn status_doctor_and_a_test_claim_no_task_and_do_not_look_online() {
    let scene = Scene::paired().await;
    scene.send("hi");

    let status = scene.run("status --json").await.fails().json();
    scene.run("doctor").await.fails();
    scene.run("executor test 你好").await.ok().says("done: test-");

    for key in ["agent_id", "runtime_id", "online", "heartbeat", "pull", "executor", "running_tasks"] {
        assert!(!status[key].is_null(), "{key} is missing from {status}");
    }
    assert_eq!([Route::Pull, Route::Heartbeat, Route::Status].map(|route| scene.platform.count(route)), [0, 0, 2]);
    assert_eq!(scene.adapter.payloads()[0]["input"], "你好");
}

#[tokio::test]
async fn logs_shows_the_last_twenty_whole_lines_and_says_where_the_record_is() {
    let scene = Scene::paired().await;
    assert_eq!(scene.run("logs").await.ok().stdout, "No local execution ledger found for this profile.\n");
    assert_eq!(scene.run("logs --json").await.ok().stdout, "[]\n");

    scene.write("logs/ag_1/execution-ledger.jsonl", "[{}]");
    scene.run("logs").await.ok().says("no line that is a JSON object");

    let line =
        |number| json!({"event": "task_completed", "task_run_id": number, "summary": "好\u{1b}[2J\n的"}).to_string();
    scene.write(
        "logs/ag_1/execution-ledger.jsonl",
        (0..30).map(line).collect::<Vec<_>>().join("\n") + "\n{\"event\":\"to",
    );

    let output = scene.run("logs").await.ok();
    assert_eq!(
        (output.stdout.lines().count(), output.stdout.lines().last().unwrap().trim()),
        (20, "task_completed  29  好 的")
    );
    assert!(output.stderr.contains("task_runs"));
    assert_eq!(scene.run("logs --tail 2 --json").await.ok().json()[0]["task_run_id"], 28);

    scene.start().wait_for_output("Online").await;
    assert_eq!(scene.run("logs --tail 1 --json").await.json()[0]["event"], "runtime_started");
}

#[tokio::test]
async fn a_setting_is_checked_stored_and_taken_up_by_a_running_process() {
    let scene = Scene::paired().await;
    scene.run("config set pull_idle_seconds 86400").await.ok();
    let _runtime = scene.start();
    scene.more(Route::Pull, 1).await;

    scene.run("config set pull_idle_seconds -1").await.fails().says("from 0.01");
    scene.run("config set nonsense 1").await.fails().says("config list");
    scene.run("config set pull-idle-seconds 0.1").await.ok();

    assert_eq!(scene.run("config get pull_idle_seconds").await.ok().stdout, "0.1\n");
    assert_eq!(scene.run("config list --json").await.ok().json()["keep_files_days"], 7);
    scene.more(Route::Pull, 3).await;
}

#[tokio::test]
async fn a_mapping_is_checked_saved_before_its_program_exists_and_shown_without_its_secrets() {
    let scene = Scene::paired().await;
    let before = scene.profiles();
    scene.run("executor set claude_cli --cwd no-such-folder").await.fails().says("no-such-folder");
    scene.run("executor set claude_cli --cwd ../workspace --concurrency 33").await.fails().says("1 to 32");
    scene.run("executor set claude_cli --cwd ../workspace --env hush-hush").await.fails().says("NAME=VALUE");
    assert_eq!(scene.profiles(), before);

    let set =
        "executor set claude_cli --cwd ~ --program ./missing --env MY_SETTING=hush-hush --arg --verbose --access shell";
    scene.run(set).await.ok().says("Warning: saved");

    let shown = scene.run("executor show --json").await.ok().json();
    assert_eq!(
        json!([shown["type"], shown["cwd"], shown["args"]]),
        json!(["claude_cli", scene.sandbox.home(), ["--verbose"]])
    );
    assert!(shown["enforcement"].is_string() && !scene.run("executor show").await.ok().stdout.contains("hush"));
    assert!(!scene.profiles().to_string().contains("local_agent_endpoint"));
}

#[tokio::test]
async fn messages_follow_the_systems_language_and_json_keys_do_not() {
    let chinese = Sandbox::new().env("LANG", "zh_CN.UTF-8");
    // macOS takes its language from the system's preferences.
    if cfg!(target_os = "macos") {
        chinese.run(["config", "set", "language", "zh"]).await.ok();
    }
    chinese.run(["status"]).await.fails().says("还没有与任何 Agent 配对");
    chinese.run(["help", "pair"]).await.ok().says("用法");
    chinese.run(["logs", "--tail", "many"]).await.fails().says("不是");
    assert_eq!(chinese.run(["status", "--json"]).await.json()["problems"][0]["code"], "not_paired");

    chinese.run(["config", "set", "language", "en"]).await.ok();
    chinese.run(["status"]).await.fails().says("not paired");
}

#[tokio::test]
async fn a_cap_that_the_executor_cannot_enforce_is_named() {
    let scene = Scene::paired().await;
    let workspace = scene.sandbox.workspace();
    let caps = ["task_cost_cap", "daily_cost_cap", "task_token_cap", "daily_token_cap"];
    let flags = caps.map(|cap| format!("--{} 5", cap.replace('_', "-"))).join(" ");
    for (executor, unenforced) in [
        (format!("claude_cli --cwd {}", workspace.display()), 0),
        (format!("codex --cwd {}", workspace.display()), 2),
        (format!("http --url {}", scene.adapter.url()), 4),
    ] {
        for command in [&format!("executor set {executor} {flags}"), "executor show", "doctor"] {
            let output = scene.run(command).await;
            let is_named = |cap: &str| {
                format!("{}{}", output.stdout, output.stderr).contains(&format!("{cap} cannot be enforced"))
            };
            assert_eq!(
                caps.into_iter().filter(|cap| is_named(cap)).collect::<Vec<_>>(),
                caps[..unenforced],
                "{command}"
            );
        }
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_program_on_the_path_that_says_nothing_is_not_ready() {
    let sandbox = Sandbox::new();
    let program = sandbox.script("desktop/claude", "").await;
    let scene = Scene::within(sandbox.with_path(program.parent().unwrap())).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene.run(&format!("executor set claude_cli --cwd {}", scene.sandbox.workspace().display())).await.ok();

    scene.run("doctor").await.fails().says("desktop/claude gives no answer");
}
