//! Gemini CLI in a sandbox.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, problem};
use serde_json::json;

use super::models::{GEMINI, Models, add_saved_variables};
use crate::agents::acp::settings::{chosen, combine, read_layers};
use crate::discovery::{Part, Program};
use crate::driver::Setup;
use crate::isolation::sandbox::{AgentHome, SignIn, filtered};

const SIGN_IN_FILE: &str = ".gemini/oauth_creds.json";
const WITH_KEY: &str = "gemini-api-key";
/// They hold keys, or name the owner's commands.
const DROPPED: &str = "security mcpServers hooks telemetry";
const LENT: &[(Part, &str)] = &[
    (Part::Instructions, "GEMINI.md"),
    (Part::Skills, "skills"),
    (Part::Subagents, "agents"),
    (Part::Support, "commands"),
    (Part::Support, "policies"),
    (Part::Settings, ".env"),
];

pub fn furnish(setup: &Setup, own: &[PathBuf], home: &mut AgentHome) -> Result<(), Problem> {
    let (own, project) = (&own[0], home.template.join(".gemini"));
    let owners = read_layers(home, [own, &project].map(|folder| folder.join("settings.json")))?;
    add_saved_variables(home, [&project, &home.template, own, &home.owner.home()].map(|folder| folder.join(".env")));
    let selected = owners["security"]["auth"]["selectedType"].as_str().unwrap_or(WITH_KEY);
    let mut models = Models::default();
    match selected {
        "oauth-personal" => home.share_sign_in(SIGN_IN_FILE, SIGN_IN_FILE, &[])?,
        WITH_KEY if models.add_from_variables(home, &GEMINI)? => models.serve(home),
        WITH_KEY => {
            return Err(problem!(Executor, "sandbox_key_missing", agent = home.kind.name, variable = GEMINI.key));
        }
        other => return Err(home.unsupported(other)),
    }

    let mut settings = filtered(&owners, DROPPED);
    let ours = json!({
        "security": {"auth": {"selectedType": selected}},
        "mcpServers": chosen(&owners["mcpServers"], &setup.mapping.mcp),
        "tools": {"sandbox": false},
        "context": {"fileFiltering": {"respectGitIgnore": false}},
        "general": {"enableAutoUpdate": false},
    });
    combine(&mut settings, ours);
    home.write(".gemini/settings.json", settings.to_string());
    home.clear(".env");
    home.lend(own, ".gemini", LENT);
    home.kept_variables = &["GEMINI_MODEL", "GOOGLE_CLOUD_PROJECT"];
    ["GEMINI_CLI_HOME", "GEMINI_SANDBOX"].into_iter().for_each(|name| home.unset(name));
    Ok(())
}

/// It has no command for that, and asks when it first starts.
pub fn sign_in(program: &Program, folder: &Path) -> SignIn {
    let mut command = program.command();
    command.env("GEMINI_CLI_HOME", folder);
    SignIn { command, file: SIGN_IN_FILE }
}
