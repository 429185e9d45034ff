//! What the day has used, against the mapping's daily caps.

use a2a_base::{Problem, problem};
use a2a_executor::{Mapping, Usage};
use jiff::civil::Date;

use crate::control::snapshot::Today;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// `None` until the ledger has been read.
    pub day: Option<Date>,
    pub tasks: u32,
    pub cost_usd: f64,
    pub tokens: u64,
}

impl Tally {
    pub fn add(&mut self, usage: &Usage) {
        self.cost_usd += usage.cost_usd.unwrap_or_default();
        self.tokens = self.tokens.saturating_add(usage.tokens());
    }

    pub fn shown(&self, today: Date) -> Option<Today> {
        let Self { tasks, cost_usd, tokens, .. } = if self.day? == today { *self } else { Self::default() };
        let is_known = |is_reported: bool| is_reported || tasks == 0;
        Some(Today {
            tasks,
            cost_usd: is_known(cost_usd > 0.0).then_some(cost_usd),
            tokens: is_known(tokens > 0).then_some(tokens),
        })
    }

    pub fn cap_reached(&self, mapping: &Mapping, today: Date) -> Option<Problem> {
        if self.day != Some(today) {
            return None;
        }
        if let Some(cap) = mapping.daily_task_cap.filter(|cap| self.tasks >= *cap) {
            return Some(problem!(Executor, "daily_task_cap", cap = cap));
        }
        if let Some(cap) = mapping.daily_cost_cap.filter(|cap| self.cost_usd >= *cap) {
            return Some(problem!(Executor, "daily_cost_cap", cap = cap.to_string()));
        }
        let cap = mapping.daily_token_cap.filter(|cap| self.tokens >= *cap)?;
        Some(problem!(Executor, "daily_token_cap", cap = cap))
    }
}
