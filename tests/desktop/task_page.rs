use std::fs;

use a2a_local_platform::{Fault, NewTask, Route, TaskState};
use a2a_tests::{eventually, within};
use serde_json::json;

use crate::harness::{AGENT, Desktop, ENTER, ESCAPE, Panel, Window};

const PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/// All that has been handed to the system, once there are `count` of them.
async fn opened(desktop: &Desktop, count: usize) -> Vec<String> {
    let read = || fs::read_to_string(desktop.sandbox.home().join("opened")).unwrap_or_default();
    eventually("something to be opened", || read().matches('\n').count() >= count).await;
    read().lines().map(Into::into).collect()
}

#[tokio::test]
async fn a_claude_code_task_is_followed_live_its_file_opened_and_it_is_found_and_added_up() {
    let desktop = Desktop::paired().await;
    let workspace = desktop.sandbox.workspace();
    let folder = workspace.to_string_lossy();
    desktop.cli(["executor", "set", "claude_cli", "--cwd", &folder, "--access", "full", "--isolation", "shared"]).await;
    let panel = Panel::start(&desktop).await;
    let window = Window::open(&desktop).await;
    // The page shows the request too, so only running the script gives the words that the test looks for.
    let wait = json!({"command": "until [ -e go ]; do sleep 0.1; done; echo 共$((6 * 7))项"});
    let write = json!({"file_path": workspace.join(".a2a-out/t1/报价.md"), "content": "# 合计\n\n**四十二**元"});
    let request = format!("核对三月的报价单\n[[tool Bash {wait}]] [[tool Write {write}]] [[say 核对完毕]] 抄送财务");
    let id = desktop.platform.enqueue(AGENT, NewTask::new(request).id("t1").field("requester", "采购部"));

    window.click("核对三月的报价单").await;
    window.sees("From 采购部").await;
    window.click("Agents").await;
    window.sees("Step 1: Bash").await;
    assert!(!window.text().await.contains(&id));
    panel.choose("核对三月的报价单 — since").await;
    window.click_on("#steps li [aria-expanded]").await;
    window.sees_in("#steps", "command\nuntil [ -e go ]").await;
    window.screenshot("task-running").await;
    fs::write(workspace.join("go"), "").unwrap();
    window.sees_in("#steps", "Result\n共42项").await;
    window.sees_in("#steps", "Write").await;
    window.sees_in("#answer", "核对完毕").await;
    window.sees_in("header", "Completed").await;
    assert_eq!(window.text_in("#steps").await.matches("核对完毕").count(), 0);

    window.click("报价.md").await;
    window.sees_in("#answer strong", "四十二").await;
    window.screenshot("task").await;
    window.click("Open").await;
    let file = opened(&desktop, 1).await.remove(0);
    assert_eq!(fs::read_to_string(&file).unwrap(), "# 合计\n\n**四十二**元");
    window.click("Show in folder").await;
    assert_eq!(format!("{}/报价.md", opened(&desktop, 2).await[1]), file);

    desktop.run_task("另一件事 [[say A2A_REFUSE: 超出范围]]").await;
    window.keys(ESCAPE).await;
    window.click("History").await;
    window.sees_in("#totals", "Tasks\n2\nSuccess rate\n50%").await;
    for words in ["抄送财务", "报价.md", "采购部"] {
        window.fill("#search", "nothing of the kind").await;
        window.sees("No task matches").await;
        window.fill("#search", words).await;
        window.sees_in("#totals", "Tasks\n1\nSuccess rate\n100%").await;
        assert!(window.text_in("#tasks").await.starts_with("核对三月的报价单"));
    }
    let listed = desktop.cli(["tasks", "list", "--json", "--search", "抄送财务"]).await.json();
    let cost = listed[0]["cost_usd"].as_f64().filter(|cost| *cost > 0.0).unwrap();
    let tokens = ["input_tokens", "output_tokens"].map(|name| listed[0][name].as_f64().unwrap());
    let digits = if cost < 0.01 { 4 } else { 2 };
    window.sees_in("#totals", &format!("Tokens\n{}\nCost\n${cost:.digits$}", tokens[0] + tokens[1])).await;
    window.screenshot("history-search").await;

    // Back from a task, the search is as it was, and its row has the focus.
    window.click("核对三月的报价单").await;
    window.sees_in("#answer", "核对完毕").await;
    window.keys(ESCAPE).await;
    window.sees_value("#search", "采购部").await;
    window.keys(ENTER).await;
    window.sees_in("#answer", "核对完毕").await;
}

#[tokio::test]
async fn markup_and_scripts_stay_text_no_file_is_run_and_trying_again_sends_nothing() {
    let desktop = Desktop::paired().await;
    let window = Window::open(&desktop).await;
    let (ours, title) = (desktop.adapter.url(), "<b>加粗</b><img src=x onerror=window.ran=1>");
    let text = format!(
        "{title}\n\n<script>window.ran=1</script>\n\n[银行](javascript:window.ran=1) ![图]({ours}.png) [文档]({ours}/doc)\n\n\
        | 项目 | 金额 |\n|---|--:|\n| <i>运费</i> | 12 |\n\n```html\n<iframe src=x>\n```"
    );
    let files = json!([
        {"filename": "a.png", "content_base64": PIXEL},
        {"filename": "page.html", "content_text": "<h1 onclick=window.ran=1>页面</h1>"},
        {"filename": "notes.txt", "content_text": "#!/bin/sh\ntouch ~/ran"},
    ]);
    for task in [NewTask::new("第一个问题"), NewTask::new(text).field("files", files).field("requester", title)] {
        let id = desktop.platform.enqueue(AGENT, task.conversation("c1"));
        assert_eq!(within("the task's end", desktop.platform.ended(&id)).await.state, TaskState::Completed);
    }

    window.click("History").await;
    window.sees_in("#totals", "Tasks\n2").await;
    window.sees_in("#totals", "Cost\nUnknown").await;
    window.click(title).await;
    let link = format!("文档{ours}/doc");
    for section in ["#request", "#answer"] {
        for words in [title, "<script>window.ran=1</script>", "[银行](javascript:", &link, "<iframe src=x>"] {
            window.sees_in(section, words).await;
        }
        window.sees_in(&format!("{section} td"), "<i>运费</i>").await;
    }
    window.click("page.html").await;
    window.sees("<h1 onclick=window.ran=1>页面</h1>").await;
    window.sees("could run code, so it is not opened").await;
    let alive =
        "return [window.ran, document.querySelectorAll('main :is(b, i, img, script, iframe, a, [onclick])').length]";
    assert_eq!(window.script(alive).await, json!([null, 0]));
    window.click("a.png").await;
    window.until("the image", "return document.querySelector('img')?.naturalWidth === 1").await;
    window.screenshot("task-markup").await;

    window.click_on("#request .aside button:first-child:not(:last-child)").await;
    window.sees("“notes.txt” was not opened").await;
    window.click("Close").await;
    window.click_on("#answer [role=link]").await;
    assert_eq!(opened(&desktop, 1).await, [format!("{ours}/doc")]);
    let refusal = "return __TAURI_INTERNALS__.invoke('open_link', {address: 'file:///bin/sh'}).catch(({code}) => code)";
    assert_eq!(window.script(refusal).await, "link_not_web");

    let reported = || desktop.platform.requests().iter().filter(|sent| format!("{sent:?}").contains("Done: ")).count();
    let before = reported();
    window.click("Try again here").await;
    window.sees_in("#again", &format!("Done: {title}")).await;
    let [.., real, again] = &desktop.adapter.payloads()[..] else { panic!("the adapter has run it twice") };
    assert_eq!((&again["input"], &again["input_files"]), (&real["input"], &real["input_files"]));
    assert_eq!(
        (again["input_files"][0]["content_base64"].as_str(), again["conversation_id"].as_str()),
        (Some(PIXEL), None)
    );
    assert!(before > 0 && reported() == before);

    window.click("第一个问题").await;
    window.sees_in("#answer", "Done: 第一个问题").await;
}

#[tokio::test]
async fn with_transcripts_off_a_task_is_still_followed_and_with_them_a_stuck_result_says_why() {
    let desktop = Desktop::paired().await;
    desktop.cli(["config", "set", "keep_transcripts", "false"]).await;
    let window = Window::open(&desktop).await;
    desktop.platform.enqueue(AGENT, NewTask::new("wait"));
    window.click("Untitled task").await;
    window.sees_in("header", "Running").await;
    desktop.open_gate();
    window.sees_in("#answer", "Done: wait").await;
    window.sees_in("header", "Completed").await;
    assert!(!window.text().await.contains("Try again here"));

    window.click("Agents").await;
    desktop.cli(["config", "set", "keep_transcripts", "true"]).await;
    desktop.platform.inject(Route::Complete, Fault::Status(503), usize::MAX);
    window.click("History").await;
    desktop.platform.enqueue(AGENT, NewTask::new("送不到"));
    window.click("送不到").await;
    window.sees("The platform does not have the result yet").await;
    window.screenshot("task-undelivered").await;
}
