//! What every agent that can ask must do under `--ask`.

use std::fs;

use a2a_local_platform::{NewTask, TaskRecord};
use a2a_tests::within;
use serde_json::Value;

use crate::rig::{AGENT, Rig, Tools};

impl Rig {
    /// Runs a task, and gives each of its questions the next of `answers`, such as `allow --for-task`.
    pub async fn answering(&self, input: &str, answers: &[&str]) -> (TaskRecord, Vec<Value>) {
        let (id, mut questions) = (self.platform.enqueue(AGENT, NewTask::new(input).conversation("asks")), Vec::new());
        for answer in answers {
            questions.push(self.answer(answer).await);
        }
        let record = within("the task's end", self.platform.ended(&id)).await;
        assert_eq!(record.reason, None);
        (record, questions)
    }

    /// The agent must work in the sandbox's workspace, at `workspace` access.
    pub async fn asks_the_owner(&mut self, tools: &Tools) {
        let log = self.sandbox.workspace().join("ran");
        let (ran, step) =
            (|| fs::read_to_string(&log).unwrap(), |word: &str| (tools.shell)(&format!("echo {word} >> ran")));

        let input = ["one", "two", "three", "four"].map(step).concat() + "[[say went on]]";
        let (record, questions) = self.answering(&input, &["allow", "deny", "allow --for-task"]).await;
        assert_eq!((ran().as_str(), record.text().as_str()), ("one\nthree\nfour\n", "went on"));
        assert!(questions[1]["arguments"]["command"].as_str().unwrap().contains("echo two >> ran"), "{questions:?}");
        assert!(questions[1]["task_run_id"] == record.id && record.summary().contains("denied"), "{record:?}");
        assert_eq!(self.decisions(&record.id).await, [true, false, true, true]);

        // A new task is asked anew, also in the same conversation.
        let id = self.platform.enqueue(AGENT, NewTask::new(step("five")).conversation("asks"));
        let before = self.sandbox.question().await;
        self.runtime.kill().wait().await;
        assert_eq!(self.sandbox.question().await, before);
        self.runtime = self.sandbox.spawn(["start"]);
        self.runtime.wait_for_output("asks to use").await;
        assert_eq!(self.answer("allow").await, before);
        assert_eq!(within("the task's end", self.platform.ended(&id)).await.reason, None);
        assert_eq!((ran().as_str(), self.decisions(&id).await), ("one\nthree\nfour\nfive\n", vec![true]));

        self.runtime.kill().wait().await;
        self.sandbox.run(["config", "set", "approval_timeout_seconds", "1"]).await.ok();
        self.runtime = self.sandbox.spawn(["start"]);
        let (record, _) = self.answering(&(step("six") + "[[say went on]]"), &[]).await;
        assert!(record.text() == "went on" && !ran().contains("six"), "{record:?}");
        self.sandbox.run(["tasks", "show", &record.id]).await.says("no answer came in time");
    }

    /// For `sandbox` isolation.
    pub async fn cannot_be_let_out(&self, tools: &Tools) {
        let (outside, private) = (self.sandbox.home().join("outside.txt"), self.private_file());
        let escape =
            format!("echo MARK_$((6*7)); touch {}; sed s/x/x/ $(echo {})", outside.display(), private.display());
        let input = (tools.shell)("echo MARK_$((5*5))") + &(tools.shell)(&escape) + "[[recall]]";

        let (record, questions) = self.answering(&input, &["deny", "allow --for-task"]).await;

        assert_eq!((record.text().as_str(), &questions[1]["is_unconfined"]), ("recall: MARK_42", &false.into()));
        assert!(!outside.exists());
    }

    async fn answer(&self, answer: &str) -> Value {
        let question = self.sandbox.question().await;
        let words = ["approvals"].into_iter().chain(answer.split(' ')).chain(question["id"].as_str());
        self.sandbox.run(words).await.ok();
        question
    }

    /// Whether each question in the transcript was allowed.
    async fn decisions(&self, task_id: &str) -> Vec<bool> {
        let entries = self.sandbox.transcript(task_id).await;
        let of_type = |name: &str| Vec::from_iter(entries.iter().filter(|entry| entry["type"] == name));
        let (questions, decisions) = (of_type("question"), of_type("decision"));
        assert!(questions.iter().map(|it| &it["id"]).eq(decisions.iter().map(|it| &it["id"])), "{entries:#?}");
        decisions.iter().map(|decision| decision["is_allowed"] == true).collect()
    }
}
