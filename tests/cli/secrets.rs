use std::fs;

use a2a_local_platform::{Fault, LoopbackServer, NewTask, Route};
use a2a_tests::{Sandbox, TestAdapter, eventually};
use axum::http::HeaderMap;
use axum::routing::get;
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene, file};

/// Each secret, and a passage that holds it. They are put together here so that no scanner finds them in this file.
fn planted(token: &str) -> (Vec<String>, String) {
    let random = || std::iter::repeat_with(fastrand::alphanumeric).take(33).collect::<String>() + "7aZ";
    let [key, github, password, bearer, env, private, signature] = std::array::from_fn(|_| random());
    let encoded = BASE64_STANDARD.encode(token);
    let pem = |edge| format!("-----{edge} PRIVATE KEY-----");
    let passage = format!(
        "令牌{token}和{encoded}。密钥sk-{key}还有{}_{github}。\npostgres://app:{password}@db/x\nAuthorization: Bearer {bearer}\n\
         DB_PASSWORD={env}\n{}\n{private}\n{}\neyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{signature}\n\0\u{1b}]0;title\u{7}",
        "ghp",
        pem("BEGIN"),
        pem("END"),
    );
    (vec![token.into(), encoded, key, github, password, bearer, env, private, signature], passage)
}

#[tokio::test]
async fn planted_secrets_are_in_nothing_that_is_sent_printed_or_stored() {
    let scene = Scene::paired().await;
    let (secrets, passage) = planted(&scene.token());
    let home = scene.sandbox.home().display().to_string();
    let leak = format!("{passage} in {home}/notes");
    let named =
        json!({"filename": format!("sk-{}.md", secrets[2]), "title": leak, "summary": leak, "content_text": leak});
    let binary =
        json!({"filename": "dump.bin", "content_base64": BASE64_STANDARD.encode(format!("\0\x01{}", secrets[0]))});
    let artifacts = json!([named, binary, file(".env", &leak)]);
    let output = json!({"text": leak.repeat(30), "summary": leak, "parts": [{"type": "json", "deep": [leak]}], "artifacts": artifacts});
    let replies = [json!({"success": true, "output": output}), json!({"success": false, "error": leak})];
    let adapter = TestAdapter::start(move |task| {
        std::future::ready((200, replies[usize::from(task["input"] == "fail")].clone()))
    })
    .await;
    scene.run(&format!("executor set http --url {}", adapter.url())).await.ok();

    let mut printed = scene.run("executor test").await.ok().to_string();
    let mut runtime = scene.start();
    let completed = scene.ended(&scene.send("answer")).await;
    scene.ended(&scene.send("fail")).await;
    scene.platform.inject(Route::Complete, Fault::Json(400, json!({"message": leak})), 3);
    scene.ledger_of(&scene.send("refused")).await;
    // One result stays in the journal.
    scene.platform.inject(Route::Complete, Fault::Json(503, json!({"message": leak})), usize::MAX);
    scene.send("waiting");
    runtime.wait_for_output("waits to be delivered").await;
    for command in [
        "status",
        "status --json",
        "doctor",
        "doctor --json",
        "logs",
        "logs --json",
        "profiles list --json",
        "executor show",
    ] {
        printed += &scene.run(command).await.to_string();
    }
    printed += &scene.stop(&mut runtime).await.to_string();

    let sent: String =
        scene.platform.requests().iter().map(|request| format!("{} {}", request.path, request.body)).collect();
    assert!(
        sent.contains("~/notes") && !sent.contains(&home) && !sent.contains("\\u0000") && !sent.contains("\\u001b")
    );
    let files = crate::scene::files_of(&completed).into_values();
    let sent = sent + &files.map(|bytes| String::from_utf8(bytes).unwrap()).collect::<String>();
    assert!(printed.contains("[REDACTED]") && !printed.contains(['\0', '\u{1b}']));
    assert!(
        completed.summary().contains("Withheld because they hold credentials: dump.bin, .env"),
        "{}",
        completed.summary()
    );
    assert_eq!(fs::read_dir(scene.state().join("journal")).unwrap().count(), 1);
    for secret in &secrets {
        assert!(!sent.contains(secret) && !printed.contains(secret), "{secret} got out");
        let mut holders = scene.sandbox.files_containing(secret);
        holders.retain(|path| !path.starts_with(scene.path("tokens")));
        assert!(holders.is_empty(), "{secret} is in {holders:?}");
    }
    assert!(!json!(adapter.payloads()).to_string().contains(&secrets[0]));
}

#[cfg(unix)]
#[tokio::test]
async fn what_a_real_agent_writes_and_says_is_redacted_too() {
    let model = a2a_tests::ScriptedModel::start().await;
    let scene = Scene::within(Sandbox::new().with_claude(&model)).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    let workspace = scene.sandbox.workspace();
    scene.run(&format!("executor set claude_cli --cwd {}", workspace.display())).await.ok();
    let (secrets, passage) = planted(&scene.token());
    // Control codes are left to the test above: the script does not reach the model intact with them.
    let passage = passage.split('\0').next().unwrap();
    let write = |name| json!({"file_path": workspace.join(".a2a-out/t1").join(name), "content": passage});
    let script = format!(
        "[[tool Write {}]][[tool Write {}]][[say 见{}/src/a.rs {passage}]]",
        write("notes.md"),
        write(".env"),
        workspace.display()
    );
    scene.platform.enqueue(AGENT, NewTask::new(script).id("t1"));
    let mut runtime = scene.start();

    let task = scene.ended("t1").await;

    assert!(task.text().starts_with("见src/a.rs 令牌[REDACTED]"), "{task:?}");
    assert!(task.artifacts.len() == 1 && task.summary().contains(".env") && task.summary().contains("notes.md"));
    let seen = format!("{task:?}{}", scene.stop(&mut runtime).await);
    for secret in &secrets {
        let is_ours =
            |path: &std::path::PathBuf| path.starts_with(scene.path("state")) || path.starts_with(scene.path("logs"));
        assert!(
            !seen.contains(secret) && !scene.sandbox.files_containing(secret).iter().any(is_ours),
            "{secret} got out"
        );
    }
}

#[tokio::test]
async fn ordinary_text_arrives_byte_for_byte() {
    let scene = Scene::paired().await;
    let text = "  请先设置密码，再获取 token。\r\n\tlet token = get_token(user);\nMAX_TOKENS=4096\nAuthorization: Bearer <token>\n\
                3b18e512dba79e4c8300dd08aeb37f8e728b8dad 550e8400-e29b-41d4-a716-446655440000 https://example.com/a?b=c 🙂\n\n";
    let (id, _runtime) =
        (scene.send_for(json!({"text": text, "summary": "ok", "artifacts": [file("a.md", text)]})), scene.start());

    let task = scene.ended(&id).await;

    assert_eq!(
        json!([task.text(), task.artifacts[0].request["content_text"], task.summary()]),
        json!([text, text, "ok"])
    );
}

#[tokio::test]
async fn no_executor_is_given_the_token() {
    let scene = Scene::paired().await;
    let (sender, mut requests) = tokio::sync::mpsc::unbounded_channel();
    let note = move |request: axum::extract::Request| {
        sender.send(format!("{request:?}")).unwrap();
        std::future::ready(Json(json!({"success": true, "output": "ok"})))
    };
    let adapter = LoopbackServer::start(0, Router::new().fallback(note)).await.unwrap();
    scene.run(&format!("executor set http --url {}", adapter.origin())).await.ok();
    let _runtime = scene.start();
    scene.ended(&scene.send("hi")).await;
    let mut given: String = std::iter::from_fn(|| requests.try_recv().ok()).collect();

    let script =
        if cfg!(windows) { "set > given\nfind \"question\" >> given" } else { r#"{ env; echo "$@"; cat; } > given"# };
    scene.use_stand_in(script, "").await;
    scene.status_until("the new executor", |status| status["executor"]["type"] == "claude_cli").await;
    scene.more(Route::Pull, 2).await;
    scene.ended(&scene.send("the question")).await;
    given += &fs::read_to_string(scene.sandbox.workspace().join("given")).unwrap();

    assert!(["/run-task", "A2A_OUTPUT_DIR=", "the question"].iter().all(|part| given.contains(part)), "{given}");
    assert!(!given.contains(&scene.token()));
}

#[tokio::test]
async fn an_inherited_key_of_unknown_format_is_redacted() {
    let scene = Scene::within(Sandbox::new().env("SOME_API_KEY", "plain words that unlock")).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    let script = match cfg!(windows) {
        true => r#"echo {"type":"result","result":"It is %SOME_API_KEY%."}"#,
        false => r#"echo '{"type":"result","result":"It is '"$SOME_API_KEY"'."}'"#,
    };
    scene.use_stand_in(script, "").await;
    let (id, _runtime) = (scene.send("hi"), scene.start());
    assert_eq!(scene.ended(&id).await.text(), "It is [REDACTED].");
}

#[tokio::test]
async fn progress_is_redacted() {
    let scene = Scene::paired().await;
    let step = format!("Reading {}/notes with {}", scene.sandbox.home().display(), scene.token());
    let card = async |headers: HeaderMap| {
        let url = format!("http://{}/", headers["host"].to_str().unwrap());
        let interface = json!({"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"});
        Json(json!({"name": "peer", "supportedInterfaces": [interface]}))
    };
    let working = async move |Json(call): Json<Value>| {
        let status = json!({"state": "TASK_STATE_WORKING", "message": {"parts": [{"text": step}]}});
        Json(json!({"jsonrpc": "2.0", "id": call["id"], "result": {"task": {"id": "t", "status": status}}}))
    };
    let peer = LoopbackServer::start(0, Router::new().fallback(get(card).post(working))).await.unwrap();
    scene.run(&format!("executor set a2a --url {}", peer.origin())).await.ok();
    let (id, _runtime) = (scene.send("hi"), scene.start());

    let sent = || scene.platform.task(&id).unwrap().progress.concat();
    eventually("the peer's step", || sent().contains("Reading")).await;
    assert!(sent().contains("Reading ~/notes with [REDACTED]"), "{}", sent());
}

#[tokio::test]
async fn ids_and_paths_are_redacted_in_the_ledger_the_log_and_messages() {
    let scene = Scene::paired().await;
    let (secrets, _) = planted("");
    let key = format!("sk-{}", secrets[2]);
    scene.platform.inject(Route::Complete, Fault::Status(410), 1);
    let id = scene.platform.enqueue(AGENT, NewTask::new("hi").conversation(&key).task_type(&key));
    let mut runtime = scene.start();
    scene.ledger_of(&id).await;

    let logged = scene.stop(&mut runtime).await.stderr;
    assert!(
        logged.replace('\\', "/").contains("~/.a2a/state/") && !logged.contains(scene.sandbox.home().to_str().unwrap()),
        "{logged}"
    );
    assert!(scene.sandbox.files_containing(&key).is_empty());
    assert!(!scene.run(&format!("cancel {key}")).await.fails().says("[REDACTED]").to_string().contains(&key));
}

#[tokio::test]
async fn no_control_code_reaches_the_terminal_even_from_text_that_is_printed_as_stored() {
    let scene = Scene::unpaired().await;
    scene.write("settings.json", json!({"share_description": "a\u{1b}]0;title\u{7}b"}).to_string());
    assert_eq!(scene.run("config get share_description").await.ok().stdout, "ab\n");
}

#[cfg(unix)]
#[tokio::test]
async fn nothing_is_taken_from_an_output_folder_whose_parent_has_become_a_link() {
    let scene = Scene::paired().await;
    let script = r#"echo private > "$A2A_OUTPUT_DIR/a.md"; mv .a2a-out ~/elsewhere; ln -s ~/elsewhere .a2a-out
        echo '{"type":"result","result":"done"}'"#;
    scene.use_stand_in(script, "").await;
    let (id, _runtime) = (scene.send("hi"), scene.start());

    let task = scene.ended(&id).await;

    assert_eq!((task.text().as_str(), task.artifacts.len()), ("done", 0));
    assert!(scene.sandbox.home().join(format!("elsewhere/{id}/a.md")).exists());
}

#[tokio::test]
async fn a_failure_tells_the_requester_its_kind_and_only_the_owner_its_details() {
    const DETAILS: &str = "Insufficient balance: 0.42 USD left at gw.corp.example";
    let scene = Scene::paired().await;
    scene.run("config set executor_hold_seconds 0.1").await.ok();
    let _runtime = scene.start();
    let check = async |id: String, kind: &str, detail: &str| {
        let told = scene.ended(&id).await.reason.unwrap();
        assert!(told.contains(kind) && told.contains("Try again") && !told.contains(detail), "{told}");
        assert!(scene.sandbox.owners_reason(&id).await.contains(detail));
    };

    check(scene.send(json!({"status": 502, "reply": {"error": DETAILS}})), "HTTP 502", "0.42").await;
    check(scene.send(json!({"status": 404})), "nothing ran", "127.0.0.1").await;

    let error = json!({"type": "result", "is_error": true, "api_error_status": 402, "result": DETAILS});
    let fine = json!({"type": "result", "result": "OK"});
    let script = match cfg!(windows) {
        true => format!("find \"whisper\" > nul\nif errorlevel 1 (echo {fine}) else (echo {error})\nexit /b 0"),
        false => format!("grep -q whisper && echo '{error}' || echo '{fine}'"),
    };
    scene.use_stand_in(&script, "").await;
    check(scene.send("whisper"), "usage limit", "gw.corp.example").await;
}
