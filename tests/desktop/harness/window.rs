//! The app's window, found and worked by what a user reads in it. Every step waits until it can be taken.

use std::sync::Mutex;

use a2a_tests::{ReservedPort, Running, Sandbox, built_program, eventually_async, within};
use serde_json::{Value, json};

use super::{Desktop, TITLE, screenshot_file};

pub const CONTROL: &str = "\u{e009}";
pub const ENTER: &str = "\u{e007}";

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
    /// Starts the app, which opens its window.
    pub async fn open(desktop: &Desktop) -> Self {
        let port = ReservedPort::new().release();
        let mut command = desktop.sandbox.desktop_command("WebKitWebDriver");
        let driver = Running::start(command.arg(format!("--port={port}")).env("TAURI_WEBVIEW_AUTOMATION", "true"));
        let http = a2a_tests::http();
        let base = format!("http://127.0.0.1:{port}");
        eventually_async("WebDriver", async || http.get(format!("{base}/status")).send().await.is_ok()).await;

        let mut window = Self {
            http,
            session: format!("{base}/session"),
            last_seen: Mutex::default(),
            _driver: driver,
            sandbox: desktop.sandbox.clone(),
        };
        let options = json!({"webkitgtk:browserOptions": {"binary": built_program("a2a-tray"), "args": []}});
        let session = window.post("", json!({"capabilities": {"alwaysMatch": options}})).await.expect("a session");
        window.session += &format!("/{}", session["sessionId"].as_str().expect("a session id"));
        window
    }

    pub async fn sees(&self, words: &str) {
        eventually_async(&format!("{words:?} in the window"), async || self.text().await.contains(words)).await;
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

    /// Fills in the pairing form. It never leaves the environment at production.
    pub async fn pair(&self, desktop: &Desktop, code: &str) {
        self.click("Custom").await;
        self.fill("#address", &desktop.platform.api_base()).await;
        self.fill("#code", code).await;
        self.sees_value("[name=environment]:checked", "custom").await;
        self.click("Pair").await;
    }

    pub async fn screenshot(&self, name: &str) {
        let Some(file) = screenshot_file(name) else { return };
        self.script("return new Promise((drawn) => setTimeout(drawn, 500))").await;
        let id = self.sandbox.tool("xdotool", ["search", "--onlyvisible", "--name", TITLE]).await.ok().stdout;
        self.sandbox.tool("import", ["-window", id.trim(), &file.to_string_lossy()]).await.ok();
    }

    async fn act(&self, find: &str, what: &str, action: &str, body: Value) {
        eventually_async(&format!("a chance to {action} {what:?}"), async || {
            let found = self.try_script(find, what.into()).await.unwrap_or_default();
            let Some(id) = found.as_object().and_then(|element| element.values().next()?.as_str()) else {
                self.text().await;
                return false;
            };
            self.post(&format!("/element/{id}/{action}"), body.clone()).await.is_ok()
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
