//! Kimi Code. It asks before a command, but reads any file and writes in a repository without asking, and only the
//! owner's own config can change that.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;

use a2a_base::{disk, json};

use crate::agents::acp::row::{self, Row};
use crate::agents::acp::sandbox::kimi::{furnish, sign_in};
use crate::agents::acp::spending::Counting;
use crate::agents::acp::step::{Action, Naming};
use crate::agents::acp::taught::elsewhere;
use crate::discovery::{Environment, Kind, Part, Taught};
use crate::driver::{ModelError, Open};

const LONGEST_RECORD: u64 = 256 << 20;

pub static ROW: Row = Row {
    kind: Kind {
        id: "kimi",
        name: "Kimi Code",
        program: "kimi",
        install_command: "npm install -g @moonshot-ai/kimi-code",
        update_command: "kimi upgrade",
        login_command: "kimi login",
        taught: Taught {
            in_workspace: &[
                (Part::Instructions, "AGENTS.md"),
                (Part::Instructions, "agents.md"),
                (Part::Instructions, ".kimi-code/AGENTS.md"),
                (Part::Skills, ".kimi-code/skills"),
                (Part::Skills, ".agents/skills"),
                (Part::Subagents, ".kimi-code/agents"),
                (Part::Subagents, ".agents/agents"),
                (Part::Settings, ".kimi-code/local.toml"),
                (Part::Settings, ".kimi-code/mcp.json"),
                (Part::Settings, ".mcp.json"),
            ],
            in_any_folder: &["AGENTS.md", "agents.md"],
            elsewhere: |environment, _, project| {
                let settings = ROW.kind.taught.settings_in(project).chain([folder(environment).join("mcp.json")]);
                elsewhere(
                    &ROW,
                    environment,
                    &[(Part::Instructions, "AGENTS.md"), (Part::Subagents, "agents")],
                    settings,
                )
            },
            ..Taught::NOTHING
        },
        config_files: |environment| vec![folder(environment).join("config.toml")],
        login_files: |environment| vec![folder(environment).join("credentials")],
        ..row::KIND
    },
    arguments: &["acp"],
    variables: &[("KIMI_DISABLE_CRON", "1")],
    mode: Some("default"),
    own_folders: |environment| vec![folder(environment)],
    skill_folders: |environment| vec![folder(environment).join("skills"), environment.home().join(".agents/skills")],
    naming: Naming::FirstTitle,
    // A subagent's requests have a title and no kind.
    tools: &[("Bash", Action::Run), ("Write", Action::Write), ("Edit", Action::Write), ("ExitPlanMode", Action::Think)],
    counting: Counting::Nothing,
    hidden_error: Some(last_error),
    furnish,
    sign_in: Some(sign_in),
    ..Row::OTHER
};

/// It answers `end_turn` for every failure but a login's. The session's own record tells them apart.
fn last_error(environment: &Environment, session: &str, open: Open) -> Option<ModelError> {
    let workspaces: Vec<_> = disk::entries(&folder(environment).join("sessions")).collect();
    let mut records = workspaces.iter().map(|workspace| workspace.path().join(session).join("agents/main/wire.jsonl"));
    let record = records.find(|record| record.symlink_metadata().is_ok_and(|about| about.is_file()))?;
    let lines = BufReader::new(open(&record).ok()?.take(LONGEST_RECORD)).lines();
    let end = lines.map_while(Result::ok).filter(|line| line.starts_with(r#"{"type":"turn.ended""#)).last()?;
    let end = json::parse(end.as_bytes()).filter(|end| end["reason"] == "failed")?;
    let (words, status) = (end["error"]["message"].as_str()?, end["error"]["details"]["statusCode"].as_u64());
    Some(ModelError { status, ..ModelError::saying(words) })
}

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("KIMI_CODE_HOME").unwrap_or_else(|| environment.home().join(".kimi-code"))
}
