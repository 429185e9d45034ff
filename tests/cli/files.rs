//! What an executor made arrives as it was made.

use std::collections::BTreeMap;
use std::fs;

use a2a_local_platform::{Fault, Route, TaskRecord, TaskState};
use a2a_tests::{Running, Sandbox, TestAdapter, http, within};
use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene, file, files_of};

type Files = BTreeMap<String, Vec<u8>>;
type Encode = fn(&str) -> Vec<u8>;

const CHINESE: &str = "名称数量报告结果这个文件记录";
/// Each with letters that it can hold.
const ENCODINGS: [(&str, &str, Encode); 10] = [
    ("utf-8", "名称é🙂\u{85}\u{2028}", |text| text.into()),
    ("utf-8-bom", CHINESE, |text| format!("\u{feff}{text}").into()),
    ("utf-16le", CHINESE, |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ("utf-16be", CHINESE, |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
    ("gbk", CHINESE, |text| GBK.encode(text).0.into()),
    ("big5", "這個檔案記錄了成功", |text| BIG5.encode(text).0.into()),
    ("shift-jis", "これは日本語の表ソ", |text| SHIFT_JIS.encode(text).0.into()),
    ("euc-kr", "이름수량보고서", |text| EUC_KR.encode(text).0.into()),
    ("latin-1", "éüçñßÅ", |text| WINDOWS_1252.encode(text).0.into()),
    ("windows-1251", "названиеЖ", |text| WINDOWS_1251.encode(text).0.into()),
];
const PIECES: [&str; 14] =
    ["name", "qty", ",", " ", "3", "\"", "\\", "\n", "\r\n", "\r", "\t", "\x01", "\x1b[1m", "/root/notes "];

#[derive(Clone, Copy, Debug)]
enum Executor {
    Program,
    Adapter,
    Peer,
}

/// `A2A_TEST_SEED` picks other files.
fn random_files() -> Files {
    let rng = &mut Rng::with_seed(std::env::var("A2A_TEST_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut files = Files::new();
    for (encoding, letters, encode) in ENCODINGS {
        let pieces: Vec<String> = letters.chars().map(String::from).chain(PIECES.map(String::from)).collect();
        for (extension, most) in [("csv", 4), ("xml", 40), ("dat", 4000), ("txt", 100_000)] {
            let text: String = (0..rng.usize(most / 2..most)).map(|_| &*pieces[rng.usize(..pieces.len())]).collect();
            files.insert(format!("{encoding}.{extension}"), encode(&text));
        }
    }
    for (number, most) in [1, 3, 8, 64, 4096, 600_000].into_iter().cycle().take(24).enumerate() {
        let mut bytes = vec![0; rng.usize(..most)];
        rng.fill(&mut bytes);
        files.insert(format!("bytes-{number}.{}", ["bin", "txt", "png", "log"][number / 6]), bytes);
    }
    let tar = format!("a.txt{}hello\n{}", "\0".repeat(507), "\0".repeat(1530));
    files.extend([("a.tar", &*tar), ("rows.csv", "name,qty\rapple,3")].map(|(name, text)| (name.into(), text.into())));
    files
}

/// Has `scene`'s executor make `files` for every task. What it returns must live as long as the test.
async fn making(scene: &Scene, executor: Executor, files: &Files) -> Option<(TestAdapter, Option<(Sandbox, Running)>)> {
    if let Executor::Program = executor {
        let made = scene.sandbox.workspace().join("made");
        for (name, bytes) in files {
            fs::create_dir_all(made.join(name).parent().unwrap()).unwrap();
            fs::write(made.join(name), bytes).unwrap();
        }
        let result = json!({"type": "result", "subtype": "success", "result": "done"});
        scene.use_stand_in(&format!("cp -R '{}/.' \"$A2A_OUTPUT_DIR\"; echo '{result}'", made.display()), "").await;
        return None;
    }
    let artifact = |(index, (name, bytes)): (usize, (&String, &Vec<u8>))| match str::from_utf8(bytes) {
        Ok(text) if index % 2 == 0 => file(name, text),
        _ => json!({"filename": name, "content_base64": BASE64_STANDARD.encode(bytes)}),
    };
    let artifacts: Vec<_> = files.iter().enumerate().map(artifact).collect();
    let reply = json!({"success": true, "output": {"text": "done", "artifacts": artifacts}});
    let adapter = TestAdapter::start(move |_| std::future::ready((200, reply.clone()))).await;
    if let Executor::Adapter = executor {
        scene.run(&format!("executor set http --url {}", adapter.url())).await.ok();
        return Some((adapter, None));
    }
    let peer = Sandbox::with_local_profile(&adapter).await;
    let (server, url) = peer.serve().await;
    scene.run(&format!("executor set a2a --url {url}")).await.ok();
    Some((adapter, Some((peer, server))))
}

async fn delivered(executor: Executor, files: &Files) -> TaskRecord {
    let scene = Scene::unpaired().await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    let _executor = making(&scene, executor, files).await;
    let (id, _runtime) = (scene.send("make them"), scene.start());
    let task = scene.ended(&id).await;
    assert_eq!(task.state, TaskState::Completed, "{executor:?}: {:?}", task.reason);
    task
}

#[track_caller]
fn assert_same(arrived: &Files, made: &Files, executor: Executor) {
    let differing: Vec<_> = made.keys().filter(|name| arrived.get(*name) != made.get(*name)).collect();
    assert!(differing.is_empty() && arrived.len() == made.len(), "through {executor:?}: {differing:?}");
}

#[tokio::test]
async fn random_files_reach_the_platform_byte_for_byte_from_every_executor() {
    let files = random_files();
    for executor in [Executor::Program, Executor::Adapter, Executor::Peer] {
        let task = delivered(executor, &files).await;

        assert_same(&files_of(&task), &files, executor);
        assert!(!task.summary().contains("Altered"), "{}", task.summary());
        for request in task.artifacts.iter().map(|artifact| &artifact.request) {
            let name = request["filename"].as_str().unwrap();
            let is_text = str::from_utf8(&files[name]).is_ok_and(|text| !text.contains('\0'));
            assert_eq!(request["content_text"].is_string(), is_text, "{name}");
        }
    }
}

#[tokio::test]
async fn random_files_reach_a_calling_peer_byte_for_byte_from_every_executor() {
    let files = random_files();
    for executor in [Executor::Program, Executor::Adapter, Executor::Peer] {
        let scene = Scene::unpaired().await;
        scene.run("profiles add-local desk").await.ok();
        let _executor = making(&scene, executor, &files).await;
        let (_server, url) = scene.sandbox.serve().await;
        let message = json!({"role": "ROLE_USER", "parts": [{"text": "make them"}]});
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}});

        let reply: Value =
            within("the answer", http().post(url).json(&call).send()).await.unwrap().json().await.unwrap();

        let artifacts = reply["result"]["task"]["artifacts"].as_array().unwrap_or_else(|| panic!("{reply}"));
        let parts = artifacts.iter().flat_map(|artifact| artifact["parts"].as_array().unwrap());
        let as_file = |part: &Value| {
            Some((part["filename"].as_str()?.into(), BASE64_STANDARD.decode(part["raw"].as_str()?).unwrap()))
        };
        assert_same(&parts.filter_map(as_file).collect(), &files, executor);
    }
}

#[tokio::test]
async fn history_and_dependencies_are_left_out_and_named_and_count_towards_no_limit() {
    let project = ["shop/src/main.js", "shop/.gitignore", "shop/vendor/own.js"];
    let others = (0..60).flat_map(|n| [format!("shop/.git/objects/{n}"), format!("shop/node_modules/a/{n}.js")]);
    let files = project.map(String::from).into_iter().chain(others).map(|name| (name, b"x".to_vec())).collect();
    for executor in [Executor::Program, Executor::Adapter] {
        let task = delivered(executor, &files).await;

        assert_same(&files_of(&task), &project.map(|name| (name.into(), b"x".to_vec())).into(), executor);
        assert!(task.summary().contains("shop/.git/, shop/node_modules/"), "{}", task.summary());
    }
}

#[tokio::test]
async fn ordinary_code_is_left_alone_and_an_altered_answer_says_so() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    let code = "\"registry-auth-token\": \"^4.0.0\"\n'password' => 'hashed',\n'password' => 'required|min:8|confirmed',\n\
                /https?:\\/\\/(\\w+:{0,1}\\w*@)?(\\S+)/\nPOSTGRES_PASSWORD: postgres\nWORKDIR /root\n";
    let data = json!({"type": "data", "data": {"password": "Passwort"}});
    let output = json!({"text": code, "summary": "ok", "parts": [data], "artifacts": [file("a.php", code)]});
    let task = scene.ended(&scene.send_for(output)).await;
    assert_eq!((&*task.text(), &*files_of(&task)["a.php"], &*task.summary()), (code, code.as_bytes(), "ok"));
    assert_eq!(task.completion.unwrap()["parts"][1], data);

    let (token, notes) = (scene.token(), scene.sandbox.home().join("notes"));
    for (output, note) in [
        (json!({"text": format!("It is {token}.")}), "Secrets were removed from this answer"),
        (json!({"text": "ok", "rows": [token]}), "Secrets were removed from this answer"),
        (json!({"text": "ok", "summary": token}), "Secrets were removed from this answer"),
        (json!({"text": notes}), "Local paths were shortened"),
    ] {
        let summary = scene.ended(&scene.send_for(output)).await.summary();
        assert!(summary.contains(note) && summary.lines().count() == 2, "{summary}");
    }
}

#[tokio::test]
async fn a_large_structured_answer_arrives_whole_as_a_file_without_its_secrets() {
    let scene = Scene::paired().await;
    let rows = |last: &str| (0..30_000).map(|n| json!({"n": n, "名": "甲"})).chain([json!(last)]).collect::<Value>();
    let (id, _runtime) = (scene.send_for(json!({"text": "见数据", "rows": rows(&scene.token())})), scene.start());

    let task = scene.ended(&id).await;

    let parts: Value = serde_json::from_slice(&files_of(&task)["answer.json"]).unwrap();
    assert!(parts == json!([{"type": "data", "data": {"rows": rows("[REDACTED]")}}]));
    assert_eq!(task.text(), "见数据");
    assert!(task.summary().contains("answer.json") && task.summary().contains("Secrets were removed"));
}

#[tokio::test]
async fn a_file_that_waited_through_a_restart_is_sent_from_disk_as_it_was() {
    let scene = Scene::paired().await;
    scene.platform.inject(Route::Artifact, Fault::Status(500), usize::MAX);
    let table = GBK.encode("名称,数量\r").0;
    let artifact = json!({"filename": "表.csv", "content_base64": BASE64_STANDARD.encode(&table)});
    let (id, mut runtime) = (scene.send_for(json!({"text": "ok", "artifacts": [artifact]})), scene.start());
    runtime.wait_for_output("waits to be delivered").await;
    runtime.kill().wait().await;
    scene.platform.clear_faults();

    let _runtime = scene.start();

    assert_eq!(files_of(&scene.ended(&id).await)["表.csv"], &*table);
}
