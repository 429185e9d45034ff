//! The real Hermes gateway, behind `tools/hermes_front.py`, words its own failures.

use a2a_tests::{ModelFault, Relay, Running, ScriptedModel, agents};
use agent2agent::stand_in::{Hermes, Options};
use serde_json::json;

use crate::rig::write;

/// The gateway, and its address.
async fn gateway(relay: &Relay, model: &ScriptedModel) -> (Running, String) {
    let config = json!({
        "model": {
            "provider": "custom", "default": "scripted", "base_url": format!("{}/v1", model.url()),
            "api_key": "dummy", "context_length": 1_000_000,
        },
        "security": {"tirith_enabled": false, "allow_lazy_installs": false},
        "model_catalog": {"enabled": false}, "auxiliary": {"title_generation": {"enabled": false}},
        "plugins": {"enabled": ["front"]}, "platforms": {"front": {"enabled": true}}, "agent": {"api_max_retries": 1},
    });
    let sandbox = relay.sandbox.clone().with_agent("hermes").env("GATEWAY_ALLOW_ALL_USERS", "true");
    let home = sandbox.home().join(".hermes");
    write(home.join("config.yaml"), &config.to_string());
    write(home.join("plugins/front/plugin.yaml"), r#"{"name": "front", "kind": "platform"}"#);
    write(home.join("plugins/front/__init__.py"), include_str!("../tools/hermes_front.py"));
    let mut gateway = Running::start(sandbox.command(agents::program("hermes")).args(["gateway", "run"]));
    gateway.wait_for_output("front listening on ").await;
    let output = gateway.stdout();
    let port = output.split("front listening on ").nth(1).and_then(|rest| rest.split('.').next()).unwrap();
    (gateway, format!("http://127.0.0.1:{port}"))
}

#[tokio::test]
async fn no_banner_of_the_real_gateway_completes_a_task_passes_a_test_or_wins_a_fan_out() {
    let (relay, model) = (Relay::paired().await, ScriptedModel::start().await);
    let (mut gateway, url) = gateway(&relay, &model).await;
    relay.map(&["--url", &url], "").await.ok();
    let _runtime = relay.start();

    assert!(relay.why(relay.ask("[[empty]]").await).await.contains("No reply"));
    assert_eq!(relay.ask("[[say ⚠️ 第 3 条有风险]]").await.text(), "⚠️ 第 3 条有风险");
    for (status, banner) in [
        (401, "Provider authentication failed"),
        (429, "The model provider is rate-limiting"),
        (500, "The model provider failed after retries"),
    ] {
        model.fail(ModelFault::new(status, "scripted")).await;
        relay.sandbox.run(["executor", "test"]).await.fails().says(banner);
    }

    let slow = Hermes::start(Options::default()).await.unwrap();
    relay.map(&["--url", &url, "--url", slow.url().as_str()], "").await.ok();
    model.fail(ModelFault::new(400, "Blocked by moderation.")).await;
    let id = relay.enqueue(a2a_local_platform::NewTask::new("wait"));
    gateway.wait_for_output("front replied: ⚠️ The model provider rejected the request").await;
    slow.release();
    assert_eq!(relay.ended(&id).await.text(), "echo: wait");
}
