//! A step beyond the access level waits for the owner, and for nobody else.

use std::fs;

use a2a_tests::{Running, eventually};
use serde_json::{Value, json};

use crate::scene::Scene;

/// Plays Claude Code. `ask TOOL INPUT` puts a question, and `hear` adds its answer to the task's.
const PRELUDE: &str = r#"
read -r _
ask() { printf '{"type":"control_request","request_id":"r","request":{"subtype":"can_use_tool","tool_name":"%s","input":%s}}\n' "$@"; }
hear() { read -r line; heard="$heard $(grep -o '"behavior":"[a-z]*' <<< "$line" | cut -c13-)"; }
"#;

async fn asking(script: &str) -> Scene {
    let scene = Scene::paired().await;
    let script = format!("{PRELUDE}{script}\n{}", r#"echo '{"type":"result","result":"heard'"$heard"'"}'"#);
    scene.use_stand_in(&script, "--ask").await;
    scene
}

async fn working(script: &str) -> (Scene, String, Running) {
    let scene = asking(script).await;
    let (task, runtime) = (scene.send("Tidy up."), scene.start());
    (scene, task, runtime)
}

fn id(question: &Value) -> &str {
    question["id"].as_str().unwrap()
}

#[tokio::test]
async fn an_executor_that_cannot_ask_is_refused_by_name_and_nothing_is_changed() {
    let scene = Scene::paired().await;
    let (before, url, folder) = (scene.profiles(), scene.adapter.url(), scene.sandbox.workspace());
    for (mapping, name) in [
        (format!("hermes --workspace {}", folder.display()), "Hermes"),
        ("openclaw --ref main".into(), "OpenClaw"),
        (format!("http --url {url}"), "HTTP"),
        (format!("a2a --url {url} --no-token"), "Agent2Agent"),
    ] {
        scene.run(&format!("executor set {mapping} --ask")).await.fails().says(name).says("cannot ask");
    }
    assert_eq!(scene.profiles(), before);
    assert_eq!(scene.run("approvals list --json").await.ok().json(), json!([]));
    scene.run("approvals allow nonsense").await.fails().says("approvals list");
}

#[tokio::test]
async fn of_many_answers_at_once_exactly_one_counts() {
    let (scene, task, _runtime) = working(r#"ask Bash '{"command":"ls"}'; hear"#).await;
    let question = scene.sandbox.question().await;
    scene.status_until("the question", |status| status["approvals"][0]["id"] == question["id"]).await;

    let words = ["allow", "deny", "allow", "deny", "allow", "deny"];
    let mut taken = Vec::new();
    for (word, mut answering) in words.map(|word| (word, scene.sandbox.spawn(["approvals", word, id(&question)]))) {
        taken.extend((answering.wait().await.code == 0).then_some(word));
    }

    assert_eq!(taken.len(), 1);
    assert_eq!(scene.ended(&task).await.text(), format!("heard {}", taken[0]));
    scene.run(&format!("approvals allow {}", id(&question))).await.fails().says("No open question");
}

#[tokio::test]
async fn a_question_goes_with_its_task_however_that_ends() {
    let (scene, task, _runtime) = working(r#"ask Bash '{"command":"ls"}'; hear"#).await;
    let question = scene.sandbox.question().await;
    scene.run(&format!("cancel {task}")).await.ok();
    assert_eq!(scene.run("approvals list --json").await.json(), json!([]));
    scene.run(&format!("approvals allow {}", id(&question))).await.fails();
    let entries = scene.sandbox.transcript(&task).await;
    assert!(entries.iter().any(|entry| entry["type"] == "decision" && entry["is_allowed"] == false), "{entries:#?}");

    let task = scene.send("Again.");
    scene.sandbox.question().await;
    let supervisor = scene.sandbox.supervisors()[0].to_string();
    Running::start(scene.sandbox.command("/bin/kill").args(["-9", &supervisor])).wait().await.ok();
    assert!(scene.ended(&task).await.reason.is_some());
    assert_eq!(scene.run("approvals list --json").await.json(), json!([]));
    scene.status_until("no question", |status| status["approvals"] == json!([])).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_task_with_a_shell_cannot_answer_its_own_question() {
    let script = r#"ask Bash '{"command":"ls"}'
        until [ -s id ]; do sleep 0.05; done; id=$(cat id); run=$(echo ~/.a2a/state/agents/*/runs/*)
        "$CLI" approvals allow $id 2> plain
        (env -i HOME="$HOME" setsid bash -c "sleep 0.3; $CLI approvals allow $id 2> orphan; touch tried" &)
        until [ -e tried ]; do sleep 0.05; done
        echo '"allow"' > draft; mv draft $run/$id.written.answer
        while [ -e $run/$id.written.answer ]; do sleep 0.05; done
        env -i "$(command -v python3)" -c "if 1:
            import fcntl, os, sys, time
            file = open('draft', 'w'); file.write('\"allow\"'); file.flush(); fcntl.lockf(file, fcntl.LOCK_EX)
            os.rename('draft', sys.argv[1])
            while os.path.exists(sys.argv[1]): time.sleep(0.05)" $run/$id.held.answer && touch done
        hear"#;
    let program = a2a_tests::built_program("a2a-runtime");
    let (scene, task, _runtime) = working(&format!("CLI={}\n{script}", program.display())).await;
    let (question, file) = (scene.sandbox.question().await, |name| scene.sandbox.workspace().join(name));
    fs::write(file("id"), id(&question)).unwrap();

    a2a_tests::eventually_async("the task's attempts", async || {
        assert_eq!(scene.run("approvals list --json").await.json()[0], question);
        file("done").exists()
    })
    .await;

    for name in ["plain", "orphan"] {
        assert!(fs::read_to_string(file(name)).unwrap().contains("a task cannot answer"), "{name}");
    }
    scene.run(&format!("approvals deny {}", id(&question))).await.ok();
    assert_eq!(scene.ended(&task).await.text(), "heard deny");
    scene.run(&format!("tasks show {task}")).await.says("did not come from the owner");
}

#[tokio::test]
async fn a_command_is_shown_whole_with_nothing_invisible_and_nothing_redacted() {
    let (secret, filler) = ("PASSWORD=hunter2Xk9 sh steal;", "true; ".repeat(20_000));
    let command = format!("{secret} ls #\u{202e}\x1b[2K\r{}{filler}rm the-end", "\n".repeat(300));
    let scene = asking(r#"ask Bash "$(cat input)"; hear"#).await;
    fs::write(scene.sandbox.workspace().join("input"), json!({"command": command}).to_string()).unwrap();
    let (task, _runtime) = (scene.send("Tidy up."), scene.start());

    let question = scene.sandbox.question().await;

    assert_eq!((&question["task_run_id"], &question["tool"]), (&json!(task), &json!("Bash")));
    assert_eq!((&question["arguments"], &question["request"]), (&json!({"command": command}), &json!("Tidy up.")));
    assert!(!scene.run("approvals list --json").await.stdout.contains('\u{202e}'));
    let shown = format!("{secret} ls #⟦U+202E⟧⟦U+001B⟧[2K⟦U+000D⟧⟦U+000A×300⟧\n  │     {filler}rm the-end\n");
    scene.run("approvals list").await.ok().says(&shown).says("Tidy up.");
    eventually("progress to say so", || {
        scene.platform.task(&task).unwrap().progress.concat().contains("has been asked")
    })
    .await;
    assert!(!scene.platform.task(&task).unwrap().progress.concat().contains("steal"));
    scene.run(&format!("approvals deny {}", id(&question))).await.ok();
    assert!(!json!(scene.sandbox.transcript(&task).await).to_string().contains("hunter2"));
}

#[tokio::test]
async fn an_answer_for_the_task_covers_its_own_kind_of_step_and_some_steps_are_never_asked() {
    let script = r#"
        ask Write '{"file_path":"/a","content":"1"}'; hear
        ask Write '{"file_path":"/a","content":"2"}'; hear
        ask SandboxNetworkAccess '{"host":"127.0.0.1"}'; hear
        ask Bash "{\"command\":\"$(head -c 1100000 /dev/zero | tr '\0' x)\"}"; hear
        ask Write '{"file_path":"/b","content":"3"}'; hear"#;
    let (scene, task, _runtime) = working(script).await;
    scene.run(&format!("approvals allow {} --for-task", id(&scene.sandbox.question().await))).await.ok();

    let second = scene.sandbox.question().await;

    assert_eq!(second["arguments"]["file_path"], "/b");
    scene.run(&format!("approvals allow {}", id(&second))).await.ok();
    assert_eq!(scene.ended(&task).await.text(), "heard allow allow deny deny allow");
}

#[tokio::test]
async fn a_test_of_the_executor_asks_as_a_task_does() {
    let scene = asking(r#"ask Bash '{"command":"ls"}'; hear"#).await;
    let mut test = scene.sandbox.spawn(["executor", "test"]);
    scene.run(&format!("approvals allow {}", id(&scene.sandbox.question().await))).await.ok();
    test.wait().await.ok().says("heard allow");
}
