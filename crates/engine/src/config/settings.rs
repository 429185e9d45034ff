//! `settings.json`: all that is settable and not part of a profile.

use std::net::{IpAddr, Ipv4Addr};
use std::num::NonZeroU16;
use std::time::Duration;

use a2a_base::{Home, Language, Problem, net, problem, text};
use a2a_executor::Mapping;
use a2a_executor::supervisor::Limits;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;
use url::Url;

use crate::config::json_file::JsonFile;
use crate::config::profile::{Profile, Profiles};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Settings {
    pub language: LanguageChoice,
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
    /// How long a task waits for an executor that could not start it.
    pub executor_hold_seconds: Seconds,
    /// The first rest after tasks have failed in a row. Each further one is twice as long.
    pub executor_rest_seconds: Seconds,
    /// How long the platform may take to answer. Large uploads get more.
    pub request_timeout_seconds: Seconds,
    pub keychain_timeout_seconds: Seconds,
    pub keep_files_days: u16,
    pub keep_awake: bool,
    pub notifications: bool,
    pub notify_finished: bool,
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
            heartbeat_seconds: Seconds(15.0),
            pull_idle_seconds: Seconds(3.0),
            pull_busy_seconds: Seconds(1.0),
            pull_busy_window_seconds: Seconds(120.0),
            idle_timeout_seconds: Seconds(30.0 * 60.0),
            tool_timeout_seconds: Seconds(2.0 * 3600.0),
            silent_timeout_seconds: Seconds(6.0 * 3600.0),
            executor_hold_seconds: Seconds(10.0 * 60.0),
            executor_rest_seconds: Seconds(60.0),
            request_timeout_seconds: Seconds(30.0),
            keychain_timeout_seconds: Seconds(15.0),
            keep_files_days: 7,
            keep_awake: true,
            notifications: true,
            notify_finished: false,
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

impl Settings {
    pub fn load(home: &Home) -> Result<Self, Problem> {
        let mut stored = file(home).read()?;
        stored.retain(|_, value| !value.is_null());
        for (key, default) in Self::default().to_map() {
            if let Some(value) = stored.get(&key) {
                check(&key, value, &default)?;
            }
        }
        Ok(serde_json::from_value(stored.into()).unwrap_or_default())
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

fn file(home: &Home) -> JsonFile {
    JsonFile::new(home, home.settings_file())
}

fn check(key: &str, value: &Value, default: &Value) -> Result<(), Problem> {
    if serde_json::from_value::<Settings>(serde_json::json!({ key: value })).is_ok() {
        return Ok(());
    }
    let expected = match default {
        _ if key == "language" => text!("expects_language"),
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
