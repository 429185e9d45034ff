//! Qwen Code. Left to itself it runs commands that it takes to be harmless, `cat` among them, without asking.

use std::path::PathBuf;

use a2a_base::{Problem, disk};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::agents::acp::row::{self, Asking, Row, rests_on_asking};
use crate::agents::acp::sandbox::qwen::{OUR_SETTINGS, SYSTEM_SETTINGS, furnish, system_settings};
use crate::agents::acp::settings::combine;
use crate::agents::acp::spending::Counting;
use crate::agents::acp::step::{Action, Naming};
use crate::agents::acp::taught::elsewhere;
use crate::contract::Access;
use crate::discovery::{Environment, Kind, Part, Taught, read_settings};
use crate::driver::Turn;

pub static ROW: Row = Row {
    kind: Kind {
        id: "qwen",
        name: "Qwen Code",
        program: "qwen",
        install_command: "npm install -g @qwen-code/qwen-code",
        update_command: "npm install -g @qwen-code/qwen-code@latest",
        login_command: "qwen",
        enforcement: row::enforcement,
        taught: Taught {
            in_workspace: &[
                (Part::Instructions, "QWEN.md"),
                (Part::Instructions, "AGENTS.md"),
                (Part::Instructions, ".qwen/QWEN.md"),
                (Part::Instructions, ".qwen/QWEN.local.md"),
                (Part::Instructions, ".qwen/rules"),
                (Part::Skills, ".qwen/skills"),
                (Part::Skills, ".agents/skills"),
                (Part::Subagents, ".qwen/agents"),
                (Part::Support, ".qwenignore"),
                (Part::Support, ".qwen/commands"),
                (Part::Support, ".qwen/hooks"),
                (Part::Support, ".qwen/output-language.md"),
                (Part::Support, ".qwen/team-memory"),
                (Part::Settings, ".qwen/settings.json"),
                (Part::Settings, ".qwen/.env"),
                (Part::Settings, ".mcp.json"),
            ],
            in_any_folder: &["QWEN.md", "AGENTS.md"],
            has_imports: true,
            protects_itself: |access| access == Access::Workspace,
            elsewhere: |environment, _, project| {
                let settings = ROW.kind.taught.settings_in(project).chain([folder(environment).join("settings.json")]);
                elsewhere(
                    &ROW,
                    environment,
                    &[
                        (Part::Instructions, "QWEN.md"),
                        (Part::Instructions, "AGENTS.md"),
                        (Part::Instructions, "rules"),
                        (Part::Subagents, "agents"),
                    ],
                    settings,
                )
            },
            ..Taught::NOTHING
        },
        config_files: |environment| vec![folder(environment).join("settings.json")],
        login_files: |environment| [".env", "oauth_creds.json"].map(|file| folder(environment).join(file)).into(),
        ..row::KIND
    },
    arguments: &["--acp", "--approval-mode", "default"],
    // Otherwise it loads itself twice, only to start again with a larger heap.
    variables: &[("NO_BROWSER", "true"), ("QWEN_CODE_NO_RELAUNCH", "true")],
    asking: Some(Asking { since: "0.24.0", survey: None, prepare }),
    mode: Some("default"),
    model_flag: Some("--model"),
    mcp_flag: Some("--allowed-mcp-server-names"),
    own_folders: |environment| {
        [folder(environment)].into_iter().chain(environment.folder("QWEN_RUNTIME_DIR")).collect()
    },
    skill_folders: |environment| vec![folder(environment).join("skills"), environment.home().join(".agents/skills")],
    naming: Naming::Meta,
    tools: &[
        ("skill", Action::Think),
        ("agent", Action::Think),
        ("todo_write", Action::Think),
        ("tool_search", Action::Think),
        ("task_stop", Action::Think),
        ("get_goal", Action::Think),
    ],
    counting: Counting::EachCall,
    furnish,
    ..Row::OTHER
};

/// A rule to ask beats the owner's rules that allow, and yields to those that deny.
const ASKED: &[&str] = &["Bash", "Read", "Edit", "WebFetch", "monitor", "zoom_image"];
/// They wait for a person, outlast the turn, or move it to another folder.
const NEVER: &[&str] = &["ask_user_question", "enter_plan_mode", "exit_plan_mode", "enter_worktree", "exit_worktree"];
const IN_FOREGROUND: &str = "Always start a subagent with run_in_background set to false.";

fn prepare(turn: &Turn, _survey: &Value, command: &mut Command) -> Result<(), Problem> {
    // A subagent writes anywhere without asking.
    let denied: Vec<_> = NEVER.iter().copied().chain(rests_on_asking(turn.setup).then_some("agent")).collect();
    let ours = json!({
        "permissions": {"ask": ASKED, "deny": denied},
        // Each of these would carry something from one conversation to another.
        "memory": {"enableManagedAutoMemory": false, "enableManagedAutoDream": false, "enableAutoSkill": false},
        "agents": {"crossSessionMessaging": false},
        "experimental": {"cron": false},
        "ui": {"enableFollowupSuggestions": false},
    });
    // Our file takes the place of an administrator's, and a room lacks the project's. A sandbox has been given both.
    let projects = turn.room.map(|_| turn.template.join(".qwen/settings.json"));
    let files = projects.into_iter().chain([system_settings(turn.owner)]).filter(|_| turn.sandbox.is_none());
    let mut settings = json!({});
    let layers = files.map(|file| read_settings(&file)).filter(Value::is_object);
    layers.chain([ours]).for_each(|layer| combine(&mut settings, layer));
    let file = turn.room.map_or(&turn.folders.input, |room| &room.home).join(OUR_SETTINGS);
    disk::write_atomically(&file, settings.to_string().as_bytes()).map_err(|error| disk::unwritable(&file, &error))?;
    command.env(SYSTEM_SETTINGS, file);
    if !turn.setup.mapping.args.iter().any(|argument| argument.starts_with("--append-system-prompt")) {
        command.args(["--append-system-prompt", IN_FOREGROUND]);
    }
    Ok(())
}

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("QWEN_HOME").unwrap_or_else(|| environment.home().join(".qwen"))
}
