//! From the address that the user gave to the card and the endpoint.

use serde_json::Value;
use url::Url;

use super::Error;
use super::transport::Transport;
use crate::model::{Card, read};

const CARD_PATHS: [&str; 2] = ["/.well-known/agent-card.json", "/.well-known/agent.json"];

#[derive(PartialEq)]
pub struct Discovered {
    pub card: Card,
    pub takes_only_text: bool,
}

pub async fn fetch_card(transport: &Transport, configured: &Url) -> Result<Discovered, Error> {
    if configured.path().ends_with(".json") {
        return first_card(transport, [configured.clone()]).await;
    }
    let base = base_path(configured);
    let beside = first_card(transport, CARD_PATHS.map(|path| with_path(configured, &format!("{base}{path}")))).await;
    if base.is_empty() || beside != Err(Error::NoCard) {
        return beside;
    }
    // The user may have given the endpoint itself. The host's card counts only if it is about that endpoint.
    let mut found = first_card(transport, CARD_PATHS.map(|path| with_path(configured, path))).await?;
    found.card.interfaces.retain(|interface| configured.join(&interface.url).is_ok_and(|url| base_path(&url) == base));
    if found.card.interfaces.is_empty() { Err(Error::NoCard) } else { Ok(found) }
}

/// Cards often name an address that is right only behind their proxy, and a hostile one could name any.
/// So the card chooses the path at most.
pub fn endpoint(configured: &Url, named: &str) -> Url {
    let base = base_path(configured);
    let is_below_base = |url: &Url| format!("{}/", url.path()).starts_with(&format!("{base}/"));
    match configured.join(named) {
        Ok(named) if named.origin() == configured.origin() && named.username().is_empty() => named,
        Ok(named) if is_below_base(&named) => with_path(configured, named.path()),
        _ if configured.path().ends_with(".json") => with_path(configured, &format!("{base}/")),
        _ => configured.clone(),
    }
}

async fn first_card(transport: &Transport, places: impl IntoIterator<Item = Url>) -> Result<Discovered, Error> {
    for url in places {
        match transport.fetch(url, 1 << 20).await {
            Ok(body) => {
                let json = serde_json::from_slice(&body).unwrap_or_default();
                if let Ok(card) = Card::read(&json) {
                    let modes = read::list(&json, "defaultInputModes");
                    let is_text = |mode: &Value| mode.as_str().is_some_and(|mode| mode.starts_with("text"));
                    return Ok(Discovered { card, takes_only_text: !modes.is_empty() && modes.iter().all(is_text) });
                }
            }
            Err(Error::Http(400..500) | Error::Rpc { .. }) => {}
            Err(error) => return Err(error),
        }
    }
    Err(Error::NoCard)
}

/// The agent's folder, with no slash at the end.
fn base_path(url: &Url) -> &str {
    match url.path().rsplit_once('/') {
        Some((folder, file)) if file.ends_with(".json") => folder.trim_end_matches("/.well-known"),
        _ => url.path().trim_end_matches('/'),
    }
}

fn with_path(url: &Url, path: &str) -> Url {
    let mut url = url.clone();
    url.set_path(path);
    url
}
