//! What the day has used, against the mapping's daily caps.

use a2a_base::{Problem, problem};
use a2a_executor::{Mapping, Usage};
use jiff::civil::Date;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    /// `None` until a cap makes counting worthwhile.
    pub day: Option<Date>,
    pub tasks: u32,
    pub cost_usd: f64,
    pub tokens: u64,
}

pub fn has_daily_cap(mapping: &Mapping) -> bool {
    mapping.daily_task_cap.is_some() || mapping.daily_cost_cap.is_some() || mapping.daily_token_cap.is_some()
}

impl Tally {
    pub fn add(&mut self, usage: &Usage) {
        self.cost_usd += usage.cost_usd.unwrap_or_default();
        self.tokens = self.tokens.saturating_add(usage.tokens());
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
