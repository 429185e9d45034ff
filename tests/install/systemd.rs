//! `systemctl` and `loginctl` are stand-ins, so nothing is installed on the machine. `systemd-analyze` is the real one.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use a2a_local_platform::LocalPlatform;
use a2a_tests::{Keyring, Running, Sandbox, built_program};

#[tokio::test]
async fn systemd_reads_awkward_paths_in_the_unit_as_they_were_meant() {
    let (sandbox, platform) = (with_tools("", "echo Linger=yes").await, LocalPlatform::start().await.unwrap());
    let (folder, home) = (sandbox.root().join("R&D 100%h $HOME 程序"), sandbox.root().join(r#"数据 %h "a" \ $HOME"#));
    let sandbox = sandbox.env("A2A_HOME", &home).env("A2A_DISCOVERY", "");
    sandbox.pair(&platform, "ag_1").await;
    fs::create_dir(&folder).unwrap();
    Running::start(sandbox.command("cp").arg(built_program("a2a-runtime")).arg(&folder)).wait().await.ok();

    let mut install = Running::start(sandbox.command(folder.join("a2a-runtime")).args(["service", "install"]));

    assert_eq!(install.wait().await.ok().stderr, "");
    assert_eq!(calls(&sandbox), "daemon-reload daemon-reload enable restart");
    let mut verify = sandbox.command("systemd-analyze");
    verify.args(["--user", "verify"]).arg(unit_file(&sandbox));
    // A line that it does not understand only gets a warning.
    let complaints = Running::start(&mut verify).wait().await.ok().stderr;
    assert!(!complaints.contains("a2a-runtime"), "{complaints}");
    let understood = Running::start(verify.env("SYSTEMD_LOG_LEVEL", "debug")).wait().await;
    let understood = understood.says(&format!("Environment: A2A_HOME={}\n", home.display()));
    understood.says("KillMode: process").says("TimeoutStopSec: 45s").says("Restart: always");

    fs::remove_dir_all(folder).unwrap();
    Running::start(&mut verify).wait().await.fails().says("R&D 100%h $HOME 程序/a2a-runtime is not executable");
}

#[tokio::test]
async fn installing_warns_of_a_logout_and_a_locked_keychain_and_keeps_the_proxy_private() {
    let (sandbox, platform) = (with_tools("", "echo Linger=no").await, LocalPlatform::start().await.unwrap());
    let _keyring = Keyring::start(&sandbox).await;
    sandbox.run(["pair", &platform.issue_code("ag_1"), "--api-base", &platform.api_base()]).await.ok();
    let sandbox = sandbox.env("HTTPS_PROXY", "http://me:hunter2@localhost:7890");

    let output = sandbox.run(["service", "install"]).await.ok();

    assert!(!output.to_string().contains("hunter2"), "{output}");
    output.says("loginctl enable-linger").says("token move file --profile ag_1/").says("HTTPS_PROXY");
    assert_eq!(sandbox.files_containing("hunter2"), [unit_file(&sandbox)]);
    assert_eq!(unit_file(&sandbox).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[tokio::test]
async fn removing_stops_the_service_keeps_the_pairing_and_can_be_repeated() {
    let (sandbox, platform) = (with_tools("", "").await, LocalPlatform::start().await.unwrap());
    sandbox.pair(&platform, "ag_1").await;
    sandbox.run(["service", "install"]).await.ok();

    sandbox.run(["service", "remove"]).await.ok().says("removed");
    sandbox.run(["service", "remove"]).await.ok().says("No service");

    assert!(calls(&sandbox).ends_with("restart daemon-reload disable daemon-reload"));
    assert!(!unit_file(&sandbox).exists());
    sandbox.run(["profiles", "list"]).await.ok().says("ag_1");
}

#[tokio::test]
async fn nothing_is_written_without_a_pairing_or_a_user_session() {
    let sandbox = with_tools("echo 'Failed to connect to bus: No medium found' >&2; exit 1", "").await;
    sandbox.run(["service", "install"]).await.fails().says("a2a-runtime pair CODE");

    sandbox.pair(&LocalPlatform::start().await.unwrap(), "ag_1").await;
    sandbox.run(["service", "install"]).await.fails().says("No medium found").says("not through su or sudo");
    sandbox
        .clone()
        .env("LANG", "zh_CN.UTF-8")
        .run(["service", "install"])
        .await
        .fails()
        .says("无法连接当前用户的 systemd");
    fs::remove_file(sandbox.root().join("tools/systemctl")).unwrap();
    sandbox.run(["service", "install"]).await.fails().says("Where there is no systemd");

    assert!(!unit_file(&sandbox).exists());
}

#[tokio::test]
async fn the_service_updates_the_unit_of_the_first_release_and_keeps_the_owners_edits() {
    let (sandbox, platform) = (with_tools("", "").await, LocalPlatform::start().await.unwrap());
    sandbox.pair(&platform, "ag_1").await;
    let released = include_str!("../fixtures/service-1/a2a-runtime.service");
    let own = released.replace("/home/user/.a2a", sandbox.a2a_home().to_str().unwrap());
    let edited = own.replace("RestartSec=15\n", "RestartSec=3\n# Mine.\nNice=5\n");
    let (dotfile, unit) = (sandbox.home().join("dotfile"), unit_file(&sandbox));
    fs::create_dir_all(unit.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(&dotfile, &unit).unwrap();
    let after_a_start = async |before: &str| {
        fs::write(&dotfile, before).unwrap();
        let mut service = sandbox.spawn(["start", "--all"]);
        service.wait_for_output("Running").await;
        service.terminate().wait().await.ok();
        fs::read_to_string(&dotfile).unwrap()
    };

    let updated = after_a_start(&edited).await;

    let others = |unit: &str| {
        unit.lines().filter(|line| !line.contains("KillMode") && !line.contains("their tasks")).collect::<String>()
    };
    assert!(updated.contains("\nKillMode=process\n") && !updated.contains("mixed"), "{updated}");
    assert_eq!(others(&updated), others(&edited));
    // As it is, of another home, and with the owner's own choice.
    for unit in [&updated, released, &updated.replace("=process", "=mixed")] {
        assert_eq!(after_a_start(unit).await, unit);
    }
    assert_eq!(calls(&sandbox), "daemon-reload");
}

async fn with_tools(systemctl: &str, loginctl: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let folder = sandbox.root().join("tools");
    let systemctl = format!("[ \"$1\" = --user ] || exit 1\necho \"$2\" >> ~/calls\n{systemctl}");
    sandbox.script(folder.join("systemctl"), &systemctl).await;
    sandbox.script(folder.join("loginctl"), loginctl).await;
    sandbox.with_path(folder)
}

fn calls(sandbox: &Sandbox) -> String {
    fs::read_to_string(sandbox.home().join("calls")).unwrap().trim().replace('\n', " ")
}

fn unit_file(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".config/systemd/user/a2a-runtime.service")
}
