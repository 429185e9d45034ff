//! What `status` and `doctor` are asked.

use a2a_engine::Problem;
use a2a_engine::diagnosis::{Depth, Diagnosis};
use clap::Args;

use super::context::{Context, Format};
use crate::platform_flags::Platform;

#[derive(Args)]
pub struct Inquiry {
    #[command(flatten)]
    pub format: Format,
    #[command(flatten)]
    platform: Platform,
}

impl Inquiry {
    pub async fn diagnose(&self, context: &Context, depth: Depth) -> Result<Diagnosis, Problem> {
        Ok(Diagnosis::run_against(&context.home, &context.choice, self.platform.given()?.as_ref(), depth).await)
    }
}
