//! Asks OpenClaw's command line a question.

use std::time::Duration;

use a2a_base::Problem;
use serde_json::Value;
use tokio::time::sleep;

use crate::discovery::Program;

/// What one of several processes that start together may die of.
pub const CONTENTION: &str = "another OpenClaw process owns";

/// A command's JSON. A setting that is not set reads as null.
pub async fn query(program: &Program, args: &[&str]) -> Result<Value, Problem> {
    let mut retries = 0..3;
    loop {
        let reply = program.ask(args).await?;
        let says = |words| reply.stdout.contains(words) || reply.exit.stderr.contains(words);
        match reply.json().or_else(|| serde_json::from_str(&reply.stdout).ok()) {
            Some(value) if reply.exit.succeeded() => return Ok(value),
            _ if says("valid but unset") || says("Config path not found") => return Ok(Value::Null),
            _ if says(CONTENTION) && retries.next().is_some() => sleep(Duration::from_secs(2)).await,
            _ => return Err(program.failed(args, &reply)),
        }
    }
}
