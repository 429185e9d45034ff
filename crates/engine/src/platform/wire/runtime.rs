//! The replies to `attach-via-pairing` and `status`.

use a2a_base::token::Token;
use a2a_base::{Problem, json};
use serde_json::Value;

use super::fields::{find, layers, not_understood};

#[derive(Debug)]
pub struct Attachment {
    pub token: Token,
    pub runtime_id: String,
    pub agent_id: String,
    pub agent_name: Option<String>,
}

/// What the platform thinks of this runtime.
#[derive(Debug, PartialEq, Eq)]
pub struct Standing {
    pub word: Option<String>,
    /// The agent has been paired on another device since.
    pub inactive: bool,
}

pub fn read_attachment(reply: &Value) -> Result<Attachment, Problem> {
    let required = |paths| find(reply, paths).ok_or_else(|| not_understood("attach-via-pairing", reply));
    Ok(Attachment {
        token: Token::new(&required(&["runtime_token", "runtime.runtime_token", "runtime.token"])?),
        runtime_id: required(&["runtime_id", "runtime.runtime_id", "runtime.id"])?,
        agent_id: required(&["agent_id", "agent.agent_id", "agent.id", "runtime.agent_id", "agent_account_id"])?,
        agent_name: find(
            reply,
            &["agent_name", "display_name", "agent.display_name", "agent.agent_name", "agent.name", "name"],
        ),
    })
}

pub fn read_standing(reply: &Value) -> Standing {
    let word = find(reply, &["runtime.status", "runtime_status", "status", "state"]);
    let switched_off = layers(reply)
        .flat_map(|layer| json::object(layer, "runtime").into_iter().chain([layer]))
        .any(|object| ["active", "is_active"].iter().any(|key| json::field(object, key) == Some(&Value::Bool(false))));
    Standing { inactive: switched_off || word.as_ref().is_some_and(|word| word.eq_ignore_ascii_case("inactive")), word }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_attachment_is_read_flat_nested_wrapped_and_in_camel_case() {
        for reply in [
            json!({"runtime_token": "rt_wire_1", "runtime_id": "7", "agent_id": "8", "agent_name": "助手", "x": 1}),
            json!({"data": {"runtimeToken": "rt_wire_1", "runtimeId": 7, "agentId": 8, "displayName": "助手"}}),
            json!({"runtime": {"id": 7, "token": "rt_wire_1", "name": "laptop"}, "agent": {"id": "8", "name": "助手"}}),
            json!({"data": {"runtime_token": "rt_wire_1", "runtime": {"runtime_id": "7"}, "agent": {"agent_id": 8, "display_name": "助手"}}}),
        ] {
            let Attachment { token, runtime_id, agent_id, agent_name } = read_attachment(&reply).unwrap();
            let read = (token.expose(), &*runtime_id, &*agent_id, agent_name.as_deref());
            assert_eq!(read, ("rt_wire_1", "7", "8", Some("助手")), "{reply}");
        }
    }

    #[test]
    fn the_agent_token_is_never_taken_for_the_runtime_token_nor_shown() {
        let reply = json!({"agent_token": "hush-hush", "runtime_id": "7", "agent_id": "8"});
        let message = read_attachment(&reply).unwrap_err().to_string();
        assert!(message.contains("agent_token") && !message.contains("hush"), "{message}");
    }

    #[test]
    fn an_inactive_runtime_is_recognised_in_each_shape() {
        for reply in [
            json!({"status": "inactive"}),
            json!({"status": "ok", "data": {"status": "INACTIVE"}}),
            json!({"status": 200, "runtime": {"status": "inactive"}}),
            json!({"status": "offline", "isActive": false}),
        ] {
            assert!(read_standing(&reply).inactive, "{reply}");
        }
        for reply in [json!({"status": "online"}), json!({"status": "offline"}), Value::Null] {
            assert!(!read_standing(&reply).inactive, "{reply}");
        }
    }
}
