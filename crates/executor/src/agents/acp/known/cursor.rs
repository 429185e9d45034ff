//! Cursor's command line, from its documentation: it needs an account, and has not been run.

use std::path::PathBuf;

use crate::agents::acp::row::{self, Row};
use crate::agents::acp::taught::elsewhere;
use crate::discovery::{Environment, Kind, Part, Taught};

pub static ROW: Row = Row {
    kind: Kind {
        id: "cursor",
        name: "Cursor",
        // Its other name, `agent`, may be any program's.
        program: "cursor-agent",
        install_command: if cfg!(windows) {
            "irm 'https://cursor.com/install?win32=true' | iex"
        } else {
            "curl https://cursor.com/install -fsS | bash"
        },
        update_command: "cursor-agent update",
        login_command: "cursor-agent login",
        taught: Taught {
            in_workspace: &[
                (Part::Instructions, "AGENTS.md"),
                (Part::Instructions, "CLAUDE.md"),
                (Part::Instructions, ".cursorrules"),
                (Part::Instructions, ".cursor/rules"),
                (Part::Skills, ".cursor/skills"),
                (Part::Skills, ".agents/skills"),
                (Part::Subagents, ".cursor/agents"),
                (Part::Support, ".cursorignore"),
                (Part::Support, ".cursor/cli.json"),
                (Part::Support, ".cursor/commands"),
                (Part::Settings, ".cursor/mcp.json"),
                (Part::Settings, ".cursor/hooks.json"),
            ],
            in_any_folder: &["AGENTS.md"],
            elsewhere: |environment, _, project| {
                let settings =
                    ROW.kind.taught.settings_in(project).chain([environment.home().join(".cursor/mcp.json")]);
                elsewhere(&ROW, environment, &[(Part::Subagents, "agents")], settings)
            },
            ..Taught::NOTHING
        },
        login_files: |environment| vec![folder(environment).join("cli-config.json")],
        ..row::KIND
    },
    arguments: &["acp"],
    variables: &[("NO_OPEN_BROWSER", "1")],
    own_folders: |environment| vec![folder(environment)],
    skill_folders: |environment| vec![folder(environment).join("skills"), environment.home().join(".agents/skills")],
    ..Row::OTHER
};

fn folder(environment: &Environment) -> PathBuf {
    environment.folder("CURSOR_CONFIG_DIR").unwrap_or_else(|| environment.home().join(".cursor"))
}
