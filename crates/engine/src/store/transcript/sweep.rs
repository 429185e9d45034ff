//! Keeps the transcripts of all agents, removed ones too, within their days and their room.

use std::path::Path;
use std::time::{Duration, SystemTime};

use a2a_base::{Home, disk};

use super::place::{Place, root};
use super::read::Outline;
use super::write::BLOCK;
use crate::store::AgentDir;

/// Deletes those that ended `days` ago, and then the oldest until the rest fit `room`. A task in flight keeps its own.
pub fn sweep(home: &Home, days: u16, room: u64) {
    let (longest, mut taken) = (Duration::from_secs(u64::from(days) * 86_400), 0);
    let remove = |place: &Place| !is_needed(home, place) && place.remove().is_ok();
    // No list is held unless it must be sorted, which is seldom.
    for_each_attempt(home, |place, written, size| {
        if !(written.elapsed().is_ok_and(|age| age >= longest) && remove(&place)) {
            taken += size;
        }
    });
    if taken <= room {
        return;
    }
    let mut attempts = Vec::new();
    for_each_attempt(home, |place, written, size| attempts.push((written, size, place)));
    attempts.sort_by_key(|(written, ..)| *written);
    for (_, size, place) in attempts {
        if taken > room && remove(&place) {
            taken = taken.saturating_sub(size);
        }
    }
}

pub fn is_in_flight(home: &Home, place: &Place) -> bool {
    AgentDir::all_named(home, place.agent_name()).any(|dir| dir.journal().holds_file_of(place.name().as_ref()))
}

fn is_needed(home: &Home, place: &Place) -> bool {
    place.is_latest() && Outline::read(place).is_some_and(|outline| !outline.has_ended) && is_in_flight(home, place)
}

/// With the time of its last line, and its size. What has lost its main file is deleted on the way.
fn for_each_attempt(home: &Home, mut visit: impl FnMut(Place, SystemTime, u64)) {
    for folder in disk::entries(&root(home)).map(|folder| folder.path()) {
        for file in disk::entries(&folder) {
            let Some((place, is_main)) = Place::owning(&folder, &file) else { continue };
            if !is_main && !place.main().exists() {
                place.remove().ok();
            } else if let Some(written) = file.metadata().and_then(|about| about.modified()).ok().filter(|_| is_main) {
                let input = disk::entries(&place.input()).map(|file| file.path());
                let size = input.chain([place.main(), place.steps()]).map(|path| size_of(&path)).sum();
                visit(place, written, size);
            }
        }
    }
}

fn size_of(file: &Path) -> u64 {
    file.metadata().map_or(0, |about| about.len().next_multiple_of(BLOCK))
}
