//! Hermes' gateway reports a failed turn as COMPLETED, with a banner for a reply.

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Relay, eventually};
use agent2agent::stand_in::Options;

use crate::{called, hermes};

const BANNER: &str = "⚠️ The model provider failed after retries.";

#[tokio::test]
async fn a_banner_fails_the_task_and_the_executor_test_and_a_warning_does_not() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;
    assert_eq!(relay.ask("recite ⚠️ 第 3 条有风险").await.text(), "⚠️ 第 3 条有风险");

    hermes.reply_always(BANNER);

    assert!(relay.ask("hello").await.reason.unwrap().contains("model provider"));
    relay.sandbox.run(["executor", "test"]).await.fails().says("model provider");

    hermes.reply_always("Billing or credits exhausted: 0.42 USD left at gw.corp.example");
    let reason = relay.ask("hello").await.reason.unwrap();
    assert!(reason.contains("again") && !reason.contains("0.42") && !reason.contains("corp"), "{reason}");
    relay.sandbox.run(["executor", "test"]).await.fails().says("0.42 USD");
}

#[tokio::test]
async fn a_banner_wins_no_fan_out() {
    let ((broken, broken_url), (slow, slow_url)) = (hermes(Options::default()).await, hermes(Options::default()).await);
    let relay = Relay::paired().await;
    relay.map(&["--url", &broken_url, "--url", &slow_url], "").await.ok();
    let _runtime = relay.start();
    broken.reply_always(BANNER);
    let id = relay.enqueue(NewTask::new("wait"));
    called(&broken, "SendStreamingMessage").await;
    eventually("progress", || relay.platform.task(&id).is_some_and(|t| !t.progress.is_empty() || t.state.has_ended()))
        .await;

    slow.release();

    assert_eq!(relay.ended(&id).await.text(), "echo: wait");
}

#[tokio::test]
async fn a_conversation_whose_history_is_refused_goes_on_in_a_new_context_with_a_recap() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;
    relay.ask_in("c", "my name is 小王").await;
    let refused = relay.ask_in("c", "recite ⚠️ Session too large for the model's context window.").await;
    assert_eq!(refused.state, TaskState::Failed);

    let next = relay.ask_in("c", "go on").await;

    assert!(next.text().contains("小王") && next.summary().contains("short recap"), "{next:?}");
    assert_ne!(hermes.runs()[0].context_id, hermes.runs()[2].context_id);
}
