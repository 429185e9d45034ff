use std::sync::Arc;

use a2a_engine::text;

use super::{Controller, Question, Result};

impl Controller {
    /// Asks first if that would end a task, and so may block.
    pub fn quit(self: &Arc<Self>) -> Result {
        if std::mem::replace(&mut self.state().asking_to_quit, true) {
            return Ok(());
        }
        let agents = self.engines().into_iter().flat_map(|engine| engine.snapshot().agents);
        let count: usize =
            agents.filter(|agent| !agent.is_held_elsewhere()).map(|agent| agent.running_tasks.len()).sum();
        let question =
            Question { message: text!("quit_question", count = count), yes: text!("quit_yes"), no: text!("quit_no") };
        if count == 0 || self.shell.confirm(&question) {
            tokio::spawn(self.clone().quit_unasked());
        }
        self.state().asking_to_quit = false;
        Ok(())
    }

    pub async fn quit_unasked(self: Arc<Self>) {
        self.shut_down().await;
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
