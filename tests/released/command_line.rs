use a2a_tests::{Running, Sandbox, built_program};

use crate::list;

/// Exit code 1 is a command that was understood and found no profile. A mistake in the command line gives 2.
#[tokio::test]
async fn every_released_command_line_is_still_understood() {
    let mut refused = Vec::new();
    for line in list::read("command-lines.txt") {
        let output = Sandbox::new().run(line.split(' ')).await;
        if ![0, 1].contains(&output.code) {
            refused.push(format!("{line}: {output}"));
        }
    }
    assert!(refused.is_empty(), "{}", refused.join("\n"));
}

#[tokio::test]
async fn a_mistake_in_the_command_line_exits_with_2_even_before_help() {
    for line in ["nonsense", "status --nonsense", "service nonsense --help", "pair --env nonsense --help"] {
        assert_eq!(Sandbox::new().run(line.split(' ')).await.code, 2, "{line}");
    }
}

#[tokio::test]
async fn the_app_still_takes_its_released_flags() {
    let sandbox = Sandbox::new();
    for (line, code) in [("--hidden --help", 0), ("-h", 0), ("--version", 0), ("-V", 0), ("--nonsense --help", 2)] {
        let output = Running::start(sandbox.command(built_program("a2a-tray")).args(line.split(' '))).wait().await;
        assert_eq!(output.code, code, "{line}: {output}");
    }
}
