//! Keeps an eye on the wall clock, so that a wake is noticed also while nothing else looks.

use std::sync::Arc;

use super::Process;
use super::rules::wake::TICK;

pub async fn watch_clock(process: Arc<Process>, on_wake: impl Fn()) {
    let mut known = process.now_and_last_wake().1;
    loop {
        tokio::time::sleep(TICK).await;
        let (_, latest) = process.now_and_last_wake();
        if std::mem::replace(&mut known, latest) != latest {
            on_wake();
        }
    }
}
