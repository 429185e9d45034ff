//! What a large template adds to the first turn of a conversation, which has to wait for its room.

use std::fs;
use std::time::Instant;

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Running, Sandbox, ScriptedModel, plain_tools, within};

use super::contender::{AGENT, Contender, Who};
use super::table::{Measure, median, milliseconds_since};

const FILES: usize = 10_000;
const FILES_IN_A_FOLDER: usize = 20;
const TURNS: usize = 7;

pub async fn first_turn() {
    let model = ScriptedModel::start().await;
    let owners = [owner(&model, FILES).await, owner(&model, 0).await];
    let mut times = [Vec::new(), Vec::new()];
    for turn in 0..TURNS {
        for ((Contender { platform, .. }, _), times) in owners.iter().zip(&mut times) {
            let id = platform.enqueue(AGENT, NewTask::new("[[say ok]]").conversation(format!("c{turn}")));
            within("the pull", platform.wait_until(|platform| platform.task(&id).unwrap().times_pulled > 0)).await;
            let began = Instant::now();
            assert_eq!(within("the turn", platform.ended(&id)).await.state, TaskState::Completed);
            times.push(milliseconds_since(began));
        }
    }
    let [large, empty] = times.map(median);
    let name = "What a template of 10,000 files adds to a first turn";
    Measure { name, unit: "ms", goal: 1000.0 }.print_alone(large - empty);
}

/// Its template has that many files, of 1 to 16 kB.
async fn owner(model: &ScriptedModel, files: usize) -> (Contender, Running) {
    let ours = Contender::paired(Who::Ours, Sandbox::new().with_claude(model)).await;
    let (template, tools) = (ours.sandbox.workspace(), plain_tools());
    fs::write(template.join(".gitignore"), "*.log\nbuild/\n").unwrap();
    for file in 0..files {
        let folder = file / FILES_IN_A_FOLDER;
        let folder = template.join(format!("part{}/module{folder}", folder % 10));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join(format!("file{file}.txt")), "123456789\n".repeat(100 * (1 + file % 16))).unwrap();
    }
    let [template, tools] = [template.to_str().unwrap(), tools.to_str().unwrap()];
    let set = ["executor", "set", "claude_cli", "--cwd", template, "--isolation", "sandbox", "--allow-read", tools];
    ours.spawn(&set).wait().await.ok();
    let runtime = ours.online().await;
    (ours, runtime)
}
