use std::sync::{Arc, Mutex};

use a2a_local_platform::{Fault, LocalPlatform, LoopbackServer, NewTask, Route, TaskState};
use a2a_tests::Sandbox;
use axum::Router;
use axum::body::Body;
use axum::http::{StatusCode, Uri};
use serde_json::json;

use crate::scene::{AGENT, Scene, file};

/// A proxy that notes what it is asked for and reaches nothing.
async fn proxy() -> (LoopbackServer, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let noted = asked.clone();
    let refuse = async move |uri: Uri| {
        noted.lock().unwrap().push(uri.to_string());
        StatusCode::BAD_GATEWAY
    };
    (LoopbackServer::start(0, Router::new().fallback(refuse)).await.unwrap(), asked)
}

/// Pairs the agent `a`, and agrees to all else.
fn agreeable_platform() -> Router {
    Router::new()
        .fallback(async || axum::Json(json!({"runtime_token": "some-token", "runtime_id": "r", "agent_id": "a"})))
}

fn behind(proxy: &LoopbackServer) -> Sandbox {
    ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"]
        .iter()
        .fold(Sandbox::new(), |sandbox, name| sandbox.env(name, proxy.origin()))
}

#[tokio::test]
async fn a_redirect_is_never_followed() {
    let (scene, other) = (Scene::paired().await, LocalPlatform::start().await.unwrap());
    let elsewhere = Fault::Redirect(format!("{}/agent-runtimes/runtime/heartbeat", other.api_base()));
    for route in [Route::Attach, Route::Heartbeat, Route::Status, Route::Pull, Route::Artifact, Route::Complete] {
        scene.platform.inject(route, elsewhere.clone(), 1);
    }
    scene
        .run(&format!("pair ANY-1234 --api-base {} --token-store file", scene.platform.api_base()))
        .await
        .fails()
        .says("redirect");
    let (id, _runtime) = (scene.send_for(json!({"text": "ok", "artifacts": [file("a.md", "a")]})), scene.start());

    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
    assert_eq!(other.requests().len(), 0);
}

#[tokio::test]
async fn the_token_goes_only_to_the_origin_that_issued_it() {
    let (scene, other) = (Scene::paired().await, LocalPlatform::start().await.unwrap());
    scene.run(&format!("start --api-base {}", other.api_base())).await.fails().says("never sent to");

    let own = format!("\"api_base\":\"{}\"", scene.platform.api_base());
    scene.write(
        "runtime.json",
        scene.profiles().to_string().replace(&own, &format!("\"api_base\":\"{}\"", other.api_base())),
    );
    for command in ["start", "status", "doctor"] {
        scene.run(command).await.fails().says("never sent to");
    }
    assert_eq!(other.requests().len(), 0);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn https_works_with_a_trusted_certificate_and_with_no_other() {
    let mut scene = Scene::unpaired().await;
    let front = a2a_tests::TlsFront::start(&scene.sandbox, &scene.platform.api_base()).await;
    let pair = format!("pair {} --api-base {} --token-store file", scene.platform.issue_code(AGENT), front.origin);
    scene.run(&pair).await.fails().says("certificate").says("has not been used");

    scene.sandbox = scene.sandbox.clone().env("SSL_CERT_FILE", &front.authority);
    scene.run(&pair).await.ok();
    scene.use_adapter(&[]).await;
    let _runtime = scene.start();
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_proxy_is_never_used_for_loopback() {
    let (proxy, asked) = proxy().await;
    let scene = Scene::within(behind(&proxy)).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene.run(&format!("executor set http --url {}", scene.adapter.url().replace("127.0.0.1", "localhost"))).await.ok();
    let _runtime = scene.start();

    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    assert_eq!(*asked.lock().unwrap(), [""; 0]);
}

#[tokio::test]
async fn another_machine_is_reached_through_the_proxy_and_over_plain_http_only_if_allowed() {
    let (proxy, asked) = proxy().await;
    let scene = Scene::within(behind(&proxy)).await;
    let pair = "pair ANY-1234 --token-store file --api-base";
    scene.run(&format!("{pair} http://platform.invalid")).await.fails().says("--allow-http");
    let profile = json!({"agent_id": "a", "runtime_id": "r", "api_base": "http://platform.invalid", "runtime_token": "some-token", "keep_token_inline": true, "local_agent_endpoint": scene.adapter.url()});
    scene.write("runtime.json", profile.to_string());
    scene.run("start").await.fails().says("start --allow-http");
    assert_eq!(*asked.lock().unwrap(), [""; 0]);

    scene.run(&format!("{pair} https://platform.invalid")).await.fails();
    scene.run(&format!("{pair} http://platform.invalid --allow-http")).await.fails().says("502");
    let _runtime = scene.sandbox.spawn(["start", "--allow-http"]);
    a2a_tests::eventually("a heartbeat at the proxy", || asked.lock().unwrap().len() >= 3).await;

    let routes = ["attach-via-pairing", "heartbeat"]
        .map(|route| format!("http://platform.invalid/agent-runtimes/runtime/{route}"));
    assert_eq!(asked.lock().unwrap()[..3], ["platform.invalid:443", &routes[0], &routes[1]]);
}

#[tokio::test]
async fn an_adapter_on_another_machine_is_refused_with_the_reason() {
    let scene = Scene::paired().await;
    scene.run("executor set http --url http://adapter.invalid/run-task").await.fails().says("no authentication");
    scene.write(
        "runtime.json",
        scene.profiles().to_string().replace(&scene.adapter.url(), "http://adapter.invalid/run-task"),
    );
    let _runtime = scene.start();
    scene.problem("adapter_not_loopback").await;
    assert_eq!(scene.platform.count(Route::Pull), 0);
}

#[tokio::test]
async fn odd_ids_stay_harmless() {
    let (scene, agent) = (Scene::unpaired().await, "../../智能体 CON");
    scene.sandbox.pair(&scene.platform, agent).await;
    scene.use_adapter(&["--concurrency", "4"]).await;
    let long = "长".repeat(700);
    let ids = ["../../../../escape", "任务 一", &long, "NUL", "com1.txt", "Case", "case", "a?b#c%2e", "\u{1b}[2Jx"];
    let reply = |id: &str| json!({"reply": {"success": true, "output": {"text": "ok", "artifacts": [file("../../x.md", &id.len().to_string())]}}});
    ids.iter().for_each(|id| drop(scene.platform.enqueue(agent, NewTask::new(reply(id)).id(*id).conversation(*id))));
    let mut runtime = scene.start();

    for id in ids {
        assert_eq!(scene.ended(id).await.artifacts[0].request["content_text"], id.len().to_string());
    }
    assert!(!runtime.terminate().wait().await.ok().stderr.contains('\u{1b}'));
    assert_eq!(std::fs::read_dir(scene.state().join("files")).unwrap().count(), ids.len());
    let files = walkdir::WalkDir::new(scene.sandbox.root())
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    assert!(files.into_iter().all(|file| file.path().starts_with(scene.sandbox.a2a_home())));
}

#[tokio::test]
async fn a_server_that_accepts_and_then_stalls_times_out() {
    let scene = Scene::paired().await;
    scene.run("config set request_timeout_seconds 2").await.ok();
    for route in [Route::Heartbeat, Route::Pull, Route::Complete] {
        scene.platform.inject(route, Fault::Stall, 1);
    }
    let (id, _runtime) = (scene.send("hi"), scene.start());
    assert_eq!(scene.ended(&id).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_reply_without_end_or_one_that_stops_halfway_is_given_up() {
    use futures_util::{StreamExt, stream};
    let chunk = || Ok::<_, std::io::Error>(vec![b' '; 1 << 20]);
    let endless = async move || Body::from_stream(stream::repeat_with(chunk));
    let halting = async move || Body::from_stream(stream::once(async move { chunk() }).chain(stream::pending()));
    let router = Router::new()
        .route("/health", axum::routing::get(""))
        .route("/barely", axum::routing::post(async move || Body::from_stream(stream::repeat_with(chunk).take(129))))
        .nest("/halting", Router::new().fallback(halting))
        .fallback(endless);
    let server = LoopbackServer::start(0, router).await.unwrap();
    let scene = Scene::paired().await;
    let pair = format!("pair ANY-1234 --token-store file --api-base {}", server.origin());

    scene.run(&pair).await.fails().says("larger than 64 MiB");
    for path in ["", "/barely"] {
        scene.run(&format!("executor set http --url {}{path}", server.origin())).await.ok();
        scene.run("executor test").await.fails().says("larger than 128 MiB");
    }
    scene.run("config set request_timeout_seconds 1").await.ok();
    scene.run(&format!("{pair}/halting")).await.fails().says("no answer in time");
}

#[tokio::test]
async fn a_task_that_is_nested_too_deep_is_failed_and_not_run() {
    let scene = Scene::paired().await;
    let (id, _runtime) = (scene.send((0..200).fold(json!(1), |inner, _| json!([inner]))), scene.start());
    assert!(scene.ended(&id).await.reason.unwrap().contains("128 levels"));
    assert_eq!(scene.runs_of(&id), 0);
}

#[tokio::test]
async fn a_stalled_heartbeat_or_status_call_has_a_short_limit_of_its_own() {
    let scene = Scene::paired().await;
    scene.run("config set request_timeout_seconds 3600").await.ok();
    scene.platform.inject(Route::Status, Fault::Stall, 1);
    let mut runtime = scene.start();
    runtime.wait_for_output("Online").await;

    scene.platform.inject(Route::Heartbeat, Fault::Stall, 1);
    scene.more(Route::Heartbeat, 2).await;
}

#[tokio::test]
async fn a_pull_reply_that_cannot_be_read_is_shown_as_a_problem() {
    let too_long = axum::routing::post(async || vec![b' '; (64 << 20) + 1]);
    let router = agreeable_platform().route("/agent-accounts/a/task-runs/pull", too_long);
    let (platform, scene) = (LoopbackServer::start(0, router).await.unwrap(), Scene::unpaired().await);
    scene.run(&format!("pair ANY-1234 --token-store file --api-base {}", platform.origin())).await.ok();
    scene.use_adapter(&[]).await;
    let _runtime = scene.start();
    assert!(scene.problem("pull_unreadable").await["problems"][0]["cause"].as_str().unwrap().contains("64 MiB"));
}

#[tokio::test]
async fn a_profile_that_was_paired_over_plain_http_remembers_that_it_may() {
    let proxy = LoopbackServer::start(0, agreeable_platform()).await.unwrap();
    let scene = Scene::within(behind(&proxy)).await;
    scene.run("pair ANY-1234 --token-store file --api-base http://platform.invalid --allow-http").await.ok();
    scene.use_adapter(&[]).await;

    scene.start().wait_for_output("Online").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn no_port_is_open_until_an_agent_is_shared() {
    use std::fs;

    let scene = Scene::paired().await;
    let runtime = scene.start();
    let ports = || {
        let table = |name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default();
        let tables = table("tcp") + &table("tcp6");
        let rows = tables.lines().map(|row| row.split_whitespace().collect::<Vec<_>>());
        let listening: Vec<_> = rows.filter(|row| row[3] == "0A").map(|row| format!("socket:[{}]", row[9])).collect();
        let open = fs::read_dir(format!("/proc/{}/fd", runtime.pid())).unwrap().flatten();
        let targets = open.filter_map(|descriptor| fs::read_link(descriptor.path()).ok());
        targets.filter(|target| listening.contains(&target.display().to_string())).count()
    };
    scene.send_held().await;
    assert_eq!(ports(), 0);

    scene.run("config set share_port 0").await.ok();
    scene.run(&format!("config set share_agent {AGENT}")).await.ok();
    a2a_tests::eventually("the shared agent's port", || ports() == 1).await;
}

#[tokio::test]
async fn hermes_is_told_to_write_only_in_its_workspace() {
    let (scene, note) = (Scene::paired().await, r#"[ -z "$A2A_OUTPUT_DIR" ] || echo "$HERMES_WRITE_SAFE_ROOT" > root"#);
    let (program, workspace) = (scene.sandbox.script("hermes", note).await, scene.sandbox.workspace());
    scene
        .run(&format!("executor set hermes --workspace {} --program {}", workspace.display(), program.display()))
        .await
        .ok();

    scene.run("executor test").await;

    assert_eq!(std::fs::read_to_string(workspace.join("root")).unwrap().trim(), workspace.to_str().unwrap());
}
