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
    match read::string(holder, names) {
        Some(id) if id.len() > ID_BYTES || id.contains(char::is_control) => Err(Fault::params(format!(
            "`{}` may hold {ID_BYTES} bytes, and no control characters.",
            names.join("` or `")
        ))),
        id => Ok(id),
    }
}
