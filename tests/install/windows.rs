//! An agent that is a batch file, in one of the folders where Windows installers put programs.

use std::fs;
use std::path::Path;
use std::process::Command;

use a2a_local_platform::{LocalPlatform, NewTask, TaskState};
use a2a_tests::{Running, Sandbox, built_program, eventually, within};
use serde_json::Value;

/// It answers once the workspace holds no `wait`. With `hang` there, it leaves a descendant that has `held` open.
const CLAUDE: &str = r#"@echo off
if "%~1"=="--version" goto version
if "%~1"=="--help" goto version
if exist hang goto hang
echo run>> runs
:wait
if not exist wait goto answer
ping -n 2 127.0.0.1 > nul
goto wait
:answer
echo {"type":"result","subtype":"success","is_error":false,"result":"from a batch file","session_id":"s1"}
exit /b 0
:version
echo 2.1.358
exit /b 0
:hang
cmd /c "ping -n 600 127.0.0.1 > held"
"#;

pub async fn paired() -> (Sandbox, LocalPlatform) {
    let (sandbox, platform) = (Sandbox::new(), LocalPlatform::start().await.unwrap());
    let app_data = sandbox.root().join("R&D 数据");
    // The usual folders all lie under variables that the sandbox sets or leaves out.
    let sandbox = sandbox.env("A2A_DISCOVERY", "").env("APPDATA", &app_data).env("PATHEXT", ".EXE;.CMD");
    let npm = app_data.join("npm");
    fs::create_dir_all(&npm).unwrap();
    fs::write(npm.join("claude.cmd"), CLAUDE.replace('\n', "\r\n")).unwrap();
    // npm leaves this for Git Bash.
    fs::write(npm.join("claude"), "#!/bin/sh\n").unwrap();
    sandbox.pair(&platform, "ag_1").await;
    sandbox.run(["executor", "set", "claude_cli", "--cwd", sandbox.workspace().to_str().unwrap()]).await.ok();
    (sandbox, platform)
}

#[tokio::test]
async fn an_agent_is_found_off_the_path_and_its_descendants_end_with_a_task_or_its_supervisor() {
    let (sandbox, platform) = paired().await;
    let mut runtime = sandbox.spawn(["start"]);
    let ended = async |task: &str| within("the task's end", platform.ended(task)).await;

    let answered = ended(&platform.enqueue("ag_1", NewTask::new("hello & echo %PATH%"))).await;
    assert_eq!((answered.reason.clone(), answered.text()), (None, "from a batch file".into()));

    fs::write(sandbox.workspace().join("hang"), "").unwrap();
    let held = sandbox.workspace().join("held");
    let cancelled = platform.enqueue("ag_1", NewTask::new("hang"));
    eventually("the descendant's start", || is_open(&held)).await;
    sandbox.run(["cancel", &cancelled]).await.ok();
    assert_eq!(ended(&cancelled).await.state, TaskState::Failed);
    eventually("the descendant's end after a cancel", || !is_open(&held)).await;

    fs::remove_file(&held).unwrap();
    let taken_up = platform.enqueue("ag_1", NewTask::new("hang"));
    eventually("the second descendant's start", || is_open(&held)).await;
    runtime.kill().wait().await;
    runtime = sandbox.spawn(["start"]);
    runtime.wait_for_output("is taken up").await;
    assert!(is_open(&held));
    sandbox.run(["cancel", &taken_up]).await.ok();
    assert!(ended(&taken_up).await.reason.unwrap().contains("cancelled"));
    eventually("the descendant's end after the second cancel", || !is_open(&held)).await;

    fs::remove_file(&held).unwrap();
    let orphaned = platform.enqueue("ag_1", NewTask::new("hang"));
    eventually("the third descendant's start", || is_open(&held)).await;
    runtime.kill().wait().await;
    let events =
        sandbox.files_containing(r#"{"header":"#).into_iter().find(|file| file.to_str().unwrap().contains(&orphaned));
    let header: Value =
        serde_json::from_str(fs::read_to_string(events.unwrap()).unwrap().lines().next().unwrap()).unwrap();
    let supervisor = header["header"]["supervisor"]["noted"][0]["pid"].to_string();
    assert!(Command::new("taskkill").args(["/F", "/PID", &supervisor]).status().unwrap().success());
    eventually("the descendant's end with its supervisor", || !is_open(&held)).await;
    let _runtime = sandbox.spawn(["start"]);
    assert!(ended(&orphaned).await.reason.unwrap().contains("interrupted"));
}

#[tokio::test]
async fn a_run_outlives_the_runtime_and_is_delivered_once() {
    let (sandbox, platform) = paired().await;
    let [wait, runs] = ["wait", "runs"].map(|name| sandbox.workspace().join(name));
    let mut runtime = sandbox.spawn(["start"]);
    for has_ended_meanwhile in [false, true] {
        fs::write(&wait, "").unwrap();
        let id = platform.enqueue("ag_1", NewTask::new("hi"));
        eventually("the agent's start", || runs.exists()).await;

        runtime.kill().wait().await;
        if has_ended_meanwhile {
            fs::remove_file(&wait).unwrap();
            eventually("the run's end", || !sandbox.files_containing(r#"{"ending":"#).is_empty()).await;
        }
        runtime = sandbox.spawn(["start"]);
        runtime.wait_for_output("is taken up").await;
        fs::remove_file(&wait).ok();

        assert_eq!(within("the task's end", platform.ended(&id)).await.text(), "from a batch file");
        assert_eq!(fs::read_to_string(&runs).unwrap().lines().count(), 1);
        assert!(sandbox.files_containing(r#"{"header":"#).is_empty());
        fs::remove_file(&runs).unwrap();
    }
}

#[tokio::test]
async fn the_service_is_restarted_from_a_new_file_under_a_run_and_can_still_be_stopped() {
    let (sandbox, platform) = paired().await;
    let [wait, runs] = ["wait", "runs"].map(|name| sandbox.workspace().join(name));
    let program = sandbox.root().join("a2a-runtime.exe");
    let install = || fs::copy(built_program("a2a-runtime"), &program).unwrap();
    install();
    let mut service = Running::start(sandbox.command(&program).args(["service", "run"]).arg(sandbox.a2a_home()));
    fs::write(&wait, "").unwrap();
    let id = platform.enqueue("ag_1", NewTask::new("hi"));
    eventually("the agent's start", || runs.exists()).await;
    // A running program's file cannot be replaced, only renamed.
    fs::rename(&program, program.with_extension("old")).unwrap();
    install();

    sandbox.run(["restart"]).await.ok();

    let holder = sandbox.run(["status", "--json"]).await.json()["holder"]["pid"].take();
    assert!(holder.is_number() && holder != service.pid(), "{holder}");
    assert!(service.is_running(), "Task Scheduler would take the service for ended");
    fs::remove_file(&wait).unwrap();
    assert_eq!(within("the task's end", platform.ended(&id)).await.text(), "from a batch file");
    assert_eq!(fs::read_to_string(&runs).unwrap().lines().count(), 1);
    fs::write(sandbox.a2a_home().join("state/control/service.stop"), "").unwrap();
    service.wait().await.ok();
}

fn is_open(file: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    file.exists() && fs::OpenOptions::new().read(true).share_mode(0).open(file).is_err()
}
