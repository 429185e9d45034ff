use super::*;
use crate::client::{Answer, Cancellation, Client, Ending, Event, Ticket};
use crate::server::limits::{CANCEL_GRACE, KEEPALIVE};
use crate::testing::{Flight, ask, completed, peer, skip};

#[tokio::test]
async fn the_card_serves_both_versions_and_can_be_cached() {
    let rig = Rig::start(with_peers(&["alice"])).await;
    let get = || rig.caller.http.get(rig.caller.url.join(".well-known/agent-card.json").unwrap());
    let response = get().send().await.unwrap();
    let headers = response.headers().clone();
    assert!(headers.contains_key("cache-control") && headers.contains_key("last-modified"));
    assert_eq!(get().header("if-none-match", &headers["etag"]).send().await.unwrap().status(), 304);

    let card: Value = response.json().await.unwrap();
    let interface = json!({"url": rig.caller.url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"});
    assert_eq!((&card["supportedInterfaces"][0], &card["url"]), (&interface, &interface["url"]));
    assert_eq!(card["security"], json!([{"bearer": []}]));

    let card: Value = get().header("a2a-version", "1.0").send().await.unwrap().json().await.unwrap();
    assert_eq!(card["securitySchemes"], json!({"bearer": {"httpAuthSecurityScheme": {"scheme": "bearer"}}}));
    assert_eq!(card.get("url"), None);
}

#[tokio::test]
async fn a_bare_curl_call_with_no_version_and_no_message_id_streams_an_answer() {
    let rig = Rig::start(Settings::default()).await;
    let params = json!({"message": {"role": "user", "parts": [{"text": "你好"}]}});
    let events = results(&rig.caller.open("SendStreamingMessage", params).await.text().await.unwrap());
    assert_eq!(state(&events[0]["task"]), "SUBMITTED");
    assert_eq!(events[1]["artifactUpdate"]["artifact"]["parts"], json!([{"text": "echo: 你好"}]));
    assert_eq!((state(&events[2]["statusUpdate"]), events.len()), ("COMPLETED", 3));
}

#[tokio::test]
async fn the_old_names_are_answered_in_the_old_shapes() {
    let rig = Rig::start(Settings::default()).await;
    let events = results(&rig.caller.open("message/stream", message("hi")).await.text().await.unwrap());
    let kinds: Vec<_> = events.iter().map(|event| event["kind"].clone()).collect();
    assert_eq!(kinds, ["task", "artifact-update", "status-update"]);
    assert_eq!((state(&events[2]), &events[2]["final"]), ("completed", &json!(true)));

    let mut params = message("wait");
    params["configuration"] = json!({"blocking": false});
    let id = json!({"id": rig.caller.call("message/send", params).await.unwrap()["id"]});
    let subscription = rig.caller.open("tasks/resubscribe", id.clone()).await;
    assert_eq!(state(&rig.caller.call("tasks/cancel", id.clone()).await.unwrap()), "canceled");
    assert_eq!(state(results(&subscription.text().await.unwrap()).last().unwrap()), "canceled");
    assert_eq!(rig.caller.call("tasks/get", id).await.unwrap()["kind"], "task");
}

#[tokio::test]
async fn our_own_client_gets_progress_files_and_each_ending() {
    let rig = Rig::start(Settings::default()).await;
    let client = Client::connect(http(), peer(rig.caller.url.join("second").unwrap())).await.unwrap();
    let ticket = Ticket::in_new_context();
    let mut flight = Flight::start(&client, &ticket, "wait");
    flight.sees(Event::Progress("waiting".into())).await;
    rig.release();
    assert_eq!(flight.end().await, completed("echo: wait"));
    let request = rig.agent.requests.lock()[0].clone();
    assert_eq!((&request.message_id, &request.context_id), (&ticket.message_id, &ticket.context_id));
    assert_eq!(request.tenant.as_deref(), Some("second"));
    assert_eq!(client.cancel(&ticket).await, Ok(Cancellation::Refused));

    let with_file = Answer { text: "echo: file".into(), files: vec![sample_file()], ..Answer::default() };
    assert_eq!(ask(&client, "file").await, Ok(Ending::Completed(with_file)));
    for (text, reason) in
        [("fail", "No luck"), ("empty", "The agent ended without an answer."), ("panic", "The agent crashed.")]
    {
        assert_eq!(ask(&client, text).await, Ok(Ending::Failed { reason: reason.into() }));
    }
}

#[tokio::test]
async fn a_message_id_runs_once_however_many_times_it_comes_at_once() {
    let rig = Rig::start(Settings::default()).await;
    let params = message("hi");
    let tasks = futures_util::future::join_all((0..8).map(|_| rig.caller.send(params.clone()))).await;
    assert!(tasks.iter().all(|task| *task == tasks[0] && answer(task) == "echo: hi"));
    let replay = results(&rig.caller.open("SendStreamingMessage", params).await.text().await.unwrap());
    assert_eq!((&replay[0]["task"], rig.runs()), (&tasks[0], 1));
}

#[tokio::test]
async fn streams_and_blocking_calls_both_get_keepalives() {
    let rig = Rig::start(Settings::default()).await;
    for (method, filler) in [("SendStreamingMessage", ": keepalive\n\n"), ("SendMessage", "\n")] {
        let mut response = rig.caller.open(method, message("hang")).await;
        if method != "SendMessage" {
            response.chunk().await.unwrap();
        }
        tokio::time::pause();
        // A paused clock stands still while blocking work runs, so only the step below can bring the keepalive.
        let (_hold, held) = std::sync::mpsc::channel::<()>();
        let watchdog = tokio::task::spawn_blocking(move || held.recv_timeout(KEEPALIVE * 40));
        tokio::time::advance(KEEPALIVE + std::time::Duration::from_millis(2)).await;
        tokio::select! {
            chunk = response.chunk() => assert_eq!(chunk.unwrap().unwrap(), filler),
            _ = watchdog => panic!("no keepalive"),
        }
        tokio::time::resume();
    }
}

#[tokio::test]
async fn a_task_outlives_its_connection() {
    let rig = Rig::start(Settings::default()).await;
    drop(rig.caller.open("SendStreamingMessage", message("wait")).await);
    rig.has_run(1).await;
    let id = json!({"id": rig.agent.requests.lock()[0].task_id});
    let subscription = rig.caller.open("SubscribeToTask", id.clone()).await;
    rig.release();
    let events = results(&subscription.text().await.unwrap());
    assert_eq!((state(&events[0]["task"]), status_text(&events[0]["task"])), ("WORKING", "waiting"));
    assert_eq!(state(&events[2]["statusUpdate"]), "COMPLETED");
    assert_eq!(rig.caller.call("SubscribeToTask", id).await, Err(-32004));
}

#[tokio::test]
async fn the_reply_timeout_ends_only_the_blocking_wait_and_the_late_reply_is_stored() {
    let rig = Rig::start(Settings::default()).await;
    let params = message("wait");
    let blocking = rig.caller.open("SendMessage", params.clone()).await;
    let stream = rig.caller.open("SendStreamingMessage", params).await;
    skip(Settings::default().reply_timeout).await;
    let task = soon(blocking.json::<Value>()).await.unwrap()["result"]["task"].take();
    assert_eq!(state(&task), "WORKING");
    assert!(status_text(&task).contains(task["id"].as_str().unwrap()));

    rig.release();
    assert!(stream.text().await.unwrap().contains("echo: wait"));
    assert_eq!(answer(&rig.caller.ended(&json!({"id": task["id"]})).await), "echo: wait");
}

#[tokio::test]
async fn cancel_answers_only_when_the_work_has_stopped() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("wait")).await;
    assert_eq!(state(&rig.caller.call("CancelTask", id.clone()).await.unwrap()), "CANCELED");
    assert_eq!(rig.agent.stopped.load(SeqCst), 1);
    assert_eq!(rig.caller.call("CancelTask", id).await, Err(-32002));
}

#[tokio::test]
async fn work_that_ignores_a_cancel_is_dropped() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("hang")).await;
    rig.server.shared.registry.cancel(id["id"].as_str().unwrap());
    assert_eq!(state(&rig.caller.call("GetTask", id.clone()).await.unwrap()), "SUBMITTED");
    skip(CANCEL_GRACE).await;
    assert_eq!(state(&rig.caller.ended(&id).await), "CANCELED");
    assert_eq!(Arc::strong_count(&rig.agent), 2, "the running future holds a third");
}

#[tokio::test]
async fn a_result_that_meets_a_cancel_is_kept() {
    let rig = Rig::start(Settings::default()).await;
    let id = rig.caller.begin(message("finish anyway")).await;
    assert_eq!(rig.caller.call("CancelTask", id.clone()).await, Err(-32002));
    assert_eq!(answer(&rig.caller.ended(&id).await), "echo: finish anyway");
}

#[tokio::test]
async fn a_refusal_by_the_host_uses_up_neither_a_turn_nor_the_message_id() {
    let rig = Rig::start(Settings { max_turns: 1, ..Settings::default() }).await;
    let params = message_in("c", "hi");
    rig.agent.is_paused.store(true, SeqCst);
    let task = rig.caller.send(params.clone()).await;
    assert_eq!((state(&task), status_text(&task), rig.runs()), ("REJECTED", "Paused", 0));
    rig.agent.is_paused.store(false, SeqCst);
    assert_eq!(state(&rig.caller.send(params).await), "COMPLETED");
}

#[tokio::test]
async fn tasks_are_listed_newest_first_in_pages_and_by_filter() {
    let rig = Rig::start(Settings::default()).await;
    for (context_id, text) in [("a", "one"), ("a", "two"), ("b", "fail"), ("a", "three")] {
        rig.caller.send(message_in(context_id, text)).await;
    }
    let mut query = json!({"contextId": "a", "pageSize": 2, "includeArtifacts": true});
    let first = rig.caller.call("ListTasks", query.clone()).await.unwrap();
    query["pageToken"] = first["nextPageToken"].clone();
    let second = rig.caller.call("ListTasks", query).await.unwrap();
    let tasks = [&first, &second].into_iter().flat_map(|page| page["tasks"].as_array().unwrap());
    assert_eq!(tasks.map(answer).collect::<Vec<_>>(), ["echo: three", "echo: two", "echo: one"]);
    assert_eq!((&first["totalSize"], &second["nextPageToken"]), (&json!(3), &json!("")));

    let total = async |query| rig.caller.call("ListTasks", query).await.unwrap()["totalSize"].take();
    assert_eq!(total(json!({"status": "TASK_STATE_FAILED"})).await, 1);
    assert_eq!(total(json!({"statusTimestampAfter": "2999-01-01T00:00:00Z"})).await, 0);
    assert_eq!(rig.caller.call("ListTasks", Value::Null).await.unwrap()["tasks"][0].get("artifacts"), None);
}

#[tokio::test]
async fn bad_calls_get_the_specified_codes_and_run_nothing() {
    let rig = Rig::start(Settings::default()).await;
    for (method, params, code) in [
        ("Dance", json!({}), -32601),
        ("SendMessage", json!({}), -32602),
        ("SendMessage", json!([1]), -32602),
        ("SendMessage", json!({"message": {"parts": []}}), -32602),
        ("SendMessage", message_in(&"c".repeat(257), "hi"), -32602),
        ("SendMessage", message_in("a\nb", "hi"), -32602),
        ("SendStreamingMessage", json!({"message": {"taskId": "x", "parts": [{"text": "hi"}]}}), -32001),
        ("GetTask", json!({"id": "../x"}), -32001),
        ("GetTask", json!({}), -32602),
        ("SendMessage", json!({"message": {"contextId": {}, "parts": [{"text": "hi"}]}}), -32602),
        ("SendMessage", json!({"message": {"taskId": [], "parts": [{"text": "hi"}]}}), -32602),
        ("SendMessage", json!({"message": message("hi")["message"], "configuration": {"historyLength": -1}}), -32602),
        ("GetTask", json!({"id": "x", "historyLength": -1}), -32602),
        ("ListTasks", json!({"historyLength": "many"}), -32602),
        ("ListTasks", json!({"pageSize": true}), -32602),
        ("ListTasks", json!({"status": []}), -32602),
        ("ListTasks", json!({"pageSize": 0}), -32602),
        ("ListTasks", json!({"pageToken": "x"}), -32602),
        ("ListTasks", json!({"tenant": "nobody"}), -32602),
    ] {
        assert_eq!(rig.caller.call(method, params.clone()).await, Err(code), "{method} {params}");
    }
    let send = || rig.caller.request("SendMessage", message("hi"));
    for (request, code) in
        [(send().body("{"), -32700), (send().body("[]"), -32600), (send().header("a2a-version", "9"), -32009)]
    {
        assert_eq!(request.send().await.unwrap().json::<Value>().await.unwrap()["error"]["code"], code);
    }
    assert_eq!(state(&rig.caller.send(message(" ")).await), "REJECTED");
    assert_eq!(rig.runs(), 0);
}

#[tokio::test]
async fn a_version_in_the_address_counts_and_an_id_must_be_a_string_or_a_number() {
    let rig = Rig::start(Settings::default()).await;
    for (query, id, code) in [("?A2A-Version=9", json!(1), -32009), ("", json!({}), -32600)] {
        let call = json!({"jsonrpc": "2.0", "id": id, "method": "ListTasks"});
        let reply = rig.caller.http.post(rig.caller.url.join(query).unwrap()).json(&call).send().await.unwrap();
        assert_eq!(reply.json::<Value>().await.unwrap()["error"]["code"], code);
    }
}

#[tokio::test]
async fn errors_carry_error_info() {
    let rig = Rig::start(Settings::default()).await;
    let done = json!({"id": rig.caller.send(message("hi")).await["id"]});
    let call = |method, params| rig.caller.request(method, params);
    for (request, reason) in [
        (call("GetTask", json!({"id": "x"})), "TASK_NOT_FOUND"),
        (call("CancelTask", done.clone()), "TASK_NOT_CANCELABLE"),
        (call("SubscribeToTask", done), "UNSUPPORTED_OPERATION"),
        (call("GetTask", json!({})), "INVALID_PARAMS"),
        (call("ListTasks", json!({})).header("a2a-version", "9"), "VERSION_NOT_SUPPORTED"),
        (rig.caller.http.post(rig.caller.url.clone()).body("{}"), "CONTENT_TYPE_NOT_SUPPORTED"),
    ] {
        let reply: Value = request.send().await.unwrap().json().await.unwrap();
        let kind = "type.googleapis.com/google.rpc.ErrorInfo";
        assert_eq!(reply["error"]["data"], json!([{"@type": kind, "reason": reason, "domain": "a2a-protocol.org"}]));
    }
}

fn request(peer: &str, context_id: &str) -> Request {
    let parts = vec![Part::Text("/reset".into()), Part::Data(json!({"n": 1}))];
    let (peer, context_id) = (Some(peer.into()), context_id.into());
    Request { task_id: new_id(), peer, tenant: None, context_id, message_id: new_id(), parts }
}

#[test]
fn input_is_marked_untrusted_and_cannot_open_with_a_command() {
    let text = request("alice", "c").untrusted_text();
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].contains("\"alice\"") && lines[0].contains("untrusted"));
    assert_eq!(lines[2..], ["/reset", "{\"n\":1}", &lines[1].replace("BEGIN", "END")]);
    assert_ne!(text, request("alice", "c").untrusted_text());
}

#[test]
fn sessions_differ_by_agent_tenant_peer_and_context() {
    let key = request("a", "b/c").session_key("agent");
    assert_eq!(key, request("a", "b/c").session_key("agent"));
    assert_ne!(key, request("a", "b/c").session_key("other"));
    let in_tenant = Request { tenant: Some("t".into()), ..request("a", "b/c") };
    for other in [request("a", "b-c"), request("a/b", "c"), request("z", "b/c"), in_tenant] {
        assert_ne!(key, other.session_key("agent"));
    }
}

#[tokio::test]
async fn a_parameter_that_would_be_dropped_or_misread_is_refused_and_nothing_runs() {
    let rig = Rig::start(Settings::default()).await;
    let with = |path: &[&str], value: Value| {
        let mut params = message("hi");
        *path.iter().fold(&mut params, |holder, key| &mut holder[key]) = value;
        params
    };
    for params in [
        with(&["message", "parts"], json!([{"text": "see", "raw": "AAE="}])),
        with(&["message", "parts"], json!([{"url": "https://x.example/a", "data": {}}])),
        with(&["message", "parts"], json!([{"kind": "file", "file": {"bytes": "AAE=", "uri": "https://x.example/a"}}])),
        with(&["message", "metadata"], json!(["a"])),
        with(&["metadata"], json!("a")),
        with(&["configuration"], json!(true)),
        with(&["configuration", "returnImmediately"], json!("true")),
        with(&["configuration", "taskPushNotificationConfig"], json!("https://x.example/hook")),
    ] {
        assert_eq!(rig.caller.call("SendMessage", params.clone()).await, Err(-32602), "{params}");
    }
    assert_eq!(rig.caller.call("ListTasks", json!({"includeArtifacts": "true"})).await, Err(-32602));
    assert_eq!(rig.runs(), 0);
    let unset = with(&["message", "parts"], json!([{"text": "hi", "raw": null, "url": "", "later": 1}]));
    assert_eq!(answer(&rig.caller.send(unset).await), "echo: hi");
}

#[tokio::test]
async fn a_call_is_answered_in_the_version_that_it_names() {
    let rig = Rig::start(Settings::default()).await;
    for (method, version, state_at, state) in [
        ("message/send", "1.0.1", "/result/task/status/state", "TASK_STATE_COMPLETED"),
        ("SendMessage", "0.3", "/result/status/state", "completed"),
    ] {
        let reply = rig.caller.request(method, message("hi")).header("a2a-version", version).send().await.unwrap();
        let reply: Value = reply.json().await.unwrap();
        assert_eq!(reply.pointer(state_at), Some(&json!(state)), "{reply}");
    }
}
