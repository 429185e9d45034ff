//! The one loop that draws and notifies. It sleeps until something changes.

use std::sync::Arc;
use std::time::Duration;

use a2a_engine::profile::Profiles;
use a2a_engine::snapshot::{AgentSnapshot, Snapshot, outlook};
use a2a_engine::tasks::Titles;
use a2a_engine::{Engine, Event, Language};
use tokio::sync::broadcast;
use tokio::time::{Instant, sleep, sleep_until};

use super::Controller;
use crate::forms::{ExecutorForm, Site};
use crate::names::agent_title;
use crate::notices::Policy;
use crate::remedy::Remedy;
use crate::tray::Tray;
use crate::view::{AgentView, View};

/// A backlog changes the snapshot hundreds of times a second.
const FRAME: Duration = Duration::from_millis(100);

impl Controller {
    pub(super) async fn watch(self: Arc<Self>, mut events: broadcast::Receiver<Event>) {
        let (mut changes, mut policy) = (self.engine.changes(), Policy::default());
        loop {
            changes.mark_unchanged();
            let snapshot = self.engine.snapshot();
            let settings = snapshot.settings.clone();
            settings.language.resolve().make_current();
            policy.observe(&snapshot.agents, &snapshot.problems);
            if let Some(notice) = policy.take_due().filter(|_| settings.notifications && !self.state().quitting) {
                self.shell.notify(notice);
            }
            self.draw(snapshot);

            let frame_ends = Instant::now() + FRAME;
            let mut redraw = std::pin::pin!(async {
                sleep_until(frame_ends).await;
                tokio::select! {
                    _ = changes.changed() => {}
                    () = self.stale.notified() => {}
                }
            });
            loop {
                let next_check = policy.next_check();
                let look = next_check.map_or_else(|| sleep(Duration::MAX), sleep_until);
                tokio::select! {
                    () = &mut redraw => break,
                    () = look => break,
                    event = events.recv() => {
                        if let Some(event) = event.ok().filter(|event| self.should_notify(event)) {
                            policy.record(&event, &settings);
                        }
                    }
                }
            }
        }
    }

    fn should_notify(&self, event: &Event) -> bool {
        let Event::TaskEnded { task, .. } = event else { return true };
        !self.state().cancelled.remove(&(task.profile.clone(), task.task_run_id.clone()))
    }

    fn draw(&self, mut snapshot: Snapshot) {
        let demo = self.demo_engine();
        let demo_agents: Vec<_> = demo.iter().flat_map(|demo| demo.snapshot().agents).collect();
        let real = snapshot.agents.iter().map(|agent| (self.engine.home(), agent));
        self.titles.lock().renew(real.chain(demo.iter().map(Engine::home).zip(&demo_agents)));
        snapshot.agents.extend(demo_agents);
        let (autostart, quitting) = (self.shell.autostart(), self.state().quitting);
        self.shell.draw_tray(if quitting {
            Tray::quitting()
        } else {
            let tray = Tray::of(&snapshot.agents, &snapshot.problems, &self.titles.lock(), autostart);
            let state = self.state();
            tray.offering(state.update.version.as_deref()).finishing(state.finishing.is_some())
        });
        if self.shell.window_is_open() {
            self.shell.draw_window(self.view(snapshot, autostart));
        }
    }

    fn view(&self, snapshot: Snapshot, autostart: bool) -> View {
        let load = |engine: &Engine| Profiles::load(engine.home()).unwrap_or_default().all;
        let profiles = Profiles { all: self.engines().iter().flat_map(load).collect(), ..Profiles::default() };
        let (state, titles) = (self.state(), self.titles.lock());
        View {
            agents: snapshot.agents.into_iter().map(|status| agent_view(status, &profiles, &titles)).collect(),
            problems: snapshot.problems,
            settings: snapshot.settings,
            language: Language::current(),
            autostart,
            has_tray: !state.lacks_tray,
            finishing: state.finishing.is_some(),
            quitting: state.quitting,
            demo: state.demo.as_ref().map(|session| session.view.clone()),
            test_step: state.test_step.clone(),
            task_changes: state.task_changes,
            destination: state.destination.clone(),
            required_fields: a2a_engine::executor::required_fields(),
            updates_are_on: a2a_engine::update::is_on(),
            update: state.update.clone(),
            version: env!("CARGO_PKG_VERSION"),
        }
    }
}

fn agent_view(status: AgentSnapshot, profiles: &Profiles, titles: &Titles) -> AgentView {
    AgentView {
        title: agent_title(&status.agent_name),
        outlook: outlook(&status, &jiff::Zoned::now()),
        state_label: status.state.label(),
        held_elsewhere: status.is_held_elsewhere(),
        site: status.api_base.as_deref().map(Site::at),
        executor: profiles.get(&status.profile).and_then(|profile| profile.mapping()).ok().map(ExecutorForm::of),
        remedies: Remedy::for_all(status.problems.iter().chain(&status.warnings)),
        titles: titles.of(&status.profile),
        status,
    }
}
