//! An agent that is a batch file, in one of the folders where Windows installers put programs.

use std::fs;
use std::path::Path;

use a2a_local_platform::{LocalPlatform, NewTask, TaskState};
use a2a_tests::{Sandbox, eventually, within};

/// It answers, unless the workspace holds `hang`. Then it leaves a descendant that has `held` open.
const CLAUDE: &str = r#"@echo off
if "%~1"=="--version" goto version
if "%~1"=="--help" goto version
if exist hang goto hang
echo {"type":"result","subtype":"success","is_error":false,"result":"from a batch file","session_id":"s1"}
exit /b 0
:version
echo 2.1.358
exit /b 0
:hang
cmd /c "ping -n 600 127.0.0.1 > held"
"#;

#[tokio::test]
async fn an_agent_is_found_off_the_path_and_its_descendants_end_with_a_task_or_the_runtime() {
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
    platform.enqueue("ag_1", NewTask::new("hang"));
    eventually("the second descendant's start", || is_open(&held)).await;
    runtime.kill().wait().await;
    eventually("the descendant's end after a crash", || !is_open(&held)).await;
}

fn is_open(file: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;

    file.exists() && fs::OpenOptions::new().read(true).share_mode(0).open(file).is_err()
}
