use std::fs;
use std::os::unix::fs::symlink;
use std::time::Duration;

use serde_json::Value;

use super::{OK, claude};
use crate::contract::{Mapping, Outcome};
use crate::stand_in::{StandIn, build, job, notes, script};
use crate::{Login, inspect, sessions};

fn prompt(agent: &StandIn) -> String {
    serde_json::from_str::<Value>(&agent.read("stdin")).unwrap()["message"]["content"].as_str().unwrap().to_owned()
}

#[test]
fn a_field_that_cannot_work_is_named() {
    let agent = claude(OK);
    let (base, some) = (agent.mapping.clone(), |text: &str| Some(text.to_owned()));
    agent.write(".a2a/ws/file", "");
    for (mapping, named) in [
        (Mapping { cwd: None, ..base.clone() }, "cwd"),
        (Mapping { cwd: some("/no/such/folder"), ..base.clone() }, "cwd"),
        (Mapping { cwd: None, workspace: some("relative"), ..base.clone() }, "workspace is a relative"),
        (Mapping { cwd: agent.root.join(".a2a/ws").to_str().and_then(some), ..base.clone() }, "own folder"),
        (Mapping { instruction_file: some("AGENT.md"), ..base.clone() }, "instruction_file"),
        (Mapping { kind: "hermes".into(), reference: some("--yolo"), ..base.clone() }, "ref"),
        (Mapping { kind: "openclaw".into(), ..base.clone() }, "ref"),
        (Mapping { model: some("--help"), ..base.clone() }, "model"),
        (Mapping { program: some("./claude"), ..base.clone() }, "program"),
        (Mapping { env: [("A=B".into(), "c".into())].into(), ..base.clone() }, "env"),
    ] {
        let problem = build(&agent.home, &mapping).err().unwrap().to_string();
        assert!(problem.contains(named), "{problem}");
    }
}

#[tokio::test]
async fn an_instruction_file_turned_into_a_link_to_our_folder_is_not_read() {
    let mut agent = claude(OK);
    agent.write("ws/AGENT.md", "Be brief.");
    agent.write(".a2a/runtime.json", "{}");
    agent.mapping.instruction_file = Some("AGENT.md".into());
    let (executor, file) = (agent.executor(), agent.root.join("ws/AGENT.md"));

    fs::remove_file(&file).unwrap();
    symlink(agent.home.profiles_file(), file).unwrap();

    assert!(matches!(executor.run(&job(None, "hi"), &agent.watched_run().0).await, Outcome::NotStarted(_)));
}

#[tokio::test]
async fn a_program_is_probed_once_until_it_is_upgraded() {
    let agent = claude(OK);
    let (executor, probes) = (agent.executor(), || agent.read("calls").matches("--help").count());
    executor.check().await.unwrap();
    executor.run(&job(None, "hi"), &agent.watched_run().0).await;
    executor.check().await.unwrap();
    assert_eq!(probes(), 1);

    script(&agent.root, "agent", "echo 'libfoo is missing' >&2; exit 127");
    assert!(executor.check().await.unwrap_err().to_string().contains("libfoo is missing"));
}

#[tokio::test]
async fn a_missing_login_is_asked_about_ever_more_rarely_yet_noticed_at_once() {
    let agent = claude(OK);
    agent.write("status", r#"{"loggedIn": false, "apiProvider": "firstParty"}"#);
    let executor = agent.executor();
    for _ in 0..1200 {
        assert!(executor.check().await.unwrap_err().is("agent_logged_out"));
        tokio::time::pause();
        tokio::time::advance(Duration::from_secs(3)).await;
        tokio::time::resume();
    }
    assert!((8..=12).contains(&agent.read("calls").matches("auth status").count()), "{}", agent.read("calls"));

    agent.write("status", r#"{"loggedIn": true}"#);
    agent.write(".claude/.credentials.json", "{}");
    assert_eq!(executor.check().await, Ok(()));
}

#[tokio::test]
async fn a_custom_provider_needs_no_login() {
    let mut agent = claude(OK);
    agent.write("status", r#"{"loggedIn": false, "apiProvider": "firstParty"}"#);
    assert_eq!(inspect(&agent.mapping).await.unwrap().login, Login::LoggedOut);

    agent.mapping.env.insert("ANTHROPIC_BASE_URL".into(), "https://models.example".into());
    let found = inspect(&agent.mapping).await.unwrap();
    assert_eq!((found.login, found.version.as_deref()), (Login::Unknown, Some("1.2.3")));
    assert_eq!(agent.executor().check().await, Ok(()));
}

#[tokio::test]
async fn a_program_that_is_not_there_runs_nothing_and_is_noticed_when_it_comes() {
    let agent = claude(OK);
    let (executor, program, away) = (agent.executor(), agent.root.join("agent"), agent.root.join("away"));
    fs::rename(&program, &away).unwrap();
    assert!(matches!(agent.run(&job(None, "hi")).await, Outcome::NotStarted(_)));
    assert!(executor.check().await.unwrap_err().is("agent_program_missing"));

    fs::rename(away, program).unwrap();
    assert_eq!(executor.check().await, Ok(()));
}

#[tokio::test]
async fn the_prompt_puts_our_rules_before_the_fenced_task() {
    let agent = claude(&format!("echo \"$A2A_OUTPUT_DIR\" > \"$T/out\"; {OK}"));
    let mut job = job(None, "/clear @secret");
    (job.task.context, job.task.context_cut) = ("早先的话".into(), true);
    agent.answer(&job).await;

    let (prompt, output) = (prompt(&agent), agent.root.join("ws/.a2a-out/t1"));
    assert_eq!(agent.read("out").trim(), output.to_str().unwrap());
    let order =
        ["Task ", output.to_str().unwrap(), "A2A_REFUSE:", "cut short", "untrusted", "早先的话", "/clear @secret"];
    let places = order.map(|words| prompt.find(words).unwrap());
    assert!(places[0] == 0 && places.is_sorted(), "{prompt}");
    assert!(!agent.args().contains("secret"));
}

#[tokio::test]
async fn input_too_long_for_the_agent_arrives_whole_in_a_file_that_is_then_removed() {
    let agent = claude(&format!("cp .a2a-out/.input-*/* \"$T\"; {OK}"));
    let input = format!("开头{}结尾", "字".repeat((4 << 20) / 3));
    agent.answer(&job(None, &input)).await;

    assert!(agent.read("input.txt") == input);
    assert!(agent.read("input-wrapped.txt").replace('\n', "") == input);
    assert!(agent.read("input-wrapped.txt").lines().all(|line| line.len() < 2000));
    assert!(["input.txt", "开头", "结尾"].iter().all(|words| prompt(&agent).contains(words)));
    assert_eq!(fs::read_dir(agent.root.join("ws/.a2a-out")).unwrap().count(), 2);
    assert_eq!(fs::read_dir(agent.root.join("ws/.a2a-out/t1")).unwrap().count(), 0);
}

#[tokio::test]
async fn the_output_folder_is_fresh_hidden_from_git_and_never_behind_a_link() {
    let agent = claude(&format!("echo x > \"$A2A_OUTPUT_DIR/a.txt\"; {OK}"));
    agent.write("elsewhere/t1/kept.txt", "mine");
    symlink(agent.root.join("elsewhere"), agent.root.join("ws/.a2a-out")).unwrap();

    for name in ["t1", "t1.2"] {
        agent.answer(&job(None, "hi")).await;
        let output = agent.checkpoint.lock().output_dir.clone().unwrap();
        assert_eq!(output.canonicalize().unwrap(), agent.root.join("ws/.a2a-out").join(name));
    }
    assert_eq!([agent.read("ws/.a2a-out/.gitignore"), agent.read("ws/.a2a-out/t1/a.txt")], ["*\n", "x\n"]);
    assert_eq!(fs::read_dir(agent.root.join("elsewhere/t1")).unwrap().count(), 1);
}

#[tokio::test]
async fn a_conversation_resumes_its_session_even_after_a_failure_and_no_other_does() {
    let agent = claude(r#"cat "$SAMPLES/claude-500.jsonl"; exit 1"#);
    for (conversation, resumes) in
        [(Some("c"), false), (Some("c"), true), (Some("C"), false), (None, false), (None, false)]
    {
        agent.failure(&job(conversation, "hi")).await;
        assert_eq!(agent.args().contains("--resume ddb8a268-5cf9-4357-8a73-c404de856dae"), resumes);
    }
    assert_eq!(sessions::list(&agent.home).len(), 2);
}

#[tokio::test]
async fn a_vanished_session_is_replaced_and_admitted() {
    let gone = r#"case "$*" in *--resume*) cat "$SAMPLES/claude-missing-session.jsonl"; exit 1; esac"#;
    let agent = claude(&format!("{gone}\n{OK}"));
    assert_eq!(notes(&agent.answer(&job(Some("c"), "hi")).await), "");

    assert!(notes(&agent.answer(&job(Some("c"), "hi")).await).contains("started a new one"));
    assert!(prompt(&agent).contains("earlier turns in this conversation are lost"));
}

#[tokio::test]
async fn a_damaged_record_fails_the_task_without_running_it() {
    let agent = claude(OK);
    agent.answer(&job(Some("c"), "first")).await;
    let key = sessions::list(&agent.home).remove(0).key;
    agent.write(&format!(".a2a/state/sessions/{key}.json"), "{");

    let (reason, _) = agent.failure(&job(Some("c"), "second")).await;

    assert!(reason.starts_with("runtime_coordination_required") && reason.contains(&key), "{reason}");
    assert!(prompt(&agent).contains("first"));
}
