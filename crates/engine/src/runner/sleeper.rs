use std::time::Duration;

use tokio::sync::watch;
use tokio::time::timeout;

/// One loop's way to pause. A wake-up that comes while the loop is busy ends its next pause.
pub struct Sleeper(pub(super) watch::Receiver<()>);

impl Sleeper {
    pub async fn sleep(&mut self, length: Duration) {
        timeout(length, self.0.changed()).await.ok();
    }

    pub fn ignore_earlier_wake_ups(&mut self) {
        self.0.mark_unchanged();
    }
}
