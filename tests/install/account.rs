//! What an installer or the user changes in the Windows account while the runtime runs.

use std::{env, fs};

use a2a_local_platform::NewTask;
use a2a_tests::within;
use windows_registry::{CURRENT_USER, LOCAL_MACHINE};

use crate::windows::paired;

const INSTALLED_LATER: &str = "@echo off\r
if \"%A2A_OUTPUT_DIR%\"==\"\" (echo 2.1.358 & exit /b 0)\r
echo {\"type\":\"result\",\"subtype\":\"success\",\"result\":\"model %ANTHROPIC_MODEL%\"}\r
";

#[tokio::test]
#[ignore = "it changes the registry, so only the cross-check runs it, under Wine"]
async fn an_agent_installed_and_a_variable_set_after_the_start_are_found() {
    let (sandbox, platform) = paired().await;
    // Only a process that has the account's own home follows its variables.
    let home = sandbox.a2a_home();
    let sandbox = sandbox.env("A2A_HOME", home).env("USERPROFILE", env::var_os("USERPROFILE").unwrap());
    let answer = async || within("the task's end", platform.ended(&platform.enqueue("ag_1", NewTask::new("hi")))).await;
    let _runtime = sandbox.spawn(["start"]);
    assert_eq!(answer().await.text(), "from a batch file");

    // The machine's PATH, since Wine leaves the user's out.
    let of_machine = LOCAL_MACHINE.create(r"System\CurrentControlSet\Control\Session Manager\Environment").unwrap();
    let (of_user, path) = (CURRENT_USER.create("Environment").unwrap(), of_machine.get_string("Path").unwrap());
    let folder = sandbox.root().join("新装");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("claude.cmd"), INSTALLED_LATER).unwrap();
    of_machine.set_expand_string("Path", format!("{path};{}", folder.display())).unwrap();
    of_user.set_string("ANTHROPIC_MODEL", "set-later").unwrap();
    fs::remove_dir_all(sandbox.root().join("R&D 数据/npm")).unwrap();

    let task = answer().await;

    of_machine.set_expand_string("Path", path).unwrap();
    of_user.remove_value("ANTHROPIC_MODEL").unwrap();
    assert_eq!((task.reason.clone(), task.text()), (None, "model set-later".into()));
}
