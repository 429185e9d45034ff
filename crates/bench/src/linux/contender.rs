//! A paired runtime, ours or the baseline, set up as for production: https, and for ours the token in a real keychain.

use std::path::{Path, PathBuf};
use std::{env, fs};

use a2a_local_platform::{LocalPlatform, NewTask, Route, TaskState};
use a2a_tests::{Keyring, Running, Sandbox, TestAdapter, TlsFront, within};

pub const AGENT: &str = "ag_0";
const SYSTEM_CERTIFICATES: &str = "/etc/ssl/certs";

#[derive(Clone, Copy, PartialEq)]
pub enum Who {
    Ours,
    Baseline,
}

pub struct Contender {
    pub platform: LocalPlatform,
    pub sandbox: Sandbox,
    who: Who,
    adapter: TestAdapter,
    front: TlsFront,
    _keyring: Option<Keyring>,
}

impl Contender {
    pub async fn both() -> [Self; 2] {
        [Self::paired(Who::Ours, Sandbox::new()).await, Self::paired(Who::Baseline, Sandbox::new()).await]
    }

    pub async fn paired(who: Who, sandbox: Sandbox) -> Self {
        let platform = LocalPlatform::start().await.unwrap();
        platform.keep_requests(false);
        let front = TlsFront::start(&sandbox, &platform.api_base()).await;
        // Each trusts its usual roots and the test's too, and so has as many to load as in production.
        let (bundle, system) =
            (sandbox.root().join("run/bundle.pem"), Path::new(SYSTEM_CERTIFICATES).join("ca-certificates.crt"));
        fs::write(&bundle, [fs::read(system).unwrap(), fs::read(&front.authority).unwrap()].concat()).unwrap();
        let (sandbox, keyring) = match who {
            Who::Ours => (
                sandbox.clone().env("SSL_CERT_FILE", bundle).env("SSL_CERT_DIR", SYSTEM_CERTIFICATES),
                Some(Keyring::start(&sandbox).await),
            ),
            Who::Baseline => (sandbox.env("NODE_EXTRA_CA_CERTS", &front.authority), None),
        };
        let adapter = TestAdapter::answering(&"一句普通的回答。An ordinary answer. ".repeat(8)).await;
        let contender = Self { platform, sandbox, who, adapter, front, _keyring: keyring };
        contender.pair(AGENT).await;
        contender
    }

    pub async fn pair(&self, agent_id: &str) {
        self.spawn(&["pair", &self.platform.issue_code(agent_id), "--api-base", &self.front.origin]).wait().await.ok();
        self.spawn(&["executor", "set", "http", "--url", &self.adapter.url()]).wait().await.ok();
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        if self.who == Who::Ours {
            return self.sandbox.spawn(arguments);
        }
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("baseline-runtime.mjs");
        Running::start(self.sandbox.command(node()).arg(script).args(arguments))
    }

    pub async fn online(&self) -> Running {
        let runtime = self.spawn(&["start"]);
        self.more(Route::Pull, 1).await;
        runtime
    }

    pub async fn more(&self, route: Route, count: usize) {
        let goal = self.platform.count(route) + count;
        within("a request", self.platform.wait_until(|platform| platform.count(route) >= goal)).await;
    }

    /// Queues a backlog and waits until all of it has completed.
    pub async fn work_off(&self, tasks: usize) {
        let ids: Vec<_> =
            (0..tasks).map(|_| self.platform.enqueue(AGENT, NewTask::new("请回答一个普通的问题。"))).collect();
        for id in ids {
            assert_eq!(within("a task's end", self.platform.ended(&id)).await.state, TaskState::Completed);
        }
    }
}

fn node() -> PathBuf {
    let folders = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    folders.iter().map(|folder| folder.join("node")).find(|node| node.is_file()).expect("Node.js is on the PATH")
}
