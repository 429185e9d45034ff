//! A message in both languages, and the language that is shown.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};

use a2a_redact::Redactor;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
    pub(super) fn new(en: Box<str>, zh: Box<str>) -> Self {
        Self { en, zh }
    }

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
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.get(Language::current()))
    }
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
}
