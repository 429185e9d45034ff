//! JSON-RPC as Agent2Agent uses it: method names, error codes and envelopes.

use serde_json::{Value, json};

use crate::model::{Dialect, Malformed};

pub const VERSION_HEADER: &str = "a2a-version";

pub mod code {
    pub const PARSE: i64 = -32700;
    pub const INVALID_REQUEST: i64 = -32600;
    pub const NO_SUCH_METHOD: i64 = -32601;
    pub const INVALID_PARAMS: i64 = -32602;
    pub const INTERNAL: i64 = -32603;
    pub const NO_SUCH_TASK: i64 = -32001;
    pub const NOT_CANCELABLE: i64 = -32002;
    pub const NO_PUSH: i64 = -32003;
    pub const UNSUPPORTED: i64 = -32004;
    pub const CONTENT_TYPE: i64 = -32005;
    pub const NO_EXTENDED_CARD: i64 = -32007;
    pub const EXTENSION_REQUIRED: i64 = -32008;
    pub const VERSION: i64 = -32009;
    // The specification has no codes for these three; the numbers are Hermes'.
    pub const UNAUTHORIZED: i64 = -32050;
    pub const RATE_LIMITED: i64 = -32051;
    pub const FORBIDDEN: i64 = -32052;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Send,
    Stream,
    Get,
    List,
    Cancel,
    Subscribe,
    SetPush,
    GetPush,
    ListPush,
    DeletePush,
    ExtendedCard,
}

impl Method {
    const ALL: [Self; 11] = [
        Self::Send,
        Self::Stream,
        Self::Get,
        Self::List,
        Self::Cancel,
        Self::Subscribe,
        Self::SetPush,
        Self::GetPush,
        Self::ListPush,
        Self::DeletePush,
        Self::ExtendedCard,
    ];

    /// The name alone tells the dialect, so a caller that sends no version header is understood.
    pub fn parse(name: &str) -> Option<(Self, Dialect)> {
        [Dialect::V1_0, Dialect::V0_3]
            .into_iter()
            .flat_map(|dialect| Self::ALL.map(|method| (method, dialect)))
            .find(|(method, dialect)| method.name(*dialect) == name)
    }

    pub fn name(self, dialect: Dialect) -> &'static str {
        let (current, old) = match self {
            Self::Send => ("SendMessage", "message/send"),
            Self::Stream => ("SendStreamingMessage", "message/stream"),
            Self::Get => ("GetTask", "tasks/get"),
            Self::List => ("ListTasks", "tasks/list"),
            Self::Cancel => ("CancelTask", "tasks/cancel"),
            Self::Subscribe => ("SubscribeToTask", "tasks/resubscribe"),
            Self::SetPush => ("CreateTaskPushNotificationConfig", "tasks/pushNotificationConfig/set"),
            Self::GetPush => ("GetTaskPushNotificationConfig", "tasks/pushNotificationConfig/get"),
            Self::ListPush => ("ListTaskPushNotificationConfigs", "tasks/pushNotificationConfig/list"),
            Self::DeletePush => ("DeleteTaskPushNotificationConfig", "tasks/pushNotificationConfig/delete"),
            Self::ExtendedCard => ("GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard"),
        };
        match dialect {
            Dialect::V1_0 => current,
            Dialect::V0_3 => old,
        }
    }
}

/// A JSON-RPC error object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub code: i64,
    pub message: String,
}

impl Fault {
    pub fn new(code: i64, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn params(message: impl Into<String>) -> Self {
        Self::new(code::INVALID_PARAMS, message)
    }

    fn write(&self) -> Value {
        let mut error = json!({"code": self.code, "message": self.message});
        if let Some(reason) = self.reason() {
            let kind = "type.googleapis.com/google.rpc.ErrorInfo";
            error["data"] = json!([{"@type": kind, "reason": reason, "domain": "a2a-protocol.org"}]);
        }
        error
    }

    /// The error's name in the specification.
    fn reason(&self) -> Option<&'static str> {
        Some(match self.code {
            code::PARSE => "JSON_PARSE",
            code::INVALID_REQUEST => "INVALID_REQUEST",
            code::NO_SUCH_METHOD => "METHOD_NOT_FOUND",
            code::INVALID_PARAMS => "INVALID_PARAMS",
            code::INTERNAL => "INTERNAL_ERROR",
            code::NO_SUCH_TASK => "TASK_NOT_FOUND",
            code::NOT_CANCELABLE => "TASK_NOT_CANCELABLE",
            code::UNSUPPORTED => "UNSUPPORTED_OPERATION",
            code::CONTENT_TYPE => "CONTENT_TYPE_NOT_SUPPORTED",
            code::NO_EXTENDED_CARD => "EXTENDED_AGENT_CARD_NOT_CONFIGURED",
            code::VERSION => "VERSION_NOT_SUPPORTED",
            _ => return None,
        })
    }
}

impl From<Malformed> for Fault {
    fn from(malformed: Malformed) -> Self {
        Self::params(malformed.0)
    }
}

pub fn envelope(id: &Value, reply: Result<Value, Fault>) -> Value {
    let mut envelope = json!({"jsonrpc": "2.0", "id": id});
    match reply {
        Ok(result) => envelope["result"] = result,
        Err(fault) => envelope["error"] = fault.write(),
    }
    envelope
}

/// The result inside a reply. A reply with no envelope is its own result.
pub fn open(mut reply: Value) -> Result<Value, Fault> {
    let error = &reply["error"];
    if !error.is_null() {
        let message = error["message"].as_str().or(error.as_str()).unwrap_or_default();
        return Err(Fault::new(error["code"].as_i64().unwrap_or(code::INTERNAL), crate::model::clip(message, 500)));
    }
    Ok(reply.get_mut("result").map(Value::take).unwrap_or(reply))
}
