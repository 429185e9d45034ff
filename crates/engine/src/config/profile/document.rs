//! The three layouts of `runtime.json`: `profiles` as a map, as a list, or one flat profile.

use a2a_base::json::{self, Object};
use a2a_base::{Problem, problem};
use serde_json::Value;

/// Keys that belong to the file even when the file is one flat profile.
const FILE_KEYS: [&str; 4] = ["version", "active_profile", "activeProfile", "profiles"];

/// Edits keep the layout and every unknown field. Only a flat file that gains a profile becomes a map.
pub struct Document<'a>(&'a mut Object);

impl<'a> Document<'a> {
    pub fn new(root: &'a mut Object) -> Result<Self, Problem> {
        match json::field(root, "profiles") {
            None | Some(Value::Object(_) | Value::Array(_)) => Ok(Self(root)),
            Some(_) => Err(problem!(Profile, "profiles_not_a_collection")),
        }
    }

    pub fn active(&self) -> Option<String> {
        json::string(self.0, "active_profile")
    }

    pub fn set_active(&mut self, key: Option<&str>) {
        self.0.shift_remove("activeProfile");
        match key {
            Some(key) => self.0.insert("active_profile".into(), key.into()),
            None => self.0.shift_remove("active_profile"),
        };
    }

    pub fn entries(&mut self) -> Vec<(String, &mut Object)> {
        if self.is_flat() {
            return vec![(key_of(self.0), self.0)];
        }
        match self.0.get_mut("profiles") {
            Some(Value::Object(map)) => {
                map.iter_mut().filter_map(|(key, entry)| Some((key.clone(), entry.as_object_mut()?))).collect()
            }
            Some(Value::Array(list)) => {
                list.iter_mut().filter_map(Value::as_object_mut).map(|entry| (key_of(entry), entry)).collect()
            }
            _ => Vec::new(),
        }
    }

    pub fn entry(&mut self, key: &str) -> Result<&mut Object, Problem> {
        let found = self.entries().into_iter().find(|(own, _)| own == key);
        found.map(|(_, entry)| entry).ok_or_else(|| not_found(key))
    }

    pub fn insert(&mut self, key: &str, mut entry: Object) {
        self.unflatten();
        if !self.0.contains_key("version") {
            self.0.shift_insert(0, "version".into(), 1.into());
        }
        match self.0.entry("profiles").or_insert(Value::Null) {
            Value::Array(list) => {
                if key_of(&entry) != key {
                    entry.insert("profile_key".into(), key.into());
                }
                list.push(entry.into());
            }
            map => map[key] = entry.into(),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Object> {
        self.unflatten();
        let removed = match self.0.get_mut("profiles")? {
            Value::Object(map) => map.shift_remove(key)?,
            Value::Array(list) => {
                list.remove(list.iter().position(|entry| entry.as_object().is_some_and(|entry| key_of(entry) == key))?)
            }
            _ => return None,
        };
        if self.active().as_deref() == Some(key) {
            self.set_active(None);
        }
        let removed = removed.as_object()?.clone();
        self.drop_mirror_of(&removed);
        Some(removed)
    }

    /// Some writers repeat the active profile at the top level. That copy must not outlive its original.
    pub fn drop_mirror_of(&mut self, entry: &Object) {
        let same =
            |field| json::field(entry, field).is_some() && json::field(entry, field) == json::field(self.0, field);
        if self.0.contains_key("profiles") && same("runtime_token") {
            json::take(self.0, "runtime_token");
        }
    }

    fn is_flat(&self) -> bool {
        let has = |field| json::field(self.0, field).is_some();
        let lists_none = match json::field(self.0, "profiles") {
            Some(Value::Object(map)) => map.is_empty(),
            Some(Value::Array(list)) => list.is_empty(),
            _ => return has("agent_id") || has("runtime_token") || has("runtime_token_ref"),
        };
        lists_none && (has("runtime_token") || has("runtime_token_ref"))
    }

    fn unflatten(&mut self) {
        if !self.is_flat() {
            return;
        }
        let (file, profile): (Object, Object) =
            std::mem::take(self.0).into_iter().partition(|(key, _)| FILE_KEYS.contains(&key.as_str()));
        *self.0 = file;
        self.0.insert("profiles".into(), Value::from_iter([(key_of(&profile), profile)]));
    }
}

fn key_of(entry: &Object) -> String {
    let id = |field| json::string(entry, field).unwrap_or_default();
    let named = json::string(entry, "profile_key").or_else(|| json::string(entry, "key"));
    named.unwrap_or_else(|| format!("{}/{}", id("agent_id"), id("runtime_id")))
}

pub(super) fn not_found(key: &str) -> Problem {
    problem!(Profile, "profile_not_found", key = key).with_command("a2a-runtime profiles list")
}
