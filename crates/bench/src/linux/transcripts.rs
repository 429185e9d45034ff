//! Searching many transcripts, and opening a long one, in the real window. The runtime writes them all itself.

use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{Sandbox, Screen, Window, within};
use serde_json::json;

use super::contender::{AGENT, Contender, Who};
use super::table::Measure;

const TASKS: usize = 10_000;
const STEPS: usize = 10_000;
const TURNS: usize = 5;

pub async fn search() {
    let screen = Screen::start(Sandbox::new()).await;
    let ours = Contender::paired(Who::Ours, screen.sandbox.clone()).await;
    let mut runtime = ours.online().await;
    for number in 0..TASKS {
        let request = format!("第{number}号订单\n{}", "请核对这份订单。Please check this order. ".repeat(40));
        let id = ours.platform.enqueue(AGENT, NewTask::new(request));
        if number % 500 == 499 {
            within("500 tasks", ours.platform.ended(&id)).await;
        }
    }
    runtime.terminate().wait().await;
    let window = history_of(&ours).await;
    let mut slowest: f64 = 0.0;
    // Only the oldest task has the first, and every task has the second.
    for (words, rows) in [("第0号", 1), ("CHECK", 50)].repeat(TURNS) {
        window.until("the totals", "return !!document.querySelector('#totals[aria-busy=false]')").await;
        let typing = format!("$('#search').value = '{words}'; $('#search').dispatchEvent(new Event('input'))");
        let listed = format!("$('#tasks[aria-busy=false]')?.children.length === {rows}");
        slowest = slowest.max(time(&window, &typing, &listed).await);
    }
    let measure =
        Measure { name: "First page of a search of 10,000 tasks, the slowest of 10", unit: "ms", goal: 1000.0 };
    measure.print_alone(slowest);
}

pub async fn long_transcript() {
    let screen = Screen::start(Sandbox::new()).await;
    let ours = Contender::paired(Who::Ours, screen.sandbox.clone()).await;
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
    let window = history_of(&ours).await;
    let mut slowest: f64 = 0.0;
    for _ in 0..TURNS {
        window.until("the task's row", "return !!document.querySelector('#tasks button')").await;
        // A finished task's steps are folded, so they are opened as soon as they can be.
        let shown = "($('#steps h2 [aria-expanded=false]')?.click(), $('#steps li:last-child'))";
        slowest = slowest.max(time(&window, "$('#tasks button').click()", shown).await);
        window.sees_in("#steps", &format!("cat {}.txt", STEPS - 1)).await;
        window.click("History").await;
    }
    let measure = Measure { name: "Opening a transcript of 10,000 steps, the slowest of 5", unit: "ms", goal: 500.0 };
    measure.print_alone(slowest);
}

async fn history_of(ours: &Contender) -> Window {
    let window = Window::open(&ours.sandbox).await;
    window.click("History").await;
    window
}

/// The milliseconds from the `action` in the page until the frame in which `is_done` holds has been drawn.
async fn time(window: &Window, action: &str, is_done: &str) -> f64 {
    let script = format!(
        "const $ = (selector) => document.querySelector(selector), began = performance.now();
        {action};
        return new Promise((end) => requestAnimationFrame(function look() {{
            requestAnimationFrame({is_done} ? () => end(performance.now() - began) : look);
        }}));"
    );
    window.script(&script).await.as_f64().unwrap()
}
