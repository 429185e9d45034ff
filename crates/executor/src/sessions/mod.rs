//! Which agent session continues which conversation.

mod dropped;
mod peer_memory;
mod recap;

use std::path::{Path, PathBuf};
use std::{fs, io};

use a2a_base::disk::{self, names};
use a2a_base::{Home, Problem, problem};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::contract::{Conversation, Job, Usage};
use crate::isolation::rooms;

pub(crate) use peer_memory::{MOVES_PER_HOUR, Memory, Standing};
pub(crate) use recap::Recap;

const VERSION: u32 = 1;
const MOST_RECORDS: usize = 5000;
/// Finding the oldest means reading all, so room is made for many at once.
const RECORDS_AFTER_DROPPING: usize = 4500;

/// A conversation's whole identity. Two tasks share a session only if all of it is equal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "SessionOwner")]
pub struct Owner {
    pub platform: String,
    pub agent_id: String,
    pub executor: String,
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    pub workspace: String,
    pub conversation_id: String,
}

/// A stored record. All but the key are `None` if its owner cannot be verified.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Session {
    pub key: String,
    pub owner: Option<Owner>,
    pub session_id: Option<String>,
    pub last_used: Option<Timestamp>,
}

/// What the next turn must know of the agent's session.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Thread {
    pub id: String,
    /// Where an agent silently restarts a session under the same id, this changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub incarnation: Option<String>,
    /// Where an agent reports usage for the whole session, the last such figures.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage_so_far: Option<Usage>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<Memory>,
    #[serde(default, skip_serializing_if = "Recap::is_empty")]
    pub recap: Recap,
    /// The agent cannot go on with this session, or must not. The next turn starts one with the recap.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_closed: bool,
    /// A loss that no answer has admitted yet.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<Gap>,
    /// When the session's first turn began. Some agents keep the list of skills that they had then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub began: Option<Timestamp>,
    /// Where an agent keeps a working folder with the session, the one that we have set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
    /// The last turn worked in the conversation's room.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_room: bool,
    /// The agent keeps this session in the room's home, and not in the owner's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_sandbox: bool,
    /// The conversation's session in the other of those two homes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_other_home: Option<Box<Thread>>,
}

/// Why a session lacks its conversation's earlier turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Gap {
    /// The agent no longer had the session.
    Lost,
    /// We no longer had its record.
    Dropped,
    /// The provider refused the history, and a recap stands in for it.
    Recapped,
    /// The provider refused the history, and there was no recap that it would take.
    Refused,
    /// The latest turns ran in the other home, and a recap stands in for them.
    Moved,
    /// The session was closed, and a recap stands in for it.
    Closed,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    owner: Owner,
    session: Thread,
    last_used: Timestamp,
}

/// The most recently used first.
pub fn list(home: &Home) -> Vec<Session> {
    let names = disk::entries(&folder(home)).filter_map(|entry| entry.file_name().into_string().ok());
    let keys = names.filter_map(|name| name.strip_suffix(".json").map(str::to_owned));
    let mut sessions: Vec<_> = keys.map(|key| describe(home, key)).collect();
    sessions.sort_by(|a, b| (b.last_used, &a.key).cmp(&(a.last_used, &b.key)));
    sessions
}

/// Makes the conversation's next task start afresh, and removes its room. A transcript in the owner's home stays.
pub fn forget(home: &Home, key: &str) -> Result<(), Problem> {
    let had_room = rooms::remove(home, key)?;
    if !had_room && !list(home).iter().any(|session| session.key == key) {
        return Err(problem!(Input, "session_unknown", session = key).with_command("a2a-runtime sessions list"));
    }
    let path = file(home, key);
    disk::remove(&path).map_err(|error| disk::unwritable(&path, &error))
}

/// A record that is there but not provably `owner`'s is neither used nor replaced.
pub(crate) fn load(home: &Home, owner: &Owner) -> Result<Option<Thread>, Problem> {
    let key = owner.key();
    match read(home, &key) {
        Ok(record) if record.owner == *owner => Ok(Some(record.session)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        _ => Err(problem!(Executor, "runtime_coordination_required", session = key)
            .with_command(format!("a2a-runtime sessions forget {key}"))),
    }
}

/// Whether a conversation that has no record once had one.
pub(crate) fn was_dropped(home: &Home, owner: &Owner) -> bool {
    dropped::holds(&dropped_file(home), &owner.key())
}

pub(crate) fn store(home: &Home, owner: Owner, session: Thread) -> Result<(), Problem> {
    let path = file(home, &owner.key());
    let is_new = !path.exists();
    let record = Record { version: VERSION, owner, session, last_used: Timestamp::now() };
    let written = serde_json::to_vec_pretty(&record).map_err(io::Error::from);
    written.and_then(|bytes| disk::write_durably(&path, &bytes)).map_err(|error| disk::unwritable(&path, &error))?;
    if is_new && disk::entries(&folder(home)).count() > MOST_RECORDS {
        drop_oldest(home).map_err(|error| disk::unwritable(&folder(home), &error))?;
    }
    Ok(())
}

/// An id goes on a command line, so it must not be able to act as a flag.
pub(crate) fn is_valid_id(id: &str) -> bool {
    id.starts_with(|c: char| c.is_ascii_alphanumeric())
        && id.len() <= 200
        && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:".contains(c))
}

impl Owner {
    /// `None` for a job outside any conversation.
    pub(crate) fn of(job: &Job, executor: &str, reference: Option<String>, workspace: &Path) -> Option<Self> {
        let Conversation { platform, agent_id, id } = job.conversation.clone()?;
        let workspace = workspace.to_string_lossy().into_owned();
        Some(Self { platform, agent_id, executor: executor.into(), reference, workspace, conversation_id: id })
    }

    pub(crate) fn key(&self) -> String {
        let Self { platform, agent_id, executor, reference, workspace, conversation_id } = self;
        let identity = serde_json::json!([platform, agent_id, executor, reference, workspace, conversation_id]);
        names::digest(&identity.to_string())
    }
}

/// A record that cannot be verified stays until the owner has dealt with it.
fn drop_oldest(home: &Home) -> io::Result<()> {
    let verified = list(home).into_iter().filter(|session| session.owner.is_some());
    let keys: Vec<_> = verified.skip(RECORDS_AFTER_DROPPING).map(|session| session.key).collect();
    dropped::add(&dropped_file(home), &keys)?;
    keys.iter().try_for_each(|key| disk::remove(&file(home, key)))
}

fn describe(home: &Home, key: String) -> Session {
    match read(home, &key) {
        Ok(Record { owner, session, last_used, .. }) if owner.key() == key => {
            Session { key, owner: Some(owner), session_id: Some(session.id), last_used: Some(last_used) }
        }
        _ => Session { key, owner: None, session_id: None, last_used: None },
    }
}

fn read(home: &Home, key: &str) -> io::Result<Record> {
    let record: Record = serde_json::from_slice(&fs::read(file(home, key))?)?;
    let is_usable = record.version == VERSION && is_valid_id(&record.session.id);
    if is_usable { Ok(record) } else { Err(io::ErrorKind::InvalidData.into()) }
}

fn folder(home: &Home) -> PathBuf {
    home.state_dir().join("sessions")
}

fn dropped_file(home: &Home) -> PathBuf {
    home.state_dir().join("dropped-sessions.bits")
}

fn file(home: &Home, key: &str) -> PathBuf {
    folder(home).join(format!("{key}.json"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owner(conversation_id: &str) -> Owner {
        Owner {
            platform: "https://api.example".into(),
            agent_id: "ag_1".into(),
            executor: "hermes".into(),
            reference: Some("main".into()),
            workspace: "/srv/shop".into(),
            conversation_id: conversation_id.into(),
        }
    }

    fn thread(id: &str) -> Thread {
        Thread { id: id.into(), ..Thread::default() }
    }

    #[test]
    fn any_difference_in_identity_is_another_session() {
        let folder = tempfile::tempdir().unwrap();
        let (home, base) = (Home::at(folder.path()), owner("ctx/exact"));
        store(&home, base.clone(), thread("s1")).unwrap();

        assert_eq!(load(&home, &base), Ok(Some(thread("s1"))));
        for other in [
            owner("ctx-exact"),
            owner("CTX/exact"),
            Owner { platform: "https://other.example".into(), ..base.clone() },
            Owner { agent_id: "ag_2".into(), ..base.clone() },
            Owner { executor: "codex".into(), ..base.clone() },
            Owner { reference: None, ..base.clone() },
            Owner { workspace: "/srv".into(), ..base.clone() },
        ] {
            assert_eq!(load(&home, &other), Ok(None), "{other:?}");
        }
    }

    #[test]
    fn a_record_that_cannot_be_verified_blocks_its_conversation_until_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let (home, key) = (Home::at(folder.path()), owner("c1").key());
        store(&home, owner("c1"), thread("s1")).unwrap();
        let good = fs::read_to_string(file(&home, &key)).unwrap();

        let newer = good.replace("\"version\": 1", "\"version\": 2");
        for bad in [String::new(), good.replace("\"c1\"", "\"c2\""), good.replace("\"s1\"", "\"--yolo\""), newer] {
            fs::write(file(&home, &key), bad).unwrap();
            assert!(load(&home, &owner("c1")).unwrap_err().is("runtime_coordination_required"));
            assert_eq!(list(&home), [Session { key: key.clone(), owner: None, session_id: None, last_used: None }]);
            forget(&home, &key).unwrap();
            assert_eq!(load(&home, &owner("c1")), Ok(None));
        }
    }

    #[test]
    fn the_records_of_agent2agent_1_open() {
        let home = Home::at(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/agent2agent-1/home"));
        let memory = |session: Session| load(&home, &session.owner?).ok()??.remote;
        let memories = serde_json::json!(list(&home).into_iter().map(memory).collect::<Vec<_>>());
        assert_eq!([&memories[0]["standing"], &memories[1]["recap"][0]["reply"]], ["unsettled", "Which colour?"]);
    }

    #[test]
    fn only_a_listed_key_can_be_forgotten() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        store(&home, owner("c1"), thread("s1")).unwrap();
        fs::write(home.profiles_file(), "{}").unwrap();

        assert!(forget(&home, "../../runtime").unwrap_err().is("session_unknown"));
        assert!(home.profiles_file().exists());
    }
}
