//! Hermes' HTTP: version 1.0, one request per connection, and only a body with `Content-Length`.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::Instant;

use super::connection::Connection;
use super::methods;
use super::shared::Shared;

pub async fn serve(shared: Arc<Shared>, socket: TcpStream) -> io::Result<()> {
    let cut = shared.cut.lock().clone();
    let mut socket = BufReader::new(socket);
    let (start_line, headers, body) = read_request(&mut socket).await?;
    if shared.gateway.borrow().is_down {
        shared.change(|gateway| gateway.turned_away += 1);
        return Ok(());
    }
    let mut connection = Connection::new(socket, cut);
    if let Some(path) = start_line.strip_prefix("GET ").and_then(|rest| rest.split(' ').next()) {
        return match path.strip_prefix(shared.url.path()) {
            Some(".well-known/agent-card.json" | ".well-known/agent.json") => connection.json(200, card(&shared)).await,
            _ => connection.json(404, json!({"error": "not found"})).await,
        };
    }

    let wanted = shared.options.token.as_ref().map(|token| format!("Bearer {token}"));
    if wanted.is_some() && headers.get("authorization") != wanted.as_ref() {
        return connection.error(401, -32050, "unauthorized").await;
    }
    if body.len() > 1 << 20 {
        return connection.error(413, -32700, "payload too large").await;
    }
    let Ok(request) = serde_json::from_slice::<Value>(&body) else {
        return connection.error(400, -32700, "parse error").await;
    };
    connection.id = request["id"].clone();
    let method = request["method"].as_str().unwrap_or_default();
    if !count_call(&shared, method) {
        return connection.error(429, -32051, "rate limit exceeded").await;
    }
    if headers.get("a2a-version").is_some_and(|version| !matches!(version.as_str(), "1.0" | "1.0.0")) {
        return connection.error(200, -32602, "unsupported A2A-Version").await;
    }
    if request["params"]["tenant"].as_str() != shared.options.tenant.as_deref() {
        return connection.error(400, -32602, "tenant does not fit the path").await;
    }
    methods::dispatch(&shared, &mut connection, method, &request["params"]).await
}

async fn read_request(socket: &mut BufReader<TcpStream>) -> io::Result<(String, HashMap<String, String>, Vec<u8>)> {
    let mut lines = (&mut *socket).lines();
    let start_line = lines.next_line().await?.ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut headers = HashMap::new();
    while let Some((name, value)) = lines.next_line().await?.unwrap_or_default().split_once(':') {
        headers.insert(name.to_ascii_lowercase(), value.trim().to_owned());
    }
    let length = headers.get("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
    let mut body = Vec::new();
    socket.take(length).read_to_end(&mut body).await?;
    Ok((start_line, headers, body))
}

/// Whether the call is within the rate limit.
fn count_call(shared: &Shared, method: &str) -> bool {
    shared.change(|gateway| {
        gateway.calls.push(method.to_owned());
        gateway.call_times.retain(|time| time.elapsed() < Duration::from_secs(60));
        let is_within = gateway.call_times.len() < shared.options.calls_per_minute;
        match is_within {
            true => gateway.call_times.push(Instant::now()),
            false => gateway.turned_away += 1,
        }
        is_within
    })
}

/// A 1.0 card, but with the security fields of 0.3.
fn card(shared: &Shared) -> Value {
    let options = &shared.options;
    let url = options.public_url.clone().unwrap_or_else(|| shared.url.to_string());
    let mut card = json!({
        "name": "hermes-stand-in",
        "description": "Answers as Hermes' gateway would",
        "url": url,
        "version": "1.0.0",
        "provider": {"organization": "Stand-in", "url": url},
        "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
        "capabilities": {
            "streaming": options.streaming, "pushNotifications": true,
            "stateTransitionHistory": false, "extendedAgentCard": false,
        },
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": [{"id": "toolset.web", "name": "web", "description": "Searches the web", "tags": ["web"]}],
    });
    if let Some(tenant) = &options.tenant {
        card["supportedInterfaces"][0]["tenant"] = tenant.as_str().into();
    }
    if options.token.is_some() {
        card["securitySchemes"] = json!({"bearer": {"type": "http", "scheme": "bearer"}});
        card["security"] = json!([{"bearer": []}]);
    }
    card
}
