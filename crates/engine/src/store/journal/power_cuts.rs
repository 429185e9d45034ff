//! Seeded runs of tasks through the journal, with the power cut before each flush and after each call. A cut keeps what
//! was synced and any part of the rest, and the next start must still keep the journal's promises.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use a2a_base::task::Task;
use a2a_base::{Text, disk};
use a2a_executor::{Checkpoint, Outcome};
use fastrand::Rng;
use parking_lot::Mutex;

use super::writer::LARGEST_LOGGED;
use super::{Entry, Journal, Stage, sync};
use crate::store::report::{Origin, Report};

const SECTOR: usize = 512;

type Files = BTreeMap<PathBuf, Vec<u8>>;

/// How far a task has come, by the calls that have returned.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Promise {
    Waits,
    HasBegun,
    HasResult,
    Failed,
    Completed,
}

struct Disk {
    root: PathBuf,
    random: Rng,
    synced: Files,
    synced_names: BTreeSet<PathBuf>,
    promises: BTreeMap<String, Promise>,
    cuts: usize,
}

#[tokio::test]
async fn wherever_the_power_is_cut_nothing_runs_twice_and_no_synced_result_is_lost() {
    let seeds = std::env::var("A2A_POWER_CUT_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        run(seed).await;
    }
}

async fn run(seed: u64) {
    let root = tempfile::Builder::new().prefix(&format!("seed-{seed}-")).tempdir().unwrap();
    let (mut random, (synced, synced_names, promises)) = (Rng::with_seed(seed), Default::default());
    let disk = Disk { root: root.path().into(), random: random.fork(), synced, synced_names, promises, cuts: 0 };
    let disk = Arc::new(Mutex::new(disk));
    let listener = disk.clone();
    sync::LISTENERS.lock().push((root.path().into(), Arc::new(move |path| listener.lock().flush(path))));
    let mut journal = journal_in(root.path());
    // No timer, so that a seed always gives the same run.
    let remove = |journal: &Journal, id: &str| journal.writer.remove(id).unwrap();
    let mut in_flight = Vec::<Entry>::new();

    for step in 0..150 {
        if in_flight.len() < random.usize(1..5) {
            let input = "问".repeat(size(&mut random) / 3).into();
            in_flight.push(Entry::new(Task { id: format!("t{step}"), input, ..Task::default() }));
            journal.add(&in_flight[in_flight.len() - 1]).await.unwrap();
        } else {
            let mut entry = in_flight.swap_remove(random.usize(..in_flight.len()));
            let id = entry.task.id.clone();
            let promise = match entry.stage {
                Stage::Received if random.u8(..4) == 0 => Promise::Waits,
                Stage::Received => Promise::HasBegun,
                Stage::Started(_) if random.u8(..4) == 0 => Promise::HasBegun,
                Stage::Started(_) => Promise::HasResult,
                Stage::Finished(_) => {
                    [Promise::HasResult, Promise::Failed, Promise::Completed][random.usize(..5).min(2)]
                }
            };
            match promise {
                Promise::HasBegun => entry.stage = Stage::Started(Checkpoint::default()),
                Promise::HasResult => finish(&mut entry, size(&mut random)),
                Promise::Completed => journal.note_completed(&id),
                _ => {}
            }
            if promise >= Promise::Failed {
                remove(&journal, &id);
            } else {
                journal.save(&entry).await.unwrap();
                in_flight.push(entry);
            }
            disk.lock().promises.insert(id, promise);
        }
        disk.lock().cut();
        match random.u8(..90) {
            0 => journal.close().await,
            // A kill, which loses nothing that was written.
            1 => {}
            2..6 => {
                journal.writer.settle().unwrap();
                continue;
            }
            _ => continue,
        }
        journal = journal_in(root.path());
        assert_eq!(journal.recover().0.len(), in_flight.len(), "seed {seed}");
    }
    assert!(disk.lock().cuts > 200);
}

fn journal_in(root: &Path) -> Journal {
    Journal::at(root.join("journal"), root.join("completed.log"))
}

/// Within a sector, across several, or too large for a line.
fn size(random: &mut Rng) -> usize {
    let most = [300, LARGEST_LOGGED, LARGEST_LOGGED, 2 * LARGEST_LOGGED][random.usize(..4)];
    random.usize(..most)
}

fn finish(entry: &mut Entry, size: usize) {
    let origin = Origin::new(&entry.task, Checkpoint::default(), None, PathBuf::new());
    entry.stage = Stage::Finished(Box::new(Report::new(Outcome::failed(Text::verbatim("the result")), origin)));
    entry.task.forget_contents();
    entry.task.task_type = Some("x".repeat(size));
}

impl Disk {
    fn flush(&mut self, path: &Path) {
        // A replaced file is announced when it is whole on the disk already.
        let is_replaced = path.extension().is_some_and(|extension| extension == "json");
        if !is_replaced {
            self.cut();
        }
        if path.is_dir() {
            self.synced_names.retain(|name| name.parent() != Some(path));
            self.synced_names.extend(self.written().into_keys().filter(|name| name.parent() == Some(path)));
            // A later file of the same name has none of a deleted one's bytes.
            self.synced.retain(|name, _| name.parent() != Some(path) || name.exists());
        } else {
            self.synced.insert(path.into(), fs::read(path).unwrap());
        }
    }

    fn written(&self) -> Files {
        let files = walkdir::WalkDir::new(&self.root).into_iter().flatten().filter(|file| file.file_type().is_file());
        files.map(|file| (file.path().into(), fs::read(file.path()).unwrap())).collect()
    }

    fn cut(&mut self) {
        let (written, left) = (self.written(), tempfile::tempdir().unwrap());
        for path in written.keys().chain(&self.synced_names).collect::<BTreeSet<_>>() {
            let old = self.synced.get(path).map_or(&[][..], Vec::as_slice);
            let is_certain = written.contains_key(path) && self.synced_names.contains(path);
            if is_certain || self.random.bool() {
                let content = written.get(path).map_or_else(|| old.into(), |new| mix(old, new, &mut self.random));
                disk::write_new(&left.path().join(path.strip_prefix(&self.root).unwrap()), &content).unwrap();
            }
        }
        self.cuts += 1;
        self.check(&journal_in(left.path()));
    }

    fn check(&self, journal: &Journal) {
        let (entries, _) = journal.recover();
        for (id, promise) in &self.promises {
            let stage = entries.iter().find(|entry| entry.task.id == *id).map(|entry| &entry.stage);
            let has_result = matches!(stage, Some(Stage::Finished(report)) if report.failure.is_some());
            let is_kept = match promise {
                Promise::Waits => stage.is_some(),
                Promise::HasBegun => stage.is_some_and(|stage| *stage != Stage::Received),
                Promise::HasResult => has_result,
                Promise::Failed => has_result || (stage.is_none() && !journal.has_completed(id)),
                Promise::Completed => has_result || (stage.is_none() && journal.has_completed(id)),
            };
            assert!(is_kept, "{}, cut {}: {id} was at {promise:?} and is at {stage:?}", self.root.display(), self.cuts);
        }
    }
}

/// The new bytes reach the disk up to any byte among those that changed, or in any choice of sectors.
fn mix(old: &[u8], new: &[u8], random: &mut Rng) -> Vec<u8> {
    if old == new || new.len() < old.len() {
        return if random.bool() { old } else { new }.into();
    }
    let mut left = old.to_vec();
    left.resize(new.len(), 0);
    let sectors = (0..new.len()).step_by(SECTOR).map(|start| start..new.len().min(start + SECTOR));
    let changed: Vec<_> = sectors.filter(|sector| left[sector.clone()] != new[sector.clone()]).collect();
    if random.bool() {
        let end = random.choice(changed).map_or(0, |sector| random.usize(sector));
        left[..end].copy_from_slice(&new[..end]);
        left.truncate(end.max(old.len()));
        return left;
    }
    for sector in changed.into_iter().filter(|_| random.bool()) {
        left[sector.clone()].copy_from_slice(&new[sector]);
    }
    left
}
