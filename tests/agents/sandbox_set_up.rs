//! Getting an agent into the sandbox: refusals, sign-ins, installs and the owner's settings. Claude Code stands for all.

use std::fs;
use std::os::unix::fs::symlink;

use a2a_local_platform::{LocalPlatform, NewTask};
use a2a_tests::{Sandbox, ScriptedModel, agents};
use serde_json::json;

use crate::claude_cli::TOOLS;
use crate::owners_proxy::OwnersProxy;
use crate::rig::{AGENT, PRIVATE_MARK, Rig, set_executor, tool, write};
use crate::sandbox::{KEY, install_claude, sandboxed};

const CLAUDE: &str = "claude_cli --cwd WORKSPACE";

async fn paired(sandbox: Sandbox) -> (Sandbox, LocalPlatform) {
    let platform = LocalPlatform::start().await.unwrap();
    sandbox.pair(&platform, AGENT).await;
    (sandbox, platform)
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_sandbox_that_fails_its_self_test_is_refused_and_never_passed_over() {
    let model = ScriptedModel::start().await;
    let (sound, _platform) = paired(install_claude(Sandbox::new(), &model.url())).await;
    let (broken, mapping) =
        (sound.clone().with_path(sound.root().join("bin")), format!("{CLAUDE} {}", sandboxed("shell")));
    let real = a2a_tests::plain_tools().join("bwrap").display().to_string();
    for (bwrap, cause) in [
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1".into(), "new namespace"),
        (r#"until [ "$1" = -- ]; do shift; done; shift; exec "$@""#.into(), "could read or change a file"),
        (format!(r#"shift; exec {real} --unshare-all --share-net "$@""#), "reached a port"),
    ] {
        sound.script("bin/bwrap", &bwrap).await;
        set_executor(&sound, CLAUDE).await.ok();
        set_executor(&broken, &mapping).await.fails().says(cause).says("folder isolation");
        assert!(!sound.run(["executor", "show"]).await.ok().stdout.contains("isolation  sandbox"));
        broken.run(["doctor"]).await.says("could not be put in a sandbox").says(cause);

        set_executor(&sound, &mapping).await.ok().says("call the model at your cost");
        broken.run(["doctor"]).await.fails().says(cause);
        broken.run(["executor", "test"]).await.fails().says(cause);
    }
    assert_eq!(model.requests().len(), 0);
    sound.run(["doctor"]).await.says("passes its self-test");
}

#[tokio::test]
async fn an_allowance_that_cannot_be_right_is_refused() {
    let (sandbox, _platform) = paired(Sandbox::new()).await;
    let ours = format!("--allow-read {}/tokens", sandbox.a2a_home().display());
    for (allowance, cause) in [
        ("--allow-read missing", "does not exist"),
        (&ours, "A2A Runtime's own folder"),
        ("--allow-write WORKSPACE", "gets a copy of"),
        ("--allow-host http://nas.lan/", "is not a host"),
    ] {
        set_executor(&sandbox, &format!("{CLAUDE} --isolation sandbox {allowance}")).await.fails().says(cause);
    }
}

#[tokio::test]
async fn an_allowed_home_keeps_our_folder_and_the_agents_keys_hidden_and_the_owners_rules_in_force() {
    let model = ScriptedModel::start().await;
    let sandbox = install_claude(Sandbox::new(), &model.url());
    let (home, settings) = (sandbox.home(), sandbox.home().join(".claude/settings.json"));
    // As Notepad saves it.
    let rules = "\u{feff}{\r\n\"permissions\": {\"deny\": [\"Read(~/taxes/**)\"]},";
    write(settings.clone(), &fs::read_to_string(&settings).unwrap().replacen('{', rules, 1));
    write(home.join("atlas.txt"), "MARK_atlas");
    write(home.join("taxes/2026.txt"), "MARK_taxes");
    let mapping = format!("{CLAUDE} {} --allow-read {}", sandboxed("shell"), home.display());
    let rig = Rig::start(sandbox, model, &mapping).await;
    let (private, settings) = (rig.private_file(), settings.display());
    write(rig.sandbox.workspace().join("peek.sh"), &format!("cat {} {settings}; echo MARK_ran", private.display()));

    let reads = ["atlas.txt", "taxes/2026.txt"].map(|name| tool("Read", json!({"file_path": home.join(name)})));
    let record = rig.ask("c", &format!("{}{}[[recall]]", reads.concat(), (TOOLS.shell)("bash peek.sh"))).await;
    assert!(record.text().starts_with("recall: MARK_atlas,MARK_ran"), "{record:?}");
    assert!(![PRIVATE_MARK, KEY, "MARK_taxes"].iter().any(|secret| rig.model_saw(secret)));
}

#[tokio::test]
async fn linked_instructions_and_an_agent_behind_a_version_managers_shim_get_in() {
    let model = ScriptedModel::start().await;
    let sandbox = install_claude(Sandbox::new(), &model.url());
    sandbox.script("home/.asdf/bin/asdf", &format!("echo {}", agents::program("claude").display())).await;
    let shim = sandbox.script("home/.asdf/shims/claude", r#"exec "$(~/.asdf/bin/asdf which claude)" "$@""#).await;
    write(sandbox.home().join("dotfiles/CLAUDE.md"), "Always cite MARK_atlas.");
    fs::create_dir(sandbox.home().join(".claude/rules")).unwrap();
    symlink("../../dotfiles/CLAUDE.md", sandbox.home().join(".claude/rules/atlas.md")).unwrap();
    let mapping = format!("{CLAUDE} {} --program {}", sandboxed("workspace"), shim.display());
    let rig = Rig::start(sandbox, model, &mapping).await;

    let file = (TOOLS.write)(".a2a-out/t/报告.md".as_ref(), "你好");
    let record = rig.completed(NewTask::new(format!("{file}[[recall]]")).id("t")).await;
    assert_eq!(
        (record.text(), &record.artifacts[0].request["content_text"]),
        ("recall: MARK_atlas".into(), &"你好".into())
    );
    assert!(!rig.offered_tools().contains(&"Bash".into()));
}

#[tokio::test]
async fn a_conversation_keeps_a_session_on_each_side_of_a_change_of_mode() {
    let model = ScriptedModel::start().await;
    let rig = Rig::start(install_claude(Sandbox::new(), &model.url()), model, CLAUDE).await;
    // A recap holds only a turn's opening.
    let turn =
        |opening: &str, deep: &str| format!("MARK_{opening} {} MARK_{deep} [[say ok]]", "And so on. ".repeat(60));
    rig.ask("c", &turn("a", "b")).await;
    rig.change_mapping(&format!("{CLAUDE} {}", sandboxed("workspace"))).await;
    rig.ask("c", &turn("c", "d")).await;
    assert_eq!(rig.ask("c", "[[recall]]").await.summary(), "recall: MARK_a,MARK_c,MARK_d");

    rig.change_mapping(CLAUDE).await;
    let back = rig.ask("c", "[[recall]]").await;
    assert!(
        back.text().contains("MARK_b") && back.text().contains("MARK_c") && back.summary().contains("recap"),
        "{back:?}"
    );
}

#[tokio::test]
async fn a_subscription_needs_a_sign_in_of_its_own() {
    let login = |token: &str| {
        let tokens =
            json!({"accessToken": token, "refreshToken": "dummy", "expiresAt": 4e12, "scopes": ["user:inference"]});
        json!({"claudeAiOauth": tokens}).to_string()
    };
    let model = ScriptedModel::start().await;
    let (sandbox, _platform) = paired(Sandbox::new().with_claude(&model).env("ANTHROPIC_API_KEY", "")).await;
    // Whatever it would ask of its provider ends there.
    let (_proxy, sandbox) = OwnersProxy::start(sandbox, &model).await;
    let owners = sandbox.home().join(".claude/.credentials.json");
    write(owners.clone(), &login("sk-ant-oat01-of-the-owner"));
    // Only the dialogue with the provider is stood in for.
    let dialogue = format!(
        r#"echo '{}' > "$CLAUDE_SECURESTORAGE_CONFIG_DIR/.credentials.json""#,
        login("sk-ant-oat01-of-the-sandbox")
    );
    let wrapper = format!(
        "[ \"$1 $2\" = 'auth login' ] && {{ {dialogue}; exit; }}\nexec {} \"$@\"",
        agents::program("claude").display()
    );
    let program = sandbox.script("wrapper", &wrapper).await;

    set_executor(&sandbox, CLAUDE).await.ok();
    sandbox.run(["executor", "login"]).await.fails().says("Set isolation to sandbox");
    let mapping = format!("{CLAUDE} {} --program {}", sandboxed("shell"), program.display());
    set_executor(&sandbox, &mapping).await.ok().says("a2a-runtime executor login");
    sandbox.run(["executor", "login"]).await.ok().says("provider's terms");
    sandbox.run(["executor", "test"]).await.ok();
    sandbox.run(["doctor"]).await.says("Tasks can read and replace");

    assert_eq!(model.requests().pop().unwrap()["key"], "sk-ant-oat01-of-the-sandbox");
    assert_eq!(sandbox.files_containing("of-the-owner"), [owners]);
    sandbox.run(["executor", "login", "--forget"]).await.ok();
    sandbox.run(["executor", "test"]).await.fails().says("has no API key");
}
