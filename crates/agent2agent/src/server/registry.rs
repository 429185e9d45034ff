//! All known tasks. A change that matters reaches the disk first, and only then those who wait.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use super::callback::Callback;
use super::record::{Owner, Record};
use super::store::{self, Store};
use super::sweep;
use crate::model::{Artifact, State, Task};
use crate::rpc::{Fault, code};

pub struct Registry {
    store: Store,
    entries: Mutex<HashMap<String, Entry>>,
    /// Held through each change on disk, so that an older record never overwrites a newer one.
    writing: tokio::sync::Mutex<()>,
}

struct Entry {
    record: Record,
    running: Option<Running>,
    /// Each [`Watch`] holds a clone.
    watchers: Arc<()>,
    /// An ending that the disk refused. It is served from here, and saved again later.
    unsaved: Option<Unsaved>,
}

struct Running {
    updates: broadcast::Sender<Record>,
    cancel: CancellationToken,
}

#[derive(Clone)]
struct Unsaved {
    answer: Option<Arc<[u8]>>,
}

/// A task as it is now, and its later changes. The sweep spares the task while this exists.
pub struct Watch {
    pub record: Record,
    updates: Option<broadcast::Receiver<Record>>,
    _hold: Arc<()>,
}

impl Watch {
    /// Moves `record` on; false once the task has ended. A slow reader skips progress, never the ending.
    pub async fn changed(&mut self) -> bool {
        let Some(updates) = &mut self.updates else { return false };
        loop {
            match updates.recv().await {
                Ok(record) => self.record = record,
                Err(broadcast::error::RecvError::Lagged(_)) => continue,
                Err(broadcast::error::RecvError::Closed) => return false,
            }
            return true;
        }
    }

    pub async fn ended(&mut self) {
        while self.changed().await {}
    }
}

impl Entry {
    fn new(record: Record, running: Option<Running>) -> Self {
        Self { record, running, watchers: Arc::default(), unsaved: None }
    }

    fn watch(&self) -> Watch {
        let updates = self.running.as_ref().map(|running| running.updates.subscribe());
        Watch { record: self.record.clone(), updates, _hold: self.watchers.clone() }
    }
}

impl Registry {
    pub async fn open(folder: PathBuf) -> io::Result<Self> {
        let store = Store::new(folder);
        let records = store.with(Store::load).await?;
        let entries = records.into_iter().map(|record| (record.id.clone(), Entry::new(record, None))).collect();
        Ok(Self { store, entries: Mutex::new(entries), writing: tokio::sync::Mutex::default() })
    }

    /// Another owner's task looks just like one that does not exist.
    pub fn watch(&self, owner: &Owner, id: &str) -> Result<Watch, Fault> {
        let entries = self.entries.lock();
        entries.get(id).filter(|entry| entry.record.owner == *owner).map(Entry::watch).ok_or_else(no_such_task)
    }

    pub fn watch_message(&self, owner: &Owner, message_id: &str) -> Option<Watch> {
        let is_it = |record: &Record| record.owner == *owner && record.message_id.as_deref() == Some(message_id);
        self.entries.lock().values().find(|entry| is_it(&entry.record)).map(Entry::watch)
    }

    pub fn select(&self, wanted: impl Fn(&Record) -> bool) -> Vec<Record> {
        self.entries.lock().values().map(|entry| &entry.record).filter(|record| wanted(record)).cloned().collect()
    }

    /// The task with its artifacts.
    pub async fn task(&self, record: &Record) -> Result<Task, Fault> {
        if record.state != State::Completed {
            return Ok(record.task(Vec::new()));
        }
        let id = record.id.clone();
        let unsaved = self.entries.lock().get(&id).and_then(|entry| entry.unsaved.clone()?.answer);
        let artifacts = self.store.with(move |store| match unsaved {
            Some(answer) => store::decode(&answer),
            None => store::decode(&store.read_answer(&id)?),
        });
        Ok(record.task(artifacts.await.map_err(|error| disk_fault("read the task's answer", &error))?))
    }

    pub async fn insert(&self, record: Record, cancel: CancellationToken) -> Result<Watch, Fault> {
        self.save(&record, None).await.map_err(|error| disk_fault("store the task, so nothing ran", &error))?;
        let running = (!record.state.is_final()).then(|| Running { updates: broadcast::Sender::new(32), cancel });
        let entry = Entry::new(record, running);
        let watch = entry.watch();
        self.entries.lock().insert(entry.record.id.clone(), entry);
        Ok(watch)
    }

    /// Progress is not worth a write: after a restart the task is failed anyway.
    pub fn report(&self, id: &str, state: State, text: Option<&str>) {
        if let Some(Entry { record, running: Some(running), .. }) = self.entries.lock().get_mut(id) {
            record.set(state, text);
            running.updates.send(record.clone()).ok();
        }
    }

    pub fn cancel(&self, id: &str) {
        if let Some(running) = self.entries.lock().get(id).and_then(|entry| entry.running.as_ref()) {
            running.cancel.cancel();
        }
    }

    pub async fn finish(&self, id: &str, state: State, text: Option<&str>, artifacts: Vec<Artifact>) -> Option<Record> {
        let _writing = self.writing.lock().await;
        let mut record = self.entries.lock().get(id)?.record.clone();
        let answer: Option<Arc<[u8]>> = (state == State::Completed).then(|| store::encode(&artifacts).into());
        record.set(state, text);
        record.answer_bytes = answer.as_ref().map_or(0, |answer| answer.len() as u64);
        let saved = self.save(&record, answer.clone()).await;

        let mut entries = self.entries.lock();
        let entry = entries.get_mut(id)?;
        if let Err(error) = saved {
            tracing::error!(%error, task = id, "could not store a task's ending; it is kept in memory");
            entry.unsaved = Some(Unsaved { answer });
        }
        entry.record = record.clone();
        entry.running.take()?.updates.send(record.clone()).ok();
        Some(record)
    }

    /// Changes a task's push configs, and gives the record as it then is.
    pub async fn edit_callbacks(
        &self,
        id: &str,
        edit: impl FnOnce(&mut Vec<Callback>) -> Result<(), Fault>,
    ) -> Result<Record, Fault> {
        let _writing = self.writing.lock().await;
        let found = self.entries.lock().get(id).map(|entry| (entry.record.clone(), entry.unsaved.clone()));
        let (mut record, unsaved) = found.ok_or_else(no_such_task)?;
        edit(&mut record.callbacks)?;
        let saved = self.save(&record, unsaved.and_then(|unsaved| unsaved.answer)).await;
        saved.map_err(|error| disk_fault("store the push config", &error))?;
        if let Some(entry) = self.entries.lock().get_mut(id) {
            entry.record.callbacks.clone_from(&record.callbacks);
        }
        Ok(record)
    }

    pub async fn save_unsaved(&self) {
        let _writing = self.writing.lock().await;
        let pending = |entry: &Entry| entry.unsaved.clone().map(|unsaved| (entry.record.clone(), unsaved.answer));
        let pending: Vec<_> = self.entries.lock().values().filter_map(pending).collect();
        for (record, answer) in pending {
            if self.save(&record, answer).await.is_ok() {
                self.entries.lock().entry(record.id).and_modify(|entry| entry.unsaved = None);
            }
        }
    }

    /// Forgets old finished tasks, but none that runs, is awaited or owes a push.
    pub async fn sweep(&self, now: Timestamp) {
        let _writing = self.writing.lock().await;
        let swept = {
            let mut entries = self.entries.lock();
            let is_awaited = |entry: &Entry| Arc::strong_count(&entry.watchers) > 1;
            let mut swept = sweep::choose(entries.values().map(|entry| &entry.record), now);
            swept.retain(|id| entries.get(id).is_some_and(|entry| !is_awaited(entry) && !entry.record.owes_push()));
            for id in &swept {
                entries.remove(id);
            }
            swept
        };
        if let Err(error) = self.store.with(move |store| swept.iter().try_for_each(|id| store.remove(id))).await {
            tracing::warn!(%error, "could not remove an old Agent2Agent task");
        }
    }

    async fn save(&self, record: &Record, answer: Option<Arc<[u8]>>) -> io::Result<()> {
        let record = record.clone();
        self.store.with(move |store| store.save(&record, answer.as_deref())).await
    }
}

fn no_such_task() -> Fault {
    Fault::new(code::NO_SUCH_TASK, "No such task. ListTasks shows yours.")
}

/// The cause goes to the log only: it can name paths of this machine.
fn disk_fault(action: &str, error: &io::Error) -> Fault {
    tracing::error!(%error, "could not {action}");
    Fault::new(code::INTERNAL, format!("The agent could not {action}. Its owner should check the disk."))
}
