//! The real programs that the tests run. `cargo xtask test` installs them and the test harness finds them, both by
//! this table. Each version has a folder of its own, so that checkouts with different pins can share the cache.

use std::env;
use std::path::PathBuf;

pub const CLAUDE: Tool = Tool { name: "claude", version: "2.1.358", source: Source::Npm("@anthropic-ai/claude-code") };
pub const HERMES: Tool = Tool { name: "hermes", version: "0.19.0", source: Source::Pip(&["hermes-agent[acp]"]) };
pub const OPENCLAW: Tool = Tool { name: "openclaw", version: "2026.9.6", source: Source::NpmOnPinnedNode("openclaw") };
pub const CODEX: Tool = Tool { name: "codex", version: "0.177.3", source: Source::NpmOnPinnedNode("@openai/codex") };
pub const QWEN: Tool =
    Tool { name: "qwen", version: "0.24.4", source: Source::NpmOnPinnedNode("@qwen-code/qwen-code") };
pub const OPENCODE: Tool = Tool { name: "opencode", version: "1.19.5", source: Source::NpmOnPinnedNode("opencode-ai") };
pub const NODE: Tool = Tool { name: "node", version: "24.16.0", source: Source::Node };
pub const A2A_SDK: Tool =
    Tool { name: "a2a-sdk", version: "1.4.1", source: Source::Pip(&["a2a-sdk[http-server]", "uvicorn"]) };

pub const ALL: [Tool; 6] = [CLAUDE, HERMES, OPENCLAW, CODEX, NODE, A2A_SDK];

/// The agents that are driven through the Agent Client Protocol. They stand apart because `ALL`'s length is released.
pub const ACP_AGENTS: [Tool; 2] = [QWEN, OPENCODE];

/// Versions of Claude Code that must be told to update: the first at every level of access, the second for a shell.
pub const OLD_CLAUDES: [Tool; 2] = [old_claude("2.0.3"), old_claude("2.0.76")];

/// Shown as ready by a check that asks for no version, it fails every task.
pub const OLD_OPENCLAW: Tool = Tool { version: "2026.6.1", ..OPENCLAW };

const fn old_claude(version: &'static str) -> Tool {
    Tool { version, source: Source::NpmOnPinnedNode("@anthropic-ai/claude-code"), ..CLAUDE }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tool {
    pub name: &'static str,
    pub version: &'static str,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// An npm package that holds a native program.
    Npm(&'static str),
    /// An npm package that runs on [`NODE`].
    NpmOnPinnedNode(&'static str),
    /// Python packages in a virtual environment. The version is that of the first.
    Pip(&'static [&'static str]),
    Node,
}

impl Tool {
    pub fn folder(&self) -> PathBuf {
        cache().join(format!("{}-{}", self.name, self.version))
    }

    /// The file that is written last, when the install is whole.
    pub fn done_marker(&self) -> PathBuf {
        self.folder().join(".done")
    }

    pub fn bin(&self) -> PathBuf {
        match self.source {
            Source::Pip(_) if cfg!(windows) => self.folder().join("Scripts"),
            _ if cfg!(windows) => self.folder(),
            _ => self.folder().join("bin"),
        }
    }

    /// What to run. For a library, that is the Python which has it.
    pub fn program(&self) -> PathBuf {
        let name = if *self == A2A_SDK { "python" } else { self.name };
        let is_npm = matches!(self.source, Source::Npm(_) | Source::NpmOnPinnedNode(_));
        let suffix = if cfg!(windows) && is_npm { ".cmd" } else { env::consts::EXE_SUFFIX };
        self.bin().join(format!("{name}{suffix}"))
    }

    /// The tool that must be installed first, and be on the PATH whenever this one runs.
    pub fn runtime(&self) -> Option<Tool> {
        matches!(self.source, Source::NpmOnPinnedNode(_)).then_some(NODE)
    }
}

/// `$A2A_TEST_CACHE`, or `~/.cache/a2a-runtime-tests`.
pub fn cache() -> PathBuf {
    let default = || env::home_dir().unwrap_or_else(env::temp_dir).join(".cache").join("a2a-runtime-tests");
    env::var_os("A2A_TEST_CACHE").filter(|folder| !folder.is_empty()).map_or_else(default, PathBuf::from)
}
