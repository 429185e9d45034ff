use std::sync::Arc;
use std::time::Duration;

use a2a_engine::{Engine, text};
use tokio_util::task::AbortOnDropHandle;

use super::{Controller, QuitChoice, Result};

const LOOK_AGAIN: Duration = Duration::from_millis(250);

impl Controller {
    /// Asks first if that would end a task, and so may block.
    pub fn quit(self: &Arc<Self>) -> Result {
        if std::mem::replace(&mut self.state().asking_to_quit, true) {
            return Ok(());
        }
        let choice = match self.own_tasks() {
            0 => QuitChoice::Now,
            count => self.shell.ask_to_quit(&text!("quit_question", count = count)),
        };
        self.state().asking_to_quit = false;
        match choice {
            QuitChoice::WhenFinished => self.quit_when_finished(),
            QuitChoice::Now => drop(tokio::spawn(self.clone().quit_unasked())),
            QuitChoice::KeepRunning => self.keep_running()?,
        }
        Ok(())
    }

    /// Calls off a quit that waits for the running tasks.
    pub fn keep_running(&self) -> Result {
        self.change(|state| state.finishing = None);
        self.engine.wind_down(false);
        Ok(())
    }

    /// Takes no new task, and waits for those that run.
    pub async fn finish_tasks(&self) {
        self.engine.wind_down(true);
        while self.own_tasks() > 0 && !self.state().quitting {
            tokio::time::sleep(LOOK_AGAIN).await;
        }
    }

    fn quit_when_finished(self: &Arc<Self>) {
        let controller = self.clone();
        let waiting = tokio::spawn(async move {
            controller.finish_tasks().await;
            // In a task of its own, since from here on it cannot be called off.
            tokio::spawn(controller.quit_unasked());
        });
        self.change(|state| state.finishing = Some(AbortOnDropHandle::new(waiting)));
    }

    fn own_tasks(&self) -> usize {
        let agents = self.engines().into_iter().flat_map(|engine| engine.snapshot().agents);
        agents.filter(|agent| !agent.is_held_elsewhere()).map(|agent| agent.running_tasks.len()).sum()
    }

    /// The system has asked the app to end, and will not wait long.
    pub fn hurry(&self) {
        self.engines().iter().for_each(Engine::hurry);
    }

    pub async fn quit_unasked(self: Arc<Self>) {
        self.shut_down().await;
        self.shell.close_window().await;
        self.shell.exit();
    }

    /// Every way out passes through here. A second caller waits for the first.
    pub async fn shut_down(&self) {
        let stop_everything = || async {
            self.change(|state| state.quitting = true);
            tokio::join!(self.engine.shutdown(), self.stop_test_and_demo());
        };
        self.shut_down.get_or_init(stop_everything).await;
    }

    pub(super) async fn stop_test_and_demo(&self) {
        self.state().stop_test.cancel();
        let _ended = self.trial_lock.lock().await;
        self.stop_demo().await.ok();
    }
}
