//! Choosing among the profiles, without ever guessing.

use a2a_base::json::Object;
use a2a_base::{Home, Problem, disk, problem};

use super::Profile;
use super::document::{Document, not_found};
use crate::config::json_file::JsonFile;

#[derive(Clone, Debug, Default)]
pub struct Profiles {
    pub all: Vec<Profile>,
    pub active: Option<String>,
    /// Entries that lack an id. They stay in the file, and stop no other profile.
    pub unusable: Vec<Problem>,
}

/// What the user named: `--profile`, `--agent-id`, or neither.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    pub profile: Option<String>,
    pub agent_id: Option<String>,
}

impl Choice {
    pub fn key(key: impl Into<String>) -> Self {
        Self { profile: Some(key.into()), agent_id: None }
    }

    pub fn is_named(&self) -> bool {
        self.profile.is_some() || self.agent_id.is_some()
    }
}

impl Profiles {
    /// Also teaches the redactor every token that an agent could read from disk.
    pub fn load(home: &Home) -> Result<Self, Problem> {
        remember_token_files(home);
        Self::read(&mut file(home).read()?)
    }

    pub fn choose(&self, choice: &Choice) -> Result<&Profile, Problem> {
        let fits = |profile: &&Profile| {
            choice.profile.as_ref().is_none_or(|key| profile.is_named(key))
                && choice.agent_id.as_ref().is_none_or(|id| *id == profile.agent_id)
        };
        let candidates: Vec<&Profile> = self.all.iter().filter(fits).collect();
        let named = choice.profile.as_ref().or(choice.agent_id.as_ref());
        if let Some(active) = candidates.iter().find(|profile| self.is_active(profile)) {
            return Ok(active);
        }
        match (&candidates[..], named) {
            ([only], _) => Ok(only),
            ([], _) if self.all.is_empty() => Err(self.unusable.first().cloned().unwrap_or_else(not_paired)),
            ([], named) => Err(not_found(named.map_or("", String::as_str))),
            (several, _) => {
                let keys: Vec<&str> = several.iter().map(|profile| profile.key.as_str()).collect();
                Err(problem!(Profile, "profile_ambiguous", keys = keys.join(", "))
                    .with_command("a2a-runtime profiles use AGENT_ID/RUNTIME_ID"))
            }
        }
    }

    pub fn get(&self, key: &str) -> Result<&Profile, Problem> {
        self.choose(&Choice::key(key))
    }

    pub fn is_active(&self, profile: &Profile) -> bool {
        self.active.as_ref().is_some_and(|key| profile.is_named(key))
    }

    /// An agent has one live runtime: the active profile if that is one of its own, else the one added last.
    pub fn one_per_agent(&self) -> Vec<&Profile> {
        let mut chosen: Vec<(String, &Profile)> = Vec::new();
        for profile in &self.all {
            let agent = profile.agent_key();
            match chosen.iter_mut().find(|(other, _)| *other == agent) {
                Some((_, earlier)) if self.is_active(earlier) => {}
                Some((_, earlier)) => *earlier = profile,
                None => chosen.push((agent, profile)),
            }
        }
        chosen.into_iter().map(|(_, profile)| profile).collect()
    }

    pub(super) fn read(root: &mut Object) -> Result<Self, Problem> {
        let mut document = Document::new(root)?;
        let mut profiles = Self { active: document.active(), ..Self::default() };
        for (key, stored) in document.entries() {
            match Profile::read(&key, stored) {
                Ok(profile) => profiles.all.push(profile),
                Err(problem) => profiles.unusable.push(problem),
            }
        }
        Ok(profiles)
    }
}

impl Profile {
    fn is_named(&self, key: &str) -> bool {
        let key = key.trim();
        self.key == key || (!self.key.contains('/') && key == format!("{}/{}", self.agent_id, self.runtime_id))
    }
}

pub(super) fn file(home: &Home) -> JsonFile {
    JsonFile::new(home, home.profiles_file())
}

fn not_paired() -> Problem {
    problem!(Profile, "not_paired").with_command("a2a-runtime pair CODE")
}

fn remember_token_files(home: &Home) {
    for secret in disk::entries(&home.tokens_dir()).filter_map(|entry| std::fs::read_to_string(entry.path()).ok()) {
        a2a_redact::remember_secret(secret.trim());
    }
}
