//! The page of one task. The window names a task and a file's place in it, and never gives a path.

use std::sync::{Arc, Weak};
use std::time::Duration;

use a2a_engine::tasks::{Again, File, OpenTask, Overview, Preview, Steps, Task};
use a2a_engine::trial::Trial;
use a2a_engine::{Text, memory, problem};
use serde::Deserialize;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_util::task::AbortOnDropHandle;
use ts_rs::TS;
use url::Url;

use super::followed::{Followed, TaskChoice};
use super::{Controller, Result};

/// Another process may be the one that writes the transcript, so it is looked at in turn.
const LOOK_EVERY: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum FileChoice {
    Request(usize),
    Answer(usize),
}

impl Controller {
    /// From now on the view tells of this task's changes.
    pub fn follow_task(self: &Arc<Self>, which: TaskChoice) -> Result<Overview> {
        let mut followed = self.followed.lock();
        if followed.as_ref().is_none_or(|followed| followed.which != which) {
            *followed = None;
            let changes = self.find(&which.agent)?.0.changes();
            let open = self.open_task(&which)?;
            let looking = AbortOnDropHandle::new(tokio::spawn(keep_looking(Arc::downgrade(self), changes)));
            *followed = Some(Followed { which: which.clone(), open, _looking: looking });
        }
        drop(followed);
        self.with_task(&which, |open| open.overview().clone())
    }

    pub fn leave_task(&self) -> Result {
        *self.followed.lock() = None;
        memory::return_freed_blocks();
        Ok(())
    }

    pub fn task_steps(&self, which: TaskChoice, from: Option<usize>) -> Result<Steps> {
        self.with_task(&which, |open| open.steps(from))
    }

    pub fn preview_file(&self, which: TaskChoice, file: FileChoice) -> Result<Preview> {
        self.file_of(&which, file)?.preview()
    }

    pub fn open_file(&self, which: TaskChoice, file: FileChoice) -> Result {
        let opened = self.shell.open_outside(self.file_of(&which, file)?.to_open()?.as_os_str());
        opened.map_err(|error| problem!(Process, "file_not_opened", error = error))
    }

    pub fn show_file(&self, which: TaskChoice, file: FileChoice) -> Result {
        self.show(self.file_of(&which, file)?.folder()?)
    }

    /// Any other kind of address could start a program.
    pub fn open_link(&self, address: String) -> Result {
        let url = Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| problem!(Input, "link_not_web"))?;
        self.shell
            .open_outside(url.as_str().as_ref())
            .map_err(|error| problem!(Process, "link_not_opened", error = error))
    }

    /// On the agent's executor as it is now.
    pub async fn try_again(&self, which: TaskChoice) -> Result<Trial> {
        let (stop, show) = (self.take_over_testing(), |step: &Text| self.show_test_step(step));
        let (engine, profile) = self.find(&which.agent)?;
        let (again, mapping) = (self.with_task(&which, |open| Again::of(open.overview()))??, profile.mapping()?);
        self.test_alone(again.run(engine.home(), &mapping, show, stop.cancelled())).await
    }

    fn file_of(&self, which: &TaskChoice, file: FileChoice) -> Result<File> {
        let found = self.with_task(which, |open| match file {
            FileChoice::Request(index) => open.overview().request.as_ref()?.files.get(index).cloned(),
            FileChoice::Answer(index) => open.overview().files.get(index).cloned(),
        });
        found?.ok_or_else(|| problem!(Storage, "files_gone"))
    }

    fn with_task<T>(&self, which: &TaskChoice, read: impl FnOnce(&OpenTask) -> T) -> Result<T> {
        if let Some(followed) = self.followed.lock().as_ref().filter(|followed| followed.which == *which) {
            return Ok(read(&followed.open));
        }
        Ok(read(&self.open_task(which)?))
    }

    fn open_task(&self, which: &TaskChoice) -> Result<OpenTask> {
        let (engine, profile) = self.find(&which.agent)?;
        OpenTask::open(engine.home(), &Task::new(&profile.agent_id, &which.task), which.at)
    }

    /// Tells whether the task goes on. One that can no longer be read is let go, and the page hears why when it asks.
    fn catch_up_with_task(&self) -> bool {
        let mut followed = self.followed.lock();
        let Some(changes) = followed.as_mut().map(|followed| followed.open.catch_up()) else { return false };
        followed.take_if(|_| changes.is_err());
        let (overview, steps) = changes.map_or((true, false), |changes| (changes.overview, changes.steps));
        if overview || steps {
            self.change(|state| {
                state.task_changes.overview += u64::from(overview);
                state.task_changes.steps += u64::from(steps);
            });
        }
        followed.as_ref().is_some_and(|followed| !followed.open.has_ended())
    }
}

/// After its end a task changes only together with its agent.
async fn keep_looking(controller: Weak<Controller>, mut changes: watch::Receiver<()>) {
    loop {
        sleep(LOOK_EVERY).await;
        let Some(controller) = controller.upgrade() else { return };
        let goes_on = spawn_blocking(move || controller.catch_up_with_task()).await.unwrap_or(false);
        if !goes_on && changes.changed().await.is_err() {
            return;
        }
    }
}
