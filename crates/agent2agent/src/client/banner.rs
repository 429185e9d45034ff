//! Hermes' gateway ends a failed turn as COMPLETED, with a notice in the reply's place. Only its words tell.
//!
//! They are those of Hermes 0.19.0: `gateway/run.py`, `gateway/platforms/base.py`, `run_agent.py` and `agent/`.

use Banner::{Login, Other, Quota, Refused, Unavailable};

/// What a failure banner of Hermes' gateway blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Banner {
    Login,
    /// A rate limit, or a lack of credit.
    Quota,
    /// The model will not take the request or the history, so later turns of the context would fail alike.
    Refused,
    /// The model's provider, or the gateway itself.
    Unavailable,
    Other,
}

/// A longer text is somebody's answer, however it begins.
const LONGEST: usize = 1_200;
const SIGNS: [char; 3] = ['⚠', '⏱', '⏳'];

/// How a banner goes on after its sign.
const AFTER_A_SIGN: &[(Banner, &str)] = &[
    (Refused, "Session too large for the model"),
    (Refused, "The model provider rejected the request"),
    (Refused, "The model provider's safety filter blocked"),
    (Refused, "The model declined to respond to this request"),
    (Unavailable, "The model provider failed after retries"),
    (Quota, "The model provider is rate-limiting"),
    (Other, "The model returned no response"),
    (Login, "Provider authentication failed"),
    (Other, "No reply:"),
    (Other, "Processing stopped:"),
    (Other, "Processing completed but no response"),
    (Other, "Your message was interrupted before processing"),
    (Other, "Your message wasn't processed"),
    (Other, "**Thinking Budget Exhausted**"),
    (Other, "Agent inactive for "),
    (Unavailable, "Proxy error ("),
    (Unavailable, "Proxy connection error:"),
    (Unavailable, "Proxy URL not configured"),
    (Unavailable, "Proxy mode requires"),
    (Unavailable, "Gateway is restarting"),
    (Unavailable, "Gateway is shutting down"),
    (Unavailable, "This agent is draining"),
];

/// How a banner with no sign begins and ends.
const UNSIGNED: &[(Banner, &str, &str)] = &[
    (Refused, "Context length exceeded", "Cannot compress further."),
    (Refused, "Context length exceeded: max compression attempts", "reached."),
    (Refused, "Request payload too large", "Cannot compress further."),
    (Refused, "Request payload too large: max compression attempts", "reached."),
    (Other, "The request failed: ", "/reset to start a fresh session."),
    (Other, "Sorry, I encountered an ", "/reset to start a fresh session."),
    (Other, "I apologize, but I encountered repeated errors: ", ""),
    (Other, "I apologize, but I encountered an error while processing the model response: ", ""),
    (Other, "I reached the iteration limit and", "couldn't generate a summary."),
    (Other, "I reached the maximum iterations (", ""),
    (Other, "I stopped retrying ", "instead of repeating the same call."),
    (Other, "Response truncated due to", "output length limit"),
    (Other, "First response truncated due to", "output length limit"),
    (Unavailable, "Invalid API response after ", ""),
    (Quota, "Billing or credits exhausted: ", ""),
    (Other, "Model generated invalid tool call: ", ""),
    (Other, "Incomplete REASONING_SCRATCHPAD after", "retries"),
    (Other, "Codex response remained incomplete after", "attempts"),
];

/// The banner that this reply is, or that ends it.
pub fn find(reply: &str) -> Option<&str> {
    let reply = reply.trim();
    let (before, last) = reply.rsplit_once("\n\n").unwrap_or_default();
    // Hermes adds one to a reply that broke off, and can show the model's reasoning above any reply.
    let is_added = last.contains("`continue`") || before.lines().next().is_some_and(|first| first.contains('💭'));
    [reply].into_iter().chain(is_added.then_some(last)).find(|text| kind_of(text).is_some())
}

pub fn kind_of(text: &str) -> Option<Banner> {
    match text.strip_prefix(SIGNS) {
        _ if text.len() > LONGEST => None,
        Some(words) => {
            let words = words.trim_start_matches(['\u{fe0f}', ' ']);
            AFTER_A_SIGN.iter().find(|(_, opening)| words.starts_with(opening)).map(|row| row.0)
        }
        None => UNSIGNED
            .iter()
            .find(|(_, opening, closing)| text.starts_with(opening) && text.ends_with(closing))
            .map(|row| row.0),
    }
}
