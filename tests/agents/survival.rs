//! What every agent must do when the runtime dies under it or is restarted.

use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{eventually, within};

use crate::rig::{AGENT, Rig, Tools};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Break {
    KilledAndStartedAtOnce,
    KilledAndStartedAfterTheEnd,
    Restarted,
}

impl Rig {
    /// The agent must work in the sandbox's workspace.
    pub async fn outlives_the_runtime(&mut self, tools: &Tools) {
        for case in [Break::KilledAndStartedAtOnce, Break::KilledAndStartedAfterTheEnd, Break::Restarted] {
            let [runs, go] = ["runs", "go"].map(|name| self.sandbox.workspace().join(format!("{case:?}.{name}")));
            let wait = format!("echo run >> {}; until test -e {}; do sleep 0.1; done", runs.display(), go.display());
            let id = self.platform.enqueue(AGENT, NewTask::new(format!("{}[[say {case:?}]]", (tools.shell)(&wait))));
            eventually("the agent's command to start", || runs.exists()).await;

            let mut calls_at_the_end = None;
            if case == Break::Restarted {
                self.sandbox.run(["restart"]).await.ok();
            } else {
                self.runtime.kill().wait().await;
                if case == Break::KilledAndStartedAfterTheEnd {
                    fs::write(&go, "").unwrap();
                    eventually("the run's end", || self.sandbox.supervisors().is_empty()).await;
                    calls_at_the_end = Some(self.model.requests().len());
                }
                self.runtime = self.sandbox.spawn(["start"]);
                self.runtime.wait_for_output("is taken up").await;
            }
            fs::write(&go, "").unwrap();

            let record = within("the task's end", self.platform.ended(&id)).await;
            assert_eq!((record.text(), &record.reason), (format!("{case:?}"), &None));
            assert_eq!(fs::read_to_string(runs).unwrap(), "run\n");
            assert!(calls_at_the_end.is_none_or(|calls| calls == self.model.requests().len()));
            assert_eq!(self.results(&id).await.len(), 1);
        }
    }
}
