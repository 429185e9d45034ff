//! Hermes' methods. The 0.3 names are accepted, but answered in 1.0 shapes.

use std::io;
use std::sync::Arc;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::Variant;
use super::connection::Connection;
use super::gateway::Task;
use super::shared::Shared;

pub async fn dispatch(
    shared: &Arc<Shared>,
    connection: &mut Connection,
    method: &str,
    params: &Value,
) -> io::Result<()> {
    let named = shared.gateway.borrow().task(params["id"].as_str().unwrap_or_default());
    match (method, named) {
        ("SendMessage" | "message/send" | "SendStreamingMessage" | "message/stream", _) => {
            send(shared, connection, method, params).await
        }
        ("ListTasks", _) => connection.result(list(shared, params)).await,
        ("GetTask" | "tasks/get", Some(task)) => connection.result(task.whole(true)).await,
        ("CancelTask" | "tasks/cancel", Some(task)) => cancel(shared, connection, task).await,
        ("SubscribeToTask" | "tasks/subscribe", Some(task)) => {
            // No opening frame, and `: done` even if the task goes on.
            connection.open_stream().await?;
            let task = wait(shared, connection, task, true).await?;
            close_stream(connection, &task).await
        }
        ("GetTask" | "tasks/get" | "CancelTask" | "tasks/cancel" | "SubscribeToTask" | "tasks/subscribe", None) => {
            connection.error(200, -32001, "task not found").await
        }
        _ => connection.error(200, -32601, "method not found").await,
    }
}

async fn send(shared: &Arc<Shared>, connection: &mut Connection, method: &str, params: &Value) -> io::Result<()> {
    let is_baseline = shared.options.variant == Variant::Baseline;
    let message = &params["message"];
    if !is_baseline && !message["messageId"].is_string() {
        return connection.error(200, -32602, "messageId is required").await;
    }
    let lines = message["parts"].as_array().into_iter().flatten().map(|part| part["text"].as_str().unwrap_or("[file]"));
    let text = lines.collect::<Vec<_>>().join("\n");
    let (mut task, starts) = shared.change(|gateway| gateway.admit(&shared.options, message, &text));
    if starts {
        tokio::spawn(agent(shared.clone(), task.context_id.clone(), text));
    }
    if shared.change(|gateway| std::mem::take(&mut gateway.loses_next_reply)) {
        connection.hang_up();
    }

    let streams = matches!(method, "SendStreamingMessage" | "message/stream");
    if is_baseline || streams || params["configuration"]["returnImmediately"] != true {
        let waited = match streams {
            true => stream_until_reply(shared, connection, task.clone()).await,
            false => wait(shared, connection, task.clone(), false).await,
        };
        let reason = if waited.is_ok() { "[agent did not reply in time]" } else { "[client disconnected]" };
        if is_baseline && waited.as_ref().ok().is_none_or(Task::is_working) {
            shared.change(|gateway| gateway.end(&task.id, "FAILED", reason));
        }
        task = waited?;
        if task.is_working() {
            task = shared.gateway.borrow().task(&task.id).unwrap_or(task);
        }
    }
    match method {
        _ if streams => close_stream(connection, &task).await,
        "SendMessage" => connection.result(json!({"task": task.whole(true)})).await,
        _ => connection.result(task.whole(true)).await,
    }
}

/// Neither a cancel, a timeout nor a broken stream stops it.
async fn agent(shared: Arc<Shared>, context_id: String, text: String) {
    let word = text.split_whitespace().next().unwrap_or_default();
    let says = |wanted| word == wanted || text.lines().any(|line| line == wanted);
    let set_reply = shared.gateway.borrow().set_reply.clone();
    if says("wait") && set_reply.is_none() {
        let Ok(release) = shared.releases.acquire().await else { return };
        release.forget();
    }
    let (state, reply) = match word {
        _ if set_reply.is_some() => ("COMPLETED", set_reply.unwrap_or_default()),
        _ if says("ask") => ("INPUT_REQUIRED", "Which one?".to_owned()),
        "recite" => ("COMPLETED", text.replacen("recite ", "", 1)),
        "empty" => ("COMPLETED", String::new()),
        "fail" => ("FAILED", "[agent processing failed]".to_owned()),
        _ => ("COMPLETED", format!("echo: {text}")),
    };
    shared.change(|gateway| gateway.deliver(&context_id, state, &reply));
}

async fn stream_until_reply(shared: &Shared, connection: &mut Connection, task: Task) -> io::Result<Task> {
    connection.open_stream().await?;
    // A task that ends at once has no opening frame.
    if task.is_working() {
        connection.frames(vec![json!({"task": Task { state: "SUBMITTED", ..task.clone() }.whole(false)})]).await?;
        connection.frames(task.frames()).await?;
    }
    wait(shared, connection, task, true).await
}

/// The task at its end, or at the reply timeout. A broken connection shows only when a keepalive is written.
async fn wait(shared: &Shared, connection: &mut Connection, mut task: Task, keeps_alive: bool) -> io::Result<Task> {
    let deadline = Instant::now() + shared.options.reply_timeout;
    let mut changes = shared.gateway.subscribe();
    let cut = connection.cut.clone();
    let mut is_cut = false;
    while task.is_working() {
        let id = task.id.clone();
        let ended = async {
            let has_ended = changes.wait_for(|gateway| gateway.task(&id).is_none_or(|task| !task.is_working())).await;
            has_ended.ok().and_then(|gateway| gateway.task(&id))
        };
        tokio::select! {
            biased;
            () = cut.cancelled(), if !is_cut => {
                is_cut = true;
                connection.hang_up();
            }
            ended = ended => task = ended.ok_or(io::ErrorKind::ConnectionAborted)?,
            () = sleep_until(deadline) => break,
            () = sleep(shared.options.keepalive), if keeps_alive => connection.write(": keepalive\n\n").await?,
        }
    }
    Ok(task)
}

async fn close_stream(connection: &mut Connection, task: &Task) -> io::Result<()> {
    connection.frames(task.frames()).await?;
    connection.write(": done\n\n").await
}

async fn cancel(shared: &Shared, connection: &mut Connection, task: Task) -> io::Result<()> {
    if task.is_finished() || shared.options.variant == Variant::Later {
        return connection.error(200, -32002, "task cannot be canceled").await;
    }
    shared.change(|gateway| {
        gateway.end(&task.id, "CANCELED", "");
        gateway.turns.remove(&task.context_id);
    });
    connection.result(Task { state: "CANCELED", text: String::new(), ..task }.whole(false)).await
}

fn list(shared: &Shared, params: &Value) -> Value {
    let gateway = shared.gateway.borrow();
    let is_wanted = |task: &&Task| params["contextId"].as_str().is_none_or(|id| id == task.context_id);
    let page_size = params["pageSize"].as_u64().unwrap_or(50).min(100) as usize;
    let tasks = gateway.tasks.iter().rev().filter(is_wanted).take(page_size);
    let tasks: Value = tasks.map(|task| task.whole(params["includeArtifacts"] == true)).collect();
    json!({"tasks": tasks, "nextPageToken": "", "pageSize": page_size})
}
