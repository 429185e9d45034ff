//! The processes under the app's.

use std::fs;

use a2a_tests::{Running, eventually, eventually_async};

use super::Desktop;

impl Desktop {
    pub async fn window_process(&self, app: &Running) -> Option<String> {
        self.children(&app.pid().to_string(), "__window").await.pop()
    }

    /// Waits for the window's process, and gives it with WebKit's two.
    pub async fn window_and_webkit(&self, app: &Running) -> Vec<String> {
        let mut family = Vec::new();
        eventually_async("the window and its webview", async || {
            let Some(window) = self.window_process(app).await else { return false };
            family = [vec![window.clone()], self.children(&window, "WebKit").await].concat();
            family.len() == 3
        })
        .await;
        self.screen.wait_for_windows(1).await;
        family
    }

    /// The first is the app's to wait for. The others are orphans, and a container's init may leave them as zombies.
    pub async fn wait_for_end_of(&self, family: &[String]) {
        let state = |pid: &String| fs::read_to_string(format!("/proc/{pid}/stat")).ok();
        let has_ended = |pid| state(pid).is_none_or(|state| state.contains(") Z "));
        eventually("the end of the window's processes", || state(&family[0]).is_none() && family.iter().all(has_ended))
            .await;
    }

    /// Those whose command line holds `words`.
    pub async fn children(&self, parent: &str, words: &str) -> Vec<String> {
        self.tool("pgrep", ["--parent", parent, "--full", words]).await.stdout.lines().map(Into::into).collect()
    }
}
