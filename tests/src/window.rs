//! The app's window, found and worked by what a user reads in it. Every step waits until it can be taken.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde_json::{Value, json};

use crate::{ReservedPort, Running, Sandbox, Screen, built_program, eventually_async, within};

pub const CONTROL: &str = "\u{e009}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";

/// A modal dialog hides all else.
const FIND_BY_WORDS: &str = "
    const controls = (document.querySelector('dialog') ?? document).querySelectorAll('button:enabled, summary, label');
    const says = (control) => control.innerText.trim().split('\\n')[0].trim() === arguments[0];
    return [...controls].find((control) => control.getClientRects().length && says(control)) ?? null;";
const FIND_BY_SELECTOR: &str = "return [...document.querySelectorAll(arguments[0])].at(-1) ?? null;";

pub struct Window {
    http: reqwest::Client,
    session: String,
    last_seen: Mutex<String>,
    _driver: Running,
    sandbox: Sandbox,
}

impl Window {
    /// Starts the app, which opens its window. The sandbox must be that of a [`Screen`].
    pub async fn open(sandbox: &impl AsRef<Sandbox>) -> Self {
        Self::open_from(sandbox, &built_program("a2a-tray")).await
    }

    pub async fn open_from(sandbox: &impl AsRef<Sandbox>, program: &Path) -> Self {
        let (sandbox, port) = (sandbox.as_ref(), ReservedPort::for_another_program());
        let mut command = sandbox.desktop_command("WebKitWebDriver");
        let driver = Running::start(command.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true"));
        let http = crate::http();
        let base = format!("http://127.0.0.1:{port}");
        eventually_async("WebDriver", async || http.get(format!("{base}/status")).send().await.is_ok()).await;

        let mut window = Self {
            http,
            session: format!("{base}/session"),
            last_seen: Mutex::default(),
            _driver: driver,
            sandbox: sandbox.clone(),
        };
        let options = json!({"webkitgtk:browserOptions": {"binary": program, "args": []}});
        let session = window.post("", json!({"capabilities": {"alwaysMatch": options}})).await.expect("a session");
        window.session += &format!("/{}", session["sessionId"].as_str().expect("a session id"));
        window
    }

    pub async fn sees(&self, words: &str) {
        eventually_async(&format!("{words:?} in the window"), async || self.text().await.contains(words)).await;
    }

    pub async fn sees_in(&self, selector: &str, words: &str) {
        let is_there = async || self.text_in(selector).await.contains(words);
        eventually_async(&format!("{words:?} in {selector}"), is_there).await;
    }

    /// Waits until the script returns `true`.
    pub async fn until(&self, what: &str, script: &str) {
        eventually_async(what, async || self.try_script(script, Value::Null).await == Ok(true.into())).await;
    }

    /// Of the first element that matches, without its empty lines.
    pub async fn text_in(&self, selector: &str) -> String {
        self.text().await;
        let text = self.try_script("return document.querySelector(arguments[0])?.innerText", selector.into()).await;
        let text = text.unwrap_or_default();
        text.as_str().unwrap_or_default().lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub async fn no_longer_sees(&self, words: &str) {
        eventually_async(&format!("{words:?} to go"), async || !self.text().await.contains(words)).await;
    }

    pub async fn text(&self) -> String {
        let text = self.try_script("return document.body.innerText", Value::Null).await.unwrap_or_default();
        let text = text.as_str().unwrap_or_default().to_owned();
        self.last_seen.lock().expect("no panic holds it").clone_from(&text);
        text
    }

    /// The button, label or summary whose first line is `words`.
    pub async fn click(&self, words: &str) {
        self.act(FIND_BY_WORDS, words, "click", json!({})).await;
    }

    /// Clicks a summary until it is open. What is still loading above it may move it from under the pointer.
    pub async fn unfold(&self, words: &str) {
        let is_open = format!("return (function () {{ {FIND_BY_WORDS} }})(arguments[0])?.parentElement.open");
        eventually_async(&format!("{words:?} to be open"), async || {
            if self.try_script(&is_open, words.into()).await == Ok(true.into()) {
                return true;
            }
            self.click(words).await;
            false
        })
        .await;
    }

    pub async fn click_on(&self, selector: &str) {
        self.act(FIND_BY_SELECTOR, selector, "click", json!({})).await;
    }

    /// Replaces what the field holds.
    pub async fn fill(&self, selector: &str, text: &str) {
        // Control stays down to the end of its command.
        for keys in [&format!("{CONTROL}a"), text] {
            self.act(FIND_BY_SELECTOR, selector, "value", json!({"text": keys})).await;
        }
    }

    /// Types into whatever has the focus.
    pub async fn keys(&self, text: &str) {
        self.act("return document.activeElement", text, "value", json!({"text": text})).await;
    }

    pub async fn choose(&self, list: &str, value: &str) {
        let choose = "const list = document.querySelector(arguments[0][0]);
            if (![...(list?.options ?? [])].some((option) => option.value === arguments[0][1])) return false;
            list.value = arguments[0][1];
            return list.dispatchEvent(new Event('change', {bubbles: true}));";
        eventually_async(&format!("{value:?} in {list}"), async || {
            self.try_script(choose, json!([list, value])).await == Ok(true.into())
        })
        .await;
    }

    pub async fn sees_value(&self, selector: &str, value: &str) {
        eventually_async(&format!("{value:?} in {selector}"), async || {
            self.try_script("return document.querySelector(arguments[0])?.value", selector.into()).await
                == Ok(value.into())
        })
        .await;
    }

    pub async fn script(&self, body: &str) -> Value {
        self.try_script(body, Value::Null).await.expect("the script runs")
    }

    pub async fn screenshot(&self, name: &str) {
        let Some(file) = screenshot_file(name) else { return };
        self.script("return new Promise((drawn) => setTimeout(drawn, 500))").await;
        let id =
            self.sandbox.tool("xdotool", ["search", "--onlyvisible", "--name", Screen::WINDOW_TITLE]).await.ok().stdout;
        self.sandbox.tool("import", ["-window", id.trim(), &file.to_string_lossy()]).await.ok();
    }

    async fn act(&self, find: &str, what: &str, action: &str, body: Value) {
        eventually_async(&format!("a chance to {action} {what:?}"), async || {
            let found = self.try_script(find, what.into()).await.unwrap_or_default();
            let Some(id) = found.as_object().and_then(|element| element.values().next()?.as_str()) else {
                self.text().await;
                return false;
            };
            let has_acted = self.post(&format!("/element/{id}/{action}"), body.clone()).await.is_ok();
            if !has_acted {
                // The driver does not scroll to what peeps out from under a sheet's footer.
                self.try_script("arguments[0].scrollIntoView({block: 'center'})", found.clone()).await.ok();
            }
            has_acted
        })
        .await;
    }

    async fn try_script(&self, body: &str, argument: Value) -> Result<Value, Value> {
        self.post("/execute/sync", json!({"script": body, "args": [argument]})).await
    }

    async fn post(&self, path: &str, body: Value) -> Result<Value, Value> {
        let request = self.http.post(format!("{}{path}", self.session)).json(&body).send();
        let reply = within("WebDriver's reply", request).await.expect("WebDriver answers");
        let succeeded = reply.status().is_success();
        let value = reply.json::<Value>().await.expect("WebDriver answers in JSON")["value"].take();
        if succeeded { Ok(value) } else { Err(value) }
    }
}

impl Drop for Window {
    #[expect(clippy::print_stderr, reason = "the test runner shows this with the failure")]
    fn drop(&mut self) {
        if let (true, Ok(text)) = (std::thread::panicking(), self.last_seen.get_mut()) {
            eprintln!("--- last seen in the window\n{text}");
        }
    }
}

/// Where to save the screen of this name, if `A2A_SCREENSHOTS` asks for that.
pub fn screenshot_file(name: &str) -> Option<PathBuf> {
    std::env::var_os("A2A_SCREENSHOTS").map(|folder| Path::new(&folder).join(format!("{name}.png")))
}
