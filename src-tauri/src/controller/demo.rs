//! "Try it without an account": a second engine in a throwaway home, whose agent is shown beside the real ones.

use std::sync::Arc;

use a2a_engine::demo::Demo;
use a2a_engine::{Engine, problem};
use tokio_util::task::AbortOnDropHandle;

use super::state::DemoSession;
use super::{Controller, Result};
use crate::forms::ExecutorForm;
use crate::names::PROGRAM;
use crate::view::{DemoTask, DemoView, Reply};

impl Controller {
    pub async fn start_demo(self: &Arc<Self>) -> Result {
        let _alone = self.trial_lock.lock().await;
        if self.demo_engine().is_some() {
            return Ok(());
        }
        let demo = Arc::new(Demo::start(PROGRAM).await?);
        let (controller, mut changes) = (self.clone(), demo.engine.changes());
        let redrawing = tokio::spawn(async move {
            while changes.changed().await.is_ok() {
                controller.stale.notify_one();
            }
        });
        let view =
            DemoView { agent: demo.profile.key.clone(), echo: ExecutorForm::of(demo.echo_mapping()), last_task: None };
        let session = DemoSession { demo, view, _redrawing: AbortOnDropHandle::new(redrawing), awaiting: None };
        self.change(|state| state.demo = Some(session));
        Ok(())
    }

    pub async fn send_demo_task(self: &Arc<Self>, prompt: String) -> Result {
        self.change(|state| {
            let session = state.demo.as_mut().ok_or_else(|| problem!(Process, "demo_ended"))?;
            let reply = self.clone().await_reply(session.demo.clone(), session.demo.send(&prompt));
            session.view.last_task = Some(DemoTask { prompt, reply: None });
            session.awaiting = Some(AbortOnDropHandle::new(tokio::spawn(reply)));
            Ok(())
        })
    }

    pub async fn stop_demo(&self) -> Result {
        if let Some(engine) = self.demo_engine() {
            engine.shutdown().await;
        }
        let awaiting = self.change(|state| state.demo.take()).and_then(|session| session.awaiting);
        // It holds the throwaway home, which must be gone before the process is.
        if let Some(awaiting) = awaiting {
            awaiting.abort();
            awaiting.await.ok();
        }
        Ok(())
    }

    pub(super) fn demo_engine(&self) -> Option<Engine> {
        self.state().demo.as_ref().map(|session| session.demo.engine.clone())
    }

    pub(super) fn demo_engine_of(&self, agent: &str) -> Option<Engine> {
        let state = self.state();
        state.demo.as_ref().filter(|session| session.view.agent == agent).map(|session| session.demo.engine.clone())
    }

    async fn await_reply(self: Arc<Self>, demo: Arc<Demo>, task_id: String) {
        let task = demo.result(&task_id).await;
        let files = task.artifacts.iter().filter_map(|artifact| artifact.request["filename"].as_str());
        let reply = Reply { answer: task.text(), files: files.map(Into::into).collect(), failure: task.reason };
        self.change(|state| {
            if let Some(shown) = state.demo.as_mut().and_then(|session| session.view.last_task.as_mut()) {
                shown.reply = Some(reply);
            }
        });
    }
}
