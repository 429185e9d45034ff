//! Messages in both languages.
//!
//! Each crate keeps Fluent files under `locales/<language>/`, lists them with [`catalog!`](crate::catalog) in a
//! `CATALOG` static at its root, and renders them with [`text!`](crate::text).

mod catalog;

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use a2a_redact::Redactor;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use catalog::{Argument, Catalog, ToArgument};

static SPEAKS_CHINESE: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Zh,
}

impl Language {
    /// The language that [`Text`] is displayed in.
    pub fn current() -> Self {
        if SPEAKS_CHINESE.load(Ordering::Relaxed) { Self::Zh } else { Self::En }
    }

    pub fn make_current(self) {
        SPEAKS_CHINESE.store(self == Self::Zh, Ordering::Relaxed);
    }

    /// The first of the user's preferred languages that we speak. On macOS and Windows too, a terminal's choice counts.
    pub fn of_system() -> Self {
        let names = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter(|_| !cfg!(target_os = "linux"));
        let of_terminal = names.filter_map(|name| std::env::var(name).ok());
        of_terminal.chain(sys_locale::get_locales()).find_map(|tag| Self::from_tag(&tag)).unwrap_or(Self::En)
    }

    fn from_tag(tag: &str) -> Option<Self> {
        match tag.split(['-', '_', '.']).next()?.to_ascii_lowercase().as_str() {
            "zh" => Some(Self::Zh),
            "en" | "c" | "posix" => Some(Self::En),
            _ => None,
        }
    }
}

/// A message in both languages, so that its reader, who may be another process, can choose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Text {
    en: Box<str>,
    zh: Box<str>,
}

impl Text {
    /// Someone else's words, which have no translation. Secrets and control codes are removed.
    pub fn verbatim(words: &str) -> Self {
        let words: Box<str> = Redactor::default().redact(words).into_string().into();
        Self { en: words.clone(), zh: words }
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::En => &self.en,
            Language::Zh => &self.zh,
        }
    }

    /// Applies `change` to both versions.
    pub fn map(&self, change: impl Fn(&str) -> String) -> Self {
        Self { en: change(&self.en).into(), zh: change(&self.zh).into() }
    }

    /// At most `characters` long in each language.
    pub fn shortened(&self, characters: usize) -> Self {
        self.map(|words| Redactor::default().redact(words).shortened(characters).into_string())
    }

    pub fn of_duration(duration: Duration) -> Self {
        let seconds = duration.as_secs();
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, 0, seconds) => crate::text!("duration_seconds", seconds = seconds),
            (0, minutes, 0) => crate::text!("duration_minutes", minutes = minutes),
            (0, minutes, seconds) => crate::text!("duration_minutes_seconds", minutes = minutes, seconds = seconds),
            (hours, 0, _) => crate::text!("duration_hours", hours = hours),
            (hours, minutes, _) => crate::text!("duration_hours_minutes", hours = hours, minutes = minutes),
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.get(Language::current()))
    }
}

/// The catalog made of the named files of the calling crate's `locales` folder.
#[macro_export]
macro_rules! catalog {
    [$($file:literal),+ $(,)?] => {
        $crate::i18n::Catalog::new(
            &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/locales/en/", $file, ".ftl"))),+],
            &[$(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/locales/zh-CN/", $file, ".ftl"))),+],
        )
    };
}

/// A [`Text`] from the calling crate's catalog: `text!("key", name = value)`. Values are redacted.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "each crate has a catalog of its own")]
macro_rules! text {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::i18n::ToArgument as _;
        crate::CATALOG.text($key, &[$((stringify!($name), ($value).to_argument())),*])
    }};
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_chinese_locale_reads_as_chinese() {
        for tag in ["zh", "zh-CN", "zh_TW.UTF-8", "ZH-Hans-SG"] {
            assert_eq!(Language::from_tag(tag), Some(Language::Zh), "{tag}");
        }
        assert_eq!(Language::from_tag("de-DE"), None);
    }

    #[test]
    fn a_value_stays_text_even_when_it_looks_like_a_placeholder() {
        let text = crate::text!("duration_seconds", seconds = "{ $minutes }\u{1b}[31m");
        assert_eq!(text.get(Language::En), "{ $minutes } s");
    }

    #[test]
    fn durations_use_the_two_largest_units() {
        let text = Text::of_duration(Duration::from_secs(3725));
        assert_eq!((text.get(Language::En), text.get(Language::Zh)), ("1 h 2 min", "1 小时 2 分"));
    }
}
