//! Puts an agent's models behind the gate.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use a2a_base::Problem;
use serde_json::Value;

use crate::discovery::read_settings;
use crate::isolation::gate::Model;
use crate::isolation::sandbox::{AgentHome, texts};

/// The variables by which a client is told of a provider, and where it goes without one.
pub struct Provider {
    pub key: &'static str,
    pub address: &'static str,
    pub usual: &'static str,
}

pub const OPENAI: Provider =
    Provider { key: "OPENAI_API_KEY", address: "OPENAI_BASE_URL", usual: "https://api.openai.com/v1" };
pub const ANTHROPIC: Provider =
    Provider { key: "ANTHROPIC_API_KEY", address: "ANTHROPIC_BASE_URL", usual: "https://api.anthropic.com" };
pub const GEMINI: Provider = Provider {
    key: "GEMINI_API_KEY",
    address: "GOOGLE_GEMINI_BASE_URL",
    usual: "https://generativelanguage.googleapis.com",
};

#[derive(Default)]
pub struct Models {
    /// The gate tells models apart by their address alone.
    at: BTreeMap<String, Model>,
    keeps_hosts: bool,
}

/// What the agent is given in place of an address and a key.
pub struct Inside {
    pub address: String,
    pub key: Option<String>,
}

impl Models {
    /// For an agent that treats providers differently by their host.
    pub fn keeping_hosts() -> Self {
        Self { keeps_hosts: true, ..Self::default() }
    }

    pub fn add(
        &mut self,
        home: &AgentHome,
        address: &str,
        key: Option<&str>,
        headers: &Value,
    ) -> Result<Inside, Problem> {
        let model = match self.at.entry(address.trim_end_matches('/').into()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(home.model_at(address)?),
        };
        texts(headers).for_each(|(name, value)| model.header(name, value));
        let address = model.by_name().filter(|_| self.keeps_hosts).unwrap_or_else(|| model.at_gate(home.gate_port));
        Ok(Inside { address, key: key.filter(|key| !key.is_empty()).map(|key| model.key(key)) })
    }

    /// Adds the provider if the owner's variables hold its key, and says whether they do.
    pub fn add_from_variables(&mut self, home: &mut AgentHome, provider: &Provider) -> Result<bool, Problem> {
        let Some(key) = home.variable(provider.key) else { return Ok(false) };
        let Inside { address, key } = self.add(home, &provider.address_in(home), Some(&key), &Value::Null)?;
        home.set(provider.address, address);
        home.set(provider.key, key.unwrap_or_default());
        Ok(true)
    }

    pub fn serve(self, home: &mut AgentHome) {
        self.at.into_values().for_each(|model| drop(home.serve(model)));
    }
}

impl Provider {
    pub fn address_in(&self, home: &AgentHome) -> String {
        home.variable(self.address).unwrap_or_else(|| self.usual.into())
    }
}

/// The first of these `.env` files that exists adds to the owner's variables, and overrides none.
pub fn add_saved_variables(home: &mut AgentHome, files: impl IntoIterator<Item = PathBuf>) {
    let saved = files.into_iter().find(|file| file.is_file()).map(|file| read_settings(&file)).unwrap_or_default();
    saved.as_array().into_iter().flatten().for_each(|line| add_variables(home, line));
}

pub fn add_variables(home: &mut AgentHome, variables: &Value) {
    for (name, value) in texts(variables) {
        let name = name.trim().trim_start_matches("export ");
        if home.variable(name).is_none() {
            home.owner.set(name, value);
        }
    }
}
