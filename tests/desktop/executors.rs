use serde_json::{Value, json};

use crate::harness::{Desktop, Window};

#[tokio::test]
async fn each_kinds_form_is_saved_and_reloaded() {
    let desktop = Desktop::paired().await;
    let folder = desktop.sandbox.workspace().display().to_string();
    std::fs::write(desktop.sandbox.workspace().join("说明.md"), "Be brief.").unwrap();
    std::fs::create_dir_all(desktop.sandbox.home().join(".hermes/profiles/coder")).unwrap();
    let window = Window::open(&desktop).await;

    let forms = [
        ("Claude Code", json!({"type": "claude_cli", "cwd": folder, "instruction_file": "说明.md", "concurrency": 2})),
        ("Hermes", json!({"type": "hermes", "workspace": folder, "ref": "coder", "access": "shell"})),
        ("OpenClaw", json!({"type": "openclaw", "ref": "writer", "access": "full"})),
        ("Codex", json!({"type": "codex", "cwd": folder, "model": "large", "daily_cost_cap": 1.5})),
        ("HTTP adapter", json!({"type": "http", "url": desktop.adapter.url(), "daily_task_cap": 20})),
    ];
    for (card, mut mapping) in forms {
        if mapping["type"] != "http" {
            mapping["isolation"] = if mapping["type"] == "codex" { "folder" } else { "shared" }.into();
        }
        window.click("Executor").await;
        window.click(card).await;
        if mapping["type"] == "claude_cli" {
            window.sees("This folder does not exist yet.").await;
        }
        window.unfold("Hours and caps").await;
        if mapping["type"] != "http" {
            for section in ["Isolation and asking", "Instructions, skills and MCP", "More options"] {
                window.unfold(section).await;
            }
        }
        for (field, value) in fields(&mapping) {
            match field {
                "type" => continue,
                "ref" => window.choose("#ref", &value).await,
                "access" | "isolation" => window.click_on(&format!("label:has([name={field}][value={value}])")).await,
                _ => window.fill(&format!("#{field}"), &value).await,
            }
            window.no_longer_sees("This folder does not exist yet.").await;
        }
        window.click("Save").await;
        window.sees("Add an agent").await;

        let profile = desktop.profile();
        let mut stored = profile["local_executor"].as_object().unwrap().clone();
        stored.extend(profile.get("local_agent_endpoint").map(|url| ("url".into(), url.clone())));
        assert_eq!(Value::from(stored), mapping);

        window.click("Executor").await;
        for (field, value) in fields(&mapping) {
            let selector = match field {
                "type" => "[name=kind]:checked".into(),
                "access" | "isolation" => format!("[name={field}]:checked"),
                _ => format!("#{field}"),
            };
            window.sees_value(&selector, &value).await;
        }
        window.screenshot(&format!("executor-{}", mapping["type"].as_str().unwrap())).await;
        window.click("Cancel").await;
    }
}

#[tokio::test]
async fn the_form_checks_as_you_type_follows_the_cli_and_keeps_a_key_that_it_never_sees() {
    let desktop = Desktop::paired().await;
    let folder = desktop.sandbox.workspace().display().to_string();
    let set = ["executor", "set", "codex", "--cwd", &folder, "--env", "MY_SETTING=hush-hush", "--model"];
    let window = Window::open(&desktop).await;
    window.click("Executor").await;

    desktop.cli(set.into_iter().chain(["first"])).await;
    window.sees_value("#model", "first").await;
    window.fill("#cwd", "no/such/folder").await;
    window.sees("is a relative path").await;
    window.sees_value("[aria-invalid=true]", "no/such/folder").await;

    desktop.cli(set.into_iter().chain(["second"])).await;
    window.sees("Another program has just changed this executor.").await;
    window.screenshot("executor-errors").await;
    window.click("Load the change").await;
    window.sees_value("#model", "second").await;

    window.unfold("More options").await;
    window.sees_value("[readonly]", "MY_SETTING").await;
    window.sees_value("[type=password]", "").await;
    window.click("Add an argument").await;
    window.fill("[aria-labelledby=args] input", "--search").await;
    window.screenshot("executor-more").await;
    window.click("Save").await;
    window.sees("Add an agent").await;
    let stored = &desktop.profile()["local_executor"];
    assert_eq!((&stored["env"], &stored["args"]), (&json!({"MY_SETTING": "hush-hush"}), &json!(["--search"])));
}

fn fields(mapping: &Value) -> impl Iterator<Item = (&str, String)> {
    let typed = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    mapping.as_object().into_iter().flatten().map(move |(field, value)| (field.as_str(), typed(value)))
}
