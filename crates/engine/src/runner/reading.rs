//! Whether the host has read `runtime.json` and `settings.json` as they are now.

use std::fs;
use std::time::SystemTime;

use a2a_base::Home;
use tokio::sync::{Notify, watch};

#[derive(Clone, Copy, PartialEq)]
pub struct Stamps([Option<(SystemTime, u64)>; 2]);

impl Stamps {
    pub fn of(home: &Home) -> Self {
        let stamp = |path| fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok();
        Self([home.profiles_file(), home.settings_file()].map(stamp))
    }
}

#[derive(Default)]
pub struct Reading {
    /// `None` while no host follows the files.
    latest: watch::Sender<Option<Stamps>>,
    asked_for: Notify,
}

impl Reading {
    /// `stamps` were taken before the files were read.
    pub fn record(&self, stamps: Stamps) {
        self.latest.send_replace(Some(stamps));
    }

    pub async fn is_asked_for(&self) {
        self.asked_for.notified().await;
    }

    /// A file event comes a moment after the save. No task may use that moment to run with what the owner has just taken away.
    pub async fn catch_up(&self, home: &Home) {
        let mut latest = self.latest.subscribe();
        while latest.borrow_and_update().is_some_and(|read| read != Stamps::of(home)) {
            self.asked_for.notify_one();
            latest.changed().await.ok();
        }
    }
}
