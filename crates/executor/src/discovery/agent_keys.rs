//! The keys in the agents' own settings. A task can come across them whichever executor runs it, so the redactor
//! learns those of all.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use a2a_base::disk::{self, encoding};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::environment::Environment;
use super::secret_values::remember_settings;

/// Under a flood of short tasks, the files are looked at this often and no more.
const PAUSE: Duration = Duration::from_secs(1);
const LARGEST_FILE: u64 = 16 << 20;
const CLAUDE_FILES: [&str; 4] = ["settings.json", "settings.local.json", ".credentials.json", ".claude.json"];
const CODEX_FILES: [&str; 3] = ["auth.json", "config.toml", ".env"];
const HERMES_FILES: [&str; 3] = ["config.yaml", ".env", "auth.json"];
const OPENCLAW_FILES: [&str; 2] = ["openclaw.json", ".env"];
const OPENCLAW_AGENT_FILES: [&str; 2] = ["agent/auth-profiles.json", "agent/models.json"];
/// Of each agent that speaks ACP: the variable that moves its folder, that folder in the home, and its files.
const ACP_FILES: &[(&str, &str, &[&str])] = &[
    ("QWEN_HOME", ".qwen", &["settings.json", ".env", "oauth_creds.json"]),
    ("GEMINI_CLI_HOME", "", &[".gemini/settings.json", ".gemini/.env", ".gemini/oauth_creds.json"]),
    ("KIMI_CODE_HOME", ".kimi-code", &["config.toml", "credentials/kimi-code.json"]),
    ("XDG_DATA_HOME", ".local/share", &["opencode/auth.json"]),
    ("XDG_CONFIG_HOME", ".config", &["opencode/opencode.json", "opencode/opencode.jsonc", "cursor/auth.json"]),
];

static WATCH: Mutex<Option<Watch>> = Mutex::new(None);

#[derive(Default)]
struct Watch {
    places: BTreeSet<Place>,
    read: HashMap<PathBuf, (Option<SystemTime>, u64)>,
    looked: Option<Instant>,
}

/// Where the agents keep their keys under one environment.
#[derive(Default, Serialize, Deserialize)]
pub struct KeyFiles(Vec<Place>);

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Place {
    File(PathBuf),
    /// This file in each of a folder's folders, as of each Hermes profile.
    InEach(PathBuf, String),
}

/// A program calls this once. Until it has, nobody's settings are read, so tests leave the developer's alone.
pub fn watch_agent_keys() {
    WATCH.lock().get_or_insert_default();
}

/// Has the redactor learn what has changed. Logins renew their tokens in the middle of a task.
pub fn remember_agent_keys() {
    if let Some(watch) = WATCH.lock().as_mut().filter(|watch| watch.looked.is_none_or(|then| then.elapsed() >= PAUSE)) {
        watch.look();
    }
}

/// An agent's settings, in the format that the name tells. Null if there is no such file. A file that cannot be parsed,
/// and a `.env`, give a list with an object for each line.
pub fn read_settings(path: &Path) -> Value {
    fs::read(path).map(|bytes| parse(path, &encoding::decode_lossy(&bytes))).unwrap_or_default()
}

impl KeyFiles {
    pub fn at(file: PathBuf) -> Self {
        Self(vec![Place::File(file)])
    }

    pub fn under(environment: &Environment) -> Self {
        Self(places(environment))
    }

    /// Has the redactor learn their keys as well, now and whenever they change.
    pub fn watch(self) {
        if let Some(watch) = WATCH.lock().as_mut() {
            watch.places.extend(self.0);
            watch.look();
        }
    }
}

impl Watch {
    fn look(&mut self) {
        if self.looked.replace(Instant::now()).is_none() {
            let own = Environment::inherited();
            own.remember_secrets();
            self.places.extend(places(&own));
        }
        let files = self.places.iter().flat_map(|place| match place {
            Place::File(path) => vec![path.clone()],
            Place::InEach(folder, name) => disk::entries(folder).map(|entry| entry.path().join(name)).collect(),
        });
        for path in files {
            let Some(about) = path.metadata().ok().filter(|about| about.is_file() && about.len() <= LARGEST_FILE)
            else {
                continue;
            };
            let stamp = (about.modified().ok(), about.len());
            if self.read.get(&path) != Some(&stamp)
                && let Ok(bytes) = fs::read(&path)
            {
                remember_settings("", &parse(&path, &encoding::decode_lossy(&bytes)));
                self.read.insert(path, stamp);
            }
        }
    }
}

fn places(environment: &Environment) -> Vec<Place> {
    let home = environment.home();
    // The usual folder counts even where a variable names another.
    let folders = |variable: &str, usual: PathBuf| environment.folder(variable).into_iter().chain([usual]);
    let mut files = vec![home.join(".claude.json")];
    let mut places = Vec::new();
    for folder in folders("CLAUDE_CONFIG_DIR", home.join(".claude")) {
        files.extend(CLAUDE_FILES.map(|name| folder.join(name)));
    }
    for folder in folders("CODEX_HOME", home.join(".codex")) {
        files.extend(CODEX_FILES.map(|name| folder.join(name)));
    }
    for (variable, usual, names) in ACP_FILES {
        files.extend(folders(variable, home.join(usual)).flat_map(|it| names.iter().map(move |name| it.join(name))));
    }
    let on_windows = environment.folder("LOCALAPPDATA").map(|folder| folder.join("hermes"));
    for folder in folders("HERMES_HOME", home.join(".hermes")).chain(on_windows) {
        files.extend(HERMES_FILES.map(|name| folder.join(name)));
        places.extend(HERMES_FILES.map(|name| Place::InEach(folder.join("profiles"), name.into())));
    }
    let base = environment.folder("OPENCLAW_HOME").unwrap_or(home);
    let profile = environment.get("OPENCLAW_PROFILE").map(|name| base.join(format!(".openclaw-{}", name.display())));
    for folder in folders("OPENCLAW_STATE_DIR", base.join(".openclaw")).chain(profile) {
        files.extend(OPENCLAW_FILES.map(|name| folder.join(name)));
        places.extend(OPENCLAW_AGENT_FILES.map(|name| Place::InEach(folder.join("agents"), name.into())));
    }
    files.extend(environment.folder("OPENCLAW_CONFIG_PATH"));
    places.extend(files.into_iter().map(Place::File));
    places
}

fn parse(path: &Path, text: &str) -> Value {
    let parsed = match path.extension().and_then(|extension| extension.to_str()) {
        Some("toml") => basic_toml::from_str(text).ok(),
        Some("yaml") => serde_norway::from_str(text).ok(),
        // The first is far faster, and `.claude.json` can have megabytes.
        Some(_) => serde_json::from_str(text).ok().or_else(|| json5::from_str(text).ok()),
        None => None,
    };
    // That is how `.env` is read, and what is left to do with a file that is broken just now.
    parsed.unwrap_or_else(|| text.lines().filter_map(assignment).map(|(name, value)| json!({name: value})).collect())
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once(['=', ':'])?;
    Some((name, value.split(" #").next()?.trim().trim_matches(['"', '\'', ','])))
}
