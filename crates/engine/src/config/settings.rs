//! `settings.json`: all that is settable and not part of a profile.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU16;
use std::time::Duration;

use a2a_base::net::proxy::ProxyChoice;
use a2a_base::{Home, Language, Problem, disk, json, net, problem, text};
use a2a_executor::Mapping;
use a2a_executor::supervisor::Limits;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;
use url::Url;

use crate::config::json_file::JsonFile;
use crate::config::profile::{Profile, Profiles};
use crate::config::stray_keys::{self, Stray};

/// A bad value in one of these stops all deleting of kept files and transcripts.
const FILE_RETENTION: [&str; 2] = ["keep_files_days", "keep_transcripts_mib"];
const KEEP_ROOMS_DAYS: &str = "keep_rooms_days";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub language: LanguageChoice,
    pub proxy: ProxyChoice,
    pub heartbeat_seconds: Seconds,
    pub pull_idle_seconds: Seconds,
    /// The pause between pulls soon after a task, when another is likely.
    pub pull_busy_seconds: Seconds,
    pub pull_busy_window_seconds: Seconds,
    /// How long an executor that reports its steps may stay silent.
    pub idle_timeout_seconds: Seconds,
    /// The same inside a tool call.
    pub tool_timeout_seconds: Seconds,
    /// How long an executor that is silent by design may take.
    pub silent_timeout_seconds: Seconds,
    /// How long an agent program may work on while no runtime is running.
    pub unattended_timeout_seconds: Seconds,
    /// How long a step waits for the owner's answer before it is denied.
    pub approval_timeout_seconds: Seconds,
    /// How long a task waits for an executor that could not start it.
    pub executor_hold_seconds: Seconds,
    /// The first rest after tasks have failed in a row. Each further one is twice as long.
    pub executor_rest_seconds: Seconds,
    /// How long the platform may take to answer. Large uploads get more.
    pub request_timeout_seconds: Seconds,
    pub keychain_timeout_seconds: Seconds,
    pub keep_files_days: u16,
    pub keep_transcripts: bool,
    /// The room for all agents' transcripts together.
    pub keep_transcripts_mib: u16,
    /// How long a conversation's room stays after its last task.
    pub keep_rooms_days: u16,
    pub keep_awake: bool,
    pub notifications: bool,
    pub notify_finished: bool,
    /// How often the app looks for a new version. 0 is never.
    pub update_check_hours: u16,
    /// The id of the agent that is shared over Agent2Agent. Empty for none.
    pub share_agent: String,
    pub share_host: IpAddr,
    pub share_port: u16,
    /// The address for the agent's card, behind a proxy.
    pub share_public_url: String,
    /// What the card says that the agent does.
    pub share_description: String,
    /// How long a blocking call waits. The work goes on.
    pub share_reply_timeout_seconds: Seconds,
    pub share_max_turns: NonZeroU16,
    /// Allows push notifications to loopback, private and link-local addresses.
    pub share_private_callbacks: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            language: LanguageChoice::System,
            proxy: ProxyChoice::default(),
            heartbeat_seconds: Seconds(15.0),
            pull_idle_seconds: Seconds(3.0),
            pull_busy_seconds: Seconds(1.0),
            pull_busy_window_seconds: Seconds(120.0),
            idle_timeout_seconds: Seconds(30.0 * 60.0),
            tool_timeout_seconds: Seconds(2.0 * 3600.0),
            silent_timeout_seconds: Seconds(6.0 * 3600.0),
            unattended_timeout_seconds: Seconds(3600.0),
            approval_timeout_seconds: Seconds(10.0 * 60.0),
            executor_hold_seconds: Seconds(10.0 * 60.0),
            executor_rest_seconds: Seconds(60.0),
            request_timeout_seconds: Seconds(30.0),
            keychain_timeout_seconds: Seconds(15.0),
            keep_files_days: 7,
            keep_transcripts: true,
            keep_transcripts_mib: 512,
            keep_rooms_days: 14,
            keep_awake: true,
            notifications: true,
            notify_finished: false,
            update_check_hours: 24,
            share_agent: String::new(),
            share_host: Ipv4Addr::LOCALHOST.into(),
            share_port: agent2agent::server::DEFAULT_PORT,
            share_public_url: String::new(),
            share_description: String::new(),
            share_reply_timeout_seconds: Seconds(300.0),
            share_max_turns: NonZeroU16::new(5).unwrap_or(NonZeroU16::MIN),
            share_private_callbacks: false,
        }
    }
}

/// The file's settings, with the default in the place of each bad value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredSettings {
    pub settings: Settings,
    /// By the setting's key.
    pub bad_values: Vec<(String, Problem)>,
    strays: Vec<Stray>,
}

impl StoredSettings {
    /// An error means that no value could be read.
    pub fn read(home: &Home) -> Result<Self, Problem> {
        let path = home.settings_file();
        // A link to a disk that is away must not read as a file that was never written.
        if path.is_symlink() {
            path.metadata().map_err(|error| disk::unreadable(&path, &error))?;
        }
        let (stored, mut good, mut bad_values) = (file(home).read()?, Map::new(), Vec::new());
        for (key, default) in Settings::default().to_map() {
            let Some(value) = json::field(&stored, &key) else { continue };
            let is_a_fitting_number = |reading: &Value| reading.is_number() && check(&key, reading, &default).is_ok();
            let value = json::readings(value).into_iter().find(is_a_fitting_number).unwrap_or_else(|| value.clone());
            match check(&key, &value, &default) {
                Ok(()) => drop(good.insert(key, value)),
                Err(problem) => {
                    let next = match FILE_RETENTION.contains(&key.as_str()) || key == KEEP_ROOMS_DAYS {
                        true => text!("setting_bad_deletes_nothing"),
                        false => text!("setting_bad_uses_default", default = default.to_string()),
                    };
                    bad_values.push((key, Problem { next, ..problem }));
                }
            }
        }
        let strays = stray_keys::find(&stored, &Settings::default().to_map());
        Ok(Self { settings: serde_json::from_value(good.into()).unwrap_or_default(), bad_values, strays })
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.bad_values.iter().map(|(_, problem)| problem).chain(self.strays.iter().map(|stray| &stray.problem))
    }

    pub fn problem_of(&self, key: &str) -> Option<&Problem> {
        self.bad_values.iter().find(|(bad, _)| bad == key).map(|(_, problem)| problem)
    }
}

impl Settings {
    /// Fails on any bad value. [`StoredSettings::read`] goes on past them.
    pub fn load(home: &Home) -> Result<Self, Problem> {
        let StoredSettings { settings, bad_values, .. } = StoredSettings::read(home)?;
        bad_values.into_iter().next().map_or(Ok(settings), |(_, problem)| Err(problem))
    }

    /// Every value that can be read, for work that goes on whatever the file holds and that deletes nothing.
    pub fn in_force(home: &Home) -> Self {
        StoredSettings::read(home).map(|stored| stored.settings).unwrap_or_default()
    }

    pub(crate) fn days_to_keep_files(home: &Home) -> Option<u16> {
        Self::if_known(home, &FILE_RETENTION).map(|settings| settings.keep_files_days)
    }

    pub(crate) fn days_to_keep_rooms(home: &Home) -> Option<u16> {
        Self::if_known(home, &[KEEP_ROOMS_DAYS]).map(|settings| settings.keep_rooms_days)
    }

    /// `None` unless the owner's wish is known. A default that stands in for it might delete what they meant to keep.
    fn if_known(home: &Home, keys: &[&str]) -> Option<Self> {
        // What a save that failed leaves behind.
        let is_emptied = home.settings_file().metadata().is_ok_and(|about| about.len() == 0);
        let stored = StoredSettings::read(home).ok().filter(|_| !is_emptied)?;
        let is_misspelt = |key| stored.strays.iter().any(|stray| stray.stands_for.as_deref() == Some(key));
        keys.iter().all(|&key| stored.problem_of(key).is_none() && !is_misspelt(key)).then_some(stored.settings)
    }

    /// Stores one setting and leaves the rest of the file, unknown keys included, as it is.
    pub fn set(home: &Home, key: &str, value: Value) -> Result<(), Problem> {
        check(key, &value, &Self::default().get(key)?)?;
        check_meaning(home, key, value.as_str().unwrap_or_default())?;
        file(home).update(|stored| Ok(stored.insert(key.to_owned(), value))).map(drop)
    }

    pub fn get(&self, key: &str) -> Result<Value, Problem> {
        let unknown = || problem!(Input, "setting_unknown", key = key).with_command("a2a-runtime config list");
        self.to_map().shift_remove(key).ok_or_else(unknown)
    }

    pub(crate) fn limits_under(&self, mapping: &Mapping) -> Limits {
        Limits {
            idle: self.idle_timeout_seconds.get(),
            in_tool: self.tool_timeout_seconds.get(),
            silent_by_design: self.silent_timeout_seconds.get(),
            unattended: self.unattended_timeout_seconds.get(),
            approval: self.approval_timeout_seconds.get(),
            cost_usd: mapping.task_cost_cap,
            tokens: mapping.task_token_cap,
        }
    }

    pub fn to_map(&self) -> Map<String, Value> {
        match serde_json::to_value(self) {
            Ok(Value::Object(map)) => map,
            _ => Map::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum LanguageChoice {
    System,
    En,
    #[serde(alias = "zh-CN", alias = "zh_CN", alias = "zh-cn")]
    Zh,
}

impl LanguageChoice {
    pub fn resolve(self) -> Language {
        match self {
            Self::System => Language::of_system(),
            Self::En => Language::En,
            Self::Zh => Language::Zh,
        }
    }
}

/// A length of time from 0.01 s to a year.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, TS)]
#[serde(try_from = "f64")]
pub struct Seconds(f64);

impl Seconds {
    pub fn get(self) -> Duration {
        Duration::from_secs_f64(self.0)
    }
}

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if (0.01..=365.0 * 86400.0).contains(&seconds) { Ok(Self(seconds)) } else { Err("out of range") }
    }
}

impl Serialize for Seconds {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 { serializer.serialize_u64(self.0 as u64) } else { serializer.serialize_f64(self.0) }
    }
}

/// Why the file could not be read, or else its bad values and unknown keys.
pub(crate) fn problems_of(read: &Result<StoredSettings, Problem>) -> Vec<Problem> {
    read.as_ref().map_or_else(|problem| vec![problem.clone()], |stored| stored.problems().cloned().collect())
}

fn file(home: &Home) -> JsonFile {
    JsonFile::new(home, home.settings_file())
}

fn check(key: &str, value: &Value, default: &Value) -> Result<(), Problem> {
    if serde_json::from_value::<Settings>(serde_json::json!({ key: value })).is_ok() {
        return Ok(());
    }
    let expected = match default {
        _ if key == "language" => text!("expects_language"),
        _ if key == "proxy" => text!("expects_proxy"),
        _ if key == "share_host" => text!("expects_address"),
        _ if key == "share_max_turns" => text!("expects_turns"),
        _ if key.ends_with("_seconds") => text!("expects_seconds"),
        Value::Bool(_) => text!("expects_switch"),
        Value::Number(_) => text!("expects_count"),
        _ => text!("expects_text"),
    };
    Err(problem!(Input, "setting_invalid", key = key, expected = expected)
        .with_command(format!("a2a-runtime config set {key} {}", default.to_string().trim_matches('"'))))
}

/// What a setting's type cannot tell.
fn check_meaning(home: &Home, key: &str, value: &str) -> Result<(), Problem> {
    let is_named = |profile: &Profile| [&*profile.agent_id, &*profile.key].contains(&value);
    match key {
        "share_public_url" => public_url(value).map(drop),
        "share_agent" if !value.is_empty() && !Profiles::load(home)?.all.iter().any(is_named) => {
            Err(problem!(Input, "share_agent_unknown", agent = value).with_command("a2a-runtime profiles list"))
        }
        _ => Ok(()),
    }
}

pub(crate) fn public_url(written: &str) -> Result<Option<Url>, Problem> {
    let parse = |written| net::parse_url(written, "https").ok_or_else(|| problem!(Input, "share_public_url_invalid"));
    Some(written).filter(|written| !written.trim().is_empty()).map(parse).transpose()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn setting_one_key_keeps_those_of_a_later_release() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        std::fs::write(home.settings_file(), r#"{"later": [1]}"#).unwrap();

        Settings::set(&home, "heartbeat_seconds", json!(0.5)).unwrap();

        assert_eq!(Settings::load(&home).unwrap().heartbeat_seconds.get(), Duration::from_millis(500));
        assert_eq!(file(&home).read().unwrap()["later"], json!([1]));
    }

    #[test]
    fn a_bad_value_costs_that_value_alone_and_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let content = r#"{"keepFilesDays": 365, "keep_awake": "yes", "language": "zh", "share_port": 70000}"#;
        std::fs::write(home.settings_file(), content).unwrap();

        let stored = StoredSettings::read(&home).unwrap();

        let expected = Settings { keep_files_days: 365, language: LanguageChoice::Zh, ..Settings::default() };
        assert_eq!((&stored.settings, &Settings::in_force(&home)), (&expected, &expected));
        assert_eq!(stored.bad_values.iter().map(|(key, _)| key).collect::<Vec<_>>(), ["keep_awake", "share_port"]);
        assert_eq!(Settings::days_to_keep_files(&home), Some(365));
    }

    #[test]
    fn a_number_may_be_written_in_quotes_or_with_a_point() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let content = r#"{"keep_files_days": "365", "keep_rooms_days": 30.0, "heartbeat_seconds": " 0.5"}"#;
        std::fs::write(home.settings_file(), content).unwrap();

        let settings = Settings::load(&home).unwrap();

        assert_eq!((settings.keep_files_days, settings.keep_rooms_days, settings.heartbeat_seconds.0), (365, 30, 0.5));
    }

    #[test]
    fn files_have_no_last_day_unless_the_owners_wish_is_known() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        assert_eq!(Settings::days_to_keep_files(&home), Some(7));
        let bad_days = ["\"a year\"", "-1", "1.5", "99999", "false", "365,"];
        for content in bad_days
            .map(|days| format!("{{\"keep_files_days\": {days}}}"))
            .into_iter()
            .chain(["[]", ""].map(Into::into))
        {
            std::fs::write(home.settings_file(), &content).unwrap();
            assert_eq!(Settings::days_to_keep_files(&home), None, "{content}");
        }
        #[cfg(unix)]
        {
            std::fs::remove_file(home.settings_file()).unwrap();
            std::os::unix::fs::symlink("away/settings.json", home.settings_file()).unwrap();
            assert_eq!(Settings::days_to_keep_files(&home), None);
        }
    }

    #[test]
    fn a_wrong_key_or_value_is_refused_and_a_stored_one_can_be_mended() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        assert!(Settings::set(&home, "heartbeat", json!(1)).unwrap_err().is("setting_unknown"));
        for value in [json!(0), json!(-1), json!(1e30), json!("soon")] {
            assert!(Settings::set(&home, "heartbeat_seconds", value).unwrap_err().is("setting_invalid"));
        }

        std::fs::write(home.settings_file(), r#"{"keep_awake": "maybe"}"#).unwrap();
        assert!(Settings::load(&home).unwrap_err().is("setting_invalid"));
        Settings::set(&home, "keep_awake", json!(false)).unwrap();
        assert!(!Settings::load(&home).unwrap().keep_awake);
    }
}
