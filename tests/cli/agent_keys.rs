//! Keys that only the owner's settings and variables give away.

use std::fs;

use a2a_local_platform::Route;
use a2a_tests::Sandbox;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::scene::{AGENT, Scene, file, files_of};

/// `@` stands for a key.
const SETTINGS: [(&str, &str); 13] = [
    (
        ".claude/settings.json",
        r#"{"env": {"ANTHROPIC_AUTH_TOKEN": "@", "ANTHROPIC_MODEL": "a-model-with-a-long-name"}}"#,
    ),
    (".claude/settings.local.json", r#"{"env": {"ANTHROPIC_CUSTOM_HEADERS": "X-Team: shop\nX-Api-Key: @"}}"#),
    (".claude/.credentials.json", r#"{"claudeAiOauth": {"refreshToken": "@"}}"#),
    (".claude.json", r#"{"mcpServers": {"maps": {"headers": {"Authorization": "Bearer @"}}}}"#),
    (".codex/auth.json", r#"{"OPENAI_API_KEY": null, "tokens": {"refresh_token": "@"}}"#),
    (".codex/config.toml", "[model_providers.relay]\nenv_key = 'RELAY_PROVIDER_KEY'\nexperimental_bearer_token = '@'"),
    (".hermes/config.yaml", "model:\n  api_key: @ # the relay's\nlocal:\n  api_key: ollama"),
    (".hermes/.env", "# keys\nexport GLM_API_KEY=\"@\"\r\n"),
    (".hermes/profiles/work/config.yaml", "pool:\n  api_keys:\n    - @"),
    (".openclaw/openclaw.json", "{gateway: {auth: {token: '@',},}, // JSON5\n}"),
    (".openclaw/.env", "FEISHU_APP_SECRET=@ # the bot's"),
    (".openclaw/agents/main/agent/auth-profiles.json", r#"{"profiles": {"a": {"type": "api_key", "key": "@"}}}"#),
    (".openclaw/agents/main/agent/models.json", r#"{"providers": {"a": {"apiKey": "@"}}}"#),
];
const NO_KEYS: &str = "a-model-with-a-long-name, ollama, RELAY_PROVIDER_KEY, zh-CN";

/// In no format that a rule knows.
fn key(number: usize) -> String {
    format!("owners-own-value-{number}-plain")
}

fn plant(sandbox: &Sandbox, (name, content): (&str, &str), key: &str) {
    let path = sandbox.home().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content.replace('@', key)).unwrap();
}

fn blanked(count: usize) -> String {
    format!("{} {NO_KEYS}", vec!["[REDACTED]"; count].join(" "))
}

#[tokio::test]
async fn keys_in_the_agents_own_settings_leave_in_no_answer_or_file() {
    let scene = Scene::paired().await;
    let keys: Vec<_> = (0..SETTINGS.len()).map(key).collect();
    SETTINGS.into_iter().zip(&keys).for_each(|(setting, key)| plant(&scene.sandbox, setting, key));
    let text = format!("{} {NO_KEYS}", keys.join(" "));
    let wide = [vec![0x89, 0, 0], keys[0].encode_utf16().flat_map(u16::to_le_bytes).collect()].concat();
    let artifacts = json!([file("a.md", &text), {"filename": "a.exe", "content_base64": BASE64_STANDARD.encode(wide)}]);
    let (id, _runtime) = (scene.send_for(json!({"text": text, "artifacts": artifacts})), scene.start());

    let task = scene.ended(&id).await;

    assert_eq!(task.text(), blanked(keys.len()));
    assert_eq!(files_of(&task), [("a.md".into(), blanked(keys.len()).into())].into());
    assert!(task.summary().contains("Withheld because they hold credentials: a.exe"), "{}", task.summary());

    plant(&scene.sandbox, SETTINGS[4], "a-key-that-was-renewed-meanwhile");
    scene.more(Route::Heartbeat, 8).await;
    let id = scene.send_for(json!({"text": "a-key-that-was-renewed-meanwhile"}));
    assert_eq!(scene.ended(&id).await.text(), "[REDACTED]");
}

#[tokio::test]
async fn each_secret_within_a_variable_goes_and_so_do_keys_in_the_folder_that_a_mapping_names() {
    let sandbox = Sandbox::new()
        .env("API_KEYS", format!("{},{}", key(0), key(1)))
        .env("AUTHORIZATION", format!("Bearer {}", key(2)))
        .env("XHS_COOKIE", format!("lang=zh-CN; web_session={}", key(3)));
    let scene = Scene::within(sandbox).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;
    plant(&scene.sandbox, ("elsewhere/settings.json", SETTINGS[0].1), &key(5));
    let text = format!("{} {NO_KEYS}", (0..6).map(key).collect::<Vec<_>>().join(" "));
    let result = json!({"type": "result", "subtype": "success", "result": text});
    let options = format!("--env ALIYUN_SK={} --env CLAUDE_CONFIG_DIR=~/elsewhere", key(4));
    scene.use_stand_in(&format!("echo '{result}'"), &options).await;
    let (id, _runtime) = (scene.send("hi"), scene.start());

    assert_eq!(scene.ended(&id).await.text(), blanked(6));
}
