//! Agent2Agent through the built program: as an executor, against a stand-in for Hermes, and as a server.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod banners;
mod caller;
mod conversations;
mod executor;
mod fan_out;
mod input;
mod locks;
mod questions;
mod remote_tokens;
mod restarts;
mod server;
mod sharing;
mod stored_tasks;
#[cfg(all(test, unix))]
mod taking_up;
mod transcripts;

use agent2agent::stand_in::{Hermes, Options};

async fn hermes(options: Options) -> (Hermes, String) {
    let hermes = Hermes::start(options).await.unwrap();
    let url = hermes.url().to_string();
    (hermes, url)
}

async fn called(hermes: &Hermes, method: &str) {
    a2a_tests::eventually(method, || hermes.calls().iter().any(|call| call == method)).await;
}

async fn at_work(hermes: &Hermes) {
    a2a_tests::eventually("a run on the remote agent", || !hermes.runs().is_empty()).await;
}
