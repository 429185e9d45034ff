//! What an agent will have in a task, read from its files. No program is asked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use a2a_base::home::expand_tilde;
use a2a_base::{Problem, problem};
use serde::Serialize;
use ts_rs::TS;
use walkdir::WalkDir;

use super::{Elsewhere, Environment, Kind, Part, Skill, read_settings};
use crate::contract::Mapping;

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
#[non_exhaustive]
pub struct Equipment {
    /// Files of instructions and rules: from the workspace's top, or from `~`.
    pub instructions: Vec<String>,
    pub skills: Vec<String>,
    pub subagents: Vec<String>,
    pub deny_rules: Vec<String>,
    /// The owner's MCP servers that the mapping has chosen.
    pub mcp: Vec<String>,
    /// The owner's other MCP servers.
    pub mcp_left_out: Vec<String>,
    pub warnings: Vec<Problem>,
}

impl Equipment {
    /// `None` while there is no folder to work in.
    pub(crate) fn of(kind: &Kind, environment: &Environment, mapping: &Mapping) -> Option<Self> {
        let taught = &kind.taught;
        let folder = (taught.own_folder)(environment, mapping).or_else(|| mapping.working_folder())?;
        let folder = dunce::canonicalize(&folder).ok().or(Some(folder).filter(|folder| folder.is_absolute()))?;
        let Elsewhere { mut paths, passed_over, deny_rules, mcp_servers, mut warnings } =
            (taught.elsewhere)(environment, mapping, &folder);
        let is_read = |name: &str| !passed_over.iter().any(|passed| passed == name);
        let in_workspace = taught.in_workspace.iter().filter(|(_, name)| is_read(name));
        paths.extend(in_workspace.map(|(part, name)| (*part, folder.join(name))));
        let mapped = mapping.instruction_file.iter().map(|file| folder.join(expand_tilde(Path::new(file))));
        paths.extend(mapped.map(|file| (Part::Instructions, file)));

        let of = |wanted| paths.iter().filter(move |(part, _)| *part == wanted).map(|(_, path)| path.clone());
        let home = environment.home();
        let shown = |file: PathBuf| match (file.strip_prefix(&folder), file.strip_prefix(&home)) {
            (Ok(inside), _) => inside.display().to_string(),
            (_, Ok(in_home)) => Path::new("~").join(in_home).display().to_string(),
            _ => file.display().to_string(),
        };
        let stem = |file: PathBuf| Some(file.file_stem()?.to_string_lossy().into_owned());
        let skills = Skill::all_in(of(Part::Skills)).into_iter().map(|skill| skill.name);
        let broken = of(Part::Settings).filter(|file| is_broken(file));
        warnings.extend(broken.map(|file| problem!(Executor, "agent_settings_broken", agent = kind.name, path = file)));
        let known = unique(mcp_servers);
        warnings
            .extend(mapping.mcp.iter().filter(|name| !known.contains(name)).map(|name| unknown(kind, name, &known)));
        let (mcp, mcp_left_out) = known.into_iter().partition(|name| mapping.mcp.contains(name));
        Some(Self {
            instructions: unique(of(Part::Instructions).flat_map(files).map(shown)),
            skills: unique(skills.filter(|name| is_read(name))),
            subagents: unique(of(Part::Subagents).flat_map(files).filter_map(stem)),
            deny_rules: unique(deny_rules),
            mcp,
            mcp_left_out,
            warnings,
        })
    }

    /// Refuses a name that none of the owner's MCP servers has.
    pub(crate) fn check_mcp(self) -> Result<(), Problem> {
        let is_unknown = |warning: &Problem| warning.is("mcp_unknown") || warning.is("mcp_none");
        self.warnings.into_iter().find(is_unknown).map_or(Ok(()), Err)
    }
}

fn unknown(kind: &Kind, name: &str, known: &[String]) -> Problem {
    if known.is_empty() {
        return problem!(Executor, "mcp_none", agent = kind.name, name = name);
    }
    problem!(Executor, "mcp_unknown", agent = kind.name, name = name, known = known.join(", "))
}

/// Agents pass over such a file without a word, and so over its deny rules.
fn is_broken(file: &Path) -> bool {
    let has_members = file.extension().is_some_and(|ending| ending == "json" || ending == "toml");
    has_members && file.metadata().is_ok_and(|about| about.len() > 0) && !read_settings(file).is_object()
}

fn files(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(path).follow_links(true).into_iter().filter_entry(is_shown).flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

fn unique(names: impl IntoIterator<Item = String>) -> Vec<String> {
    BTreeSet::from_iter(names).into_iter().collect()
}
