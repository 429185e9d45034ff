//! `update`, on a copy of the program, from a release host on loopback.

use std::fs;
use std::path::PathBuf;

use a2a_tests::{Output, Releases, Running, Sandbox};
use serde_json::json;

const INSTALLED: &str = env!("CARGO_PKG_VERSION");
const CLI: &str = "a2a-runtime";

struct Copy {
    releases: Releases,
    sandbox: Sandbox,
    program: PathBuf,
}

impl Copy {
    async fn in_folder(folder: &str, sandbox: Sandbox) -> Self {
        let releases = Releases::start().await;
        let sandbox = releases.trusted_by(sandbox);
        Self { program: Releases::install(&sandbox, CLI, folder).await, releases, sandbox }
    }

    fn start(&self, command: &str) -> Running {
        Running::start(self.sandbox.command(&self.program).args(command.split(' ')))
    }

    async fn run(&self, command: &str) -> Output {
        self.start(command).wait().await
    }

    fn publish(&self, version: &str) {
        self.releases.publish(version, &[(CLI, &Releases::next_release_of(CLI))]);
    }

    async fn refuses(&self, why: &str) {
        self.run("update").await.fails().says(why);
        assert!(!Releases::is_of_the_next_release(&self.program));
        assert_eq!(fs::read_dir(self.program.parent().unwrap()).unwrap().count(), 1);
        self.run("--version").await.ok().says(INSTALLED);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_running_command_line_is_updated_while_claude_code_works_on() {
    use a2a_local_platform::NewTask;
    use a2a_tests::{ScriptedModel, eventually};

    use crate::scene::{AGENT, Scene};

    let model = ScriptedModel::start().await;
    let copy = Copy::in_folder("我的 程序", Sandbox::new().with_claude(&model)).await;
    let (scene, workspace) = (Scene::within(copy.sandbox.clone()).await, copy.sandbox.workspace());
    scene.sandbox.pair(&scene.platform, AGENT).await;
    scene.run(&format!("executor set claude_cli --access shell --cwd {}", workspace.display())).await.ok();
    let runtime = copy.start("start");
    let wait = json!({"command": "echo run >> runs; until test -e go; do sleep 0.1; done"});
    let id = scene.platform.enqueue(AGENT, NewTask::new(format!("[[tool Bash {wait}]][[say 完成]]")));
    eventually("the agent's command", || workspace.join("runs").exists()).await;
    let runs_the_next_release = || Releases::is_of_the_next_release(format!("/proc/{}/exe", runtime.pid()));
    copy.publish("99.0.0");

    copy.run("update --check").await.ok().says("99.0.0");
    assert_eq!(
        copy.run("update --check --json").await.ok().json(),
        json!({"installed": INSTALLED, "available": "99.0.0"})
    );
    assert!(!Releases::is_of_the_next_release(&copy.program) && !runs_the_next_release());
    copy.run("update").await.ok().says("Installed version 99.0.0").says("Restarted a2a-runtime");

    assert!(runs_the_next_release());
    fs::write(workspace.join("go"), "").unwrap();
    assert_eq!(scene.ended(&id).await.text(), "完成");
    assert_eq!(fs::read_to_string(workspace.join("runs")).unwrap(), "run\n");
    assert_eq!(scene.ended(&scene.send("[[say 下一个]]")).await.text(), "下一个");
}

#[tokio::test]
async fn a_release_that_is_not_whole_newer_and_ours_changes_nothing_and_the_next_good_one_installs() {
    let copy = Copy::in_folder("bin", Sandbox::new()).await;
    let (releases, small): (_, &[(&str, &[u8])]) = (&copy.releases, &[(CLI, b"a program for another system")]);
    copy.refuses("HTTP 404").await;
    releases.publish_as_a_stranger("99.0.0", small);
    copy.refuses("latest.json does not have the publisher's signature").await;

    releases.publish(INSTALLED, small);
    copy.run("update").await.ok().says("is the latest");
    assert_eq!(copy.run("update --check --json").await.ok().json()["available"], json!(null));
    releases.publish("0.0.1", small);
    copy.refuses("older than the installed").await;
    let manifest = releases.file("latest.json");
    fs::write(&manifest, fs::read_to_string(&manifest).unwrap().replacen("0.0.1", "99.0.0", 1)).unwrap();
    copy.refuses("latest.json does not have the publisher's signature").await;

    releases.publish("98.0.0", &[("other.dmg", b"")]);
    copy.refuses("has no file for").await;
    releases.publish("99.0.0", small);
    copy.refuses("does not start on this computer").await;
    releases.hang_up_on_packages(true);
    copy.refuses("Nothing has been changed").await;
    releases.hang_up_on_packages(false);
    let package = releases.file("a2a-runtime-99.0.0");
    for (content, why) in [
        ("a program for", "was cut short"),
        ("a program for another SYSTEM", "does not have the publisher's signature"),
        ("a program for another system, and more", "does not have the publisher's signature"),
    ] {
        fs::write(&package, content).unwrap();
        copy.refuses(why).await;
    }

    copy.publish("99.0.0");
    releases.hang_up_on_packages(true);
    copy.refuses("was cut short").await;
    releases.hang_up_on_packages(false);
    copy.run("update").await.ok();
    assert!(Releases::is_of_the_next_release(&copy.program));
    copy.run("--version").await.ok();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_leaves_the_installed_program_and_no_draft() {
    let copy = Copy::in_folder("bin", Sandbox::new()).await;
    copy.publish("99.0.0");
    let room = (copy.program.metadata().unwrap().len() * 3 / 2).to_string();
    let script = r#"cp bin/a2a-runtime small; small/a2a-runtime update; ls -A small; small/a2a-runtime --version"#;
    let mut bwrap = copy.sandbox.command("bwrap");
    bwrap
        .args(["--die-with-parent", "--dev-bind", "/", "/", "--size", &room, "--tmpfs"])
        .arg(copy.sandbox.root().join("small"));

    let output = Running::start(bwrap.args(["sh", "-c", script]).current_dir(copy.sandbox.root())).wait().await;

    let output = output.ok().says("No space left").says("Free some disk space");
    assert_eq!(output.stdout, format!("{CLI}\n{CLI} {INSTALLED}\n"));
}

#[tokio::test]
async fn a_copy_of_cargos_is_told_its_command_with_updates_on_or_off() {
    let mut copy = Copy::in_folder("cargo/bin", Sandbox::new()).await;
    let installs = json!({"installs": {format!("{CLI} {INSTALLED} (git+https://git.example/a2a#0a1b)"): {}}});
    fs::write(copy.sandbox.root().join("cargo/.crates2.json"), installs.to_string()).unwrap();
    let command = "cargo install --locked --git 'https://git.example/a2a' a2a-runtime";
    copy.releases.publish("99.0.0", &[(CLI, b"never fetched")]);
    copy.refuses(command).await;

    copy.sandbox = copy.sandbox.env("A2A_UPDATE_KEY", "");
    copy.refuses(command).await;
    copy.run("update --check").await.fails().says("Updates are off");
}

#[tokio::test]
async fn a_copy_inside_the_app_is_left_to_the_app() {
    let copy = Copy::in_folder("A2A Runtime.app/Contents/MacOS", Sandbox::new()).await;
    copy.releases.publish("99.0.0", &[(CLI, b"never fetched")]);
    copy.refuses("part of the app").await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_packaged_copy_gets_the_verified_package_and_the_command_for_it() {
    let copy = Copy::in_folder("bin", Sandbox::new()).await;
    let owner = copy.sandbox.script("tools/dpkg-query", r#"[ "$2" = /usr/local/a2a-runtime ]"#).await;
    let sandbox = copy.sandbox.clone().with_path(owner.parent().unwrap());
    copy.releases.publish("99.0.0", &[(CLI, b"never fetched"), ("a2a-runtime_99.0.0_amd64.deb", b"the package")]);
    let mut bwrap = sandbox.command("bwrap");
    bwrap
        .args(["--die-with-parent", "--dev-bind", "/", "/", "--bind"])
        .args([copy.program.parent().unwrap(), "/usr/local".as_ref()]);

    let output = Running::start(bwrap.args(["/usr/local/a2a-runtime", "update"])).wait().await;

    let package = sandbox.a2a_home().join("state/update/a2a-runtime-99.0.0.deb");
    output.fails().says(&format!("sudo apt install '{}' && a2a-runtime restart", package.display()));
    assert_eq!(fs::read(package).unwrap(), b"the package");
    assert!(!Releases::is_of_the_next_release(&copy.program));
}
