//! Every change that is made to `runtime.json`.

use a2a_base::json::{self, Object};
use a2a_base::{Home, Problem, disk, problem};
use a2a_executor::Mapping;
use serde_json::{Value, json};

use super::document::Document;
use super::entry::{LOCAL_NAME, agent_key};
use super::profiles::file;
use super::{Profile, Profiles};

const LONGEST_NAME: usize = 80;

/// What belongs to one pairing, and so is not handed on to the next.
const PAIRING_FIELDS: &[&str] = &[
    "agent_id",
    "runtime_id",
    "runtime_token",
    "runtime_token_ref",
    "runtime_token_origin",
    "keep_token_inline",
    "api_base",
    "allow_http",
    "paired_at",
    "profile_key",
    "key",
];

pub fn set_active(home: &Home, key: &str) -> Result<(), Problem> {
    edit(home, |document| {
        document.entry(key)?;
        document.set_active(Some(key));
        Ok(())
    })
}

pub fn allow_http(home: &Home, key: &str) -> Result<(), Problem> {
    edit_fields(home, key, |fields| drop(fields.insert("allow_http".into(), true.into())))
}

/// The name is this computer's, and the platform keeps its own. An empty one brings that back.
pub fn rename(home: &Home, key: &str, name: &str) -> Result<(), Problem> {
    let name = name.trim();
    if name.contains(char::is_control) || name.chars().count() > LONGEST_NAME {
        return Err(problem!(Input, "agent_name_invalid", longest = LONGEST_NAME));
    }
    edit_fields(home, key, |fields| {
        json::take(fields, LOCAL_NAME);
        fields.extend((!name.is_empty()).then(|| (LOCAL_NAME.into(), name.into())));
    })
}

pub fn add_local(home: &Home, name: &str) -> Result<Profile, Problem> {
    let name = name.trim();
    if name.is_empty() || name.contains(|c: char| c == '/' || c.is_control()) {
        return Err(problem!(Input, "local_name_invalid"));
    }
    let key = format!("{name}/local");
    let entry = object(json!({"agent_id": name, "runtime_id": "local", "agent_name": name, "local_only": true}));
    edit(home, |document| {
        if document.entry(&key).is_ok() {
            return Err(problem!(Input, "profile_exists", key = key));
        }
        if document.entries().is_empty() {
            document.set_active(Some(&key));
        }
        document.insert(&key, entry.clone());
        Profile::read(&key, &entry)
    })
}

/// Proves that a profile could be written now.
pub(crate) fn check_writable(home: &Home) -> Result<(), Problem> {
    edit(home, |_| Ok(()))?;
    let probe = home.root().join(format!(".probe-{}", std::process::id()));
    let written = disk::write_durably(&probe, &[b' '; 4096]).and_then(|()| disk::remove(&probe));
    written.map_err(|error| disk::unwritable(home.root(), &error))
}

/// Adds a newly paired runtime, as the active profile, in place of the agent's earlier ones, and returns those too.
/// `pairing` holds the new runtime's own fields; all others, the executor among them, are inherited.
pub(crate) fn add_runtime(home: &Home, key: &str, pairing: Object) -> Result<(Profile, Vec<Profile>), Problem> {
    let new = Profile::read(key, &pairing)?;
    let agent = agent_key(&new.agent_id, new.origin().as_deref());
    file(home).update(|root| {
        let profiles = Profiles::read(root)?;
        let replaced: Vec<Profile> = profiles.all.iter().filter(|old| old.agent_key() == agent).cloned().collect();
        let live = profiles.one_per_agent().into_iter().find(|old| old.agent_key() == agent);

        let mut document = Document::new(root)?;
        let mut entry = pairing;
        for old in &replaced {
            let mut inherited = document.remove(&old.key).unwrap_or_default();
            if live == Some(old) {
                PAIRING_FIELDS.iter().for_each(|field| drop(json::take(&mut inherited, field)));
                entry.shift_remove("executor_pending");
                for (field, value) in inherited {
                    entry.entry(field).or_insert(value);
                }
            }
        }
        document.insert(key, entry.clone());
        document.set_active(Some(key));
        Ok((Profile::read(key, &entry)?, replaced))
    })
}

pub(crate) fn edit_fields<T>(home: &Home, key: &str, change: impl FnOnce(&mut Object) -> T) -> Result<T, Problem> {
    edit(home, |document| {
        let entry = document.entry(key)?;
        let before = entry.clone();
        let result = change(entry);
        if json::field(entry, "runtime_token").is_none() {
            document.drop_mirror_of(&before);
        }
        Ok(result)
    })
}

fn edit<T>(home: &Home, change: impl FnOnce(&mut Document) -> Result<T, Problem>) -> Result<T, Problem> {
    file(home).update(|root| change(&mut Document::new(root)?))
}

fn store_mapping(profile: &mut Object, mapping: &Mapping) {
    let had_adapter = json::take(profile, "local_agent_endpoint").is_some();
    json::take(profile, "executor_pending");
    let mut label = json::take(profile, "local_executor").map(object).unwrap_or_default();
    let mut chosen = object(json!(mapping));
    let mut replaced = Mapping::FIELDS;

    if mapping.kind == Mapping::HTTP {
        profile.insert("local_agent_endpoint".into(), chosen.shift_remove("url").unwrap_or_default());
        // A label that says which agent is behind the adapter is the user's, and stays.
        let kind = json::string(&label, "type").map(|kind| Mapping::normalize_kind(&kind));
        if kind.is_some_and(|kind| had_adapter || a2a_executor::is_only_a_label(&kind, Some(&label))) {
            chosen.shift_remove("type");
            json::take(&mut label, "url");
            replaced = Mapping::LIMITS;
        }
    }
    replaced.iter().for_each(|field| drop(json::take(&mut label, field)));
    chosen.extend(label);
    profile.insert("local_executor".into(), chosen.into());
}

fn object(value: Value) -> Object {
    if let Value::Object(object) = value { object } else { Object::new() }
}

pub(crate) fn write_mapping(home: &Home, key: &str, mapping: &Mapping) -> Result<(), Problem> {
    edit_fields(home, key, |fields| store_mapping(fields, mapping))
}

pub(crate) fn remove_entry(home: &Home, key: &str) -> Result<(), Problem> {
    edit(home, |document| Ok(document.remove(key))).map(drop)
}
