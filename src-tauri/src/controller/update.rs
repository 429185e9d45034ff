//! Looks for a newer version now and then, and installs it when the user says so.

use std::sync::Arc;
use std::time::Duration;

use a2a_engine::restart::{self, News};
use a2a_engine::update::{self, Download, Release, Updater};
use a2a_engine::{Settings, problem};
use jiff::{SignedDuration, Timestamp};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::{Controller, Result};
use crate::view::UpdateStage;

/// Timers stand still while the computer sleeps, and the network may not be up at login.
const LOOK_AGAIN: Duration = Duration::from_secs(10 * 60);

impl Controller {
    pub async fn watch_for_updates(self: Arc<Self>) {
        while update::is_on() {
            let (hours, checked_at) =
                (Settings::in_force(self.engine.home()).update_check_hours, self.state().update.checked_at);
            if is_due(hours, checked_at, Timestamp::now())
                && let Err(problem) = self.check_for_update().await
            {
                tracing::warn!("{problem}");
            }
            timeout(LOOK_AGAIN, self.settings_changed.notified()).await.ok();
        }
    }

    pub async fn check_for_update(&self) -> Result {
        if !self.begin(UpdateStage::Checking) {
            return Ok(());
        }
        let found = self.find_release().await;
        self.change(|state| state.update.stage = UpdateStage::Idle);
        found.map(drop)
    }

    /// What goes wrong stays in the view, since the window may have closed by then.
    pub async fn install_update(self: &Arc<Self>) -> Result {
        if !self.begin(UpdateStage::Downloading) {
            return Ok(());
        }
        let called_off = CancellationToken::new();
        self.change(|state| (state.update.problem, state.call_off_update) = (None, called_off.clone()));
        let problem = self.update(&called_off).await.inspect_err(|problem| tracing::warn!("{problem}")).err();
        self.change(|state| (state.update.stage, state.update.problem) = (UpdateStage::Idle, problem));
        Ok(())
    }

    pub fn call_off_update(&self) -> Result {
        self.state().call_off_update.cancel();
        Ok(())
    }

    fn begin(&self, stage: UpdateStage) -> bool {
        self.change(|state| {
            let is_idle = state.update.stage == UpdateStage::Idle;
            if is_idle {
                state.update.stage = stage;
            }
            is_idle
        })
    }

    async fn find_release(&self) -> Result<Option<Release>> {
        let release = update::check().await?;
        let version = release.as_ref().map(Release::version);
        self.change(|state| {
            state.update.problem.take_if(|_| state.update.version != version);
            (state.update.version, state.update.checked_at) = (version, Some(Timestamp::now()));
        });
        Ok(release)
    }

    async fn update(self: &Arc<Self>, called_off: &CancellationToken) -> Result {
        let home = self.engine.home();
        // The offer may be a day old, and its files gone.
        let downloading = async {
            let Some(release) = self.find_release().await? else { return Ok(None) };
            update::download(home, &release, Updater::App).await.map(Some)
        };
        let Some(download) = called_off.run_until_cancelled(downloading).await.unwrap_or(Ok(None))? else {
            return Ok(());
        };
        self.change(|state| state.update.stage = UpdateStage::Installing);
        if cfg!(windows) && download.app.is_some() {
            let installer = async {
                self.stop_test_and_demo().await;
                self.put_in_place(download).await
            };
            return restart::step_aside_for(&self.engine, called_off, installer).await.unwrap_or(Ok(()));
        }
        self.put_in_place(download).await?;
        let log_failure = |news| {
            if let News::Failed(problem) = news {
                tracing::warn!("{problem}");
            }
        };
        // Such as the service. This process comes last, since it does not come back here.
        if let Some(Err(problem)) = called_off.run_until_cancelled(restart::restart_others(home, log_failure)).await {
            tracing::warn!("{problem}");
        }
        if restart::replace_this_process(&self.engine, &**self, called_off).await?.is_some() {
            self.shell.exit();
        }
        Ok(())
    }

    async fn put_in_place(self: &Arc<Self>, download: Download) -> Result {
        let controller = self.clone();
        let installing = tokio::task::spawn_blocking(move || {
            if let Some(package) = &download.app {
                let installed = controller.shell.install_update(package, &download.program);
                installed.map_err(|error| problem!(Storage, "update_not_installed", error = error))?;
            }
            download.put_in_place()
        });
        installing.await.unwrap_or_else(|_| Err(problem!(Process, "internal_error")))
    }
}

/// A clock that has been set back must not put the check off.
fn is_due(hours: u16, checked_at: Option<Timestamp>, now: Timestamp) -> bool {
    hours > 0 && checked_at.is_none_or(|at| now.duration_since(at).abs() >= SignedDuration::from_hours(hours.into()))
}

#[test]
fn a_check_is_due_at_the_start_and_then_by_the_clock_unless_it_is_off() {
    let now = Timestamp::now();
    for (hours, hours_ago, expected) in
        [(24, None, true), (24, Some(23), false), (24, Some(24), true), (24, Some(-900), true), (0, None, false)]
    {
        let checked_at = hours_ago.map(|ago| now - SignedDuration::from_hours(ago));
        assert_eq!(is_due(hours, checked_at, now), expected, "{hours} {hours_ago:?}");
    }
}
