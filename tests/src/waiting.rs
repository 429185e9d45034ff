use std::time::Duration;

use tokio::time::{sleep, timeout};

/// Only a failing test waits this long, so it is sized for a slow agent on a busy machine.
const LIMIT: Duration = Duration::from_secs(180);
const PAUSE: Duration = Duration::from_millis(50);

/// The future's result, or a panic that names `what` did not happen.
pub async fn within<T>(what: &str, future: impl Future<Output = T>) -> T {
    timeout(LIMIT, future).await.unwrap_or_else(|_| panic!("gave up after {LIMIT:?} of waiting for: {what}"))
}

/// Asks again and again until `condition` holds.
pub async fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    eventually_async(what, async || condition()).await;
}

/// [`eventually`] for a condition that must itself wait, such as one that runs a command.
pub async fn eventually_async(what: &str, mut condition: impl AsyncFnMut() -> bool) {
    within(what, async {
        while !condition().await {
            sleep(PAUSE).await;
        }
    })
    .await;
}
