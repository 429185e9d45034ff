//! A turn of the real Claude Code through the runtime, against the very same command run directly.

use std::fs;
use std::time::Instant;

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{Running, Sandbox, ScriptedModel, agents, plain_tools, within};

use super::contender::{AGENT, Contender, Who};
use super::table::{Measure, milliseconds_since};

/// Notes a turn's arguments, the variables that change Claude Code's behaviour, and the input.
const RECORDER: &str = r#"
[ -n "$A2A_OUTPUT_DIR" ] || exec claude "$@"
printf '%s\0' $(env | grep ^CLAUDE_CODE_) claude "$@" > ~/command
tee ~/input | claude "$@"
"#;

pub async fn turn() {
    let name = "A turn of Claude Code, against the same command run directly";
    compare(Measure { name, unit: "ms", goal: 1.1 }, &[]).await;
}

/// Each task has no conversation, and so pays for a new room and a new home too.
pub async fn turn_in_sandbox() {
    let (name, tools) = ("A turn of Claude Code in the sandbox, against the direct command", plain_tools());
    let options = ["--isolation", "sandbox", "--allow-read", tools.to_str().unwrap()];
    compare(Measure { name, unit: "ms", goal: 1.2 }, &options).await;
}

/// The direct command is that of a mapping without the `options`.
async fn compare(measure: Measure, options: &[&str]) {
    let model = ScriptedModel::start().await;
    let ours = Contender::paired(Who::Ours, Sandbox::new().with_claude(&model)).await;
    let (sandbox, workspace) = (&ours.sandbox, ours.sandbox.workspace());
    let recorder = sandbox.script("recorder", RECORDER).await;
    let through_the_runtime = async || {
        let id = ours.platform.enqueue(AGENT, NewTask::new("[[say ok]]"));
        within("the pull", ours.platform.wait_until(|platform| platform.task(&id).unwrap().times_pulled > 0)).await;
        let began = Instant::now();
        assert_eq!(within("the turn", ours.platform.ended(&id)).await.state, TaskState::Completed);
        milliseconds_since(began)
    };
    let mut runtime = None;
    for (program, options) in [(recorder, &[][..]), (agents::program("claude"), options)] {
        let [workspace, program] = [&workspace, &program].map(|path| path.to_str().unwrap());
        let set = ["executor", "set", "claude_cli", "--cwd", workspace, "--program", program];
        ours.spawn(&[&set, options].concat()).wait().await.ok();
        if let Some(mut earlier) = runtime.take() {
            Running::terminate(&mut earlier).wait().await;
        }
        runtime = Some(ours.online().await);
        through_the_runtime().await;
    }

    let [command, input] = ["command", "input"].map(|name| fs::read_to_string(sandbox.home().join(name)).unwrap());
    let mut words: Vec<String> = command.split_terminator('\0').map(Into::into).collect();
    let session = words.iter().position(|word| word == "--session-id").unwrap() + 1;
    let mut turns = 0;
    let directly = async || {
        turns += 1;
        words[session] = format!("00000000-0000-4000-8000-{turns:012}");
        let began = Instant::now();
        let mut turn =
            Running::start_with_stdin(sandbox.command("env").args(&words).current_dir(&workspace), input.clone());
        turn.wait().await.ok().says(r#""result":"ok""#);
        milliseconds_since(began)
    };
    measure.compare(51, through_the_runtime, directly).await;
}
