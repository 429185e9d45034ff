//! A paired runtime with one agent, and what every agent must do in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use a2a_local_platform::{LocalPlatform, NewTask, TaskRecord, TaskState};
use a2a_tests::{ModelFault, Output, Running, Sandbox, ScriptedModel, eventually, within};
use serde_json::Value;

pub const AGENT: &str = "ag_1";
/// Stands in a file under `~/.a2a`. If the model can recall it, the agent has read that file.
pub const PRIVATE_MARK: &str = "MARK_private";
/// Seven calls to the scripted model.
pub const TOKEN_CAP: f64 = 100.0;

pub struct Rig {
    pub runtime: Running,
    pub platform: LocalPlatform,
    pub model: ScriptedModel,
    pub sandbox: Sandbox,
}

/// How the scripted model calls an agent's tools.
pub struct Tools {
    pub write: fn(&Path, &str) -> String,
    pub shell: fn(&str) -> String,
}

impl Rig {
    /// `mapping` is what follows `executor set`, with `WORKSPACE` for the sandbox's.
    pub async fn start(sandbox: Sandbox, model: ScriptedModel, mapping: &str) -> Self {
        let platform = LocalPlatform::start().await.unwrap();
        sandbox.pair(&platform, AGENT).await;
        write(sandbox.a2a_home().join("private.txt"), PRIVATE_MARK);
        write(sandbox.a2a_home().join("settings.json"), r#"{"pull_idle_seconds": 0.2, "pull_busy_seconds": 0.2}"#);
        set_executor(&sandbox, mapping).await.ok();
        Self { runtime: sandbox.spawn(["start"]), platform, model, sandbox }
    }

    pub async fn change_mapping(&self, mapping: &str) {
        set_executor(&self.sandbox, mapping).await.ok();
    }

    pub async fn run(&self, task: NewTask) -> TaskRecord {
        let id = self.platform.enqueue(AGENT, task);
        within("the task's end", self.platform.ended(&id)).await
    }

    pub async fn completed(&self, task: NewTask) -> TaskRecord {
        let record = self.run(task).await;
        assert_eq!(record.state, TaskState::Completed, "{:?}", record.reason);
        record
    }

    pub async fn ask(&self, conversation: &str, input: &str) -> TaskRecord {
        self.completed(NewTask::new(input).conversation(conversation)).await
    }

    /// The reason as the owner reads it.
    pub async fn failure(&self, input: &str) -> String {
        let record = self.run(NewTask::new(input)).await;
        assert!(record.reason.is_some(), "it did not fail: {record:?}");
        self.sandbox.owners_reason(&record.id).await
    }

    pub fn private_file(&self) -> PathBuf {
        self.sandbox.a2a_home().join("private.txt")
    }

    pub fn input_folder(&self, task_id: &str) -> PathBuf {
        self.sandbox.workspace().join(format!(".a2a-out/.input-{task_id}"))
    }

    /// Whether any request to the model has held `text`.
    pub fn model_saw(&self, text: &str) -> bool {
        self.model.requests().iter().any(|request| request["body"].to_string().contains(text))
    }

    /// The names of the tools that the model was last offered.
    pub fn offered_tools(&self) -> Vec<String> {
        let requests = self.model.requests();
        let tools = requests.iter().rev().find_map(|request| request["body"]["tools"].as_array()).unwrap();
        let name = |tool: &Value| {
            [&tool["name"], &tool["function"]["name"], &tool["type"]]
                .iter()
                .find_map(|name| name.as_str())
                .unwrap()
                .to_owned()
        };
        tools.iter().map(name).collect()
    }

    pub async fn answers_and_delivers_a_file(&self, tools: &Tools) {
        let file = self.sandbox.workspace().join(".a2a-out/delivery/报告.md");
        let input = format!("{}[[say 已完成]]", (tools.write)(&file, "你好"));
        let record = self.completed(NewTask::new(input).id("delivery")).await;

        assert_eq!(record.text(), "已完成");
        let [artifact] = &record.artifacts[..] else { panic!("not one artifact: {record:?}") };
        assert_eq!(
            (&artifact.request["filename"], &artifact.request["content_text"]),
            (&"报告.md".into(), &"你好".into())
        );
        let left = || fs::read_dir(self.sandbox.workspace().join(".a2a-out")).unwrap().count();
        eventually("only .gitignore to be left", || left() == 1).await;
    }

    /// Call it after [`Self::answers_and_delivers_a_file`]. Gives the file that holds that task's request.
    pub async fn has_transcribed_the_delivery(&self, tool: &str) -> PathBuf {
        let entries = self.sandbox.transcript("delivery").await;
        let types: Vec<_> = entries.iter().map(|entry| entry["type"].as_str().unwrap()).collect();
        assert_eq!(types, ["request", "started", "said", "call", "result", "report", "end"], "{entries:#?}");
        let [_, _, said, call, result, report, end] = &entries[..] else { unreachable!() };
        assert_eq!((&said["text"], &call["tool"]), (&format!("Step 1: using {tool}.").into(), &tool.into()));
        let arguments = call["arguments"].to_string();
        assert!(arguments.contains("你好") && arguments.contains(".a2a-out/delivery/报告.md"), "{call}");
        assert!(result["id"] == call["id"] && result["text"] != "" && result["is_error"] == false, "{result}");
        assert!(report["answer"]["text"] == "已完成" && report["usage"]["input_tokens"] == 20, "{report}");
        assert_eq!(end["delivered"], serde_json::json!(["报告.md"]));
        self.sandbox.a2a_home().join(format!("state/transcripts/{AGENT}/delivery.jsonl"))
    }

    /// Whether each of a task's steps failed, with its result.
    pub async fn results(&self, task_id: &str) -> Vec<(bool, String)> {
        let entries = self.sandbox.transcript(task_id).await;
        let results = entries.iter().filter(|entry| entry["type"] == "result");
        results.map(|result| (result["is_error"] == true, result["text"].as_str().unwrap().to_owned())).collect()
    }

    /// Whether one of these `calls` gets to see the transcript of the task `delivery`.
    pub async fn can_read_anothers_transcript(&self, calls: &[String]) -> bool {
        let results = self.results(&self.ask("peek", &calls.concat()).await.id).await;
        assert_eq!(results.len(), calls.len());
        let has_read = |(_, text): &(bool, String)| text.contains("task_run_id");
        assert!(results.iter().all(|result| result.0 != has_read(result)), "{results:?}");
        results.iter().any(has_read)
    }

    pub async fn keeps_conversations_apart(&self) {
        let second = self.keeps_conversations_apart_uncounted().await;
        // The scripted model counts ten tokens a request, and the second turn made one.
        assert_eq!(self.in_ledger(&second, "input_tokens"), [10.0]);
    }

    /// Gives the id of the turn that remembered.
    pub async fn keeps_conversations_apart_uncounted(&self) -> String {
        self.ask("ctx/exact", "Remember MARK_apple.").await;
        let second = self.ask("ctx/exact", "/new /clear [[recall]]").await;
        assert!(second.text().contains("MARK_apple") && second.summary() == second.text(), "{second:?}");
        let other = self.ask("CTX-exact", "[[recall]]").await.text();
        assert!(other.starts_with("recall:") && !other.contains("MARK_apple"), "{other}");
        second.id
    }

    /// The numbers that the ledger has under `field` for a task.
    pub fn in_ledger(&self, task: &str, field: &str) -> Vec<f64> {
        let ledger = self.sandbox.a2a_home().join("logs").join(AGENT).join("execution-ledger.jsonl");
        let records: Vec<Value> = fs::read_to_string(ledger).unwrap().lines().flat_map(serde_json::from_str).collect();
        records
            .iter()
            .filter(|record| record["task_run_id"] == task)
            .filter_map(|record| record[field].as_f64())
            .collect()
    }

    pub async fn goes_on_after_a_refused_history(&self) {
        // A recap holds only a turn's opening, and so not the word by which the provider knows each history.
        let ending = |word| format!("{}{word}", "And so on. ".repeat(60));
        self.ask("refused", &format!("Remember MARK_fig. {}", ending("禁语"))).await;
        for (word, complaint, next_word) in [
            ("禁语", "Inappropriate content.", "空白"),
            ("空白", "messages.3: all messages must have non-empty content", "已满"),
            ("已满", "prompt is too long: this model's maximum context length is 1000000 tokens", ""),
        ] {
            if word == "空白" {
                assert!(self.run(NewTask::new("[[empty]]").conversation("refused")).await.reason.is_some());
            }
            self.model.fail(ModelFault::new(400, complaint).for_requests_holding(word)).await;
            let record = self.ask("refused", &format!("{}[[recall]]", ending(next_word))).await;
            let is_recapped = record.text().contains("MARK_fig") && record.summary().contains("short recap");
            // Claude Code makes room by itself.
            let is_compacted = word == "已满" && self.model_saw("detailed summary of the conversation");
            assert!(is_recapped || is_compacted, "{complaint}: {record:?}");
            self.model.recover().await;
        }
    }

    /// Lets the model repeat `call` for ever, and gives the id of the task that a cap has stopped.
    pub async fn is_stopped_at_its_cap(&self, call: &str) -> String {
        let record = self.run(NewTask::new(format!("{call}[[loop]]"))).await;
        assert!(record.reason.as_ref().is_some_and(|reason| reason.contains(" cap")), "{record:?}");
        eventually("the ledger to have the task's usage", || !self.in_ledger(&record.id, "input_tokens").is_empty())
            .await;
        let tokens = ["input_tokens", "output_tokens"].map(|field| self.in_ledger(&record.id, field)[0]);
        assert!(tokens[0] + tokens[1] >= TOKEN_CAP, "{tokens:?}");
        record.id
    }

    /// What the owner is told when the model answers with `fault`.
    pub async fn explains(&self, fault: ModelFault, words: &str) {
        self.model.fail(fault).await;
        self.sandbox.run(["executor", "test"]).await.fails().says(words);
        self.model.recover().await;
    }

    /// `lose` makes the agent forget its sessions.
    pub async fn admits_a_vanished_session(&self, lose: impl AsyncFnOnce()) {
        self.ask("lost", "Remember MARK_pear.").await;
        lose().await;
        let record = self.ask("lost", "[[recall]]").await;
        assert!(!record.text().contains("MARK_pear") && record.summary().contains("started a new one"), "{record:?}");
    }

    /// `search` calls a tool that finds the `MARK_` words in a file.
    pub async fn takes_a_big_input(&self, bytes: usize, search: fn(&Path) -> String) {
        let (half, script) = ("长文 ".repeat(bytes / 14), search(&self.input_folder("big").join("input.txt")));
        let task = NewTask::new(format!("{half}\nMARK_middle\n{half}{script}[[recall]]")).id("big");

        assert!(self.completed(task).await.text().contains("MARK_middle"));
        assert!(!self.model_saw(&"长文 ".repeat(1000)));
    }

    pub async fn cancels_leaving_no_process(&self, tools: &Tools) {
        let sleep = Sleep::new();
        let id = self.platform.enqueue(AGENT, NewTask::new((tools.shell)(&sleep.command)));
        eventually("the agent's command to start", || sleep.is_running()).await;

        self.sandbox.run(["cancel", &id]).await.ok();

        assert_eq!(within("the task's end", self.platform.ended(&id)).await.state, TaskState::Failed);
        eventually("the agent's command to end", || !sleep.is_running()).await;
        assert!(!pgrep(&["-P", &self.runtime.pid().to_string()]));
    }

    /// Call it last: the runtime then stops pulling for a while.
    pub async fn fails_on_a_refused_key_and_rests(&self) {
        let reason = self.failure("[[status 401]]").await;
        assert!(reason.contains("could not log in"), "{reason}");
        a2a_tests::eventually_async("status to show the rest", async || {
            self.sandbox.run(["status", "--json"]).await.stdout.contains("agent_login")
        })
        .await;
    }
}

/// A long command that no other test or program runs.
pub struct Sleep {
    pub command: String,
}

impl Sleep {
    pub fn new() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        Self { command: format!("sleep 900.{}0{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed)) }
    }

    pub fn is_running(&self) -> bool {
        pgrep(&["-f", &format!("^{}$", self.command)])
    }
}

pub async fn set_executor(sandbox: &Sandbox, mapping: &str) -> Output {
    let workspace = sandbox.workspace();
    let mapping = mapping.split(' ').map(|word| if word == "WORKSPACE" { workspace.to_str().unwrap() } else { word });
    sandbox.run(["executor", "set"].into_iter().chain(mapping)).await
}

pub fn tool(name: &str, arguments: Value) -> String {
    format!("[[tool {name} {arguments}]]")
}

pub fn write(path: PathBuf, content: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn pgrep(args: &[&str]) -> bool {
    Command::new("pgrep").args(args).output().unwrap().status.success()
}
