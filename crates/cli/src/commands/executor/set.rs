use std::path::{Path, PathBuf};
use std::process::ExitCode;

use a2a_engine::executor::{self, Access, Mapping};
use a2a_engine::home::expand_tilde;
use a2a_engine::profile::{self, Profile};
use a2a_engine::{Home, Problem, problem, text};
use clap::{Args, Subcommand, ValueEnum};

use super::equipment;
use super::isolation::Isolating;
use super::limits::Limits;
use super::set_a2a::{self, A2a};
use crate::commands::context::{Context, Exit};
use crate::help::help;
use crate::output;

#[derive(Subcommand)]
#[command(rename_all = "snake_case")]
pub enum Set {
    #[command(about = "Claude Code", aliases = ["claude-cli", "claude", "Claude-CLI"])]
    ClaudeCli(ClaudeCli),
    #[command(about = "Hermes Agent")]
    Hermes(Hermes),
    #[command(about = "OpenClaw")]
    Openclaw(OpenClaw),
    #[command(about = "Codex")]
    Codex(Codex),
    #[command(about = help!("about_set_acp"))]
    Acp(Acp),
    #[command(about = help!("about_set_http"))]
    Http(Http),
    #[command(about = help!("about_set_a2a"))]
    A2a(A2a),
}

#[derive(Args)]
pub struct ClaudeCli {
    #[arg(long, value_name = "DIR", help = help!("help_cwd"))]
    cwd: PathBuf,
    #[arg(long = "ref", value_name = "R", help = help!("help_ref_label"))]
    reference: Option<String>,
    #[arg(long, value_name = "FILE", help = help!("help_instruction_file"))]
    instruction_file: Option<String>,
    #[command(flatten)]
    agent: Agent,
}

#[derive(Args)]
pub struct Hermes {
    #[arg(long = "ref", value_name = "R", help = help!("help_ref_hermes"))]
    reference: Option<String>,
    #[arg(long, value_name = "DIR", alias = "cwd", help = help!("help_cwd"))]
    workspace: PathBuf,
    #[command(flatten)]
    agent: Agent,
}

#[derive(Args)]
pub struct OpenClaw {
    #[arg(long = "ref", value_name = "R", help = help!("help_ref_openclaw"))]
    reference: String,
    #[arg(long, value_name = "DIR", help = help!("help_cwd_openclaw"))]
    cwd: Option<PathBuf>,
    #[command(flatten)]
    agent: Agent,
}

#[derive(Args)]
pub struct Codex {
    #[arg(long, value_name = "DIR", help = help!("help_cwd"))]
    cwd: PathBuf,
    #[command(flatten)]
    agent: Agent,
}

#[derive(Args)]
pub struct Acp {
    #[arg(long = "agent", value_name = "NAME", required_unless_present = "program", help = help!("help_acp_agent"))]
    #[arg(value_parser = ["qwen", "opencode", "gemini", "kimi", "cursor"], hide_possible_values = true)]
    known: Option<String>,
    #[arg(long, value_name = "DIR", help = help!("help_cwd"))]
    cwd: PathBuf,
    #[arg(long, value_name = "FILE", help = help!("help_instruction_file"))]
    instruction_file: Option<String>,
    #[command(flatten)]
    agent: Agent,
}

#[derive(Args)]
pub struct Http {
    #[arg(long, help = help!("help_adapter_url"))]
    url: String,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
struct Agent {
    #[arg(long, value_name = "PATH", help = help!("help_program"))]
    program: Option<PathBuf>,
    #[arg(long, value_name = "workspace|shell|full", hide_possible_values = true, help = help!("help_access"))]
    access: Option<Level>,
    #[command(flatten)]
    isolating: Isolating,
    #[arg(long, value_name = "M", help = help!("help_model"))]
    model: Option<String>,
    #[arg(long, value_name = "K=V", help = help!("help_env"))]
    env: Vec<String>,
    #[arg(long = "arg", value_name = "A", allow_hyphen_values = true, help = help!("help_arg"))]
    args: Vec<String>,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    Workspace,
    Shell,
    Full,
}

impl Set {
    pub async fn run(self, context: &Context) -> Exit {
        let profile = context.profile()?;
        let store = if let Self::A2a(a2a) = &self { a2a.store.get() } else { Default::default() };
        let mapping = self.into_mapping(&context.home, &profile)?;
        let changed = profile::change_executor(&context.home, &profile.key, mapping, store).await;
        let mapping = changed.map_err(crate::secret_input::suggest_a_file)?;
        output::say(text!("executor_saved", agent = profile.name(), kind = executor::display_name(&mapping.kind)));
        executor::enforcement_in(
            &mapping.kind,
            mapping.access.unwrap_or_default(),
            mapping.isolation.unwrap_or_default(),
        )
        .iter()
        .for_each(output::say);
        if mapping.ask == Some(true) {
            let is_full = mapping.access == Some(Access::Full);
            output::say(if is_full { text!("executor_has_nothing_to_ask") } else { text!("executor_asks") });
        }
        executor::unenforced_caps(&mapping).iter().for_each(output::warn);
        executor::equipment(&mapping).await.iter().for_each(equipment::warn);
        equipment::recommend_isolation(&context.home, &mapping).await;
        if mapping.kind == Mapping::A2A {
            set_a2a::introduce(&context.home, &mapping).await;
            return Ok(ExitCode::SUCCESS);
        }
        match executor::build(&context.home, &mapping)?.check().await {
            Ok(()) => output::note(text!("next_test")),
            Err(problem) => {
                output::note(output::describe(&text!("saved_but_not_ready", cause = problem.cause), &problem))
            }
        }
        Ok(ExitCode::SUCCESS)
    }

    fn into_mapping(self, home: &Home, profile: &Profile) -> Result<Mapping, Problem> {
        Ok(match self {
            Self::ClaudeCli(ClaudeCli { cwd, reference, instruction_file, agent }) => {
                Mapping { cwd: Some(absolute(&cwd)), reference, instruction_file, ..agent.into_mapping("claude_cli")? }
            }
            Self::Hermes(Hermes { reference, workspace, agent }) => {
                Mapping { workspace: Some(absolute(&workspace)), reference, ..agent.into_mapping("hermes")? }
            }
            Self::Openclaw(OpenClaw { reference, cwd, agent }) => Mapping {
                cwd: cwd.as_deref().map(absolute),
                reference: Some(reference),
                ..agent.into_mapping("openclaw")?
            },
            Self::Codex(Codex { cwd, agent }) => Mapping { cwd: Some(absolute(&cwd)), ..agent.into_mapping("codex")? },
            Self::Acp(Acp { known, cwd, instruction_file, agent }) => {
                let kind = known.as_deref().unwrap_or("acp");
                Mapping { cwd: Some(absolute(&cwd)), instruction_file, ..agent.into_mapping(kind)? }
            }
            Self::Http(Http { url, limits }) => limits.add_to(Mapping::adapter(url.trim())),
            Self::A2a(a2a) => a2a.with_tokens(home, profile)?,
        })
    }
}

impl Agent {
    fn into_mapping(self, kind: &str) -> Result<Mapping, Problem> {
        let split = |pair: &String| pair.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
        let env = self.env.iter().map(split).collect::<Option<_>>().ok_or_else(|| problem!(Input, "env_not_a_pair"))?;
        // A bare name is looked up each time, and so survives an upgrade that moves the program.
        let locate = |program: PathBuf| {
            if program.iter().count() > 1 { absolute(&program) } else { program.to_string_lossy().into() }
        };
        let access = self.access.map(|level| match level {
            Level::Workspace => Access::Workspace,
            Level::Shell => Access::Shell,
            Level::Full => Access::Full,
        });
        Ok(self.limits.add_to(Mapping {
            kind: kind.into(),
            program: self.program.map(locate),
            access,
            model: self.model,
            env,
            args: self.args,
            ..self.isolating.into_mapping(absolute)
        }))
    }
}

/// The runtime will not run in this shell's folder.
fn absolute(path: &Path) -> String {
    let path = expand_tilde(path);
    std::path::absolute(&path).unwrap_or(path).components().collect::<PathBuf>().to_string_lossy().into_owned()
}
