mod history;
mod misbehaviour;
mod preparation;

use crate::stand_in::StandIn;

const OK: &str = r#"cat "$SAMPLES/claude-stream-ok.jsonl""#;

fn claude(turn: &str) -> StandIn {
    StandIn::new("claude_cli", turn)
}
