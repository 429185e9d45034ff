//! OpenCode. Left to itself it asks nothing. Of its rules, the last that matches a step decides.

use std::path::PathBuf;

use a2a_base::json::Object;
use a2a_base::{Problem, problem};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::agents::acp::row::{self, Asking, Row};
use crate::agents::acp::sandbox::opencode::{CONFIG, CONFIG_FILES, OVERLAY, furnish, sign_in};
use crate::agents::acp::settings::combine;
use crate::agents::acp::spending::Counting;
use crate::agents::acp::step::{Action, Naming};
use crate::agents::acp::taught::elsewhere;
use crate::contract::Access;
use crate::discovery::{Environment, Kind, Part, Program, Taught};
use crate::driver::{Setup, Turn};
use crate::process::last_words;

pub static ROW: Row = Row {
    kind: Kind {
        id: "opencode",
        name: "OpenCode",
        program: "opencode",
        install_command: "npm install -g opencode-ai",
        update_command: "opencode upgrade",
        login_command: "opencode auth login",
        reports_cost: true,
        enforcement: row::enforcement,
        taught: Taught {
            in_workspace: &[
                (Part::Instructions, "AGENTS.md"),
                (Part::Instructions, "CLAUDE.md"),
                (Part::Instructions, "CONTEXT.md"),
                (Part::Skills, ".opencode/skill"),
                (Part::Skills, ".opencode/skills"),
                (Part::Skills, ".claude/skills"),
                (Part::Skills, ".agents/skills"),
                (Part::Subagents, ".opencode/agent"),
                (Part::Subagents, ".opencode/agents"),
                (Part::Support, ".opencode/command"),
                (Part::Support, ".opencode/commands"),
                (Part::Support, ".opencode/mode"),
                (Part::Support, ".opencode/modes"),
                (Part::Support, ".opencode/plugin"),
                (Part::Support, ".opencode/plugins"),
                (Part::Support, ".opencode/tool"),
                (Part::Support, ".opencode/tools"),
                (Part::Settings, "opencode.json"),
                (Part::Settings, "opencode.jsonc"),
                (Part::Settings, ".opencode/opencode.json"),
                (Part::Settings, ".opencode/opencode.jsonc"),
            ],
            in_any_folder: &["AGENTS.md", "CLAUDE.md", "CONTEXT.md"],
            protects_itself: |access| access == Access::Workspace,
            elsewhere: |environment, _, project| {
                let settings = ROW.kind.taught.settings_in(project).chain((ROW.kind.config_files)(environment));
                elsewhere(
                    &ROW,
                    environment,
                    &[(Part::Instructions, "AGENTS.md"), (Part::Subagents, "agent"), (Part::Subagents, "agents")],
                    settings,
                )
            },
            ..Taught::NOTHING
        },
        config_files: |environment| {
            let files = CONFIG_FILES.into_iter().chain(["agent", "agents"]);
            files.map(|file| config_folder(environment).join(file)).chain(environment.folder(CONFIG)).collect()
        },
        login_files: |environment| vec![data_folder(environment).join("auth.json")],
        ..row::KIND
    },
    arguments: &["acp"],
    asking: Some(Asking { since: "1.19.0", survey: Some(|program, setup| Box::pin(survey(program, setup))), prepare }),
    // It has models that need no login.
    tells_login: false,
    own_folders: |environment| vec![config_folder(environment), data_folder(environment)],
    skill_folders: |environment| {
        let own = ["skill", "skills"].map(|name| config_folder(environment).join(name));
        own.into_iter().chain([".claude/skills", ".agents/skills"].map(|name| environment.home().join(name))).collect()
    },
    naming: Naming::FirstTitle,
    tools: &[("skill", Action::Think), ("todowrite", Action::Think), ("websearch", Action::Fetch)],
    counting: Counting::CostAtEnd,
    furnish,
    sign_in: Some(sign_in),
    ..Row::OTHER
};

/// The owner's rules and MCP servers, from all the files in which OpenCode finds them. The rest may hold keys.
async fn survey(program: &Program, setup: &Setup) -> Result<Value, Problem> {
    let reply = program.ask_in(setup.folder()?.as_deref(), &["debug", "config"]).await?;
    let Some(config) = reply.json().filter(|_| reply.exit.succeeded()) else {
        let words = last_words(&reply.exit.stderr);
        return Err(problem!(Executor, "agent_probe_failed", command = "opencode debug config", words = words));
    };
    let each = |list: &str, part: fn(&Value) -> Option<Value>| -> Object {
        let entries = config[list].as_object().into_iter().flatten();
        entries.filter_map(|(name, entry)| Some((name.clone(), part(entry)?))).collect()
    };
    let of_agents = each("agent", |agent| agent.get("permission").cloned());
    Ok(json!({"rules": config["permission"], "of_agents": of_agents, "mcp": each("mcp", |_| Some(true.into()))}))
}

fn prepare(turn: &Turn, survey: &Value, command: &mut Command) -> Result<(), Problem> {
    let (access, reach, chosen) = (turn.setup.access, turn.setup.mapping.reach(), &turn.setup.mapping.mcp);
    let mut overlay = json!({
        "permission": rules(&[&survey["rules"]], reach),
        "share": "disabled",
        "experimental": {"continue_loop_on_deny": true},
    });
    for (agent, own) in survey["of_agents"].as_object().into_iter().flatten() {
        overlay["agent"][agent]["permission"] = rules(&[&survey["rules"], own], reach);
    }
    let is_left_out = |server: &&String| !chosen.contains(server) && (access != Access::Full || !chosen.is_empty());
    for server in survey["mcp"].as_object().into_iter().flat_map(Object::keys).filter(is_left_out) {
        overlay["mcp"][server]["enabled"] = false.into();
    }
    if access == Access::Workspace {
        // Both run programs that the workspace's files name.
        combine(&mut overlay, json!({"formatter": false, "lsp": false}));
    }
    if reach > access {
        let plugin = turn.folders.write_input("asks.js", include_str!("opencode_asks.js"))?;
        overlay["plugin"] = json!([url::Url::from_file_path(&plugin).map_or_else(|()| String::new(), String::from)]);
    }
    let owners = turn.program.environment.get(OVERLAY).and_then(|text| json5::from_str(text.to_str()?).ok());
    let mut config = owners.unwrap_or_default();
    combine(&mut config, overlay);
    // The survey has read that variable's rules, which would come after ours.
    command.env(OVERLAY, config.to_string()).env_remove("OPENCODE_PERMISSION");
    // A room lacks the project's config.
    if turn.room.is_some() && turn.sandbox.is_none() && turn.program.environment.get(CONFIG).is_none() {
        let files = ROW.kind.taught.settings_in(turn.template).filter(|file| file.is_file());
        command.envs(files.take(1).map(|file| (CONFIG, file)));
    }
    // It also serves its sessions over HTTP, to any program on this computer that has no password to give.
    command.env("OPENCODE_SERVER_PASSWORD", uuid::Uuid::new_v4().to_string());
    // It calls that server itself, and would do so through a proxy.
    for name in ["NO_PROXY", "no_proxy"] {
        let mut owners = [name, "NO_PROXY", "no_proxy"].into_iter().filter_map(|it| turn.program.environment.get(it));
        let others = owners.next().map(|hosts| format!(",{}", hosts.display())).unwrap_or_default();
        command.env(name, format!("127.0.0.1{others}"));
    }
    Ok(())
}

/// Everything asks, but what the owner denies. A key that exists keeps its place among the rules, so ours end in more
/// stars than any that a person writes: they match the same, and come last.
fn rules(owners: &[&Value], access: Access) -> Value {
    // A subagent's questions never reach us, so it runs only where none need be asked.
    let lenient = if access == Access::Full { "allow" } else { "ask" };
    // The survey shows `***` for the rule of a pattern such as `*secret*`, which may be a denial.
    let soften = |action: &Value| if action == "allow" || action == "ask" { lenient } else { "deny" };
    let mut rules = vec![(String::new(), json!(lenient))];
    for (tool, rule) in owners.iter().filter_map(|owners| owners.as_object()).flatten() {
        let by_pattern = |patterns: &Object| patterns.iter().map(|(it, action)| (it.clone(), soften(action))).collect();
        rules.push((tool.clone(), rule.as_object().map_or_else(|| soften(rule).into(), by_pattern)));
    }
    let off = [("question", Access::Full), ("task", Access::Shell), ("bash", Access::Workspace)];
    // Its shell does not ask about a line that holds no command, such as `> file`.
    rules.extend(off.iter().filter(|(_, up_to)| access <= *up_to).map(|(tool, _)| ((*tool).to_owned(), json!("deny"))));
    let mut keyed = Object::new();
    for (tool, rule) in rules {
        let mut keys = (3..).map(|stars| tool.clone() + &"*".repeat(stars));
        keyed.insert(keys.find(|key| !keyed.contains_key(key)).unwrap_or_default(), rule);
    }
    keyed.into()
}

fn config_folder(environment: &Environment) -> PathBuf {
    environment.folder("XDG_CONFIG_HOME").unwrap_or_else(|| environment.home().join(".config")).join("opencode")
}

fn data_folder(environment: &Environment) -> PathBuf {
    environment.folder("XDG_DATA_HOME").unwrap_or_else(|| environment.home().join(".local/share")).join("opencode")
}
