//! What went wrong and what to do about it, as data that every front end shows alike.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::i18n::{Argument, Catalog, Text, followed_by};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Problem {
    /// Stable across releases and languages.
    pub code: Box<str>,
    pub area: Area,
    pub cause: Text,
    /// The next step, in words that suit both the window and the terminal.
    pub next: Text,
    /// The command line that takes that step. The window offers a button instead.
    pub command: Option<Box<str>>,
}

/// Where a problem lies, root causes first. The order is that of the platform's self-recovery guide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Area {
    /// What the user typed.
    Input,
    Profile,
    /// The place where the token is kept.
    Token,
    Network,
    /// Whether the platform accepts the token. Pairing again mends these, and only these.
    Credential,
    Executor,
    Platform,
    Storage,
    Process,
}

impl Problem {
    pub fn with_command(self, command: impl Into<Box<str>>) -> Self {
        Self { command: Some(command.into()).filter(|command| !command.is_empty()), ..self }
    }

    pub fn is(&self, code: &str) -> bool {
        &*self.code == code
    }

    /// The cause and the next step as one passage.
    pub fn to_text(&self) -> Text {
        followed_by(&self.cause, &self.next)
    }
}

impl Catalog {
    /// The message is the cause, and its `.next` attribute says what to do.
    pub fn problem(&self, area: Area, code: &str, arguments: &[(&'static str, Argument)]) -> Problem {
        let (cause, next) = (self.render(code, None, arguments), self.render(code, Some("next"), arguments));
        Problem { code: code.into(), area, cause, next, command: None }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(f)
    }
}

impl std::error::Error for Problem {}

/// A [`Problem`] from the calling crate's catalog: `problem!(Area, "code", name = value)`.
#[macro_export]
#[expect(clippy::crate_in_macro_def, reason = "each crate has a catalog of its own")]
macro_rules! problem {
    ($area:ident, $code:literal $(, $name:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_imports)]
        use $crate::i18n::ToArgument as _;
        crate::CATALOG.problem($crate::Area::$area, $code, &[$((stringify!($name), ($value).to_argument())),*])
    }};
}
