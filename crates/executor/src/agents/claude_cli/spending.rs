//! Counts what Claude Code uses: message by message while it works, and from each `result` once that comes.

use std::collections::HashMap;

use serde_json::Value;

use crate::contract::Usage;
use crate::driver::tokens;

#[derive(Default)]
pub struct Spending {
    total: Usage,
    /// Up to the last `result`.
    settled: Usage,
    /// Input and output of the messages since then. Each is told several times, and its counts only rise.
    messages: HashMap<String, [u64; 2]>,
}

impl Spending {
    pub fn total(&self) -> Usage {
        self.total
    }

    pub fn count(&mut self, message_id: &str, usage: &Value) {
        let (told, [input, output]) = (counts(usage), self.messages.entry(message_id.to_owned()).or_default());
        let rise = |known: &mut u64, told: Option<u64>| {
            let more = told?.saturating_sub(*known);
            *known += more;
            Some(more)
        };
        let (input_tokens, output_tokens) = (rise(input, told.input_tokens), rise(output, told.output_tokens));
        self.total = self.total.plus(Usage { input_tokens, output_tokens, cost_usd: None });
    }

    /// `total_cost_usd` covers the whole of a resumed session, so it serves only where nothing better is given.
    pub fn settle(&mut self, result: &Value) {
        self.settled = match result["model_usage_since_last_result"].as_object() {
            Some(models) => models.values().fold(self.settled, |sum, model| {
                sum.plus(Usage {
                    input_tokens: tokens(model, &["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]),
                    output_tokens: tokens(model, &["outputTokens"]),
                    cost_usd: model["costUSD"].as_f64(),
                })
            }),
            None => {
                let cost_usd = result["total_cost_usd"].as_f64().or(self.settled.cost_usd);
                Usage { cost_usd, ..self.settled.plus(counts(&result["usage"])) }
            }
        };
        // A result leaves out a call that was interrupted.
        self.settled.input_tokens = self.settled.input_tokens.max(self.total.input_tokens);
        self.settled.output_tokens = self.settled.output_tokens.max(self.total.output_tokens);
        self.total = self.settled;
        self.messages.clear();
    }
}

fn counts(usage: &Value) -> Usage {
    let input_tokens = tokens(usage, &["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"]);
    Usage { input_tokens, output_tokens: tokens(usage, &["output_tokens"]), cost_usd: None }
}
