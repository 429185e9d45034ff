//! What a turn has used. The protocol leaves most of that open, so each agent tells it in its own way.

use serde_json::Value;

use crate::contract::Usage;
use crate::driver::TurnRecord;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// Whatever it reports is taken at its word.
    Unknown,
    Nothing,
    /// Each call's tokens, in the `_meta` of an update.
    EachCall,
    /// Each call's sum as the size of its context, and the turn's true figures at the end.
    EachCallsSum,
    /// At the end, the session's cost and the tokens of the last call alone.
    CostAtEnd,
}

pub struct Spending {
    counting: Counting,
    /// Costs are given for the whole session.
    cost_before: f64,
    session_cost: Option<f64>,
    /// Of the prompts that have ended.
    settled: Usage,
    running: Usage,
}

impl Spending {
    pub fn new(counting: Counting, before: Option<Usage>) -> Self {
        let cost_before = before.and_then(|before| before.cost_usd).unwrap_or_default();
        Self { counting, cost_before, session_cost: None, settled: Usage::default(), running: Usage::default() }
    }

    pub fn update(&mut self, update: &Value, turn: &mut TurnRecord) {
        if update["sessionUpdate"] == "usage_update" {
            let cost = update["cost"]["amount"].as_f64().filter(|_| update["cost"]["currency"] == "USD");
            self.session_cost = cost.or(self.session_cost);
            let input_tokens = update["used"].as_u64().filter(|_| self.counting == Counting::EachCallsSum);
            self.running = self.running.plus(Usage { input_tokens, ..Usage::default() });
        }
        self.running = self.running.plus(tokens(&update["_meta"]["usage"]).unwrap_or_default());
        // A cap that is reached just ahead of the answer would save nothing, and cost the answer.
        if self.counting != Counting::CostAtEnd {
            self.report(turn);
        }
    }

    /// `result` is the reply to a prompt, if it had one.
    pub fn settle(&mut self, result: &Value, turn: &mut TurnRecord) {
        let is_partial = self.counting == Counting::CostAtEnd && turn.tools_used() > 0;
        let counted = std::mem::take(&mut self.running);
        let told = tokens(&result["usage"]).filter(|_| !is_partial && self.counting != Counting::EachCall);
        self.settled = self.settled.plus(told.unwrap_or(counted));
        self.report(turn);
    }

    fn report(&self, turn: &mut TurnRecord) {
        let since = |cost: f64| if cost >= self.cost_before { cost - self.cost_before } else { cost };
        turn.usage = Usage { cost_usd: self.session_cost.map(since), ..self.settled.plus(self.running) };
        if let Some(session) = turn.session.as_mut().filter(|_| self.session_cost.is_some()) {
            session.usage_so_far = Some(Usage { cost_usd: self.session_cost, ..Usage::default() });
        }
    }
}

/// Some agents count cached tokens and thoughts within input and output, and some beside them. The total tells which.
fn tokens(usage: &Value) -> Option<Usage> {
    let [input, output, thought, total] =
        ["inputTokens", "outputTokens", "thoughtTokens", "totalTokens"].map(|name| usage[name].as_u64());
    input.or(output).or(total)?;
    let (input, output) = (input.unwrap_or(0), output.unwrap_or(0));
    let total = total.unwrap_or(0).max(input.saturating_add(output));
    let output = output.saturating_add(thought.unwrap_or(0)).min(total - input);
    Some(Usage { input_tokens: Some(total - output), output_tokens: Some(output), cost_usd: None })
}
