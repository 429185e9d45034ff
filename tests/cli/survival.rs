//! An agent program's run outlives the runtime, and never goes unwatched.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use a2a_local_platform::{NewTask, Route, TaskState};
use a2a_tests::{Running, built_program, eventually};
use serde_json::{Value, json};

use crate::scene::{AGENT, Scene};

/// Leaves a draft and a process outside its group, runs `step` whenever the test writes one, and answers when told to.
const AGENT_SCRIPT: &str = r#"
echo run >> runs
echo "draft $SOME_API_KEY" > "$A2A_OUTPUT_DIR/draft.md"
set -m; sleep 600 & echo "$$ $!" > new; mv new pids
until [ -e go ]; do [ -e step ] && mv step stepping && . ./stepping; sleep 0.05; done
echo '{"type":"result","result":"done '"$SOME_API_KEY"'"}'
"#;

struct Working {
    scene: Scene,
    id: String,
    runtime: Running,
}

impl Working {
    async fn begin(options: &str) -> Self {
        Self::begin_with(Scene::paired().await, options, Scene::start).await
    }

    async fn begin_with(scene: Scene, options: &str, start: impl Fn(&Scene) -> Running) -> Self {
        scene.use_stand_in(AGENT_SCRIPT, options).await;
        let (id, runtime) = (scene.platform.enqueue(AGENT, NewTask::new("hi").conversation("c")), start(&scene));
        let working = Self { scene, id, runtime };
        eventually("the agent's start", || working.file("pids").exists()).await;
        working
    }

    fn file(&self, name: &str) -> PathBuf {
        self.scene.sandbox.workspace().join(name)
    }

    fn runs(&self) -> usize {
        fs::read_to_string(self.file("runs")).unwrap().lines().count()
    }

    fn step(&self, script: &str) {
        fs::write(self.file("next"), script).unwrap();
        fs::rename(self.file("next"), self.file("step")).unwrap();
    }

    fn finish(&self) {
        fs::write(self.file("go"), "").unwrap();
    }

    fn processes(&self) -> usize {
        let pids = fs::read_to_string(self.file("pids")).unwrap().trim().replace(' ', ",");
        let states = Command::new("ps").args(["-o", "stat=", "-p", &pids]).output().unwrap().stdout;
        String::from_utf8_lossy(&states).lines().filter(|state| !state.trim().starts_with('Z')).count()
    }

    fn events_file(&self) -> PathBuf {
        fs::read_dir(self.scene.state().join("runs")).unwrap().next().unwrap().unwrap().path().join("events.jsonl")
    }

    fn signal_supervisor(&self, signal: &str) {
        kill(signal, &self.scene.sandbox.supervisors()[0].to_string());
    }

    async fn crash(&mut self) {
        self.runtime.kill().wait().await;
    }

    fn start_again(&mut self) {
        self.runtime = self.scene.start();
    }

    async fn nothing_is_left(&self) {
        eventually("every process to end", || self.processes() == 0 && self.scene.sandbox.supervisors().is_empty())
            .await;
    }

    /// The requester's reason. The agent ran once, its draft is kept, and nothing else is.
    async fn failure(&self) -> String {
        let reason = self.scene.ended(&self.id).await.reason.expect("a failure");
        self.nothing_is_left().await;
        assert!(self.scene.state().join(format!("files/{}/draft.md", self.id)).exists());
        assert_eq!((self.runs(), fs::read_dir(self.scene.state().join("runs")).unwrap().count()), (1, 0));
        reason
    }
}

struct KillsGroup(u32);

impl Drop for KillsGroup {
    fn drop(&mut self) {
        kill("KILL", &format!("-{}", self.0));
    }
}

fn kill(signal: &str, target: &str) {
    assert!(Command::new("kill").args(["-s", signal, "--", target]).status().unwrap().success());
}

fn tool_call(name: &str, tokens: u64) -> String {
    let content = [json!({"type": "tool_use", "id": name, "name": name, "input": {}})];
    let message = json!({"id": name, "content": content, "usage": {"input_tokens": tokens, "output_tokens": 0}});
    format!("echo '{}'", json!({"type": "assistant", "message": message}))
}

#[tokio::test]
async fn after_a_kill_of_its_whole_group_the_next_start_takes_the_run_up_with_its_slot_and_its_secrets() {
    let in_own_group = |scene: &Scene| {
        let mut command = scene.sandbox.command(built_program("a2a-runtime"));
        Running::start(command.arg("start").env("SOME_API_KEY", "known-to-the-first-process").process_group(0))
    };
    let mut working = Working::begin_with(Scene::paired().await, "", in_own_group).await;
    drop(KillsGroup(working.runtime.pid()));
    working.runtime.wait().await;
    let status = working.scene.run("status --json").await.json();
    assert_eq!((&status["warnings"][0]["code"], working.processes()), (&json!("runs_unattended"), 2));
    assert_eq!(working.scene.sandbox.files_containing("known-to-the-first-process").len(), 1, "only the draft");

    working.scene.use_adapter(&[]).await;
    let next = working.scene.send("next");
    working.start_again();
    working.step(&tool_call("Grep", 1));
    let Working { scene, id, .. } = &working;
    eventually("progress", || scene.platform.task(id).unwrap().progress.iter().any(|step| step.contains("Grep"))).await;
    assert_eq!(scene.platform.task(&next).unwrap().state, TaskState::Queued);
    working.finish();

    let record = scene.ended(id).await;
    assert_eq!(record.text(), "done [REDACTED]");
    assert_eq!(record.artifacts[0].request["content_text"], "draft [REDACTED]\n");
    assert!(scene.ended(&next).await.text().starts_with("done: "));
    working.nothing_is_left().await;
    assert_eq!((working.runs(), scene.runs_of(id), scene.platform.count(Route::Complete)), (1, 0, 2));
    let mut holders = scene.sandbox.files_containing("known-to-the-first-process");
    holders.retain(|path| !path.iter().any(|folder| folder == "delivered"));
    assert_eq!(holders.len(), 1, "only the draft, and the conversation's own copy of it: {holders:?}");
}

#[tokio::test]
async fn a_run_that_ended_meanwhile_is_delivered_from_its_file_whatever_else_that_holds() {
    let mut working = Working::begin("").await;
    working.crash().await;
    let mut events = fs::OpenOptions::new().append(true).open(working.events_file()).unwrap();
    events.write_all(b"{\"of_a_later_release\":1}\n\0\0\0\n").unwrap();
    working.finish();
    working.nothing_is_left().await;
    events.write_all(br#"{"ending":{"outcome":{"answ"#).unwrap();

    working.start_again();

    let record = working.scene.ended(&working.id).await;
    assert_eq!((record.text().trim(), record.artifacts.len(), working.runs()), ("done", 1, 1));
}

#[tokio::test]
async fn a_run_that_was_taken_up_keeps_its_place_in_its_conversation_and_its_cancel() {
    let mut working = Working::begin("--concurrency 2").await;
    let follow_up = working.scene.platform.enqueue(AGENT, NewTask::new("more").conversation("c"));
    working.scene.status_until("both tasks", |status| status["running_tasks"][1].is_object()).await;
    working.crash().await;
    working.scene.use_adapter(&["--concurrency", "3"]).await;
    working.start_again();
    let Working { scene, id, .. } = &working;
    scene.ended(&scene.send("of another conversation")).await;
    assert_eq!(scene.runs_of(&follow_up), 0);

    scene.run(&format!("cancel {id}")).await.ok();

    assert!(working.failure().await.contains("cancelled"));
    assert_eq!(scene.ended(&follow_up).await.state, TaskState::Completed);
}

#[tokio::test]
async fn a_run_keeps_the_cap_that_it_began_with_whether_or_not_it_is_taken_up() {
    for is_taken_up in [false, true] {
        let mut working = Working::begin("--task-token-cap 100").await;
        working.crash().await;
        working.scene.use_stand_in(AGENT_SCRIPT, "--task-token-cap 1000").await;
        if is_taken_up {
            working.start_again();
            eventually("the new limits", || working.events_file().with_file_name("limits.json").exists()).await;
        }
        working.step(&tool_call("Read", 100));
        working.nothing_is_left().await;
        if !is_taken_up {
            working.start_again();
        }
        assert!(working.failure().await.contains(" cap "));
    }
}

#[tokio::test]
async fn with_no_runtime_a_run_is_ended_when_it_is_silent_or_alone_for_too_long() {
    for (setting, words) in
        [("idle_timeout_seconds", "no sign of life"), ("unattended_timeout_seconds", "not running for")]
    {
        let mut working = Working::begin("").await;
        working.step("while [ ! -e quiet ]; do echo noise; sleep 0.05; done");
        working.scene.run(&format!("config set {setting} 3")).await.ok();
        eventually("the new limits", || working.events_file().with_file_name("limits.json").exists()).await;
        working.crash().await;
        fs::write(working.file("quiet"), "").unwrap();

        working.nothing_is_left().await;

        working.start_again();
        assert!(working.failure().await.contains(words), "{setting}");
    }
}

#[tokio::test]
async fn with_no_runtime_a_run_can_still_be_cancelled() {
    let mut working = Working::begin("").await;
    working.crash().await;

    working.scene.run(&format!("cancel {}", working.id)).await.ok().says("next starts");

    assert_eq!(working.processes(), 0);
    working.start_again();
    assert!(working.failure().await.contains("cancelled"));
}

#[tokio::test]
async fn when_the_supervisor_dies_so_does_the_agent_with_or_without_a_runtime() {
    for has_runtime in [true, false] {
        let mut working = Working::begin("").await;
        if !has_runtime {
            working.crash().await;
        }

        working.signal_supervisor("KILL");

        working.nothing_is_left().await;
        if !has_runtime {
            working.start_again();
        }
        assert!(working.failure().await.contains("interrupted"));
    }
}

#[tokio::test]
async fn a_frozen_supervisor_does_not_keep_its_task_from_being_cancelled() {
    let working = Working::begin("").await;
    working.signal_supervisor("STOP");

    working.scene.run(&format!("cancel {}", working.id)).await.ok();

    assert!(working.failure().await.contains("cancelled"));
}

#[tokio::test]
async fn after_a_reboot_a_process_that_has_one_of_the_runs_ids_is_left_alone() {
    let mut working = Working::begin("").await;
    working.crash().await;
    working.signal_supervisor("KILL");
    working.nothing_is_left().await;
    let mut bystander = Running::start(working.scene.sandbox.command("sleep").arg("600"));
    let (ids, events) = (regex::Regex::new(r#""pid":\d+,"started":\d+"#).unwrap(), working.events_file());
    let before_the_reboot = jiff::Timestamp::now().as_second() - 600;
    let reused = format!(r#""pid":{},"started":{before_the_reboot}"#, bystander.pid());
    let written = fs::read_to_string(&events).unwrap();
    assert!(ids.find_iter(&written).count() >= 2, "{written}");
    fs::write(&events, ids.replace_all(&written, reused).as_bytes()).unwrap();

    working.start_again();

    assert!(working.failure().await.contains("interrupted") && bystander.is_running());
}

#[tokio::test]
async fn a_stop_ends_the_run_and_so_does_one_that_is_cut_short_or_a_logout() {
    let mut working = Working::begin("").await;
    working.runtime.terminate().wait().await.ok();
    assert!(working.failure().await.contains("runtime was stopped"));

    for is_logout in [false, true] {
        let mut working = Working::begin("").await;
        if is_logout {
            working.signal_supervisor("TERM");
        } else {
            working.runtime.terminate();
            eventually("the stop to begin", || working.events_file().with_file_name("shutdown").exists()).await;
        }
        working.crash().await;
        working.nothing_is_left().await;
        working.start_again();
        assert!(working.failure().await.contains("runtime was stopped"));
    }
}

#[tokio::test]
async fn a_test_of_the_executor_is_supervised_too_and_ends_with_its_command() {
    let working = Working::begin_with(Scene::paired().await, "", |scene| scene.sandbox.spawn(["executor", "test"]));
    let mut working = working.await;
    assert_eq!(working.scene.sandbox.supervisors().len(), 1);

    working.crash().await;

    working.nothing_is_left().await;
    assert_eq!(fs::read_dir(working.scene.path("state/trial-runs")).unwrap().count(), 0);
}

/// The run's file is replaced by one that another release wrote.
async fn ending_with(events: &str) -> (Working, a2a_local_platform::TaskRecord) {
    let mut working = Working::begin("").await;
    working.crash().await;
    working.finish();
    working.nothing_is_left().await;
    fs::write(working.events_file(), events).unwrap();
    working.start_again();
    let record = working.scene.ended(&working.id).await;
    (working, record)
}

#[tokio::test]
async fn the_event_file_of_each_release_is_read_and_a_later_one_is_named() {
    let answered = include_str!("../fixtures/events-1/answered.jsonl");
    let (working, record) = ending_with(answered).await;
    assert_eq!(record.text(), "总数是 41。[REDACTED]");
    let ledger: Vec<Value> = working.scene.ledger_of(&working.id).await;
    assert_eq!(ledger.last().unwrap()["cost_usd"], 0.25);

    let (_, record) = ending_with(include_str!("../fixtures/events-1/failed.jsonl")).await;
    assert!(record.reason.unwrap().contains("usage limit"));

    let (working, record) = ending_with(&answered.replace(r#""version":1"#, r#""version":2"#)).await;
    assert!(record.reason.unwrap().contains("later release") && working.runs() == 1);
}

#[tokio::test]
async fn a_task_whose_agent_had_not_been_started_runs() {
    let header = include_str!("../fixtures/events-1/answered.jsonl").split_inclusive('\n').next().unwrap();
    let (working, record) = ending_with(header).await;
    assert_eq!((record.state, working.runs()), (TaskState::Completed, 2));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_supervisor_never_holds_the_runtime_token_even_if_the_platform_puts_it_beside_the_task() {
    let scene = Scene::paired().await;
    scene.use_stand_in(AGENT_SCRIPT, "").await;
    let (token, request) = (scene.token(), "a request like no other");
    let task = NewTask::new(request).field("runtime_token", &*token).field("runtime", json!({"runtimeToken": token}));
    let working = Working { id: scene.platform.enqueue(AGENT, task), runtime: scene.start(), scene };
    eventually("the agent's start", || working.file("pids").exists()).await;

    let memory = writable_memory(working.scene.sandbox.supervisors()[0]);
    assert_eq!((memory.contains(request), memory.contains(&token)), (true, false));
    working.finish();
    working.nothing_is_left().await;
}

#[cfg(target_os = "linux")]
fn writable_memory(pid: u32) -> String {
    use std::os::unix::fs::FileExt;
    let (maps, memory) = (fs::read_to_string(format!("/proc/{pid}/maps")), fs::File::open(format!("/proc/{pid}/mem")));
    let (maps, memory) = (maps.unwrap(), memory.unwrap());
    let ranges = maps.lines().filter_map(|line| line.split_once(" rw")?.0.split_once('-'));
    let read = |range: (&str, &str)| {
        let [start, end] = <[&str; 2]>::from(range).map(|address| u64::from_str_radix(address, 16).unwrap());
        let mut bytes = vec![0; (end - start) as usize];
        memory.read_exact_at(&mut bytes, start).ok();
        String::from_utf8_lossy(&bytes).into_owned()
    };
    ranges.map(read).collect()
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_loses_no_answer() {
    for is_taken_up in [false, true] {
        let twice_on_a_small_disk = |scene: &Scene| {
            let (agents, mut bwrap) = (scene.path("state/agents"), scene.sandbox.command("bwrap"));
            bwrap.args(["--dev-bind", "/", "/", "--size", &(20 << 20).to_string(), "--tmpfs"]).arg(agents);
            let script = r#""$0" start & echo $! > first; wait; "$0" start & echo $! > second; wait"#;
            Running::start(bwrap.args(["sh", "-c", script]).arg(built_program("a2a-runtime")).process_group(0))
        };
        let mut working = Working::begin_with(Scene::paired().await, "", twice_on_a_small_disk).await;
        let _runtimes = KillsGroup(working.runtime.pid());
        let home = working.scene.sandbox.home();
        let pid_of = |runtime: &str| fs::read_to_string(home.join(runtime)).unwrap_or_default().trim().to_owned();
        if is_taken_up {
            kill("KILL", &pid_of("first"));
            working.runtime.wait_for_output("is taken up").await;
        }
        let (ballast, log) =
            (working.scene.path("state/agents/ballast"), working.scene.path("state/logs/supervisor.log"));
        let answer = r#"printf '{"type":"result","result":"%s"}\n' "$(printf 'word %.0s' {1..3000})""#;
        working.step(&format!("rm \"$A2A_OUTPUT_DIR\"/*; cat /dev/zero > {}; {answer}; exit", ballast.display()));
        eventually("the disk to refuse the answer", || fs::read_to_string(&log).unwrap().contains("events.jsonl"))
            .await;
        if is_taken_up {
            fs::remove_file(format!("/proc/{}/root{}", pid_of("second"), ballast.display())).unwrap();
        }

        let whole = &working.scene.ended(&working.id).await.artifacts[0].request["content_text"];
        assert!(whole.as_str().unwrap().trim() == "word ".repeat(3000).trim());
        working.nothing_is_left().await;
    }
}
