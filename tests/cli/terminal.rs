use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use a2a_local_platform::{Route, TaskState};
use a2a_tests::{built_program, within};
use rustix::process::{Pid, Signal, kill_process};
use tokio::process::Child;

use crate::scene::Scene;

/// Starts the program on an output that is full, as a paused terminal's is. Reading the stream lets it flow again.
fn start_paused(scene: &Scene, arguments: &str) -> (Child, UnixStream) {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(b"\n").is_ok() {}
    writer.set_nonblocking(false).unwrap();
    let mut command = scene.sandbox.command(built_program("a2a-runtime"));
    command.args(arguments.split(' ')).stdout(OwnedFd::from(writer.try_clone().unwrap())).stderr(OwnedFd::from(writer));
    (command.kill_on_drop(true).spawn().unwrap(), reader)
}

async fn stop(program: &mut Child) {
    kill_process(Pid::from_raw(program.id().unwrap().cast_signed()).unwrap(), Signal::TERM).unwrap();
    assert!(within("the exit", program.wait()).await.unwrap().success());
}

#[tokio::test]
async fn a_paused_terminal_holds_up_no_task_no_heartbeat_and_no_exit() {
    for arguments in ["start", "serve --port 0"] {
        let scene = Scene::paired().await;
        let (mut program, _unread) = start_paused(&scene, arguments);

        assert_eq!(scene.ended(&scene.send("hi")).await.state, TaskState::Completed);
        scene.more(Route::Heartbeat, 3).await;
        let (mut second, _unread) = start_paused(&scene, "start");
        assert_eq!(within("the refusal", second.wait()).await.unwrap().code(), Some(1));
        stop(&mut program).await;
    }
}

#[tokio::test]
async fn a_terminal_that_reads_again_gets_the_lines_that_waited_and_the_last_ones() {
    let scene = Scene::paired().await;
    let (mut program, mut reader) = start_paused(&scene, "start");
    let id = scene.send("hi");
    scene.ledger_of(&id).await;

    let reading = std::thread::spawn(move || {
        let mut shown = String::new();
        reader.read_to_string(&mut shown).map(|_| shown)
    });
    stop(&mut program).await;

    let shown = reading.join().unwrap().unwrap();
    assert!(shown.contains(&format!("Task {id} completed")) && shown.contains("Stopping"), "{}", shown.trim());
}
