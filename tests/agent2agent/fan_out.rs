use a2a_local_platform::{NewTask, TaskRecord};
use a2a_tests::{Relay, eventually};
use agent2agent::stand_in::{Hermes, Options};

use crate::{at_work, called, hermes};

async fn three_agents(mode: &str) -> (Relay, [Hermes; 3], [String; 3]) {
    let start = || hermes(Options::default());
    let ((a, url_a), (b, url_b), (c, url_c)) = (start().await, start().await, start().await);
    let relay = Relay::paired().await;
    relay.map(&["--url", &url_a, "--url", &url_b, "--url", &url_c, "--mode", mode], "").await.ok();
    (relay, [a, b, c], [url_a, url_b, url_c].map(|url| url.trim_end_matches('/').to_owned()))
}

/// In the answer, the summary or the progress.
fn names_none_of(urls: &[String], task: &TaskRecord) -> bool {
    !urls.iter().any(|url| format!("{task:?}").contains(url.trim_start_matches("http://")))
}

#[tokio::test]
async fn first_passes_over_a_failure_takes_the_first_success_and_cancels_the_rest() {
    let (relay, [failing, slow, quick], urls) = three_agents("first").await;
    let _runtime = relay.start();
    let id = relay.enqueue(NewTask::new("wait"));
    for agent in [&failing, &slow, &quick] {
        at_work(agent).await;
    }
    failing.restart();
    called(&failing, "GetTask").await;

    quick.release();

    let task = relay.ended(&id).await;
    assert_eq!(task.text(), "echo: wait");
    assert!(task.summary().contains("(#3)") && names_none_of(&urls, &task), "{task:?}");
    called(&slow, "CancelTask").await;
    assert!(!quick.calls().contains(&"CancelTask".into()));
}

#[tokio::test]
async fn all_waits_labels_each_answer_and_names_those_that_failed() {
    let (relay, [down, quick, slow], urls) = three_agents("all").await;
    down.set_down(true);
    let _runtime = relay.start();
    quick.release();
    let id = relay.enqueue(NewTask::new("wait"));
    at_work(&slow).await;
    eventually("progress", || relay.platform.task(&id).is_some_and(|task| !task.progress.is_empty())).await;

    slow.release();

    let task = relay.ended(&id).await;
    let text = task.text();
    let sections: Vec<_> = text.split("## ").skip(1).collect();
    assert!(names_none_of(&urls, &task), "{task:?}");
    assert!(sections[0].contains("(#2)") && sections[0].contains("echo: wait"), "{text}");
    assert!(sections[1].contains("(#3)") && sections[1].contains("echo: wait"), "{text}");
    assert!(sections[2].starts_with("No answer") && sections[2].contains("#1"), "{text}");
    assert!(task.summary().contains("No answer from: #1"), "{task:?}");
}

#[tokio::test]
async fn a_task_that_no_agent_answers_fails_with_each_reason() {
    let (relay, _agents, urls) = three_agents("first").await;
    let _runtime = relay.start();

    let reason = relay.why(relay.ask("empty").await).await;

    assert!(urls.iter().all(|url| reason.contains(url)) && reason.matches("nothing in it").count() == 3, "{reason}");
}
