//! Hermes signs a canonical form of a push and sends another. We send the canonical form itself,
//! so that checking the bytes and checking after a parse both work.

use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use sha2::Sha256;

/// As Python's `json.dumps(value, sort_keys=True, ensure_ascii=False)`.
pub fn canonical(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by_key(|(key, _)| *key);
            let pairs =
                fields.iter().map(|(key, value)| format!("{}: {}", Value::from(key.as_str()), canonical(value)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        scalar => scalar.to_string(),
    }
}

pub fn sign(secret: &SecretString, body: &str) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(secret.expose_secret().as_bytes()).expect("HMAC takes any key length");
    mac.update(body.as_bytes());
    hex::encode(mac.finalize().into_bytes())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_signature_agrees_with_hermes_rule() {
        let body = canonical(&json!({"statusUpdate": {"taskId": "task-1", "contextId": "ctx-1", "status": {
            "state": "TASK_STATE_COMPLETED",
            "timestamp": "2026-01-01T00:00:00.000Z",
            "message": {
                "role": "ROLE_AGENT", "parts": [{"text": "好", "mediaType": "text/plain"}],
                "messageId": "m1", "contextId": "ctx-1",
            },
        }}}));
        let expected = "82e4861233488d7a11cdb9604cfd0168834a0399dc1a06157869eddfe7a6fe38";
        assert_eq!(sign(&"test-secret".into(), &body), expected);
    }
}
