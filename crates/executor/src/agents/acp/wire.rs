//! JSON-RPC 2.0, one message on a line. Both sides send requests, and number them independently.

use a2a_base::json;
use serde_json::{Value, json};

use crate::contract::CauseKind;
use crate::driver::ModelError;
use crate::process::{Feed, Stdin};

pub const PROTOCOL_VERSION: u64 = 1;
const LOGIN_NEEDED: i64 = -32000;
const METHOD_NOT_FOUND: i64 = -32601;

/// Our end. One request of ours is open at a time.
pub struct Connection {
    stdin: Stdin,
    sent: u64,
    awaited: Option<u64>,
}

pub enum Message {
    /// To our open request.
    Reply(Result<Value, Refusal>),
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
}

/// A JSON-RPC error.
#[derive(Debug)]
pub struct Refusal {
    code: i64,
    pub words: String,
}

impl Connection {
    /// Opens with `initialize`. We offer no file or terminal methods: those would run in our process.
    pub fn open() -> (Self, Feed) {
        let (stdin, feed) = Stdin::open();
        let mut connection = Self { stdin, sent: 0, awaited: None };
        let client = json!({"name": "a2a-runtime", "version": env!("CARGO_PKG_VERSION")});
        let params = json!({"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}, "clientInfo": client});
        connection.request("initialize", params);
        (connection, feed)
    }

    pub fn request(&mut self, method: &str, params: Value) {
        self.sent += 1;
        self.awaited = Some(self.sent);
        self.send(json!({"id": self.sent, "method": method, "params": params}));
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub fn answer(&self, id: &Value, result: Value) {
        self.send(json!({"id": id, "result": result}));
    }

    pub fn answer_unknown_method(&self, id: &Value) {
        self.send(json!({"id": id, "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}));
    }

    /// Agents exit when their input ends.
    pub fn close(&self) {
        self.stdin.close();
    }

    /// `None` for any other JSON, such as a line of a log or a reply to nothing that is open.
    pub fn read(&mut self, record: Value) -> Option<Message> {
        let Value::Object(mut fields) = record else { return None };
        let id = fields.remove("id").filter(|id| !id.is_null());
        if let Some(Value::String(method)) = fields.remove("method") {
            let params = fields.remove("params").unwrap_or_default();
            return Some(match id {
                Some(id) => Message::Request { id, method, params },
                None => Message::Notification { method, params },
            });
        }
        let reply = match fields.get("error").filter(|error| !error.is_null()) {
            Some(error) => Err(Refusal::read(error)),
            None => Ok(fields.remove("result")?),
        };
        self.awaited.take_if(|awaited| id.is_some_and(|id| id == *awaited)).map(|_| Message::Reply(reply))
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.stdin.write(format!("{message}\n"));
    }
}

impl Refusal {
    /// The cause stands in `message` for some agents and in `data` for others, at times as the provider's whole body.
    fn read(error: &Value) -> Self {
        let data = &error["data"];
        let details = [data, &data["details"], &data["message"], &data["error"]].into_iter().find_map(Value::as_str);
        let message = error["message"].as_str().or(error.as_str()).unwrap_or_default();
        let message =
            message.strip_prefix("Internal error").map_or(message, |rest| rest.trim_start_matches([':', ' ']));
        let words = match details.filter(|details| !message.contains(details)) {
            Some(details) if message.is_empty() => details.to_owned(),
            Some(details) => format!("{message}: {details}"),
            None if message.is_empty() => error.to_string(),
            None => message.to_owned(),
        };
        let in_body = json::parse(words.as_bytes()).filter(Value::is_object).and_then(|body| json::error_text(&body));
        Self { code: error["code"].as_i64().unwrap_or_default(), words: in_body.unwrap_or(words) }
    }

    /// The code is also JSON-RPC's for any failure of a server, such as a session that it lacks.
    pub fn asks_for_login(&self) -> bool {
        let words = self.words.to_lowercase();
        self.code == LOGIN_NEEDED && (words.contains("auth") || !words.contains("session"))
    }

    /// Some agents give the provider's status as the code.
    pub fn into_model_error(self) -> ModelError {
        let status = u64::try_from(self.code).ok().filter(|code| (400..600).contains(code));
        ModelError { status, ..ModelError::saying(self.words) }
    }

    pub fn put_down_to(self, cause: CauseKind) -> ModelError {
        ModelError { verdict: Some(cause), ..ModelError::saying(self.words) }
    }
}
