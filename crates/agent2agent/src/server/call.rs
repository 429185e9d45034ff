//! One JSON-RPC call, and the parameters that several methods read.

use serde_json::Value;

use super::limits::ID_BYTES;
use super::record::Owner;
use super::registry::Watch;
use super::shared::Shared;
use crate::model::Dialect;
use crate::model::read::{self, field};
use crate::rpc::{Fault, Method};

pub struct Call {
    pub method: Method,
    pub dialect: Dialect,
    pub owner: Owner,
    pub params: Value,
}

impl Call {
    /// Whether the call holds its connection until the task ends.
    pub fn waits(&self) -> bool {
        let configuration = &self.params["configuration"];
        match self.method {
            Method::Send => field(configuration, "returnImmediately") != true && configuration["blocking"] != false,
            method => matches!(method, Method::Stream | Method::Subscribe),
        }
    }

    pub fn watch_task(&self, shared: &Shared) -> Result<Watch, Fault> {
        let id = id_in(&self.params, &["taskId", "id"])?.ok_or_else(|| Fault::params("Name the task by its id."))?;
        shared.registry.watch(&self.owner, &id)
    }
}

/// An id chosen by the caller. It ends up in logs and in the executor's environment, so it is kept plain.
pub fn id_in(holder: &Value, names: &[&str]) -> Result<Option<String>, Fault> {
    let plain = |id: &str| (id.len() <= ID_BYTES && !id.contains(char::is_control)).then(|| id.to_owned());
    let wanted = format!("text of at most {ID_BYTES} bytes, with no control characters");
    names.iter().find_map(|name| parsed(holder, name, plain, &wanted).transpose()).transpose()
}

/// An optional parameter. One that is there and cannot be read is an error, never a default.
pub fn parsed<T>(
    holder: &Value,
    name: &str,
    parse: impl Fn(&str) -> Option<T>,
    wanted: &str,
) -> Result<Option<T>, Fault> {
    let value = field(holder, name);
    if value.is_null() || value == "" {
        return Ok(None);
    }
    let parsed = read::string(holder, &[name]).and_then(|text| parse(&text));
    parsed.map(Some).ok_or_else(|| Fault::params(format!("`{name}` must be {wanted}.")))
}
