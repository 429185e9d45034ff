//! Passes an agent's changes on: to this process's front end, and through a file to other processes.

use std::io::Write;
use std::mem::discriminant;
use std::sync::Arc;
use std::time::Duration;

use a2a_base::disk;

use super::rules::obstacle::{Obstacle, Reason};
use super::{Runner, gate, status};
use crate::control::snapshot::AgentSnapshot;

/// A burst of changes becomes one write.
const SHORTEST_GAP: Duration = Duration::from_millis(150);

pub async fn run(runner: Arc<Runner>) {
    let (mut states, mut sleeper) = (runner.state.subscribe(), runner.sleeper());
    let mut announced = None;
    loop {
        let snapshot = status::snapshot(&runner);
        announce(&runner, &mut announced);
        write(&runner, &snapshot);
        runner.process.changed();
        tokio::time::sleep(SHORTEST_GAP).await;
        // Other processes take a file that is not renewed for a sign that this one is frozen.
        let renewal = runner.settings().heartbeat_seconds.get();
        let asker = status::asker(&states.borrow());
        tokio::select! {
            _ = states.changed() => {}
            () = sleeper.sleep(renewal.min(gate::time_to_next_change(&runner, asker))) => {}
        }
    }
}

/// Logs the obstacles that no loop reports, each when it first appears.
fn announce(runner: &Runner, announced: &mut Option<Obstacle>) {
    let asker = status::asker(&runner.state.borrow());
    let obstacle = gate::obstacle(runner, asker);
    let now = runner.process.dependencies.now();
    let is_same = |one: &Obstacle, other: &Obstacle| {
        discriminant(&one.reason) == discriminant(&other.reason) && one.until == other.until
    };
    match &obstacle {
        Some(new) if announced.as_ref().is_some_and(|old| is_same(old, new)) => return,
        Some(new @ Obstacle { reason: Reason::OutsideHours | Reason::JustWoke, .. }) => {
            new.to_admission(&now).message.iter().for_each(|message| runner.log(message));
        }
        Some(new) => match new.own_problem(&now) {
            Some((_, problem)) => runner.warn(&problem),
            None => return,
        },
        None => {}
    }
    *announced = obstacle;
}

pub fn write(runner: &Runner, snapshot: &AgentSnapshot) {
    let (path, Ok(content)) = (runner.dir.status_file(), serde_json::to_vec(snapshot)) else { return };
    // A full disk has no room for a second file, and is just what `status` must then show.
    let in_place = |_| disk::private_file().write(true).truncate(true).open(&path)?.write_all(&content);
    if let Err(error) = disk::write_atomically(&path, &content).or_else(in_place) {
        tracing::debug!("cannot publish the status: {error}");
    }
}
