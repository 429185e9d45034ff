//! What `restart` and the process that it replaces tell each other.
//!
//! An order stands only while its giver holds a kernel lock, so a `restart` that is interrupted leaves nothing stale.

use std::fs;
use std::path::{Path, PathBuf};

use a2a_base::{Home, Problem, disk, problem};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::lock::{self, Lock};

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub id: String,
    pub pid: u32,
    /// The keys of the agents that it runs.
    pub agents: Vec<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    /// For these tasks, which may be none yet.
    Waiting(Vec<String>),
    /// The process goes on as it was.
    Refused(Problem),
    Replacing,
}

/// The right to give orders in a home. Dropping it withdraws the one that stands.
pub struct Giver {
    home: Home,
    _lock: Lock,
}

impl Giver {
    pub fn new(home: &Home) -> Result<Self, Problem> {
        let lock = lock::acquire_at(&lock_file(home))?.ok_or_else(|| problem!(Process, "restart_under_way"))?;
        let giver = Self { home: home.clone(), _lock: lock };
        giver.withdraw();
        Ok(giver)
    }

    pub fn give(&self, pid: u32, agents: Vec<String>) -> Result<Order, Problem> {
        let order = Order { id: uuid::Uuid::new_v4().simple().to_string(), pid, agents };
        write(&order_file(&self.home), &order).map(|()| order)
    }

    pub fn withdraw(&self) {
        for path in [order_file(&self.home), reply_file(&self.home)] {
            disk::remove(&path).ok();
        }
    }
}

impl Drop for Giver {
    fn drop(&mut self) {
        self.withdraw();
    }
}

impl Order {
    pub fn standing(home: &Home) -> Option<Self> {
        read(&order_file(home)).filter(|_| lock::is_held_at(&lock_file(home)))
    }

    pub fn latest_reply(&self, home: &Home) -> Option<Reply> {
        read::<(String, Reply)>(&reply_file(home)).filter(|(id, _)| *id == self.id).map(|(_, reply)| reply)
    }
}

pub fn reply(home: &Home, order_id: &str, reply: &Reply) {
    if let Err(problem) = write(&reply_file(home), &(order_id, reply)) {
        tracing::warn!("{problem}");
    }
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

fn write(path: &Path, value: &impl Serialize) -> Result<(), Problem> {
    let content = serde_json::json!(value).to_string();
    disk::write_atomically(path, content.as_bytes()).map_err(|error| disk::unwritable(path, &error))
}

fn lock_file(home: &Home) -> PathBuf {
    home.locks_dir().join("restart.lock")
}

fn order_file(home: &Home) -> PathBuf {
    home.control_dir().join("restart.order")
}

fn reply_file(home: &Home) -> PathBuf {
    home.control_dir().join("restart.reply")
}
