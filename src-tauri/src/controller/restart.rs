use std::ffi::OsString;
use std::sync::Arc;

use a2a_engine::restart::{self, FrontEnd};

use super::Controller;
use crate::names::HIDDEN;

impl Controller {
    pub async fn restart_on_request(self: Arc<Self>) {
        restart::until_replaced(&self.engine, &*self).await;
        self.shell.exit();
    }
}

impl FrontEnd for Controller {
    fn arguments(&self) -> Vec<OsString> {
        if self.shell.window_is_open() { Vec::new() } else { vec![HIDDEN.into()] }
    }

    async fn make_way(&self) {
        self.stop_test_and_demo().await;
        self.shell.close_window().await;
        self.shell.admit_successor();
    }
}
