use crate::stand_in::{StandIn, job, notes};

fn playing(sample: &str, exit_code: u8) -> StandIn {
    StandIn::new("claude_cli", &format!("cat \"$SAMPLES/claude-{sample}.jsonl\"; exit {exit_code}"))
}

#[tokio::test]
async fn each_kind_of_error_is_a_failure_whatever_the_exit_code() {
    for (sample, words, blocker) in [
        ("401", "scripted error 401", Some("agent_login")),
        ("not-logged-in", "Not logged in", Some("agent_login")),
        ("429", "scripted error 429", Some("agent_quota")),
        ("500", "scripted error 500", None),
        ("max-turns", "limit of turns", None),
    ] {
        for exit_code in [0, 1] {
            let (reason, found) = playing(sample, exit_code).failure(&job(None, "hi")).await;
            assert!(reason.contains(words) && found.as_deref() == blocker, "{sample}: {reason}");
        }
    }
}

#[tokio::test]
async fn denied_tools_are_named_and_their_input_is_not() {
    let answer = playing("denied-exit0", 0).answer(&job(None, "hi")).await;
    assert_eq!(notes(&answer), "The agent was denied the use of: Bash, Read, Write.");
    assert_eq!((answer.usage.input_tokens, answer.usage.output_tokens), (Some(70), Some(35)));
}

#[tokio::test]
async fn a_version_is_given_only_the_flags_that_it_knows() {
    let agent = playing("stream-ok", 0);
    agent.answer(&job(None, "hi")).await;
    assert!(agent.args().contains("--permission-prompts none"));

    agent.write("help", "--print");
    agent.answer(&job(None, "hi")).await;
    assert!(!agent.args().contains("--permission-prompts"));
    assert!(agent.args().contains(&format!("Read(/{}/.a2a/**)", agent.root.display())));
}

#[tokio::test]
async fn a_key_is_remarked_on_only_beside_a_subscription() {
    let mut agent = playing("stream-ok", 0);
    agent
        .mapping
        .env
        .extend([("ANTHROPIC_API_KEY".into(), "dummy".into()), ("CLAUDE_CODE_OAUTH_TOKEN".into(), "".into())]);
    assert_eq!(agent.executor().advice().await, []);

    agent.write(".claude.json", r#"{"oauthAccount": {}}"#);
    assert!(agent.executor().advice().await[0].is("key_overrides_subscription"));
}
