use std::fs;

use a2a_local_platform::{LocalPlatform, NewTask, TaskRecord};

use crate::{Output, Running, Sandbox, eventually, within};

const AGENT: &str = "ag_relay";

/// A paired runtime that is to hand its tasks to Agent2Agent agents.
pub struct Relay {
    pub sandbox: Sandbox,
    pub platform: LocalPlatform,
}

impl Relay {
    pub async fn paired() -> Self {
        let (sandbox, platform) = (Sandbox::new(), LocalPlatform::start().await.expect("a platform"));
        sandbox.pair(&platform, AGENT).await;
        for setting in ["pull_idle_seconds", "pull_busy_seconds"] {
            sandbox.run(["config", "set", setting, "0.2"]).await.ok();
        }
        Self { sandbox, platform }
    }

    /// Paired, mapped to one agent, and running.
    pub async fn started(url: &str) -> (Self, Running) {
        let relay = Self::paired().await;
        relay.map(&["--url", url], "").await.ok();
        let runtime = relay.start();
        (relay, runtime)
    }

    /// Runs `executor set a2a`.
    pub async fn map(&self, options: &[&str], stdin: &str) -> Output {
        self.sandbox.run_with_stdin([&["executor", "set", "a2a"], options].concat(), stdin).await
    }

    pub fn start(&self) -> Running {
        self.sandbox.spawn(["start"])
    }

    pub fn enqueue(&self, task: NewTask) -> String {
        self.platform.enqueue(AGENT, task)
    }

    pub async fn ended(&self, task_id: &str) -> TaskRecord {
        within("the end of the task", self.platform.ended(task_id)).await
    }

    pub async fn ask(&self, input: &str) -> TaskRecord {
        self.ended(&self.enqueue(NewTask::new(input))).await
    }

    pub async fn ask_in(&self, conversation: &str, input: &str) -> TaskRecord {
        self.ended(&self.enqueue(NewTask::new(input).conversation(conversation))).await
    }

    /// The owner's version of why the task failed.
    pub async fn why(&self, task: TaskRecord) -> String {
        assert!(task.reason.is_some(), "it did not fail: {task:?}");
        self.sandbox.owners_reason(&task.id).await
    }

    /// Waits until the journal knows the id of a remote task.
    pub async fn remote_task_journalled(&self) {
        let is_entry = |file: &std::path::PathBuf| file.parent().is_some_and(|folder| folder.ends_with("journal"));
        let names_a_task = |file| fs::read_to_string(file).is_ok_and(|entry| entry.contains(r#""task_id":""#));
        let entries = || self.sandbox.files_containing(r#""ticket":"#).into_iter().filter(is_entry);
        eventually("a remote task in the journal", || entries().any(names_a_task)).await;
    }
}
