use std::sync::Arc;

use a2a_engine::signals::{self, INTERRUPTED};
use futures_util::StreamExt;

use crate::controller::Controller;

/// The handlers are in place when this returns. A second signal exits at once.
pub fn quit_on_request(controller: Arc<Controller>) -> impl Future<Output = ()> {
    let mut requests = signals::stop_requests();
    async move {
        requests.next().await;
        controller.hurry();
        tokio::spawn(controller.quit_unasked());
        requests.next().await;
        std::process::exit(INTERRUPTED.into());
    }
}
