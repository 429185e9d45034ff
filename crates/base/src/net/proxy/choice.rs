//! The `proxy` setting.

use parking_lot::Mutex;
use proxy_watch::ProxyEndpoint;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

static CURRENT: Mutex<ProxyChoice> = Mutex::new(ProxyChoice(Choice::System));

/// `system`, `none`, or a proxy's address.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(try_from = "String", into = "String")]
pub struct ProxyChoice(#[ts(type = "string")] pub(super) Choice);

#[derive(Clone, Default, PartialEq)]
pub(super) enum Choice {
    #[default]
    System,
    Direct,
    Address {
        written: String,
        endpoint: ProxyEndpoint,
    },
}

impl ProxyChoice {
    /// Counts for every connection from now on.
    pub fn make_current(&self) {
        if let Choice::Address { endpoint: ProxyEndpoint { auth: Some(auth), .. }, .. } = &self.0 {
            auth.password().into_iter().for_each(a2a_redact::remember_secret);
        }
        *CURRENT.lock() = self.clone();
    }

    pub(super) fn current() -> Choice {
        CURRENT.lock().0.clone()
    }
}

impl TryFrom<String> for ProxyChoice {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        let written = written.trim().replace('：', ":");
        Ok(Self(match written.to_ascii_lowercase().as_str() {
            "system" | "" => Choice::System,
            "none" => Choice::Direct,
            // A bare word, such as `off`, would pass for a host's name.
            address if !address.contains(':') => return Err("no port"),
            _ => Choice::Address { endpoint: ProxyEndpoint::parse(&written, 80).map_err(|_| "no address")?, written },
        }))
    }
}

impl From<ProxyChoice> for String {
    fn from(choice: ProxyChoice) -> Self {
        match choice.0 {
            Choice::System => "system".into(),
            Choice::Direct => "none".into(),
            Choice::Address { written, .. } => written,
        }
    }
}

/// Without the password.
impl std::fmt::Debug for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::System => f.write_str("system"),
            Self::Direct => f.write_str("none"),
            Self::Address { endpoint, .. } => f.write_str(&endpoint.authority()),
        }
    }
}
