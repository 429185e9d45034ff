use std::fs;

use jiff::Timestamp;

use super::*;
use crate::model::State;
use crate::server::limits::{KEEP_FOR, KEPT_BYTES_PER_PEER, KEPT_PER_PEER};
use crate::server::record::{Owner, Record};
use crate::server::{StartError, sweep};

#[tokio::test]
async fn a_result_and_its_message_id_outlive_a_restart() {
    let rig = Rig::start(Settings::default()).await;
    let params = message("file");
    let task = rig.caller.send(params.clone()).await;
    let rig = rig.restart(Settings::default()).await;
    assert_eq!(rig.caller.call("GetTask", json!({"id": task["id"]})).await.as_ref(), Ok(&task));
    assert_eq!((rig.caller.send(params).await, rig.runs()), (task, 0));
}

#[tokio::test]
async fn work_cut_short_by_a_crash_is_failed_and_never_run_again() {
    let rig = Rig::start(Settings::default()).await;
    let params = message("wait");
    rig.caller.begin(params.clone()).await;
    let rig = Rig::start_in(rig.copy_folder(), Settings::default()).await;
    let task = rig.caller.send(params).await;
    assert_eq!((state(&task), rig.runs()), ("FAILED", 0));
    assert!(status_text(&task).starts_with("Interrupted"));
}

#[tokio::test]
async fn a_crash_between_the_answer_and_its_record_loses_nothing() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("wait")).await;
    let crashed = rig.copy_folder();
    rig.release();
    rig.caller.ended(&id).await;
    let name = format!("{}.answer", id["id"].as_str().unwrap());
    fs::copy(rig.folder.path().join(&name), crashed.path().join(name)).unwrap();
    fs::write(crashed.path().join(".draft-x"), "{").unwrap();
    fs::write(crashed.path().join("damaged.json"), "{").unwrap();

    let rig = Rig::start_in(crashed, Settings::default()).await;
    assert_eq!(answer(&rig.caller.ended(&id).await), "echo: wait");
    assert!(!rig.folder.path().join(".draft-x").exists());
}

#[tokio::test]
async fn shutdown_stops_the_work_and_tells_those_who_wait() {
    let rig = Rig::start(Settings::default()).await;
    let stream = rig.caller.open("SendStreamingMessage", message("wait")).await;
    soon(rig.server.shutdown()).await;
    assert_eq!(rig.agent.stopped.load(SeqCst), 1);
    let events = results(&stream.text().await.unwrap());
    assert!(status_text(&events.last().unwrap()["statusUpdate"]).starts_with("Interrupted"));
}

#[tokio::test]
async fn a_second_start_on_the_same_port_leaves_running_tasks_alone() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("wait")).await;
    let path = rig.folder.path().join(format!("{}.json", id["id"].as_str().unwrap()));
    let before = fs::read(&path).unwrap();
    let config = Config { address: rig.server.address(), ..Config::new(rig.folder.path()) };
    assert!(matches!(Server::start(config, rig.agent.clone()).await, Err(StartError::Bind { .. })));
    assert_eq!(fs::read(path).unwrap(), before);
}

#[tokio::test]
async fn when_the_disk_fails_nothing_new_runs_and_a_result_is_kept_until_it_can_be_saved() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("wait")).await;
    fs::remove_dir_all(rig.folder.path()).unwrap();
    fs::write(rig.folder.path(), "in the folder's place").unwrap();
    assert_eq!(rig.caller.call("SendMessage", message("hi")).await, Err(-32603));
    rig.release();
    assert_eq!((answer(&rig.caller.ended(&id).await), rig.runs()), ("echo: wait", 1));

    fs::remove_file(rig.folder.path()).unwrap();
    let rig = rig.restart(Settings::default()).await;
    assert_eq!(answer(&rig.caller.ended(&id).await), "echo: wait");
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_user_can_read_the_store() {
    use std::os::unix::fs::PermissionsExt;

    let rig = Rig::start(Settings::default()).await;
    rig.caller.send(message("hi")).await;
    let mode = |name: &str| fs::metadata(rig.folder.path().join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode("."), 0o700);
    assert_eq!(file_names(rig.folder.path()).iter().map(|name| mode(name)).collect::<Vec<_>>(), [0o600; 2]);
}

#[tokio::test]
async fn the_sweep_takes_old_results_and_never_running_or_awaited_work() {
    let rig = Rig::start(Settings::default()).await;
    let old = rig.caller.send(message("hi")).await["id"].take();
    let awaited = rig.caller.send(message("hi")).await["id"].take();
    let rig = rig.restart(Settings::default()).await;
    let running = rig.caller.begin(message("wait")).await;
    let registry = &rig.server.shared.registry;
    let _watch = registry.watch(&Owner::default(), awaited.as_str().unwrap()).unwrap();

    registry.sweep(Timestamp::now() + KEEP_FOR / 2).await;
    assert!(rig.caller.call("GetTask", json!({"id": old})).await.is_ok());
    registry.sweep(Timestamp::now() + KEEP_FOR * 2).await;
    assert_eq!(rig.caller.call("GetTask", json!({"id": old})).await, Err(-32001));
    assert!(!file_names(rig.folder.path()).concat().contains(old.as_str().unwrap()));
    assert_eq!(answer(&rig.caller.call("GetTask", json!({"id": awaited})).await.unwrap()), "echo: hi");
    rig.release();
    assert_eq!(answer(&rig.caller.ended(&running).await), "echo: wait");
}

#[test]
fn a_peers_quota_drops_its_own_refusals_first_and_then_its_oldest_results() {
    let record = |peer: &str, second: usize| Record {
        id: format!("{peer}-{second}"),
        owner: Owner { peer: Some(peer.into()), tenant: None },
        context_id: "c".into(),
        message_id: Some("m".into()),
        reply_ids: Vec::new(),
        state: State::Completed,
        text: None,
        updated: Timestamp::from_second(second as i64).unwrap(),
        answer_bytes: 0,
        callbacks: Vec::new(),
    };
    let mut records: Vec<_> = (0..=KEPT_PER_PEER).map(|second| record("many", second)).collect();
    records.extend([
        Record { message_id: None, ..record("many", 5_000) },
        record("quiet", 0),
        record("large", 1),
        Record { answer_bytes: KEPT_BYTES_PER_PEER, ..record("large", 2) },
    ]);
    assert_eq!(
        sweep::choose(records.iter(), Timestamp::from_second(6_000).unwrap()),
        ["large-1", "many-0", "many-5000"]
    );
}
