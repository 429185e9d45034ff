//! The owner's limits, which every `executor set` takes.

use a2a_engine::executor::Mapping;
use clap::Args;

use crate::help::help;

#[derive(Args)]
pub struct Limits {
    /// Here, so that a kind which cannot ask is refused by its name.
    #[arg(long, help = help!("help_ask"))]
    ask: bool,
    #[arg(long, value_name = "N", help = help!("help_concurrency"))]
    concurrency: Option<u32>,
    #[arg(long, value_name = "HH:MM-HH:MM", help = help!("help_hours"))]
    hours: Option<String>,
    #[arg(long, value_name = "N", help = help!("help_daily_task_cap"))]
    daily_task_cap: Option<u32>,
    #[arg(long, value_name = "USD", help = help!("help_daily_cost_cap"))]
    daily_cost_cap: Option<f64>,
    #[arg(long, value_name = "N", help = help!("help_daily_token_cap"))]
    daily_token_cap: Option<u64>,
    #[arg(long, value_name = "USD", help = help!("help_task_cost_cap"))]
    task_cost_cap: Option<f64>,
    #[arg(long, value_name = "N", help = help!("help_task_token_cap"))]
    task_token_cap: Option<u64>,
}

impl Limits {
    pub fn add_to(&self, mapping: Mapping) -> Mapping {
        Mapping {
            ask: self.ask.then_some(true),
            hours: self.hours.clone(),
            concurrency: self.concurrency,
            daily_task_cap: self.daily_task_cap,
            daily_cost_cap: self.daily_cost_cap,
            daily_token_cap: self.daily_token_cap,
            task_cost_cap: self.task_cost_cap,
            task_token_cap: self.task_token_cap,
            ..mapping
        }
    }
}
