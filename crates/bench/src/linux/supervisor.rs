//! What a run's supervisor costs while the real Claude Code works under it.

use a2a_local_platform::NewTask;
use a2a_tests::{Sandbox, ScriptedModel, eventually};
use serde_json::json;

use super::contender::{AGENT, Contender, Who};
use super::process::{children, private_mib};
use super::table::Measure;

const STEPS: usize = 20;

pub async fn memory() {
    let model = ScriptedModel::start().await;
    let ours = Contender::paired(Who::Ours, Sandbox::new().with_claude(&model)).await;
    let workspace = ours.sandbox.workspace();
    let set = ["executor", "set", "claude_cli", "--cwd", workspace.to_str().unwrap(), "--access", "full"];
    ours.spawn(&set).wait().await.ok();
    let mut runtime = ours.online().await;
    let shell = |command: &str| format!("[[tool Bash {}]]", json!({"command": command}));
    // The pause lets the supervisor look through the machine's processes a few times.
    let script = shell("seq 5000").repeat(STEPS) + &shell("sleep 10; touch waiting; sleep 60");
    ours.platform.enqueue(AGENT, NewTask::new(script));
    eventually("the last step", || workspace.join("waiting").exists()).await;

    let supervisor = ours.sandbox.supervisors()[0];
    let guards = children(supervisor).into_iter().filter(|(_, name)| name == "sh").map(|(pid, _)| pid);
    let measure = Measure { name: "A supervisor with its guard: private memory", unit: "MiB", goal: 4.0 };
    measure.print_alone(guards.chain([supervisor]).map(private_mib).sum());
    runtime.terminate().wait().await;
}
