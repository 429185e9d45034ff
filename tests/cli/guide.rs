//! The commands of the platform's connect guide, as a person or an agent would type them.

use a2a_local_platform::Route;
use serde_json::json;

use crate::scene::{AGENT, Scene};

/// Shaped like the guide: tables, placeholders, and examples that name other platforms.
const GUIDE: &str = r#"# 接入说明

| 输入 | 含义 |
|---|---|
| `PLATFORM_API_BASE_URL` | 接口地址，例如 `https://api.ysee.tech`。 |
| `PAIRING_CODE` | 只能用一次，放进 `pairing_token`。 |

| 操作 | 动词 | 地址 |
|---|---|---|
| 在网页上生成配对码 | POST | `/pairing/new` |

```bash
launcher -- --env prod --pair <PAIRING_CODE>
launcher -- --env prod
a2a-runtime pair <PAIRING_CODE> --api-base <PLATFORM_API_BASE_URL>
```

出错就运行 `launcher:doctor -- --env <dev|prod>`。
"#;

async fn pair_again(scene: &Scene, agent: &str, options: &str) -> a2a_tests::Output {
    let (code, api_base) = (scene.platform.issue_code(agent), scene.platform.api_base());
    scene.run(format!("pair {code} --api-base {api_base} {options}").trim()).await
}

#[tokio::test]
async fn a_code_is_found_beside_the_whole_guide_whose_examples_choose_no_platform() {
    let scene = Scene::unpaired().await;
    let arguments = ["pair", "--token-store", "file", "--api-base", &scene.platform.api_base()];
    scene.sandbox.run_with_stdin(arguments, GUIDE).await.fails();
    assert_eq!(scene.platform.count(Route::Attach), 0);

    for shape in [
        "配对码：CODE\nGUIDE",
        "GUIDE\n| 配对码 | CODE |",
        "CODE\n\nGUIDE",
        "GUIDE\n`CODE`\n",
        "请用CODE帮我接入。\nGUIDE",
    ] {
        let pasted = shape.replace("CODE", &scene.platform.issue_code(AGENT)).replace("GUIDE", GUIDE);
        scene.sandbox.run_with_stdin(arguments, pasted).await.ok();
    }
}

#[tokio::test]
async fn status_and_doctor_take_the_platform_as_start_does() {
    let scene = Scene::paired().await;
    let _runtime = scene.start();
    scene.status_until("a runtime that is well", |status| status["ok"] == true).await;
    let own = scene.platform.api_base();

    for command in ["status", "doctor"] {
        scene.run(&format!("{command} --api-base {own}/")).await.ok();
        scene.run(&format!("{command} --env dev --api-base {own}")).await.ok();
        for other in ["--env dev", "--env prod", "--api-base http://127.0.0.1:1"] {
            scene.run(&format!("{command} {other}")).await.fails().says(&own);
        }
        let report = scene.run(&format!("{command} --env dev --json")).await.fails().json();
        assert!(report["ok"] == false && report.to_string().contains(&own), "{report}");
    }
}

#[tokio::test]
async fn pairing_again_keeps_the_token_where_the_profile_had_it() {
    let scene = Scene::paired().await;
    let holders = || scene.sandbox.files_containing(scene.token());

    let output = pair_again(&scene, AGENT, "").await.ok();
    assert!(matches!(&holders()[..], [only] if only.starts_with(scene.path("tokens"))));
    assert!(!output.to_string().contains("keychain"), "{output}");

    scene.run("token move inline").await.ok();
    pair_again(&scene, AGENT, "").await.ok();
    let status = scene.run("status --json").await.json();
    assert_eq!((holders(), &status["warnings"]), (vec![scene.path("runtime.json")], &json!([])));

    pair_again(&scene, AGENT, "--token-store file").await.ok();
    assert!(matches!(&holders()[..], [only] if only.starts_with(scene.path("tokens"))));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_working_keychain_takes_a_new_agents_token_and_not_that_of_one_kept_in_a_file() {
    let scene = Scene::unpaired().await;
    let keyring = a2a_tests::Keyring::start(&scene.sandbox).await;
    scene.sandbox.pair(&scene.platform, AGENT).await;

    pair_again(&scene, AGENT, "").await.ok();
    pair_again(&scene, "ag_2", "").await.ok();

    assert_eq!(keyring.secrets().await, [scene.platform.token("ag_2").unwrap()]);
}

#[tokio::test]
async fn the_computers_name_is_not_sent_as_the_agents_and_pairing_again_renames_nobody() {
    let scene = Scene::unpaired().await;
    pair_again(&scene, AGENT, "--token-store file --agent-name 小助").await.ok();

    pair_again(&scene, AGENT, "--token-store file").await.ok().says("小助");

    let body = scene.platform.requests().pop().unwrap().body;
    assert!(body["device_name"].is_string() && body.get("agent_name").is_none(), "{body}");
}
