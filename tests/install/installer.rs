//! The installer's hooks, inside `stand-in.nsi`.

use std::fs;

use a2a_local_platform::NewTask;
use a2a_tests::{Running, eventually, eventually_async, within};
use windows_registry::CURRENT_USER;

use crate::windows::paired;

const RUN_VALUE: &str = "A2A Runtime";

#[tokio::test]
#[ignore = "it changes the user's registry, so only the cross-check runs it, under Wine"]
async fn an_upgrade_replaces_a_running_program_and_keeps_its_task_the_path_and_start_at_login() {
    let (sandbox, platform) = paired().await;
    let (installer, folder) = (std::env::var_os("A2A_TEST_INSTALLER").unwrap(), sandbox.root().join("应用 A2A"));
    let install = async |options: &str| {
        Running::start(sandbox.command(&installer).raw_arg(format!("{options} /D={}", folder.display()))).wait().await
    };
    let [variables, run] =
        ["Environment", r"Software\Microsoft\Windows\CurrentVersion\Run"].map(|key| CURRENT_USER.create(key).unwrap());
    let users_own = r"%USERPROFILE%\a folder of the user's;".repeat(40) + r"D:\last";
    variables.set_expand_string("Path", &users_own).unwrap();
    let with_ours = format!("{users_own};{}", folder.display());
    run.remove_value(RUN_VALUE).ok();

    install("").await.ok();
    assert_eq!((variables.get_string("Path").unwrap(), run.get_string(RUN_VALUE).ok()), (with_ours.clone(), None));

    let at_login = format!(r#""{}" --hidden"#, folder.join("a2a-tray.exe").display());
    run.set_string(RUN_VALUE, &at_login).unwrap();
    let [wait, runs] = ["wait", "runs"].map(|name| sandbox.workspace().join(name));
    let program = folder.join("a2a-runtime.exe");
    let mut service = Running::start(sandbox.command(&program).args(["service", "run"]).arg(sandbox.a2a_home()));
    fs::write(&wait, "").unwrap();
    let id = platform.enqueue("ag_1", NewTask::new("hi"));
    eventually("the agent's start", || runs.exists()).await;

    fs::write(folder.join("fail"), "").unwrap();
    install("/S").await.fails();
    assert!(program.exists());
    fs::remove_file(folder.join("fail")).unwrap();
    install("").await.ok();

    assert_eq!((variables.get_string("Path").unwrap(), run.get_string(RUN_VALUE).unwrap()), (with_ours, at_login));
    let is_restarted = async || {
        let holder = sandbox.run(["status", "--json"]).await.json()["holder"]["pid"].take();
        holder.is_number() && holder != service.pid()
    };
    eventually_async("the restart", is_restarted).await;
    fs::remove_file(&wait).unwrap();
    assert_eq!(within("the task's end", platform.ended(&id)).await.text(), "from a batch file");
    assert_eq!(fs::read_to_string(&runs).unwrap().lines().count(), 1);

    fs::write(sandbox.a2a_home().join("state/control/service.stop"), "").unwrap();
    service.wait().await.ok();
    Running::start(sandbox.command(folder.join("uninstall.exe")).arg("/S")).wait().await.ok();
    eventually("the uninstaller's end", || run.get_string(RUN_VALUE).is_err()).await;
    assert_eq!(variables.get_string("Path").unwrap(), users_own);
}
