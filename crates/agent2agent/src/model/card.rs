use serde::Serialize;
use serde_json::{Value, json};

use super::read::{field, list, string};
use super::{Dialect, Malformed, without_nulls};

/// What an agent says about itself. All of it is the peer's text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Card {
    pub name: String,
    pub description: String,
    pub version: String,
    /// Its JSON-RPC endpoints in versions that this crate speaks, 1.0 first.
    pub interfaces: Vec<Interface>,
    pub streaming: bool,
    pub push_notifications: bool,
    pub wants_token: bool,
    pub skills: Vec<Skill>,
}

/// A JSON-RPC endpoint named in a [`Card`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Interface {
    pub url: String,
    pub dialect: Dialect,
    pub tenant: Option<String>,
}

/// Something an agent says that it can do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Skill {
    pub id: String,
    pub name: String,
    pub description: String,
    pub tags: Vec<String>,
}

impl Card {
    pub(crate) fn read(value: &Value) -> Result<Self, Malformed> {
        if !value["url"].is_string() && !field(value, "supportedInterfaces").is_array() {
            return Err(Malformed("the card names no endpoint"));
        }
        let text = |holder, name| string(holder, &[name]).unwrap_or_default();
        let skills = list(value, "skills").iter().map(|skill| Skill {
            id: text(skill, "id"),
            name: text(skill, "name"),
            description: text(skill, "description"),
            tags: list(skill, "tags").iter().filter_map(|tag| tag.as_str().map(str::to_owned)).collect(),
        });
        Ok(Self {
            name: text(value, "name"),
            description: text(value, "description"),
            version: text(value, "version"),
            interfaces: interfaces(value),
            streaming: value["capabilities"]["streaming"] == true,
            push_notifications: field(&value["capabilities"], "pushNotifications") == true,
            wants_token: ["securityRequirements", "security"].iter().any(|name| !list(value, name).is_empty()),
            skills: skills.collect(),
        })
    }

    /// The 0.3 form keeps the 1.0 fields too, since a reader that names no version may speak either.
    pub(crate) fn write(&self, dialect: Dialect) -> Value {
        let interfaces = self.interfaces.iter().map(|interface| {
            without_nulls(json!({
                "url": interface.url,
                "protocolBinding": "JSONRPC",
                "protocolVersion": interface.dialect.as_str(),
                "tenant": interface.tenant,
            }))
        });
        let modes = ["text/plain", "application/json", "application/octet-stream", "*/*"];
        let mut card = json!({
            "name": self.name,
            "description": self.description,
            "version": self.version,
            "supportedInterfaces": interfaces.collect::<Value>(),
            "capabilities": {"streaming": self.streaming, "pushNotifications": self.push_notifications},
            "defaultInputModes": modes,
            "defaultOutputModes": modes,
            "skills": self.skills,
        });
        if self.wants_token {
            card["securitySchemes"] = json!({"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}});
            card["securityRequirements"] = json!([{"schemes": {"bearer": {}}}]);
        }
        let old = self.interfaces.iter().find(|interface| interface.dialect == Dialect::V0_3);
        if let (Dialect::V0_3, Some(old)) = (dialect, old) {
            card["url"] = old.url.as_str().into();
            card["preferredTransport"] = "JSONRPC".into();
            card["protocolVersion"] = "0.3.0".into();
            if self.wants_token {
                card["securitySchemes"]["bearer"]["type"] = "http".into();
                card["securitySchemes"]["bearer"]["scheme"] = "bearer".into();
                card["security"] = json!([{"bearer": []}]);
            }
        }
        card
    }
}

fn interfaces(card: &Value) -> Vec<Interface> {
    let read = |entry: &Value, usual_version: &str| {
        let binding = string(entry, &["protocolBinding", "transport", "preferredTransport"]);
        if binding.is_some_and(|binding| !binding.replace('-', "").eq_ignore_ascii_case("jsonrpc")) {
            return None;
        }
        let version = string(entry, &["protocolVersion"]).or_else(|| string(card, &["protocolVersion"]));
        let dialect = Dialect::parse(version.as_deref().unwrap_or(usual_version))?;
        Some(Interface { url: string(entry, &["url"])?, dialect, tenant: string(entry, &["tenant"]) })
    };
    let mut found: Vec<_> = match list(card, "supportedInterfaces") {
        [] => [card].into_iter().chain(list(card, "additionalInterfaces")).filter_map(|old| read(old, "0.3")).collect(),
        current => current.iter().filter_map(|entry| read(entry, "1.0")).collect(),
    };
    found.sort_by_key(|interface| interface.dialect != Dialect::V1_0);
    found
}
