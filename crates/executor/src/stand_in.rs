//! Small shell programs that play an agent in tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use a2a_base::task::Task;
use a2a_base::token::Token;
use a2a_base::{Home, Language, Problem};
use async_trait::async_trait;
use parking_lot::Mutex;
use tempfile::TempDir;

use crate::contract::{
    Answer, Cause, CauseKind, Checkpoint, Conversation, Deed, Excerpt, Executor, Failure, Job, Mapping, Observer,
    Outcome, PeerTokens, Run, RunEvent, Source, Usage,
};

/// Answers every agent's probes. A turn saves its arguments and input under `$T`, and runs the script `$T/turn`.
const AGENT: &str = r#"
echo "$*" >> "$T/calls"
case "$*" in
  *--version) cat "$T/version" ;;
  *--help) cat "$T/help" ;;
  'auth status') cat "$T/status" ;;
  'features list') printf 'shell_tool stable true\nmemories stable false\n' ;;
  'login status') ;;
  'agents list --json') echo 'a banner'; sed "s|/home/user|$T|" "$SAMPLES/openclaw-agents-list.json" ;;
  'config get '*) cat "$T/$3.json" || { echo 'Config path is valid but unset'; exit 1; } ;;
  'gateway call '*) cat "$T/$3.json" ;;
  *) printf '%s\n' "$@" > "$T/args"; cat > "$T/stdin"; . "$T/turn" ;;
esac"#;

/// A stand-in agent with a home and a workspace of its own.
pub struct StandIn {
    pub root: PathBuf,
    pub home: Home,
    pub mapping: Mapping,
    pub checkpoint: Arc<Mutex<Checkpoint>>,
    _folder: TempDir,
}

impl StandIn {
    pub fn new(kind: &str, turn: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        fs::create_dir(root.join("ws")).unwrap();
        let text = |path: &Path| path.to_str().unwrap().to_owned();
        let samples = Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap()).join("src/agents/samples");
        let mut env = Vec::from([("T", text(&root)), ("HOME", text(&root)), ("SAMPLES", text(&samples))]);
        let developers = ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CONFIG_DIR"];
        env.extend(
            developers.into_iter().chain(["HERMES_HOME", "OPENCLAW_GATEWAY_PORT"]).map(|name| (name, String::new())),
        );
        let mapping = Mapping {
            kind: kind.into(),
            cwd: Some(text(&root.join("ws"))),
            program: Some(text(&script(&root, "agent", AGENT))),
            env: env.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            ..Mapping::default()
        };
        let stand_in =
            Self { home: Home::at(root.join(".a2a")), root, mapping, checkpoint: Arc::default(), _folder: folder };
        stand_in.write("help", "--permission-prompts --ignore-rules\n  auth  Manage authentication\n");
        stand_in.write("version", "Agent 1.2.3");
        stand_in.write("status", r#"{"loggedIn": true}"#);
        stand_in.write("turn", turn);
        stand_in
    }

    pub fn write(&self, name: &str, content: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_default()
    }

    /// The last turn's arguments, joined by spaces.
    pub fn args(&self) -> String {
        self.read("args").replace('\n', " ")
    }

    pub fn executor(&self) -> Arc<dyn Executor> {
        build(&self.home, &self.mapping).unwrap()
    }

    /// A run whose checkpoints go to `self.checkpoint`.
    pub fn watched_run(&self) -> (Run, Observer) {
        let (run, mut observer) = Run::new();
        let mut checkpoints = std::mem::replace(&mut observer.checkpoints, Run::new().1.checkpoints);
        let latest = self.checkpoint.clone();
        tokio::spawn(async move {
            while let Some((checkpoint, _stored)) = checkpoints.recv().await {
                *latest.lock() = checkpoint;
            }
        });
        (run, observer)
    }

    pub async fn run(&self, job: &Job) -> Outcome {
        self.executor().run(job, &self.watched_run().0).await
    }

    pub async fn answer(&self, job: &Job) -> Answer {
        match self.run(job).await {
            Outcome::Answered(answer) => answer,
            other => panic!("expected an answer, got {other:?}"),
        }
    }

    /// The reason, and the code of the problem that rests the executor.
    pub async fn failure(&self, job: &Job) -> (String, Option<String>) {
        match self.run(job).await {
            Outcome::Failed(Failure { reason, blocks_executor, .. }) => {
                (reason.get(Language::En).to_owned(), blocks_executor.map(|problem| problem.code.into()))
            }
            other => panic!("expected a failure, got {other:?}"),
        }
    }

    /// The cause that a failure is put down to, and whether it rests the executor.
    pub async fn cause(&self, job: &Job) -> (Option<Cause>, bool) {
        let cause = Arc::new(Mutex::new(None));
        let named = cause.clone();
        let run = Run::sending(move |(event, _)| {
            if let RunEvent::Cause(cause) = event {
                *named.lock() = Some(cause);
            }
        });
        match self.executor().run(job, &run).await {
            Outcome::Failed(failure) => (*cause.lock(), failure.blocks_executor.is_some()),
            other => panic!("expected a failure, got {other:?}"),
        }
    }

    /// What a run gives its transcript: each step's tool or words.
    pub async fn deeds(&self, job: &Job) -> Vec<String> {
        let deeds = Arc::new(Mutex::new(Vec::new()));
        let told = deeds.clone();
        let words = |excerpt: &Excerpt| excerpt.redacted("", &Default::default()).0.to_string();
        let run = Run::sending(move |(event, _)| {
            let RunEvent::Detail(detail) = event else { return };
            told.lock().push(match detail.deed {
                Deed::Called { tool, arguments, .. } => {
                    arguments.iter().fold(tool, |all, (name, value)| format!("{all} {name}={}", words(value)))
                }
                Deed::Returned { result, .. } => format!("-> {}", words(&result)),
                Deed::Said(said) => words(&said),
                other => format!("{other:?}"),
            });
        });
        self.executor().run(job, &run).await;
        std::mem::take(&mut deeds.lock())
    }

    pub async fn cause_kind(&self, job: &Job) -> (Option<CauseKind>, bool) {
        let (cause, rests) = self.cause(job).await;
        (cause.map(|cause| cause.kind), rests)
    }

    /// Stops a run once it has reported this much output, and gives the usage of the failure.
    pub async fn stopped_at(&self, job: &Job, output_tokens: u64) -> Usage {
        let (seen, mut usages) = tokio::sync::watch::channel(Usage::default());
        let run = Run::sending(move |(event, _)| {
            if let RunEvent::Usage(usage) = event {
                seen.send_replace(usage);
            }
        });
        let stop = async {
            usages.wait_for(|usage| usage.output_tokens >= Some(output_tokens)).await.unwrap();
            run.stopper().cancel();
        };
        let executor = self.executor();
        let both = tokio::time::timeout(Duration::from_secs(60), async { tokio::join!(executor.run(job, &run), stop) });
        match both.await.expect("the usage was never reported").0 {
            Outcome::Failed(failure) => failure.usage,
            other => panic!("expected a failure, got {other:?}"),
        }
    }

    /// Whether the process whose id the script wrote to `$T/<name>` still runs.
    pub fn is_running(&self, name: &str) -> bool {
        let pid: u32 = self.read(name).trim().parse().unwrap();
        let state = Command::new("ps").args(["-o", "stat=", "-p", &pid.to_string()]).output().unwrap().stdout;
        !state.is_empty() && !state.contains(&b'Z')
    }
}

pub fn job(conversation: Option<&str>, input: &str) -> Job {
    Job {
        task: Task { id: "t1".into(), input: input.into(), ..Task::default() },
        source: Source { name: "A2A".into(), origin: "local".into() },
        conversation: conversation.map(|id| Conversation {
            platform: "p".into(),
            agent_id: "ag".into(),
            id: id.into(),
        }),
    }
}

pub fn notes(answer: &Answer) -> String {
    answer.notes.iter().map(|note| note.get(Language::En)).collect()
}

pub async fn until(condition: impl Fn() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Writes an executable script. Another process does so: a file that we hold open while a test forks cannot be run.
pub fn script(folder: &Path, name: &str, body: &str) -> PathBuf {
    let path = folder.join(name);
    let write = r#"printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    assert!(Command::new("sh").args(["-c", write, "sh"]).arg(&path).arg(body).status().unwrap().success());
    path
}

/// An agent program is never given a token.
pub fn build(home: &Home, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
    struct NoTokens;

    #[async_trait]
    impl PeerTokens for NoTokens {
        async fn load(&self, reference: &str) -> Result<Option<Token>, Problem> {
            panic!("{reference} was asked for")
        }
    }
    crate::build(home, &(Arc::new(NoTokens) as _), mapping)
}
