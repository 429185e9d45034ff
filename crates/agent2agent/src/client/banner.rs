//! Hermes' gateway ends a failed turn as COMPLETED, with a notice in the reply's place. Only its words tell.
//!
//! They are those of Hermes 0.19.0: `gateway/run.py`, `gateway/platforms/base.py`, `run_agent.py` and `agent/`.

/// A longer text is somebody's answer, however it begins.
const LONGEST: usize = 1_200;
const SIGNS: [char; 3] = ['⚠', '⏱', '⏳'];

/// How a banner goes on after its sign. The first few blame the conversation's history.
const AFTER_A_SIGN: [&str; 22] = [
    "Session too large for the model",
    "The model provider rejected the request",
    "The model provider's safety filter blocked",
    "The model declined to respond to this request",
    "The model provider failed after retries",
    "The model provider is rate-limiting",
    "The model returned no response",
    "Provider authentication failed",
    "No reply:",
    "Processing stopped:",
    "Processing completed but no response",
    "Your message was interrupted before processing",
    "Your message wasn't processed",
    "**Thinking Budget Exhausted**",
    "Agent inactive for ",
    "Proxy error (",
    "Proxy connection error:",
    "Proxy URL not configured",
    "Proxy mode requires",
    "Gateway is restarting",
    "Gateway is shutting down",
    "This agent is draining",
];
const BLAME_THE_HISTORY: usize = 4;

/// How a banner with no sign begins and ends. The first few blame the conversation's history.
const UNSIGNED: [(&str, &str); 18] = [
    ("Context length exceeded", "Cannot compress further."),
    ("Context length exceeded: max compression attempts", "reached."),
    ("Request payload too large", "Cannot compress further."),
    ("Request payload too large: max compression attempts", "reached."),
    ("The request failed: ", "/reset to start a fresh session."),
    ("Sorry, I encountered an ", "/reset to start a fresh session."),
    ("I apologize, but I encountered repeated errors: ", ""),
    ("I apologize, but I encountered an error while processing the model response: ", ""),
    ("I reached the iteration limit and", "couldn't generate a summary."),
    ("I reached the maximum iterations (", ""),
    ("I stopped retrying ", "instead of repeating the same call."),
    ("Response truncated due to", "output length limit"),
    ("First response truncated due to", "output length limit"),
    ("Invalid API response after ", ""),
    ("Billing or credits exhausted: ", ""),
    ("Model generated invalid tool call: ", ""),
    ("Incomplete REASONING_SCRATCHPAD after", "retries"),
    ("Codex response remained incomplete after", "attempts"),
];

/// The banner that this reply is, or that ends it.
pub fn find(reply: &str) -> Option<&str> {
    let reply = reply.trim();
    let (before, last) = reply.rsplit_once("\n\n").unwrap_or_default();
    // Hermes adds one to a reply that broke off, and can show the model's reasoning above any reply.
    let is_added = last.contains("`continue`") || before.lines().next().is_some_and(|first| first.contains('💭'));
    [reply].into_iter().chain(is_added.then_some(last)).find(|text| place_in_table(text).is_some())
}

/// Whether every later turn of the context would fail alike.
pub fn blames_the_history(banner: &str) -> bool {
    place_in_table(banner).is_some_and(|place| place < BLAME_THE_HISTORY)
}

fn place_in_table(text: &str) -> Option<usize> {
    match text.strip_prefix(SIGNS) {
        _ if text.len() > LONGEST => None,
        Some(words) => {
            let words = words.trim_start_matches(['\u{fe0f}', ' ']);
            AFTER_A_SIGN.iter().position(|opening| words.starts_with(opening))
        }
        None => UNSIGNED.iter().position(|(opening, closing)| text.starts_with(opening) && text.ends_with(closing)),
    }
}
