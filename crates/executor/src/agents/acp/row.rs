//! What is known of one agent that speaks the protocol. The rows are in `known/`.

use std::path::{Path, PathBuf};

use a2a_base::{Problem, text};
use futures_util::future::BoxFuture;
use serde_json::Value;
use tokio::process::Command;

use super::sandbox;
use super::spending::Counting;
use super::step::{Action, Naming};
use crate::contract::Access;
use crate::discovery::{Environment, Kind, Need, Part, Program, Taught};
use crate::driver::{ModelError, Open, Setup, Turn};
use crate::isolation::sandbox::{AgentHome, SignIn};

pub struct Row {
    pub kind: Kind,
    /// What makes the program speak the protocol.
    pub arguments: &'static [&'static str],
    pub variables: &'static [(&'static str, &'static str)],
    /// `None` if it cannot be made to ask before every step that a level forbids.
    pub asking: Option<Asking>,
    /// The session mode in which it asks most.
    pub mode: Option<&'static str>,
    /// Whether it refuses to open a session without a login. Otherwise only a task can tell.
    pub tells_login: bool,
    /// Without one, the model is chosen through the protocol.
    pub model_flag: Option<&'static str>,
    /// Given once for each MCP server that may start.
    pub mcp_flag: Option<&'static str>,
    /// They hold its login and its sessions, which no task may touch.
    pub own_folders: fn(&Environment) -> Vec<PathBuf>,
    pub skill_folders: fn(&Environment) -> Vec<PathBuf>,
    /// Its file tools refuse what git ignores, as it does a task's input.
    pub obeys_gitignore: bool,
    pub naming: Naming,
    /// What those of its tools do whose kind does not say.
    pub tools: &'static [(&'static str, Action)],
    pub counting: Counting,
    /// Where it keeps a model's error that it answers with `end_turn`, given the session's id.
    pub hidden_error: Option<FindError>,
    /// Says what it needs in a sandbox, given its own folders.
    pub furnish: fn(&Setup, &[PathBuf], &mut AgentHome) -> Result<(), Problem>,
    pub sign_in: Option<fn(&Program, &Path) -> SignIn>,
}

pub struct Asking {
    /// The oldest version that is known to obey `prepare`.
    pub since: &'static str,
    /// Looks up, once for a mapping, what `prepare` needs.
    pub survey: Option<Survey>,
    pub prepare: fn(&Turn, &Value, &mut Command) -> Result<(), Problem>,
}

pub type FindError = fn(&Environment, &str, Open) -> Option<ModelError>;
pub type Survey = for<'a> fn(&'a Program, &'a Setup) -> BoxFuture<'a, Result<Value, Problem>>;

impl Row {
    /// An agent of which nothing is known.
    pub const OTHER: Self = Self {
        kind: KIND,
        arguments: &[],
        variables: &[],
        asking: None,
        mode: None,
        tells_login: true,
        model_flag: None,
        mcp_flag: None,
        own_folders: |_| Vec::new(),
        skill_folders: |_| Vec::new(),
        obeys_gitignore: false,
        naming: Naming::Nowhere,
        tools: &[],
        counting: Counting::Unknown,
        hidden_error: None,
        furnish: sandbox::furnish_other,
        sign_in: None,
    };
}

pub const KIND: Kind = Kind {
    id: "acp",
    name: "ACP Agent",
    program: "",
    install_command: "",
    update_command: "",
    login_command: "",
    greeting: (&["--version"], |reply| reply.contains(|c: char| c.is_ascii_digit())),
    reports_cost: false,
    reference: Need::Label,
    folder: Need::Required,
    folder_field: "cwd",
    enforcement: |access| match access {
        Access::Workspace => text!("acp_unasking_enforces_workspace"),
        Access::Shell => text!("acp_unasking_enforces_shell"),
        Access::Full => text!("acp_enforces_full"),
    },
    taught: Taught {
        in_workspace: &[
            (Part::Instructions, "AGENTS.md"),
            (Part::Instructions, "CLAUDE.md"),
            (Part::Skills, ".agents/skills"),
            (Part::Settings, ".mcp.json"),
        ],
        in_any_folder: &["AGENTS.md", "CLAUDE.md"],
        ..Taught::NOTHING
    },
    config_files: |_| Vec::new(),
    login_files: |_| Vec::new(),
};

/// For an agent that is made to ask.
pub fn enforcement(access: Access) -> a2a_base::Text {
    match access {
        Access::Workspace => text!("acp_enforces_workspace"),
        Access::Shell => text!("acp_enforces_shell"),
        Access::Full => text!("acp_enforces_full"),
    }
}

/// Whether a task can do nothing that we do not allow step by step. A tool that acts unasked must then be off.
pub fn rests_on_asking(setup: &Setup) -> bool {
    setup.access == Access::Workspace && !setup.is_sandboxed()
}
