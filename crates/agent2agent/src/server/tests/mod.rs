mod access;
mod methods;
mod pushes;
mod questions;
mod storage;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use async_trait::async_trait;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{
    Answer, Config, Host, Identity, Outcome, PeerToken, Progress, Request, Server, Settings, TokenHash, Turn, TurnEnd,
};
use crate::model::{File, Part, new_id};
use crate::testing::{http, soon, until};

/// Does what the message says.
struct Agent {
    requests: Mutex<Vec<Request>>,
    turn_ids: Mutex<Vec<String>>,
    releases: Semaphore,
    is_paused: AtomicBool,
    stopped: AtomicUsize,
}

#[async_trait]
impl Host for Agent {
    fn identity(&self, tenant: Option<&str>) -> Option<Identity> {
        let name = Some(tenant.unwrap_or("main")).filter(|name| ["main", "second"].contains(name))?.to_owned();
        Some(Identity { name, description: "Echoes".into(), version: "1".into(), skills: Vec::new() })
    }

    async fn admit(&self, _: &Request) -> Result<(), String> {
        if self.is_paused.load(SeqCst) { Err("Paused".into()) } else { Ok(()) }
    }

    async fn run_turn(&self, turn: Turn, progress: Progress, cancel: CancellationToken) -> TurnEnd {
        self.turn_ids.lock().push(turn.id);
        let text = crate::model::text_of(&turn.request.parts, "\n");
        let outcome = self.run(turn.request, progress, cancel).await;
        match text.as_str() {
            "ask" => TurnEnd::Answered(question("Which?", "Which?")),
            "draft" => {
                let mut draft = question("A draft.\n\nWhich?", "Which?");
                draft.parts.push(Part::File(sample_file()));
                TurnEnd::Answered(draft)
            }
            _ => outcome.into(),
        }
    }

    async fn run(&self, request: Request, progress: Progress, cancel: CancellationToken) -> Outcome {
        let text = crate::model::text_of(&request.parts, "\n");
        self.requests.lock().push(request);
        let mut files = Vec::new();
        match text.as_str() {
            "wait" => {
                progress.say("waiting");
                let Some(release) = cancel.run_until_cancelled(self.releases.acquire()).await else {
                    self.stopped.fetch_add(1, SeqCst);
                    return Outcome::Failed { reason: "killed".into() };
                };
                release.unwrap().forget();
            }
            "hang" => std::future::pending().await,
            "finish anyway" => cancel.cancelled().await,
            "panic" => panic!("as asked"),
            "fail" => return Outcome::Failed { reason: "No luck".into() },
            "empty" => return Outcome::Completed { text: " ".into(), files },
            "file" => files.push(sample_file()),
            _ => {}
        }
        Outcome::Completed { text: format!("echo: {text}"), files }
    }
}

fn question(text: &str, question: &str) -> Answer {
    Answer { parts: vec![Part::Text(text.into())], question: Some(question.into()) }
}

fn sample_file() -> File {
    File { name: Some("图.png".into()), media_type: Some("image/png".into()), bytes: vec![0, 255] }
}

/// Each peer's token is its name followed by `-token`.
fn with_peers(names: &[&str]) -> Settings {
    let peer = |name: &&str| PeerToken { name: (*name).into(), hash: TokenHash::of(&format!("{name}-token")) };
    Settings { peers: names.iter().map(peer).collect(), ..Settings::default() }
}

fn message(text: &str) -> Value {
    json!({"message": {"messageId": new_id(), "role": "ROLE_USER", "parts": [{"text": text}]}})
}

fn message_in(context_id: &str, text: &str) -> Value {
    let mut params = message(text);
    params["message"]["contextId"] = context_id.into();
    params
}

fn reply_to(task: &Value, text: &str) -> Value {
    let mut params = message(text);
    params["message"]["taskId"] = task["id"].clone();
    params
}

fn state(task: &Value) -> &str {
    task["status"]["state"].as_str().unwrap_or_else(|| panic!("no task: {task}")).trim_start_matches("TASK_STATE_")
}

fn status_text(task: &Value) -> &str {
    task["status"]["message"]["parts"][0]["text"].as_str().unwrap()
}

fn answer(task: &Value) -> &str {
    task["artifacts"][0]["parts"][0]["text"].as_str().unwrap()
}

fn results(stream: &str) -> Vec<Value> {
    let frames = stream.lines().filter_map(|line| line.strip_prefix("data: "));
    frames.map(|frame| serde_json::from_str::<Value>(frame).unwrap()["result"].take()).collect()
}

struct Rig {
    server: Server,
    agent: Arc<Agent>,
    folder: TempDir,
    caller: Caller,
}

impl Rig {
    async fn start(settings: Settings) -> Self {
        Self::start_in(TempDir::new().unwrap(), settings).await
    }

    async fn start_in(folder: TempDir, settings: Settings) -> Self {
        let agent = Arc::new(Agent {
            requests: Mutex::default(),
            turn_ids: Mutex::default(),
            releases: Semaphore::new(0),
            is_paused: false.into(),
            stopped: 0.into(),
        });
        let config = Config { address: "127.0.0.1:0".parse().unwrap(), settings, ..Config::new(folder.path()) };
        let server = Server::start(config, agent.clone()).await.unwrap();
        let url = format!("http://{}/", server.address()).parse().unwrap();
        Self { server, agent, folder, caller: Caller { http: http(), url, token: None } }
    }

    async fn restart(self, settings: Settings) -> Self {
        soon(self.server.shutdown()).await;
        Self::start_in(self.folder, settings).await
    }

    fn as_peer(&self, name: &str) -> Caller {
        Caller { token: Some(format!("{name}-token")), ..self.caller.clone() }
    }

    fn runs(&self) -> usize {
        self.agent.requests.lock().len()
    }

    async fn has_run(&self, count: usize) {
        until(|| self.runs() >= count).await;
    }

    fn release(&self) {
        self.agent.releases.add_permits(1);
    }

    /// What a crash would leave behind.
    fn copy_folder(&self) -> TempDir {
        let copy = TempDir::new().unwrap();
        for name in file_names(self.folder.path()) {
            std::fs::copy(self.folder.path().join(&name), copy.path().join(name)).unwrap();
        }
        copy
    }
}

fn file_names(folder: &Path) -> Vec<String> {
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[derive(Clone)]
struct Caller {
    http: reqwest::Client,
    url: Url,
    token: Option<String>,
}

impl Caller {
    fn request(&self, method: &str, params: Value) -> reqwest::RequestBuilder {
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let request = self.http.post(self.url.clone()).json(&body);
        self.token.iter().fold(request, reqwest::RequestBuilder::bearer_auth)
    }

    async fn open(&self, method: &str, params: Value) -> reqwest::Response {
        self.request(method, params).send().await.unwrap()
    }

    /// The result, or the error's code.
    async fn call(&self, method: &str, params: Value) -> Result<Value, i64> {
        let mut reply: Value = soon(self.open(method, params).await.json()).await.unwrap();
        reply["error"]["code"].as_i64().map_or_else(|| Ok(reply["result"].take()), Err)
    }

    async fn send(&self, params: Value) -> Value {
        self.call("SendMessage", params).await.unwrap()["task"].take()
    }

    /// Starts a task and gives `{"id": ...}`.
    async fn begin(&self, mut params: Value) -> Value {
        params["configuration"]["returnImmediately"] = true.into();
        json!({"id": self.send(params).await["id"]})
    }

    async fn ended(&self, id: &Value) -> Value {
        soon(self.open("SubscribeToTask", id.clone()).await.text()).await.unwrap();
        self.call("GetTask", id.clone()).await.unwrap()
    }
}
