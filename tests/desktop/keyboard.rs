//! An owner's first day with real key presses. WebDriver only watches.

use a2a_local_platform::{NewTask, TaskState};
use a2a_tests::{eventually_async, within};

use crate::harness::{AGENT, Desktop, TITLE, Window};

const FOCUSED: &str = "const focused = document.activeElement;
    const words = focused.getAttribute('aria-label') ?? (focused.labels?.[0] ?? focused).innerText ?? '';
    return focused === document.body ? '' : words.trim().split('\\n')[0].trim();";

struct Keyboard<'a> {
    desktop: &'a Desktop,
    window: &'a Window,
}

#[tokio::test]
async fn a_first_day_needs_no_mouse() {
    let desktop = Desktop::start().await;
    let window = Window::open(&desktop).await;
    let keyboard = Keyboard { desktop: &desktop, window: &window };
    window.sees("Pair this computer").await;
    desktop.tool("xdotool", ["search", "--onlyvisible", "--name", TITLE, "windowactivate", "--sync"]).await.ok();

    let (code, api_base) = (desktop.platform.issue_code(AGENT), desktop.platform.api_base());
    keyboard.write(&format!("a2a-runtime pair {code} --api-base {api_base}")).await;
    window.sees_value("#address", &api_base).await;
    keyboard.press("Return").await;

    // The three choices have their defaults, and the rest is out of sight.
    window.sees("This folder does not exist yet").await;
    window.sees_value("[name=kind]:checked", "claude_cli").await;
    window.sees_value("[name=access]:checked", "workspace").await;
    let in_sight = "const fields = [...document.querySelectorAll('input, select')];
        return [...new Set(fields.filter((field) => !field.closest('details:not([open])')).map((field) => field.name || field.id))]";
    assert_eq!(window.script(in_sight).await, serde_json::json!(["kind", "cwd", "access"]));
    window.screenshot("executor-first").await;
    keyboard.choose("Continue").await;
    keyboard.is_on("Create the folder").await;
    keyboard.press("Return").await;
    keyboard.is_on("Working folder").await;
    assert!(desktop.sandbox.home().join("a2a-workspace").is_dir());
    keyboard.choose("Hours and caps").await;
    keyboard.go_to("US dollars a day").await;
    keyboard.write("5").await;
    keyboard.press("Return").await;

    keyboard.is_on("Prompt").await;
    keyboard.choose("Skip and go online").await;
    keyboard.is_on("Done").await;
    keyboard.press("Return").await;
    window.sees("$0.00 / $5.00").await;
    keyboard.choose("Rename").await;
    keyboard.is_on("Name").await;
    keyboard.write("Desk").await;
    keyboard.press("Return").await;
    keyboard.is_on("Rename").await;
    window.sees("Desk").await;

    let task = desktop.platform.enqueue(AGENT, NewTask::new("[[sleep 600]]"));
    window.sees("Working on 1 task").await;
    keyboard.choose("Pause").await;
    keyboard.is_on("Resume").await;
    keyboard.choose("Cancel").await;
    keyboard.is_on("Keep it").await;
    keyboard.choose("Cancel task").await;
    assert_eq!(within("the task's end", desktop.platform.ended(&task)).await.state, TaskState::Failed);

    keyboard.choose("Executor").await;
    window.sees("$5.00 a day").await;
    keyboard.press("Escape").await;
    keyboard.is_on("Agents").await;
    keyboard.choose("History").await;
    keyboard.choose("[[sleep 600]]").await;
    window.sees("Try again here").await;
    keyboard.press("Escape").await;
    keyboard.is_on("[[sleep 600]]").await;
    keyboard.choose("Settings").await;
    keyboard.choose("Run diagnostics").await;
    window.sees("Checks each link").await;
    keyboard.press("Escape").await;
    window.sees("Start at login").await;
}

impl Keyboard<'_> {
    async fn press(&self, key: &str) {
        self.desktop.tool("xdotool", ["key", key]).await.ok();
    }

    async fn write(&self, text: &str) {
        self.desktop.tool("xdotool", ["type", text]).await.ok();
    }

    async fn is_on(&self, words: &str) {
        eventually_async(&format!("the focus on {words:?}"), async || self.window.script(FOCUSED).await == words).await;
    }

    /// Each press is awaited, or the next would overshoot.
    async fn go_to(&self, words: &str) {
        let count_keys =
            "if (!window.tabs) addEventListener('keyup', (key) => (tabs.count += key.key === 'Tab'), true);
            return (window.tabs ??= {count: 0}).count";
        eventually_async(&format!("Tab to reach {words:?}"), async || {
            if self.window.script(FOCUSED).await == words {
                return true;
            }
            let before = self.window.script(count_keys).await;
            self.press("Tab").await;
            eventually_async("the key to arrive", async || self.window.script(count_keys).await != before).await;
            false
        })
        .await;
    }

    async fn choose(&self, words: &str) {
        self.go_to(words).await;
        self.press("Return").await;
    }
}
