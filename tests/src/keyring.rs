use std::fs;

use tokio::process::Command;

use crate::{Output, Running, Sandbox, eventually_async};

const SERVICE: &str = "a2a-runtime";
const BUS_NAME: &str = "org.freedesktop.secrets";
const PASSWORD: &str = "test";

/// A real, unlocked gnome-keyring on the sandbox's own session bus. It may be started while programs already run.
pub struct Keyring {
    daemon: Running,
    _bus: Running,
    sandbox: Sandbox,
}

impl Keyring {
    pub async fn start(sandbox: &Sandbox) -> Self {
        let bus = start_bus(sandbox).await;
        Self { daemon: start_daemon(sandbox).await, _bus: bus, sandbox: sandbox.clone() }
    }

    /// Every secret stored under the runtime's service name.
    pub async fn secrets(&self) -> Vec<String> {
        let mut found = String::new();
        // The search fails if an item goes while it runs.
        eventually_async("a search of the keyring", async || {
            let mut search = self.sandbox.command("secret-tool");
            let output = Running::start(search.args(["search", "--all", "service", SERVICE])).wait().await;
            found = output.stdout;
            output.code == 0
        })
        .await;
        found.lines().filter_map(|line| line.strip_prefix("secret = ")).map(str::to_owned).collect()
    }

    /// No dialog can open, so asking for a secret then fails as if the user had cancelled it.
    pub async fn lock(&self) {
        let mut call = self.sandbox.command("gdbus");
        call.args(["call", "--session", "--dest", BUS_NAME, "--object-path", "/org/freedesktop/secrets"]);
        call.args(["--method", "org.freedesktop.Secret.Service.Lock"]);
        run(call.arg("[objectpath '/org/freedesktop/secrets/collection/login']")).await;
    }

    /// Starts the daemon anew with the password, as logging in does. The secrets stay.
    pub async fn unlock(&mut self) {
        self.daemon.kill().wait().await;
        self.daemon = start_daemon(&self.sandbox).await;
    }

    /// The keyring stays on the bus and answers nothing.
    pub fn freeze(&mut self) {
        self.daemon.freeze();
    }

    pub fn thaw(&mut self) {
        self.daemon.thaw();
    }
}

/// The bus has no service folders, so it starts nothing by itself that could outlive the test.
async fn start_bus(sandbox: &Sandbox) -> Running {
    let address = sandbox.bus_address();
    let config = sandbox.root().join("run/bus.conf");
    let policy = r#"<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>"#;
    fs::write(&config, format!("<busconfig><type>session</type><listen>{address}</listen>{policy}</busconfig>"))
        .expect("the bus's configuration is written");
    let mut bus = Running::start(
        sandbox.command("dbus-daemon").args(["--nofork", "--print-address", "--config-file"]).arg(config),
    );
    bus.wait_for_output("guid=").await;
    bus
}

async fn start_daemon(sandbox: &Sandbox) -> Running {
    let mut command = sandbox.command("gnome-keyring-daemon");
    let daemon =
        Running::start_with_stdin(command.args(["--foreground", "--unlock", "--components=secrets"]), PASSWORD);
    run(sandbox.command("gdbus").args(["wait", "--session", BUS_NAME])).await;
    daemon
}

async fn run(command: &mut Command) -> Output {
    Running::start(command).wait().await.ok()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[tokio::test]
    async fn a_secret_is_kept_in_no_plain_file_and_is_withheld_while_locked_or_frozen() {
        let sandbox = Sandbox::new();
        let look_up = || Running::start(sandbox.command("secret-tool").args(["lookup", "service", SERVICE]));
        let mut keyring = Keyring::start(&sandbox).await;
        assert!(keyring.secrets().await.is_empty());

        let mut store = sandbox.command("secret-tool");
        Running::start_with_stdin(store.args(["store", "--label=x", "service", SERVICE]), "hunter2").wait().await.ok();
        assert_eq!(keyring.secrets().await, ["hunter2"]);
        assert!(sandbox.files_containing("hunter2").is_empty());

        keyring.lock().await;
        assert_eq!(look_up().wait().await.fails().stdout, "");
        keyring.unlock().await;

        keyring.freeze();
        let mut waiting = look_up();
        assert!(tokio::time::timeout(Duration::from_millis(500), waiting.wait()).await.is_err());
        keyring.thaw();
        assert_eq!(waiting.wait().await.ok().stdout, "hunter2");
    }
}
