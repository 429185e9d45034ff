//! Gemini CLI. It keeps its own file tools to the workspace and to its folder of that project's chats.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, disk};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::agents::acp::row::{self, Asking, Row, rests_on_asking};
use crate::agents::acp::sandbox::gemini::{furnish, sign_in};
use crate::agents::acp::spending::Counting;
use crate::agents::acp::step::{Action, Naming};
use crate::agents::acp::taught::elsewhere;
use crate::contract::Access;
use crate::discovery::{Environment, Kind, Part, Taught, read_settings};
use crate::driver::Turn;

pub static ROW: Row = Row {
    kind: Kind {
        id: "gemini",
        name: "Gemini CLI",
        program: "gemini",
        install_command: "npm install -g @google/gemini-cli",
        update_command: "npm install -g @google/gemini-cli@latest",
        login_command: "gemini",
        enforcement: row::enforcement,
        taught: Taught {
            in_workspace: &[
                (Part::Instructions, "GEMINI.md"),
                // Owners often name this one in `context.fileName`.
                (Part::Instructions, "AGENTS.md"),
                (Part::Skills, ".gemini/skills"),
                (Part::Skills, ".agents/skills"),
                (Part::Subagents, ".gemini/agents"),
                (Part::Support, ".geminiignore"),
                (Part::Support, ".gemini/system.md"),
                (Part::Support, ".gemini/commands"),
                (Part::Support, ".gemini/hooks"),
                (Part::Support, ".gemini/policies"),
                (Part::Settings, ".gemini/settings.json"),
                (Part::Settings, ".gemini/.env"),
            ],
            in_any_folder: &["GEMINI.md", "AGENTS.md"],
            has_imports: true,
            protects_itself: |access| access == Access::Workspace,
            elsewhere: |environment, _, project| {
                let settings = ROW.kind.taught.settings_in(project).chain([folder(environment).join("settings.json")]);
                elsewhere(
                    &ROW,
                    environment,
                    &[(Part::Instructions, "GEMINI.md"), (Part::Subagents, "agents")],
                    settings,
                )
            },
            ..Taught::NOTHING
        },
        config_files: |environment| vec![folder(environment).join("settings.json")],
        login_files: |environment| [".env", "oauth_creds.json"].map(|file| folder(environment).join(file)).into(),
        ..row::KIND
    },
    // In a folder that it does not trust, it leaves out the owner's instructions and skills.
    arguments: &["--acp", "--skip-trust", "--approval-mode", "default"],
    variables: &[("NO_BROWSER", "true")],
    asking: Some(Asking { since: "0.72.0", survey: None, prepare }),
    mode: Some("default"),
    model_flag: Some("--model"),
    mcp_flag: Some("--allowed-mcp-server-names"),
    own_folders: |environment| vec![folder(environment)],
    skill_folders: |environment| vec![folder(environment).join("skills"), environment.home().join(".agents/skills")],
    obeys_gitignore: true,
    naming: Naming::Id,
    tools: &[
        ("activate_skill", Action::Think),
        ("write_todos", Action::Think),
        ("google_web_search", Action::Fetch),
        ("list_background_processes", Action::Think),
        ("read_background_output", Action::Think),
    ],
    counting: Counting::EachCallsSum,
    furnish,
    sign_in: Some(sign_in),
    ..Row::OTHER
};

fn prepare(turn: &Turn, _survey: &Value, command: &mut Command) -> Result<(), Problem> {
    let deny = |tools: Value| json!({"toolName": tools, "decision": "deny", "priority": 999});
    let mut rules = vec![deny(json!("enter_plan_mode"))];
    if turn.setup.access != Access::Full {
        rules.push(json!({"toolName": "*", "decision": "ask_user", "priority": 1}));
    }
    if rests_on_asking(turn.setup) {
        // It does not tell us where a search looks, and its own folder holds other conversations.
        rules.push(deny(json!(["grep_search", "glob", "list_directory", "read_many_files"])));
    }
    if turn.setup.access == Access::Workspace {
        // Whatever the rules say, it runs commands that it takes to be harmless without asking.
        rules.push(deny(json!("run_shell_command")));
    }
    // Ours rank above the owner's, so those of theirs that deny are said again.
    for owners in [folder(turn.owner), turn.template.join(".gemini")] {
        for mut rule in rules_in(&owners.join("policies")).filter(|rule| rule["decision"] == "deny") {
            rule["priority"] = 999.into();
            rules.push(rule);
        }
        // `run_shell_command(rm)` stands for the commands that begin so.
        let settings = read_settings(&owners.join("settings.json"));
        for excluded in settings["tools"]["exclude"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let mut rule = deny(excluded.into());
            if let Some((_, start)) = excluded.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
                (rule["toolName"], rule["commandPrefix"]) = ("run_shell_command".into(), start.into());
            }
            rules.push(rule);
        }
    }
    let policy = basic_toml::to_string(&json!({"rule": rules})).map_err(std::io::Error::other);
    let policy = policy.map_err(|error| turn.program.cannot_start(&error))?;
    command.arg("--admin-policy").arg(turn.folders.write_input("gemini-policy.toml", policy)?);
    Ok(())
}

fn rules_in(folder: &Path) -> impl Iterator<Item = Value> {
    let files = disk::entries(folder).map(|entry| entry.path());
    let policies = files.filter(|file| file.extension().is_some_and(|it| it == "toml"));
    policies.filter_map(|file| read_settings(&file)["rule"].as_array().cloned()).flatten()
}

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("GEMINI_CLI_HOME").unwrap_or_else(|| environment.home()).join(".gemini")
}
