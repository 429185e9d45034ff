//! Searching many transcripts, and opening a long one. The runtime writes them all itself.

use std::fs;
use std::time::Instant;

use a2a_engine::Home;
use a2a_engine::tasks::{self, Content, Query, Task, Transcript};
use a2a_local_platform::NewTask;
use a2a_tests::{Sandbox, within};
use serde_json::json;

use super::contender::{AGENT, Contender, Who};
use super::table::{Measure, milliseconds_since};

const TASKS: usize = 10_000;
const STEPS: usize = 10_000;
const TURNS: usize = 5;

pub async fn search() {
    let ours = Contender::paired(Who::Ours, Sandbox::new()).await;
    let mut runtime = ours.online().await;
    for number in 0..TASKS {
        let request = format!("第{number}号订单\n{}", "请核对这份订单。Please check this order. ".repeat(40));
        let id = ours.platform.enqueue(AGENT, NewTask::new(request));
        if number % 500 == 499 {
            within("500 tasks", ours.platform.ended(&id)).await;
        }
    }
    runtime.terminate().wait().await;
    let home = Home::at(ours.sandbox.a2a_home());
    // Only the oldest task has the first, and every task has the second.
    let time = |(words, found): (&str, usize)| {
        let (began, mut query) = (Instant::now(), Query::default());
        (query.history.agent_ids, query.history.search) = (vec![AGENT.into()], words.into());
        assert_eq!(tasks::page(&home, &query, None, 50).unwrap().tasks.len(), found);
        milliseconds_since(began)
    };
    let times = [("第0号", 1), ("CHECK", 50)].repeat(TURNS).into_iter().map(time);
    let measure =
        Measure { name: "First page of a search of 10,000 tasks, the slowest of 10", unit: "ms", goal: 1000.0 };
    measure.print_alone(times.fold(0.0, f64::max));
}

pub async fn long_transcript() {
    let ours = Contender::paired(Who::Ours, Sandbox::new()).await;
    let (sandbox, result) = (&ours.sandbox, "一行普通的输出。An ordinary line.\n".repeat(20));
    let steps = (0..STEPS).map(|id| {
        let call = json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": format!("cat {id}.txt")}});
        let said =
            json!({"type": "assistant", "message": {"id": id, "content": [{"type": "text", "text": "Next."}, call]}});
        let returned = json!({"type": "user", "message": {"content": [{"tool_use_id": id, "content": result}]}});
        format!("{said}\n{returned}\n")
    });
    let answer = json!({"type": "result", "subtype": "success", "result": "Done."});
    fs::write(sandbox.home().join("steps"), steps.collect::<String>() + &format!("{answer}\n")).unwrap();
    let program = sandbox.script("claude", r#"[ -z "$A2A_OUTPUT_DIR" ] || cat ~/steps"#).await;
    let [folder, program] = [sandbox.workspace(), program].map(|path| path.display().to_string());
    sandbox.run(["executor", "set", "claude_cli", "--cwd", &folder, "--program", &program]).await.ok();
    let mut runtime = ours.online().await;
    let id = ours.platform.enqueue(AGENT, NewTask::new("hi"));
    within("the task", ours.platform.ended(&id)).await;
    runtime.terminate().wait().await;
    let time = |_| {
        let began = Instant::now();
        let (_, entries) = Transcript::open(&Home::at(sandbox.a2a_home()), &Task::new(AGENT, &id)).unwrap();
        assert_eq!(entries.iter().filter(|entry| matches!(entry.content, Content::Call(_))).count(), STEPS);
        milliseconds_since(began)
    };
    let measure = Measure { name: "Opening a transcript of 10,000 steps, the slowest of 5", unit: "ms", goal: 500.0 };
    measure.print_alone((0..TURNS).map(time).fold(0.0, f64::max));
}
