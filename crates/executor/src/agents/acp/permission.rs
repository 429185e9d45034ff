//! Whether a step is within a task's access. Every permission request is decided here.

use std::path::{Path, PathBuf};

use a2a_base::disk;

use super::row::Row;
use super::step::{Action, Step};
use crate::contract::Access;
use crate::discovery::Part;
use crate::driver::{Turn, places, real};

/// In any folder of the workspace, these instruct an agent or make it run commands, for later tasks too. So do the
/// first names of the paths that the agent is taught by.
const GUARDED: &[&str] = &[".git", ".env", ".mcp.json", ".agents", ".claude", "agents.md", "claude.md"];
/// The folders in which tasks are given their input, and agents their settings.
const INPUT_FOLDER: &str = ".input-";

/// Of two verdicts on one step, the later one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Allowed,
    /// It reads or writes, and the agent has not yet said where.
    Unclear,
    /// A higher level would allow it.
    Beyond,
    /// No level does: it names our folder or the agent's instructions, sessions and login, or leads nobody knows where.
    Never,
}

pub struct Policy {
    row: &'static Row,
    access: Access,
    /// The system then keeps a task from all files but its own.
    is_sandboxed: bool,
    workspace: PathBuf,
    output: PathBuf,
    home: PathBuf,
    skills: Vec<PathBuf>,
    private: Vec<PathBuf>,
    protected: Vec<PathBuf>,
    mcp_servers: Vec<String>,
}

impl Policy {
    pub fn new(row: &'static Row, turn: &Turn) -> Self {
        let (setup, environment) = (turn.setup, &turn.program.environment);
        let reals = |paths: Vec<PathBuf>| Vec::from_iter(paths.iter().filter_map(|path| real(path)));
        let taught = row.kind.taught.in_workspace.iter().filter(|(part, _)| *part == Part::Skills);
        let mut skills = (row.skill_folders)(environment);
        skills.extend(taught.map(|(_, name)| turn.template.join(name)));
        // Owners link a skill in from where they keep it.
        skills.extend(Vec::from_iter(skills.iter().flat_map(|folder| disk::entries(folder)).map(|skill| skill.path())));
        let (ours, mut skills) = (reals(setup.private_folders()), reals(skills));
        let private = [ours.clone(), reals((row.own_folders)(environment))].concat();
        skills.retain(|skill| {
            !ours.iter().any(|it| skill.starts_with(it)) && !private.iter().any(|it| it.starts_with(skill))
        });
        Self {
            row,
            access: setup.access,
            is_sandboxed: setup.is_sandboxed(),
            workspace: turn.workspace.to_owned(),
            output: turn.folders.output.clone(),
            home: environment.home(),
            skills,
            private,
            protected: reals(turn.protected()),
            mcp_servers: setup.mapping.mcp.clone(),
        }
    }

    pub fn decide(&self, step: &Step) -> Verdict {
        let action = self.action(step);
        let by_kind = match action {
            _ if self.access == Access::Full => Verdict::Allowed,
            Action::Run if self.access < Access::Shell => Verdict::Beyond,
            Action::Read | Action::Write if step.paths.is_empty() && !self.is_sandboxed => Verdict::Unclear,
            Action::Fetch if step.argument("url").is_some_and(|url| !is_on_the_web(url)) => Verdict::Beyond,
            // Inside the sandbox, no tool can do more than a command.
            Action::Other if !(self.is_sandboxed && self.access == Access::Shell) => Verdict::Beyond,
            _ => Verdict::Allowed,
        };
        let searched = if action == Action::Search { searched(step) } else { Vec::new() };
        step.paths.iter().chain(&searched).map(|path| self.decide_path(action, path)).fold(by_kind, Verdict::max)
    }

    /// Whether a step that was taken unasked shows that the agent is not held to its level.
    pub fn is_trespass(&self, step: &Step) -> bool {
        let is_watched = self.access != Access::Full && !self.is_sandboxed;
        is_watched && self.action(step) != Action::Other && self.decide(step) >= Verdict::Beyond
    }

    fn action(&self, step: &Step) -> Action {
        let named = self.row.tools.iter().find(|(name, _)| *name == step.tool()).map(|(_, action)| *action);
        match step.action {
            Action::Other | Action::Read if self.is_of_a_chosen_server(step.tool()) => Action::Think,
            Action::Other | Action::Read => named.unwrap_or(step.action),
            told => told,
        }
    }

    fn decide_path(&self, action: Action, written: &str) -> Verdict {
        let unknown = if self.access == Access::Full { Verdict::Allowed } else { Verdict::Never };
        // A guarded name may itself be a link to a file that is not.
        let is_guarded_as_written = action == Action::Write && self.is_guarded(&self.workspace.join(written));
        let as_written = if is_guarded_as_written { Verdict::Beyond } else { Verdict::Allowed };
        let decide = |place: Option<PathBuf>| place.map_or(unknown, |place| self.decide_place(action, &place));
        places(written, &self.workspace, &self.home).into_iter().map(decide).fold(as_written, Verdict::max)
    }

    fn decide_place(&self, action: Action, place: &Path) -> Verdict {
        let is_skill = action != Action::Write && self.skills.iter().any(|skills| place.starts_with(skills));
        let is_inside = place.starts_with(&self.workspace);
        // A room lies in our folder, and a search or a move takes in all that is below its path.
        let touches = |private: &PathBuf| {
            (place.starts_with(private) && !(is_inside && self.workspace.starts_with(private)))
                || (matches!(action, Action::Search | Action::Write) && private.starts_with(place))
        };
        match action {
            _ if !self.is_sandboxed && !is_skill && self.private.iter().any(touches) => Verdict::Never,
            Action::Write if self.is_guarded(place) && self.protected.iter().any(|file| place.starts_with(file)) => {
                Verdict::Never
            }
            Action::Write if self.is_guarded(place) => Verdict::Beyond,
            _ if self.access == Access::Full || self.is_sandboxed || is_inside || is_skill => Verdict::Allowed,
            Action::Run | Action::Think => Verdict::Allowed,
            _ => Verdict::Beyond,
        }
    }

    fn is_guarded(&self, place: &Path) -> bool {
        let Ok(inside) = place.strip_prefix(&self.workspace) else { return false };
        // macOS and Windows ignore case, and Windows a last dot or space and a stream's name.
        let mut names = inside.iter().map(|name| {
            let name = name.to_string_lossy().to_lowercase();
            name.split(':').next().unwrap_or_default().trim_end_matches(['.', ' ']).to_owned()
        });
        let taught = self.row.kind.taught.in_workspace.iter().filter_map(|(_, path)| path.split('/').next());
        let guarded = Vec::from_iter(GUARDED.iter().copied().chain(taught));
        let is_listed =
            |name: String| name.starts_with(INPUT_FOLDER) || guarded.iter().any(|it| it.eq_ignore_ascii_case(&name));
        self.access != Access::Full
            && !place.starts_with(&self.output)
            && (names.any(is_listed) || self.protected.iter().any(|file| place.starts_with(file)))
    }

    /// Agents call such a tool `mcp__SERVER__TOOL`, `mcp_SERVER_TOOL` or `SERVER_TOOL`.
    fn is_of_a_chosen_server(&self, tool: &str) -> bool {
        let plain = |name: &str| name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let names = [tool, tool.trim_start_matches("mcp").trim_start_matches('_')].map(plain);
        self.mcp_servers.iter().any(|server| names.iter().any(|name| name.starts_with(&(plain(server) + "_"))))
    }
}

/// A search covers its folder, or else the workspace, and wherever its pattern of file names leads from there.
fn searched(step: &Step) -> Vec<String> {
    let base = step.paths.first().map_or(".", String::as_str);
    let of_names = step.tool().to_lowercase().contains("glob").then_some("pattern");
    let patterns = ["glob", "include"].into_iter().chain(of_names).filter_map(|name| step.argument(name));
    let leads_to = |pattern: &str| {
        let (fixed, open) = pattern.split_at(pattern.find(['*', '?', '[', '{', '(', '!']).unwrap_or(pattern.len()));
        // Braces and brackets can spell `..` or a root, so what might do so is taken to lead anywhere.
        let folders = pattern.rsplit_once('/').map_or("", |(folders, _)| folders);
        let may_leave = open.contains("..")
            || ["{/", ",/"].iter().any(|root| open.contains(root))
            || (folders.contains(['{', '[', '(', '\\']) && folders.contains('.') && folders.len() > fixed.len());
        let folder = if open.is_empty() { fixed } else { &fixed[..fixed.rfind(['/', '\\']).map_or(0, |at| at + 1)] };
        if may_leave { "/".to_owned() } else { Path::new(base).join(folder).to_string_lossy().into_owned() }
    };
    patterns.map(leads_to).chain([base.to_owned()]).collect()
}

fn is_on_the_web(url: &str) -> bool {
    url::Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https"))
}
