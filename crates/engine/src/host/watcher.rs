//! Notices changes to `runtime.json`, `settings.json` and the control folder.

use std::time::Duration;

use a2a_base::{Home, disk};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::watch;

/// An editor saves in several steps.
const SETTLING_TIME: Duration = Duration::from_millis(100);

pub struct Files {
    watcher: Option<RecommendedWatcher>,
    events: watch::Receiver<()>,
}

impl Files {
    pub fn watch(home: &Home) -> Self {
        let (sender, events) = watch::channel(());
        let watcher =
            start(home, sender).inspect_err(|error| tracing::debug!("cannot watch files, so polling: {error}"));
        Self { watcher: watcher.ok(), events }
    }

    /// The OS has refused to watch, so the files must be polled.
    pub fn needs_polling(&self) -> bool {
        self.watcher.is_none()
    }

    pub async fn changed(&mut self) {
        if self.events.changed().await.is_err() {
            std::future::pending().await
        }
    }

    pub async fn settle(&mut self) {
        tokio::time::sleep(SETTLING_TIME).await;
        self.events.mark_unchanged();
    }
}

fn start(home: &Home, sender: watch::Sender<()>) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Our own reading is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            sender.send_replace(());
        }
    })?;
    disk::create_private_dir(&home.control_dir())?;
    // Folders rather than files, because an atomic write replaces the file.
    watcher.watch(home.root(), RecursiveMode::NonRecursive)?;
    watcher.watch(&home.control_dir(), RecursiveMode::NonRecursive)?;
    for linked in [home.profiles_file(), home.settings_file()].iter().filter(|file| file.is_symlink()) {
        if let Some(folder) = dunce::canonicalize(linked)?.parent() {
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
        }
    }
    Ok(watcher)
}
