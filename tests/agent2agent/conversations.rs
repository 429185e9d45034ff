use a2a_local_platform::TaskState;
use a2a_tests::Relay;
use agent2agent::stand_in::Options;

use crate::hermes;

#[tokio::test]
async fn a_conversation_keeps_one_context_through_a_question_and_shares_it_with_no_other() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;

    let question = relay.ask_in("a", "ask").await;
    assert_eq!(question.text(), "Which one?");
    assert!(question.summary().contains("Reply in this conversation"), "{question:?}");
    assert_eq!(relay.ask_in("a", "the red one").await.text(), "echo: the red one");
    relay.ask_in("b", "other").await;
    relay.ask("loose").await;

    let contexts: Vec<_> = hermes.runs().into_iter().map(|run| run.context_id).collect();
    assert_eq!(contexts[0], contexts[1]);
    assert!(contexts[1] != contexts[2] && contexts[2] != contexts[3] && contexts[1] != contexts[3]);
}

#[tokio::test]
async fn a_forgotten_conversation_starts_afresh_with_no_recap() {
    let (hermes, url) = hermes(Options::default()).await;
    let (relay, _runtime) = Relay::started(&url).await;
    relay.ask_in("c", "remember the harbour").await;
    let session = relay.sandbox.run(["sessions", "list", "--json"]).await.json()[0].take();
    assert_eq!(session["session_id"], hermes.runs()[0].context_id);

    relay.sandbox.run(["sessions", "forget", session["key"].as_str().unwrap()]).await.ok();

    assert_eq!(relay.ask_in("c", "again").await.text(), "echo: again");
    assert_ne!(session["session_id"], hermes.runs()[1].context_id);
}

#[tokio::test]
async fn at_the_turn_cap_a_conversation_moves_on_with_a_recap_until_our_own_budget_is_spent() {
    let (hermes, url) = hermes(Options { max_turns: 1, ..Options::default() }).await;
    let (relay, _runtime) = Relay::started(&url).await;
    relay.ask_in("c", "my name is 小王").await;

    for _ in 0..3 {
        let task = relay.ask_in("c", "go on").await;
        assert!(task.summary().contains("turn limit was reached"), "{task:?}");
    }
    let runs = hermes.runs();
    assert!(runs[1].text.contains("Request: my name is 小王") && runs[1].context_id != runs[0].context_id);

    assert!(relay.why(relay.ask_in("c", "go on").await).await.contains("A2A_MAX_PINGPONG_TURNS"));
    let sends = || hermes.calls().iter().filter(|call| *call == "SendStreamingMessage").count();
    let before = sends();
    // A rejected message would restart the hour after which Hermes forgets the count.
    assert_eq!(relay.ask_in("c", "go on").await.state, TaskState::Failed);
    assert_eq!((sends(), hermes.runs().len()), (before, 4));
}
