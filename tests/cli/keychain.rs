use a2a_local_platform::TaskState;
use a2a_tests::Keyring;
use serde_json::json;

use crate::scene::{AGENT, Scene};

async fn paired_into_keychain() -> (Scene, Keyring) {
    let scene = Scene::unpaired().await;
    let keyring = Keyring::start(&scene.sandbox).await;
    scene.platform.set_token_length(4000);
    scene
        .run(&format!("pair {} --api-base {}", scene.platform.issue_code(AGENT), scene.platform.api_base()))
        .await
        .ok();
    scene.use_adapter(&[]).await;
    (scene, keyring)
}

#[tokio::test]
async fn the_token_is_in_the_keychain_and_in_no_file_and_goes_with_its_profile() {
    let (scene, keyring) = paired_into_keychain().await;
    let mut runtime = scene.start();
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);

    assert_eq!(keyring.secrets().await, [scene.token()]);
    assert!(scene.sandbox.files_containing(&scene.token()[..40]).is_empty());
    assert!(scene.profiles().to_string().contains("keychain:a2a-runtime/ag_1/"));

    scene.status_until("an empty journal", |status| status["awaiting_delivery"] == 0).await;
    scene.run("profiles remove ag_1").await.ok();
    assert!(keyring.secrets().await.is_empty());
    runtime.wait().await.ok().says("the profile was removed");
}

#[tokio::test]
async fn a_locked_keychain_is_not_taken_for_unpaired_and_unlocking_it_is_enough() {
    let (scene, mut keyring) = paired_into_keychain().await;
    keyring.lock().await;
    let doctor = scene.run("doctor").await.fails().says("locked");
    assert!(!doctor.to_string().contains("pair CODE"));
    let mut runtime = scene.start();
    runtime.wait_for_output("locked").await;

    keyring.unlock().await;

    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_silent_keychain_hangs_nothing() {
    let (scene, mut keyring) = paired_into_keychain().await;
    scene.run("config set keychain_timeout_seconds 0.5").await.ok();
    keyring.freeze();

    assert_eq!(scene.run("status --json").await.fails().json()["problems"][0]["code"], "keychain_silent");
    scene
        .run(&format!("pair ANY-1234 --api-base {}", scene.platform.api_base()))
        .await
        .fails()
        .says("has not been used");
    let mut runtime = scene.start();
    runtime.wait_for_output("has not answered").await;
    runtime.terminate().wait().await.ok();
}

#[tokio::test]
async fn a_plain_token_moves_to_the_keychain_once_and_can_be_moved_back_for_good() {
    let scene = Scene::unpaired().await;
    let keyring = Keyring::start(&scene.sandbox).await;
    let official = scene.official_profile().await;
    scene.write("runtime.json", json!({"profiles": [official]}).to_string());

    let mut runtime = scene.start();
    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    let told = runtime.terminate().wait().await.ok().stderr;
    assert_eq!(told.matches("token move inline").count(), 1, "{told}");
    assert_eq!((keyring.secrets().await, scene.sandbox.files_containing(scene.token())), (vec![scene.token()], vec![]));
    assert!(!scene.run("doctor").await.to_string().contains("token move"));

    scene.run("token move file").await.ok();
    assert_eq!((keyring.secrets().await.len(), scene.sandbox.files_containing(scene.token()).len()), (0, 1));
    scene.run("token move inline").await.ok();
    scene.run("doctor").await.says("as plain text");
    assert_eq!(scene.sandbox.files_containing(scene.token()), [scene.path("runtime.json")]);
    let mut restored = scene.profiles()["profiles"][0].clone();
    restored.as_object_mut().unwrap().remove("keep_token_inline");
    assert_eq!((restored, keyring.secrets().await.len()), (official, 0));
}

#[tokio::test]
async fn with_no_keychain_a_plain_token_stays_and_works_with_a_warning() {
    let scene = Scene::unpaired().await;
    let content = scene.official_profile().await.to_string();
    scene.write("runtime.json", &content);

    let mut runtime = scene.start();

    assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
    runtime.wait_for_output("stays in runtime.json as plain text").await;
    assert_eq!(std::fs::read_to_string(scene.path("runtime.json")).unwrap(), content);
}

#[tokio::test]
async fn a_keychain_that_fails_after_the_code_is_spent_costs_no_token_and_is_warned_of() {
    let scene = Scene::unpaired().await;
    let keyring = std::sync::Arc::new(Keyring::start(&scene.sandbox).await);
    let locked_meanwhile = keyring.clone();
    let attach = move || async move {
        locked_meanwhile.lock().await;
        axum::Json(json!({"runtime_token": "the-only-copy", "runtime_id": "r", "agent_id": "a"}))
    };
    let platform = a2a_local_platform::LoopbackServer::start(0, axum::Router::new().fallback(attach)).await.unwrap();

    scene.run(&format!("pair ANY-1234 --api-base {}", platform.origin())).await.ok().says("token move keychain");

    let holders = scene.sandbox.files_containing("the-only-copy");
    assert!(matches!(&holders[..], [only] if only.starts_with(scene.path("tokens"))), "{holders:?}");
}

#[tokio::test]
async fn a_token_from_the_keychain_is_redacted() {
    let (scene, _keyring) = paired_into_keychain().await;
    let (id, _runtime) = (scene.send_for(json!({"text": format!("见{}。", scene.token())})), scene.start());
    assert_eq!(scene.ended(&id).await.text(), "见[REDACTED]。");
}
