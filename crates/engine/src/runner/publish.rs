//! Passes an agent's changes on: to this process's front end, and through a file to other processes.

use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::disk;

use super::Runner;

/// A burst of changes becomes one write.
const SHORTEST_GAP: Duration = Duration::from_millis(150);

pub async fn run(runner: Arc<Runner>) {
    let mut states = runner.state.subscribe();
    loop {
        write(&runner);
        runner.process.changed();
        tokio::time::sleep(SHORTEST_GAP).await;
        if states.changed().await.is_err() {
            return;
        }
    }
}

pub fn write(runner: &Runner) {
    let (path, Ok(content)) = (runner.dir.status_file(), serde_json::to_vec(&runner.snapshot())) else { return };
    // A full disk has no room for a second file, and is just what `status` must then show.
    let in_place = |_| disk::private_file().write(true).truncate(true).open(&path)?.write_all(&content);
    if let Err(error) = disk::write_atomically(&path, &content).or_else(in_place) {
        tracing::debug!("cannot publish the status: {error}");
    }
}
