//! One profile, read generously.

use a2a_base::disk::names;
use a2a_base::json::{self, Object};
use a2a_base::token::{Place, Token};
use a2a_base::{Problem, problem};
use a2a_executor::{Mapping, RemoteAgent};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::config::ApiBase;

/// Where the official runtime sends tasks when a profile names no adapter.
pub const DEFAULT_ADAPTER: &str = "http://localhost:18789/run-task";
/// Apart from `agent_name`, which each pairing takes from the platform anew.
pub(super) const LOCAL_NAME: &str = "local_name";
pub(crate) const PUSH_SECRET_FIELD: &str = "push_secret_ref";
pub(crate) const PUSH_SECRET_OWNER: &str = "push-secret";

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    /// `AGENT_ID/RUNTIME_ID`, or whatever else the file calls it.
    pub key: String,
    pub agent_id: String,
    pub runtime_id: String,
    pub(crate) inline_token: Option<Token>,
    /// Everything stored, less the token.
    pub(super) fields: Object,
}

/// Why a profile runs the executor that it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ExecutorOrigin {
    Chosen,
    /// Nothing was chosen, so the official runtime's default adapter is called.
    Default,
    /// Nothing was chosen, and nothing is pulled until something is.
    Pending,
}

impl Profile {
    pub(super) fn read(key: &str, stored: &Object) -> Result<Self, Problem> {
        let from_key = key.split_once('/').filter(|(agent, runtime)| !agent.is_empty() && !runtime.is_empty());
        let id = |field: &str, from_key: Option<&str>| {
            let id = json::string(stored, field).or(from_key.map(Into::into));
            id.ok_or_else(|| problem!(Profile, "profile_incomplete", key = key, field = field))
        };
        let mut fields = stored.clone();
        let inline_token = json::take(&mut fields, "runtime_token").as_ref().and_then(json::as_string);
        Ok(Self {
            inline_token: inline_token.as_deref().map(Token::new),
            key: key.to_owned(),
            agent_id: id("agent_id", from_key.map(|ids| ids.0))?,
            runtime_id: id("runtime_id", from_key.map(|ids| ids.1))?,
            fields,
        })
    }

    /// The name to show: the one that its owner has given it here, the platform's, or its id.
    pub fn name(&self) -> String {
        let name =
            self.string(LOCAL_NAME).or_else(|| self.string("agent_name")).unwrap_or_else(|| self.agent_id.clone());
        a2a_redact::strip_controls(&name).into_owned()
    }

    /// A local profile is paired with no platform, and only serves Agent2Agent peers.
    pub fn is_local(&self) -> bool {
        self.flag("local_only")
    }

    /// The API base as written, for display. `None` for a local profile.
    pub fn platform(&self) -> Option<String> {
        let written = self.string("api_base").unwrap_or_else(|| ApiBase::PRODUCTION.into());
        let tidy = ApiBase::parse(&written).map_or(written, |base| base.to_string());
        (!self.is_local()).then_some(tidy)
    }

    /// The API base, if the token may be sent there.
    pub fn api_base(&self) -> Result<ApiBase, Problem> {
        let written = self.platform().ok_or_else(|| problem!(Profile, "profile_is_local", key = self.key))?;
        let base = ApiBase::parse(&written).map_err(|_| problem!(Profile, "profile_api_base", key = self.key))?;
        // A token in the profile itself was put there, with its address, by whoever wrote the profile last.
        let issuer = self.string("runtime_token_origin").filter(|_| self.inline_token.is_none());
        if let Some(issuer) = issuer.filter(|issuer| *issuer != base.origin()) {
            return Err(other_origin(&issuer, &base));
        }
        let allowed = base.check_transport(self.flag("allow_http"));
        allowed.map_err(|problem| problem.with_command("a2a-runtime start --allow-http"))?;
        Ok(base)
    }

    /// Refuses an address given on the command line unless it is where the token came from.
    pub fn check_origin(&self, given: &ApiBase) -> Result<(), Problem> {
        match self.origin() {
            Some(own) if own != given.origin() => Err(other_origin(&own, given)),
            _ => Ok(()),
        }
    }

    /// The executor that runs this profile's tasks.
    pub fn mapping(&self) -> Result<Mapping, Problem> {
        let stored = self.stored_mapping();
        match (self.executor_origin(), self.string("local_agent_endpoint")) {
            (ExecutorOrigin::Pending, _) => {
                Err(problem!(Executor, "executor_not_chosen").with_command("a2a-runtime executor detect"))
            }
            (ExecutorOrigin::Chosen, None) => stored,
            // Beside an adapter, `local_executor` is only a label, and may be another program's.
            (_, endpoint) => {
                let stored = stored.unwrap_or_default();
                let url =
                    endpoint.or(stored.url.clone().filter(|_| self.executor_kind().as_deref() == Some(Mapping::HTTP)));
                Ok(Mapping::adapter(url.unwrap_or(DEFAULT_ADAPTER.into())).with_limits_of(stored))
            }
        }
    }

    pub fn executor_origin(&self) -> ExecutorOrigin {
        let names_adapter = self.executor_label().is_some_and(|label| label.contains_key("url"));
        let runs_here = |kind: String| {
            !a2a_executor::is_only_a_label(&kind, self.executor_label()) || (kind == Mapping::HTTP && names_adapter)
        };
        if self.string("local_agent_endpoint").is_some() || self.executor_kind().is_some_and(runs_here) {
            ExecutorOrigin::Chosen
        } else if self.is_local() || self.flag("executor_pending") {
            ExecutorOrigin::Pending
        } else {
            ExecutorOrigin::Default
        }
    }

    /// The same for every runtime of one agent on one platform, so that what it names survives pairing again.
    pub(crate) fn agent_key(&self) -> String {
        agent_key(&self.agent_id, self.origin().as_deref())
    }

    pub(crate) fn executor_label(&self) -> Option<&Object> {
        json::object(&self.fields, "local_executor")
    }

    pub(crate) fn field(&self, field: &str) -> Option<&Value> {
        json::field(&self.fields, field)
    }

    pub(crate) fn string(&self, field: &str) -> Option<String> {
        json::string(&self.fields, field).map(|text| text.trim().to_owned())
    }

    pub(crate) fn flag(&self, field: &str) -> bool {
        json::flag(&self.fields, field)
    }

    /// Adds the command that pairs this profile's agent again, on its own platform.
    pub(crate) fn needs_new_code(&self, problem: Problem) -> Problem {
        let base = self.api_base().map_or_else(|_| "URL".into(), |base| base.to_string());
        problem.with_command(format!("a2a-runtime pair CODE --api-base {base}"))
    }

    /// Whether a connection made for `other` would be the same.
    pub(crate) fn connects_like(&self, other: &Self) -> bool {
        let same = |field| json::field(&self.fields, field) == json::field(&other.fields, field);
        (&self.runtime_id, &self.inline_token) == (&other.runtime_id, &other.inline_token)
            && ["api_base", "runtime_token_ref", "runtime_token_origin", "allow_http", "paired_at"]
                .into_iter()
                .all(same)
    }

    pub(crate) fn origin(&self) -> Option<String> {
        self.platform().map(|written| ApiBase::parse(&written).map_or(written, |base| base.origin()))
    }

    /// The secrets that it keeps besides its runtime token.
    pub(crate) fn secret_refs(&self) -> Vec<String> {
        let agents = self.stored_mapping().unwrap_or_default().agents;
        agents.into_iter().filter_map(RemoteAgent::into_token_ref).chain(self.push_secret_ref()).collect()
    }

    pub(crate) fn push_secret_ref(&self) -> Option<String> {
        self.string(PUSH_SECRET_FIELD)
            .filter(|reference| Place::owner_of(reference).as_deref() == Some(PUSH_SECRET_OWNER))
    }

    fn executor_kind(&self) -> Option<String> {
        let kind = match json::field(&self.fields, "local_executor")? {
            Value::Object(label) => json::string(label, "type")?,
            other => json::as_string(other)?,
        };
        Some(Mapping::normalize_kind(&kind))
    }

    fn stored_mapping(&self) -> Result<Mapping, Problem> {
        let mapping = self.executor_label().map(Mapping::read).transpose()?.unwrap_or_default();
        Ok(Mapping { kind: self.executor_kind().unwrap_or_default(), ..mapping })
    }
}

/// The warning that goes with [`ExecutorOrigin::Default`].
pub fn default_adapter_note() -> Problem {
    problem!(Executor, "default_adapter", url = DEFAULT_ADAPTER).with_command("a2a-runtime executor detect")
}

pub(super) fn agent_key(agent_id: &str, origin: Option<&str>) -> String {
    let platform = origin.map_or_else(|| "local".into(), |origin| names::digest(origin)[..12].to_owned());
    format!("{}@{platform}", names::file_name(agent_id))
}

fn other_origin(issuer: &str, other: &ApiBase) -> Problem {
    problem!(Profile, "other_origin", issuer = issuer, other = other.as_str())
}
