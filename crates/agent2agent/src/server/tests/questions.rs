//! Tasks that wait for their caller's answer.

use jiff::Timestamp;

use super::*;
use crate::server::limits::{KEEP_FOR, UNFINISHED_PER_PEER};
use crate::server::store_turn;

fn id_of(task: &Value) -> Value {
    json!({"id": task["id"]})
}

#[tokio::test]
async fn the_next_message_continues_the_task_by_its_id_or_by_its_context_alone() {
    let rig = Rig::start(Settings::default()).await;
    let asking = rig.caller.send(message_in("c", "ask")).await;
    assert_eq!((state(&asking), status_text(&asking), asking.get("artifacts")), ("INPUT_REQUIRED", "Which?", None));

    let again = rig.caller.send(reply_to(&asking, "ask")).await;
    assert_eq!((state(&again), &again["id"], &again["contextId"]), ("INPUT_REQUIRED", &asking["id"], &json!("c")));
    assert_ne!(again["status"]["message"]["messageId"], asking["status"]["message"]["messageId"]);

    let reply = message_in("c", "red");
    let done = rig.caller.send(reply.clone()).await;
    assert_eq!((state(&done), answer(&done), &done["id"]), ("COMPLETED", "echo: red", &asking["id"]));
    assert_eq!((rig.caller.send(reply).await, rig.runs()), (done, 3));
    assert!(rig.agent.requests.lock().iter().all(|request| request.context_id == "c"));

    assert_eq!(rig.caller.call("SendMessage", reply_to(&asking, "more")).await, Err(-32004));
    assert_ne!(rig.caller.send(message_in("c", "more")).await["id"], asking["id"]);
}

#[tokio::test]
async fn a_draft_comes_with_its_question_and_its_file_stays_with_the_task() {
    let rig = Rig::start(Settings::default()).await;
    let asking = rig.caller.send(message("draft")).await;
    assert_eq!((answer(&asking), status_text(&asking)), ("A draft.\n\nWhich?", "Which?"));

    let done = rig.caller.send(reply_to(&asking, "red")).await;
    assert_eq!((answer(&done), &done["artifacts"][1]), ("echo: red", &asking["artifacts"][1]));
    assert_eq!(done["artifacts"][1]["name"], "图.png");

    let asking = rig.caller.send(message("draft")).await;
    let rewritten = rig.caller.send(reply_to(&asking, "file")).await;
    assert_eq!(rewritten["artifacts"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_reply_that_cannot_be_taken_leaves_the_question_open() {
    let rig = Rig::start(with_peers(&["alice", "bob"])).await;
    let (alice, bob) = (rig.as_peer("alice"), rig.as_peer("bob"));
    let asking = alice.send(message_in("c", "ask")).await;

    let mut elsewhere = reply_to(&asking, "red");
    elsewhere["message"]["contextId"] = "other".into();
    assert_eq!(alice.call("SendMessage", elsewhere).await, Err(-32602));
    assert_eq!(bob.call("SendMessage", reply_to(&asking, "red")).await, Err(-32001));
    assert_ne!(bob.send(message_in("c", "red")).await["id"], asking["id"]);
    rig.agent.is_paused.store(true, SeqCst);
    let reply = reply_to(&asking, "red");
    assert_eq!(state(&alice.send(reply.clone()).await), "REJECTED");
    assert_eq!(alice.call("GetTask", id_of(&asking)).await.unwrap(), asking);

    rig.agent.is_paused.store(false, SeqCst);
    assert_eq!(answer(&alice.send(reply).await), "echo: red");
}

#[tokio::test]
async fn a_task_at_work_takes_no_second_reply() {
    let rig = Rig::start(Settings::default()).await;
    let asking = rig.caller.send(message("ask")).await;
    rig.caller.begin(reply_to(&asking, "wait")).await;
    assert_eq!(rig.caller.call("SendMessage", reply_to(&asking, "red")).await, Err(-32004));
}

#[tokio::test]
async fn a_stream_ends_at_the_question_and_a_subscription_made_then_sees_the_next_turn() {
    let rig = Rig::start(Settings::default()).await;
    let events = results(&soon(rig.caller.open("message/stream", message("ask")).await.text()).await.unwrap());
    let last = events.last().unwrap();
    assert_eq!((state(last), &last["final"]), ("input-required", &json!(true)));

    let subscription = rig.caller.open("SubscribeToTask", id_of(&events[0])).await;
    rig.caller.send(reply_to(&events[0], "red")).await;
    let events = results(&soon(subscription.text()).await.unwrap());
    assert_eq!(state(&events[0]["task"]), "INPUT_REQUIRED");
    assert!(events.iter().any(|event| event["artifactUpdate"]["artifact"]["parts"][0]["text"] == "echo: red"));
    assert_eq!(state(&events.last().unwrap()["statusUpdate"]), "COMPLETED");
}

#[tokio::test]
async fn a_waiting_task_can_be_cancelled() {
    let rig = Rig::start(Settings::default()).await;
    let asking = rig.caller.send(message("ask")).await;
    let subscription = rig.caller.open("SubscribeToTask", id_of(&asking)).await;

    assert_eq!(state(&rig.caller.call("CancelTask", id_of(&asking)).await.unwrap()), "CANCELED");

    assert!(soon(subscription.text()).await.unwrap().contains("TASK_STATE_CANCELED"));
    assert_eq!(rig.caller.call("SendMessage", reply_to(&asking, "red")).await, Err(-32004));
}

#[tokio::test]
async fn a_question_outlives_a_restart_and_a_crash_in_the_next_turn_does_not_pass_it_off_as_the_answer() {
    let rig = Rig::start(Settings::default()).await;
    let asking = rig.caller.send(message("draft")).await;
    let rig = rig.restart(Settings::default()).await;
    assert_eq!(rig.caller.call("GetTask", id_of(&asking)).await.unwrap(), asking);

    rig.caller.begin(reply_to(&asking, "wait")).await;
    rig.has_run(1).await;
    let (cut_short, stored_ahead) = (rig.copy_folder(), rig.copy_folder());
    let turn_id = rig.agent.turn_ids.lock()[0].clone();
    store_turn(stored_ahead.path(), &turn_id, &question("And the size?", "And the size?")).unwrap();

    let task_in = async |folder| {
        let rig = Rig::start_in(folder, Settings::default()).await;
        rig.caller.call("GetTask", id_of(&asking)).await.unwrap()
    };
    assert_eq!(state(&task_in(cut_short).await), "FAILED");
    let recovered = task_in(stored_ahead).await;
    assert_eq!((state(&recovered), status_text(&recovered)), ("INPUT_REQUIRED", "And the size?"));
}

#[tokio::test]
async fn unanswered_questions_take_no_room_from_work_and_are_swept_with_all_their_turns() {
    let rig = Rig::start(Settings::default()).await;
    for _ in 0..UNFINISHED_PER_PEER {
        let asking = rig.caller.send(message("draft")).await;
        rig.caller.send(reply_to(&asking, "ask")).await;
    }
    assert_eq!(state(&rig.caller.send(message("hi")).await), "COMPLETED");

    let rig = rig.restart(Settings::default()).await;
    rig.server.shared.registry.sweep(Timestamp::now() + KEEP_FOR * 2).await;
    assert_eq!(file_names(rig.folder.path()), [""; 0]);
}
