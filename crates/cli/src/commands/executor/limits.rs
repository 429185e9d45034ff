use a2a_engine::executor::Mapping;
use clap::Args;

use crate::help::help;

#[derive(Args)]
pub struct Limits {
    #[arg(long, value_name = "N", help = help!("help_concurrency"))]
    concurrency: Option<u32>,
    #[arg(long, value_name = "N", help = help!("help_daily_task_cap"))]
    daily_task_cap: Option<u32>,
}

impl Limits {
    pub fn add_to(&self, mapping: Mapping) -> Mapping {
        Mapping { concurrency: self.concurrency, daily_task_cap: self.daily_task_cap, ..mapping }
    }
}
