//! All known tasks. A change that matters reaches the disk first, and only then those who wait.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use super::answer::Stored;
use super::callback::Callback;
use super::record::{Owner, Record};
use super::store::Store;
use super::sweep;
use crate::model::{State, Task};
use crate::rpc::{Fault, code};

/// An answer in its stored form.
type Encoded = Arc<[u8]>;

pub struct Registry {
    store: Store,
    entries: Mutex<HashMap<String, Entry>>,
    /// Held through each change on disk, so that an older record never overwrites a newer one.
    writing: tokio::sync::Mutex<()>,
}

struct Entry {
    record: Record,
    /// Until the task has ended.
    updates: Option<broadcast::Sender<Record>>,
    /// While a turn is under way.
    cancel: Option<CancellationToken>,
    /// Each [`Watch`] holds a clone.
    watchers: Arc<()>,
    /// Each send that waits for the turn's end holds a clone.
    calls: Arc<()>,
    /// An ending that the disk refused. It is served from here, and saved again later.
    unsaved: Option<Unsaved>,
}

#[derive(Clone)]
struct Unsaved {
    answer: Option<Encoded>,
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

    /// Waits until the task has ended or asks a question.
    pub async fn turn_ended(&mut self) {
        while !self.record.state.ends_turn() && self.changed().await {}
    }
}

impl Entry {
    fn new(record: Record, cancel: Option<CancellationToken>) -> Self {
        let updates = (!record.state.is_final()).then(|| broadcast::Sender::new(32));
        Self { record, updates, cancel, watchers: Arc::default(), calls: Arc::default(), unsaved: None }
    }

    fn watch(&self) -> Watch {
        let updates = self.updates.as_ref().map(broadcast::Sender::subscribe);
        Watch { record: self.record.clone(), updates, _hold: self.watchers.clone() }
    }

    fn announce(&mut self) {
        self.updates.iter().for_each(|updates| drop(updates.send(self.record.clone())));
        self.updates.take_if(|_| self.record.state.is_final());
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
        let is_it = |record: &Record| {
            record.owner == *owner && record.message_id.iter().chain(&record.reply_ids).any(|id| id == message_id)
        };
        self.entries.lock().values().find(|entry| is_it(&entry.record)).map(Entry::watch)
    }

    pub fn select(&self, wanted: impl Fn(&Record) -> bool) -> Vec<Record> {
        self.entries.lock().values().map(|entry| &entry.record).filter(|record| wanted(record)).cloned().collect()
    }

    /// The task with its artifacts.
    pub async fn task(&self, record: &Record) -> Result<Task, Fault> {
        if !matches!(record.state, State::Completed | State::InputRequired) {
            return Ok(record.task(Vec::new()));
        }
        let unsaved = self.entries.lock().get(&record.id).and_then(|entry| entry.unsaved.clone()?.answer);
        let owned = record.clone();
        let artifacts = self.store.with(move |store| store.read_artifacts(&owned, unsaved.as_deref()));
        Ok(record.task(artifacts.await.map_err(|error| disk_fault("read the task's answer", &error))?))
    }

    pub async fn insert(&self, record: Record, cancel: CancellationToken) -> Result<Watch, Fault> {
        self.save(&record, None).await.map_err(|error| disk_fault("store the task, so nothing ran", &error))?;
        let cancel = (!record.state.ends_turn()).then_some(cancel);
        let entry = Entry::new(record, cancel);
        let watch = entry.watch();
        self.entries.lock().insert(entry.record.id.clone(), entry);
        Ok(watch)
    }

    /// Begins the next turn of a task that has asked a question.
    pub async fn resume(
        &self,
        id: &str,
        message_id: String,
        callback: Option<Callback>,
        cancel: CancellationToken,
    ) -> Result<Watch, Fault> {
        let _writing = self.writing.lock().await;
        let (mut record, unsaved) = self.find(id)?;
        let cannot_store = |error| disk_fault("store the task, so nothing ran", &error);
        if unsaved.is_some() {
            self.save(&record, unsaved).await.map_err(cannot_store)?;
        }
        // A client may send its push config with every message.
        if let Some(callback) = callback {
            record.callbacks.retain(|other| other.url != callback.url);
            record.add_callback(callback)?;
        }
        record.reply_ids.push(message_id);
        record.set(State::Submitted, None);
        self.save(&record, None).await.map_err(cannot_store)?;

        let mut entries = self.entries.lock();
        let entry = entries.get_mut(id).ok_or_else(no_such_task)?;
        (entry.record, entry.cancel, entry.unsaved) = (record, Some(cancel), None);
        entry.announce();
        Ok(entry.watch())
    }

    /// Counts an unfinished turn from the disk as under way.
    pub fn reopen(&self, id: &str, cancel: CancellationToken) {
        self.entries.lock().entry(id.into()).and_modify(|entry| entry.cancel = Some(cancel));
    }

    /// Lets those who wait go, and keeps the turn unfinished for the next server.
    pub fn leave(&self, id: &str) {
        self.entries.lock().entry(id.into()).and_modify(|entry| (entry.cancel, entry.updates) = (None, None));
    }

    /// [`Self::is_called`] holds while this is kept.
    pub fn note_call(&self, id: &str) -> Option<Arc<()>> {
        self.entries.lock().get(id).map(|entry| entry.calls.clone())
    }

    pub fn is_called(&self, id: &str) -> bool {
        self.entries.lock().get(id).is_some_and(|entry| Arc::strong_count(&entry.calls) > 1)
    }

    /// Progress is not worth a write: after a restart the task is failed, or reports anew.
    pub fn report(&self, id: &str, state: State, text: Option<&str>) {
        if let Some(entry) = self.entries.lock().get_mut(id).filter(|entry| entry.cancel.is_some()) {
            entry.record.set(state, text);
            entry.announce();
        }
    }

    /// Asks the turn that is under way to stop.
    pub fn cancel(&self, id: &str) {
        self.entries.lock().get(id).iter().flat_map(|entry| &entry.cancel).for_each(CancellationToken::cancel);
    }

    pub async fn end_turn(
        &self,
        id: &str,
        state: State,
        text: Option<&str>,
        answer: Option<&Stored>,
    ) -> Option<Record> {
        let _writing = self.writing.lock().await;
        let (mut record, _) = self.find(id).ok()?;
        let answer: Option<Encoded> = answer.map(|answer| answer.encode().into());
        record.end_turn(state, text);
        record.answer_bytes += answer.as_ref().map_or(0, |answer| answer.len() as u64);
        let saved = self.save(&record, answer.clone()).await;

        let mut entries = self.entries.lock();
        let entry = entries.get_mut(id)?;
        if let Err(error) = saved {
            tracing::error!(%error, task = id, "could not store a task's ending; it is kept in memory");
            entry.unsaved = Some(Unsaved { answer });
        }
        (entry.record, entry.cancel) = (record.clone(), None);
        entry.announce();
        Some(record)
    }

    /// Changes a task's push configs, and gives the record as it then is.
    pub async fn edit_callbacks(
        &self,
        id: &str,
        edit: impl FnOnce(&mut Record) -> Result<(), Fault>,
    ) -> Result<Record, Fault> {
        let _writing = self.writing.lock().await;
        let (mut record, unsaved) = self.find(id)?;
        edit(&mut record)?;
        let saved = self.save(&record, unsaved).await;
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
            swept.iter().filter_map(|id| Some(entries.remove(id)?.record)).collect::<Vec<_>>()
        };
        if let Err(error) = self.store.with(move |store| swept.iter().try_for_each(|record| store.remove(record))).await
        {
            tracing::warn!(%error, "could not remove an old Agent2Agent task");
        }
    }

    /// A task's record, and its answer if the disk refused that.
    fn find(&self, id: &str) -> Result<(Record, Option<Encoded>), Fault> {
        let entries = self.entries.lock();
        let entry = entries.get(id).ok_or_else(no_such_task)?;
        Ok((entry.record.clone(), entry.unsaved.clone().and_then(|unsaved| unsaved.answer)))
    }

    async fn save(&self, record: &Record, answer: Option<Encoded>) -> io::Result<()> {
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
