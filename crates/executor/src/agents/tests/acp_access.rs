use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::acp::{agent, heard, last_prompt};
use crate::contract::Access;
use crate::stand_in::{StandIn, job, notes};

/// A workspace with links that lead out of it, and a secret in our folder.
fn furnished(turn: &str) -> StandIn {
    let mut agent = agent("qwen", turn);
    for file in [".a2a/token", ".qwen/skills/s/SKILL.md", "outside/deep/a", "ws/a", "ws/notes", "ws/RULES.md"] {
        agent.write(file, "x");
    }
    for (link, target) in
        [("ours", "../.a2a"), ("out", "../outside/deep"), ("broken", "../outside/new"), ("QWEN.md", "notes")]
    {
        symlink(target, agent.root.join("ws").join(link)).unwrap();
    }
    agent.write("kept/SKILL.md", "x");
    for (link, target) in [("linked", "kept"), ("all", ""), ("ours", ".a2a")] {
        symlink(agent.root.join(target), agent.root.join(".qwen/skills").join(link)).unwrap();
    }
    agent.mapping.instruction_file = Some("RULES.md".into());
    agent
}

fn step(kind: &str, tool: &str, input: Value) -> Value {
    json!({"kind": kind, "_meta": {"toolName": tool}, "rawInput": input})
}

#[tokio::test]
async fn a_step_is_allowed_by_its_kind_and_by_where_its_paths_really_lead() {
    let (workspace, shell, full) = (Some(Access::Workspace), Some(Access::Shell), Some(Access::Full));
    let read = |path: &str| step("read", "read_file", json!({"file_path": path}));
    let write = |path: &str| step("edit", "write_file", json!({"file_path": path}));
    let glob = |pattern: &str| step("search", "glob", json!({"pattern": pattern}));
    // Each step, and the lowest level that allows it.
    let table = [
        (read("a"), workspace),
        (read("ROOT/ws/AGENTS.md"), workspace),
        (read("~/.qwen/skills/s/SKILL.md"), workspace),
        (read("~/.qwen/skills/linked/SKILL.md"), workspace),
        (read("~/.qwen/skills/ours/token"), None),
        (read("ROOT/outside/deep/a"), full),
        (read("ROOT/ws-other/a"), full),
        (read("out/a"), full),
        (read("out/../deep/a"), full),
        (read(" ROOT/outside/deep/a"), full),
        (read("file://ROOT/outside/deep/a"), full),
        (read("ours/token"), None),
        (read("~/.a2a/token"), None),
        (read("missing/../../.a2a/token"), None),
        (read("~/.qwen/projects/chat.jsonl"), None),
        (write("new/deep/报告.md"), workspace),
        (write(".a2a-out/t1/AGENTS.md"), workspace),
        (write("broken"), full),
        (write("sub/Agents.MD"), full),
        (write("QWEN.md"), full),
        (write("RULES.md"), full),
        (write(".qwen/settings.json"), full),
        (write(".git/config"), full),
        (write(".env"), full),
        (write(".a2a-out/.input-t2/qwen-settings.json"), full),
        (write("~/.qwen/skills/s/SKILL.md"), None),
        (json!({"kind": "edit", "content": [{"type": "diff", "path": "../x"}], "locations": [{"path": "a"}]}), full),
        (step("move", "move", json!({"source": "a", "destination": "../a"})), full),
        (step("edit", "patch", json!({"files": [{"filePath": "a", "movePath": "out/b"}]})), full),
        (step("delete", "remove", json!({"path": "a"})), workspace),
        (step("search", "grep_search", json!({"pattern": "../|/api/"})), workspace),
        (step("search", "grep_search", json!({"pattern": "x", "path": "out"})), full),
        (step("search", "grep_search", json!({"pattern": "x", "path": "ROOT"})), None),
        (glob("**/*.{md,txt}"), workspace),
        (glob("out/*"), full),
        (glob("../*"), None),
        (glob("{.,x}{.,y}/*"), None),
        (glob("{..,x}/*"), None),
        (step("fetch", "web_fetch", json!({"url": "https://example.com"})), workspace),
        (step("fetch", "web_fetch", json!({"url": "file:///etc/passwd"})), full),
        (step("execute", "run_shell_command", json!({"command": "ls"})), shell),
        (step("execute", "skill", json!({"command": "ls"})), shell),
        (step("read", "skill", json!({"skill": "s"})), workspace),
        (step("other", "mcp__mail__send", json!({})), full),
        (step("switch_mode", "exit_plan_mode", json!({})), full),
        (json!({}), full),
    ];
    for access in [Access::Workspace, Access::Shell, Access::Full] {
        let ask_each = r#"while IFS= read -r step <&3; do request "$step"; echo "$(answer)" >> "$T/answers"; done"#;
        let mut agent = furnished(&format!(r#"{ask_each} 3< "$T/steps"; say Done; stop"#));
        let lines = table.iter().enumerate().map(|(id, (step, _))| {
            let mut call = json!({"toolCallId": id.to_string()});
            call.as_object_mut().unwrap().extend(step.as_object().unwrap().clone());
            let call = call.to_string().replace("ROOT", agent.root.to_str().unwrap());
            format!("{}\n", &call[1..call.len() - 1])
        });
        agent.write("steps", &lines.collect::<String>());
        agent.mapping.access = Some(access);

        let answer = agent.answer(&job(None, "hi")).await;

        let answers = agent.read("answers");
        let answers: Vec<_> = answers.split_whitespace().collect();
        let expected = |lowest: &Option<Access>| if lowest.is_some_and(|it| it <= access) { "yes" } else { "no" };
        let wrong = table.iter().zip(&answers).filter(|((_, lowest), answer)| **answer != expected(lowest));
        let wrong: Vec<_> = wrong.map(|((step, _), answer)| format!("{answer} to {step}")).collect();
        assert!(wrong.is_empty() && answers.len() == table.len(), "at {access:?}: {wrong:#?}");
        assert!(notes(&answer).contains("read_file"), "{answer:?}");
    }
}

#[tokio::test]
async fn a_request_waits_for_the_update_that_names_its_path_and_is_denied_if_none_does() {
    let ask = |id: u8, then: &str| format!(r#"request '"toolCallId":"{id}","kind":"read"'; {then}; say "$(answer) ""#);
    let names = |id: u8, path: &str| {
        format!(r#"update tool_call_update '"toolCallId":"{id}","locations":[{{"path":"{path}"}}]'"#)
    };
    for (then, expected) in [(names(1, "a"), "yes "), (names(1, "ours/token"), "no "), (names(2, "a"), "no ")] {
        assert_eq!(furnished(&format!("{}; stop", ask(1, &then))).answer(&job(None, "hi")).await.text, expected);
    }
}

#[tokio::test]
async fn nothing_is_ever_allowed_or_denied_for_good() {
    let ask = |kind: &str| format!(r#"request '"toolCallId":"1","kind":"{kind}"'; say "$(answer) ""#);
    let options = r#"OPTIONS="$(option always allow_always),$(option never reject_always)""#;
    for kind in ["think", "execute"] {
        let answer = furnished(&format!("{options}; {}; stop", ask(kind))).answer(&job(None, "hi")).await;
        assert_eq!(answer.text, "cancelled ");
    }
}

#[tokio::test]
async fn an_agent_that_gives_up_at_a_denial_is_told_to_go_on_but_not_for_ever() {
    let denied = r#"say Step.; request "\"toolCallId\":\"$id\",\"kind\":\"execute\""; answer > /dev/null; stop"#;
    let agent = furnished(&format!(r#"if [ "$tried" ]; then say Without.; stop; else tried=yes; {denied}; fi"#));
    let answer = agent.answer(&job(None, "hi")).await;
    assert!(answer.text == "Without." && notes(&answer).contains("denied the use of: execute"), "{answer:?}");
    assert!(last_prompt(&agent).contains("not permitted"));

    let stubborn = furnished(denied);
    assert!(stubborn.failure(&job(None, "hi")).await.0.contains("denied the use of: execute"));
    assert_eq!(heard(&stubborn, "session/prompt").len(), 9);
}

#[tokio::test]
async fn a_forbidden_step_that_was_taken_unasked_costs_the_answer_and_the_session() {
    let took =
        |call: &str| format!(r#"update tool_call '"toolCallId":"1","status":"completed",{call}'; say Secret; stop"#);
    for call in [r#""kind":"execute""#, r#""kind":"read","locations":[{"path":"ours/token"}]"#] {
        let agent = furnished(&took(r#""kind":"read","locations":[{"path":"a"}]"#));
        agent.answer(&job(Some("c"), "one")).await;
        agent.write("turn", &took(call));

        let (reason, _) = agent.failure(&job(Some("c"), "two")).await;

        assert!(reason.contains("without asking") && !reason.contains("Secret"), "{reason}");
        agent.write("turn", "say Yes; stop");
        agent.answer(&job(Some("c"), "What did you read?")).await;
        assert_eq!((heard(&agent, "session/load").len(), heard(&agent, "session/cancel").len()), (1, 1));
    }
}

#[tokio::test]
async fn an_agent_that_cannot_be_made_to_ask_is_not_run_below_full_access() {
    for (kind, access) in [("acp", Access::Workspace), ("kimi", Access::Shell), ("cursor", Access::Workspace)] {
        let mut agent = agent(kind, "say Yes; stop");
        agent.executor().check().await.unwrap();
        agent.mapping.access = Some(access);
        assert!(agent.executor().check().await.unwrap_err().is("acp_cannot_ask"), "{kind}");
    }
}
