//! Passes an agent's changes on: to this process's front end, and through a file to other processes.

use std::sync::Arc;
use std::time::Duration;

use super::Agent;
use crate::disk;

/// A burst of changes becomes one write.
const SHORTEST_GAP: Duration = Duration::from_millis(150);

pub async fn run(agent: Arc<Agent>) {
    let mut states = agent.state.subscribe();
    loop {
        write(&agent);
        agent.host.changed();
        tokio::time::sleep(SHORTEST_GAP).await;
        if states.changed().await.is_err() {
            return;
        }
    }
}

pub fn write(agent: &Agent) {
    let written = serde_json::to_vec(&agent.snapshot()).map_err(Into::into);
    if let Err(error) = written.and_then(|content| disk::write_atomically(&agent.dir.status_file(), &content)) {
        tracing::debug!("cannot publish the status: {error}");
    }
}
