//! An executor that does what a task's input says, unless it has been broken.

use std::sync::Arc;
use std::time::Duration;

use a2a_base::{Problem, Text};
use a2a_executor::{Answer, Executor, Job, Outcome, OutputFile, Run};
use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

type Defect = Arc<dyn Fn(&Run) -> Outcome + Send + Sync>;

/// An input may hold `seconds` to work for, `file` to deliver one, `say` for the answer, and `fail`.
pub struct ScriptedExecutor {
    began: Instant,
    defect: Mutex<Option<Defect>>,
    /// Each task's id, with the second at which it came.
    pub runs: Mutex<Vec<(String, u64)>>,
    pub checks: Mutex<usize>,
}

impl ScriptedExecutor {
    pub fn new() -> Self {
        Self { began: Instant::now(), defect: Mutex::default(), runs: Mutex::default(), checks: Mutex::default() }
    }

    /// Every run ends so from now on.
    pub fn break_with(&self, outcome: impl Fn(&Run) -> Outcome + Send + Sync + 'static) {
        *self.defect.lock() = Some(Arc::new(outcome));
    }

    pub fn mend(&self) {
        *self.defect.lock() = None;
    }

    pub fn times_of(&self, id_prefix: &str) -> Vec<u64> {
        self.runs.lock().iter().filter(|(id, _)| id.starts_with(id_prefix)).map(|(_, second)| *second).collect()
    }
}

#[async_trait]
impl Executor for ScriptedExecutor {
    async fn check(&self) -> Result<(), Problem> {
        *self.checks.lock() += 1;
        Ok(())
    }

    async fn run(&self, job: &Job, run: &Run) -> Outcome {
        let input = &job.task.input;
        self.runs.lock().push((job.task.id.clone(), self.began.elapsed().as_secs()));
        tokio::select! {
            () = sleep(Duration::from_secs(input["seconds"].as_u64().unwrap_or(0))) => {}
            () = run.stop_requested() => return Outcome::failed(Text::default()),
        }
        let defect = self.defect.lock().clone();
        if let Some(defect) = defect {
            return defect(run);
        }
        if input["fail"] == true {
            return Outcome::failed(Text::verbatim("a bad task"));
        }
        let file = || OutputFile { filename: "a.md".into(), ..OutputFile::default() };
        let files = Vec::from_iter((input["file"] == true).then(file));
        Outcome::Answered(Answer { text: input["say"].as_str().unwrap_or("done").into(), files, ..Answer::default() })
    }
}
