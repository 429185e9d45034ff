//! What one run of Claude Code is given of its owner's, and what it is kept from.

use a2a_base::Problem;
use serde_json::{Value, json};
use tokio::process::Command;

use super::rules::{self, rule};
use super::taught::{self, config_folder};
use super::{asking, sandbox};
use crate::contract::Access;
use crate::discovery::Skill;
use crate::discovery::settings::{layer, names};
use crate::driver::Turn;
use crate::process::is_superuser;

const FILE_TOOLS: &str = "Read,Write,Edit,Glob,Grep,NotebookEdit";
/// `Task` is the earlier name of `Agent`.
const TAUGHT_TOOLS: &str = "Skill,Agent,Task";
const WEB_TOOLS: &str = "WebSearch,WebFetch";
const SHELL_TOOLS: &str = "Bash,PowerShell,TaskStop";
/// Memory is shared by all sessions of a folder.
const VARIABLES: [(&str, &str); 2] =
    [("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"), ("CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS", "0")];
const CREDENTIALS: [&str; 3] = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];
/// The project's settings that neither run a command nor allow anything.
const HARMLESS: [&str; 4] = ["outputStyle", "language", "claudeMdExcludes", "skillOverrides"];
/// What `--project-config-root` moves, but for the settings.
const PROJECTS_FOLDERS: [&str; 4] = [".claude/skills", ".claude/agents", ".claude/commands", ".claude/output-styles"];
/// Windows allows 32,767 characters for all arguments.
const LONGEST_INLINE: usize = 8000;
const READ_SKILLS: &str = "Your owner has given you these skills. If the Skill tool does not offer one, or is denied, read \
its file and follow that:";

/// `is_recent`: this version is known to leave `@path` alone in a prompt that we mark, and to have
/// `--project-config-root`. Gives a passage for the system prompt.
pub fn apply(command: &mut Command, turn: &Turn, is_recent: bool) -> Result<Option<String>, Problem> {
    let (access, projects) = (turn.setup.access, taught::projects_settings(turn.template));
    let users = taught::users_settings(turn.owner);
    let is_trusted = access == Access::Full && turn.sandbox.is_none();
    // A room has none of the project's settings as files.
    let mut settings = if is_trusted && turn.room.is_some() { projects.clone() } else { picked(&projects, &HARMLESS) };
    let mut may_hold_secrets = is_trusted && turn.room.is_some() && projects != json!({});

    let mut variables = Vec::from(VARIABLES);
    // `@path` would attach a file with no permission check. The list of skills is an attachment too.
    variables.extend((!is_recent).then_some(("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1")));
    command.envs(variables.clone());
    if let Some(winning) = contested(turn, &variables, &[&users, &projects]) {
        layer(&mut settings, json!({"env": winning}));
        may_hold_secrets = true;
    }

    let skills =
        Skill::all_in([config_folder(&turn.program.environment).join("skills"), turn.workspace.join(".claude/skills")]);
    let mut permissions = json!({"allow": readable(turn, &skills), "deny": unchangeable(turn)});
    if !is_trusted && !taught::projects_files(turn.workspace).is_empty() {
        // Those files can hold hooks and allow rules, which do not apply below full access.
        if is_recent {
            let root = turn.folders.lend(turn.workspace, &PROJECTS_FOLDERS)?;
            command.arg("--project-config-root").arg(&root);
            let read = [&root, turn.workspace].map(|folder| rule("Read", folder));
            layer(&mut permissions, json!({"allow": read, "deny": [rule("Edit", &root)]}));
        } else {
            command.args(["--setting-sources", "user,project"]);
            settings["disableAllHooks"] = true.into();
        }
    }
    let mut denied = [rules::private(turn), rules::owners(turn, "deny", &users, &projects)].concat();
    denied.extend(turn.room.filter(|_| turn.sandbox.is_none()).into_iter().flat_map(rules::other_rooms));
    layer(&mut permissions, json!({"deny": denied, "ask": rules::owners(turn, "ask", &users, &projects)}));
    layer(&mut settings, json!({"permissions": permissions}));
    layer(&mut settings, own_sandbox(turn));
    layer(&mut settings, asking::settings(turn));

    let settings = settings.to_string();
    if turn.sandbox.is_none() && (may_hold_secrets || settings.len() > LONGEST_INLINE) {
        command.arg("--settings").arg(turn.write_private("settings.json", settings)?);
    } else {
        command.args(["--settings", &settings]);
    }
    // Also as flags, which survive a `--settings` among the mapping's arguments.
    command.arg("--disallowedTools").args(denied);
    offer_tools(command, turn)?;
    let needs_approval =
        |skill: &Skill| access != Access::Full && ["allowed-tools", "hooks"].iter().any(|it| skill.has_field(it));
    Ok(Skill::index(READ_SKILLS, skills.into_iter().filter(|skill| !is_recent || needs_approval(skill))))
}

fn offer_tools(command: &mut Command, turn: &Turn) -> Result<(), Problem> {
    let (access, chosen) = (turn.setup.access, &turn.setup.mapping.mcp);
    let mut unasked = vec![WEB_TOOLS.to_owned()];
    unasked.extend((access != Access::Workspace).then(|| SHELL_TOOLS.into()));
    let mut tools = format!("{FILE_TOOLS},{TAUGHT_TOOLS},{WEB_TOOLS}");
    tools.extend((turn.setup.mapping.reach() != Access::Workspace).then(|| format!(",{SHELL_TOOLS}")));
    if !chosen.is_empty() {
        let servers = picked(&taught::mcp_servers(turn.owner, turn.template), chosen);
        let plain = |name: String| name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_");
        unasked.extend(names(&servers).map(|name| format!("mcp__{}", plain(name))));
        command.arg("--mcp-config").arg(turn.write_private("mcp.json", json!({"mcpServers": servers}).to_string())?);
    }
    let unasked = unasked.join(",");
    match access {
        // Claude Code refuses to bypass permissions for root.
        Access::Full if is_superuser() => command.args([
            "--permission-mode",
            "acceptEdits",
            "--allowedTools",
            &format!("{FILE_TOOLS},{TAUGHT_TOOLS},{unasked}"),
        ]),
        Access::Full => command.args(["--permission-mode", "bypassPermissions"]),
        // `Skill` is not allowed outright: a skill's `allowed-tools` would open the whole disk to the task.
        Access::Workspace | Access::Shell => {
            command.args(["--permission-mode", "acceptEdits", "--tools", &tools, "--allowedTools", &unasked])
        }
    };
    command.arg("--strict-mcp-config");
    Ok(())
}

/// The variables that settings would overrule, with the values that must win. In a sandbox no settings have any.
fn contested(turn: &Turn, ours: &[(&str, &str)], settings: &[&Value]) -> Option<Value> {
    let mapped = Some(&turn.setup.mapping.env).filter(|_| turn.sandbox.is_none())?;
    let account = if mapped.is_empty() { Value::Null } else { taught::account(turn.owner) };
    let has_credential = CREDENTIALS.iter().any(|name| mapped.get(*name).is_some_and(|value| !value.is_empty()));
    let winner = |name: &str| {
        let own = ours.iter().find(|(own, _)| *own == name).map(|(_, value)| *value);
        let mapped = mapped.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str());
        // Another provider's key must not go along to the mapping's.
        own.or(mapped).or((has_credential && CREDENTIALS.contains(&name)).then_some(""))
    };
    let set = settings.iter().copied().chain([&account]).flat_map(|settings| names(&settings["env"]));
    let winning = serde_json::Map::from_iter(set.filter_map(|name| Some((name.clone(), winner(&name)?.into()))));
    (!winning.is_empty()).then(|| winning.into())
}

/// A skill's other files lie beside its `SKILL.md`, and so often outside the workspace.
fn readable(turn: &Turn, skills: &[Skill]) -> Vec<String> {
    let config = config_folder(&turn.program.environment);
    let mut folders = Vec::from(["skills", "plugins/cache"].map(|name| config.join(name)));
    folders.extend(dunce::canonicalize(config.join("plugins/cache")));
    folders.retain(|folder| folder.exists());
    for folder in skills.iter().filter_map(|skill| skill.file.parent()) {
        // Through a link, both ends must be allowed.
        let real = dunce::canonicalize(folder).ok().filter(|real| real != folder);
        folders.extend(real.into_iter().flat_map(|real| [folder.to_owned(), real]));
    }
    let allowed = turn.sandbox.iter().flat_map(|_| sandbox::allowed(turn, rule));
    folders.iter().map(|folder| rule("Read", folder)).chain(allowed).collect()
}

fn unchangeable(turn: &Turn) -> Vec<String> {
    // Claude Code's sandbox would put an empty file in the place of a missing one, and other runs would read that.
    let protected = turn.protected().into_iter().filter(|path| path.exists() || !has_own_sandbox(turn));
    let template = Some(turn.template.to_owned()).filter(|template| !turn.workspace.starts_with(template));
    let config = config_folder(&turn.program.environment);
    let in_home = ["CLAUDE.md", "rules", "skills", "agents", "settings.json"].map(|name| config.join(name));
    let in_home = in_home.into_iter().filter(|_| turn.setup.access == Access::Full);
    protected.chain(template).chain(in_home).map(|path| rule("Edit", &path)).collect()
}

fn has_own_sandbox(turn: &Turn) -> bool {
    turn.setup.mapping.reach() == Access::Shell && turn.sandbox.is_none() && !cfg!(windows)
}

fn own_sandbox(turn: &Turn) -> Value {
    if !has_own_sandbox(turn) {
        // Ours is given none of the owner's hooks, so any that appears there is a task's.
        let in_ours = json!({"sandbox": {"enabled": false}, "disableAllHooks": true});
        return if turn.sandbox.is_some() { in_ours } else { json!({}) };
    }
    let mut sandbox = json!({"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false});
    if let Some(room) = turn.room {
        sandbox["filesystem"] = json!({"denyRead": [room.root.parent()], "allowRead": [room.files]});
    }
    json!({"sandbox": sandbox})
}

fn picked(object: &Value, names: &[impl AsRef<str>]) -> Value {
    let member = |name: &str| Some((name.to_owned(), object.get(name)?.clone()));
    Value::Object(names.iter().filter_map(|name| member(name.as_ref())).collect())
}
