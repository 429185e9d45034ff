use a2a_tests::eventually_async;
use agent2agent::stand_in::{Hermes, Options};
use serde_json::{Value, json};

use crate::harness::{Desktop, Window};

const TAB: &str = "\u{e004}";

#[tokio::test]
async fn the_form_shows_a_remote_agents_card_and_takes_a_token_that_never_comes_back() {
    let token = "gateway-pass-7c1f09d2";
    let hermes = Hermes::start(Options { token: Some(token.into()), ..Options::default() }).await.expect("a gateway");
    let desktop = Desktop::paired().await;
    let window = Window::open(&desktop).await;
    window.click("Executor").await;
    window.click("Agent2Agent").await;

    window.fill("#remote-url-0", &format!("{}{TAB}", hermes.url())).await;
    window.sees("Agent2Agent 1.0").await;
    window.sees("wants a valid bearer token").await;
    window.screenshot("a2a-wants-token").await;
    window.fill("#remote-token-0", &format!("{token}{TAB}")).await;
    window.no_longer_sees("wants a valid bearer token").await;
    window.click("Test…").await;
    window.click("Run test").await;
    window.sees("echo: ").await;
    assert!(!desktop.keyring.secrets().await.contains(&token.into()));
    window.click("Save").await;
    window.sees("Add an agent").await;

    assert!(desktop.keyring.secrets().await.contains(&token.into()));
    assert!(desktop.sandbox.files_containing(token).is_empty());
    assert_eq!(desktop.run_task("你好").await.text(), "echo: 你好");

    desktop.cli(["config", "set", "language", "zh"]).await;
    window.click("执行器").await;
    window.sees("Agent2Agent 1.0").await;
    window.sees_value("#remote-token-0", "").await;
    assert!(!window.text().await.contains("要求提供有效的"));
    window.click("再添加一个 Agent").await;
    window.screenshot("a2a-zh").await;

    window.click("HTTP 适配器").await;
    window.fill("#url", &desktop.adapter.url()).await;
    window.click("保存").await;
    eventually_async("the token to go", async || !desktop.keyring.secrets().await.contains(&token.into())).await;
}

#[tokio::test]
async fn settings_share_the_agent_show_a_peers_token_once_and_end_the_sharing() {
    let desktop = Desktop::paired().await;
    let squatter = std::net::TcpListener::bind("127.0.0.1:0").expect("a free port");
    desktop.cli(["config", "set", "share_port", &squatter.local_addr().expect("its address").port().to_string()]).await;
    let window = Window::open(&desktop).await;
    window.click("Settings").await;

    window.click("Share this agent").await;
    window.sees("another program listens").await;
    window.screenshot("share-port-taken").await;
    window.fill("#share-port", &format!("0{TAB}")).await;
    window.sees("http://127.0.0.1:").await;
    window.fill("#peer-name", "<b>笔记本</b>").await;
    window.click("Add").await;
    window.sees("The token for “<b>笔记本</b>”").await;
    window.screenshot("share-token").await;

    let shown = async |selector| window.script(&format!("return document.querySelector('{selector}').innerText")).await;
    let (url, token) = (shown(".copyable code").await, shown("#peer-token").await);
    let (url, token) = (url.as_str().expect("an address"), token.as_str().expect("a token"));
    let message = json!({"message": {"parts": [{"text": "hello"}]}});
    let request = json!({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": message});
    let http = a2a_tests::http();
    let send = async |token: &str| http.post(url).bearer_auth(token).json(&request).send().await;
    eventually_async("the lock", async || send("wrong").await.is_ok_and(|reply| reply.status() == 401)).await;
    let reply: Value = send(token).await.expect("a reply").json().await.expect("JSON");
    assert_eq!(reply["result"]["task"]["status"]["state"], "TASK_STATE_COMPLETED");

    window.click("Done").await;
    window.no_longer_sees(token).await;
    assert!(desktop.sandbox.files_containing(token).is_empty());
    desktop.cli(["config", "set", "language", "zh"]).await;
    window.sees("对端").await;
    window.screenshot("share-zh").await;
    window.click("移除…").await;
    window.click("移除").await;
    window.no_longer_sees("笔记本</b>").await;
    assert_eq!(desktop.profile()["share_peers"], json!([]));

    window.click("共享此 Agent").await;
    eventually_async("a closed port", async || send(token).await.is_err()).await;
}
