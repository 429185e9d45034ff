//! Sharing a sandbox's agent over Agent2Agent, always on a free loopback port.

use crate::{Running, Sandbox, TestAdapter};

impl Sandbox {
    /// A sandbox with the local profile `desk`, whose executor is `adapter`.
    pub async fn with_local_profile(adapter: &TestAdapter) -> Self {
        let sandbox = Self::new();
        sandbox.run(["profiles", "add-local", "desk"]).await.ok();
        sandbox.run(["executor", "set", "http", "--url", &adapter.url()]).await.ok();
        sandbox.run(["config", "set", "share_port", "0"]).await.ok();
        sandbox
    }

    /// Starts `serve`, and gives the address that it prints.
    pub async fn serve(&self) -> (Running, String) {
        let mut server = self.spawn(["serve", "--port", "0"]);
        crate::eventually("the address from `serve`", || server.stdout().ends_with('\n') || !server.is_running()).await;
        assert!(server.is_running(), "`serve` has ended: {}", server.output());
        let url = server.stdout().trim().to_owned();
        (server, url)
    }

    /// Gives the new peer's token.
    pub async fn add_peer(&self, name: &str) -> String {
        self.run(["peers", "add", name]).await.ok().stdout.trim().to_owned()
    }
}
