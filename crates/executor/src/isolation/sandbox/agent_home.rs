//! What one agent needs in a sandbox. Its own file says so here, and nothing is written until all is known.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use a2a_base::{Problem, disk, net, problem};
use serde_json::Value;
use walkdir::WalkDir;

use super::install::Install;
use super::policy::{Grant, Policy};
use crate::discovery::{Environment, KeyFiles, Kind, Part, Taught, read_settings};
use crate::isolation::gate::{Allowance, Model};
use crate::isolation::mirror;
use crate::isolation::protected::Protected;

/// A skill may be a link, also in a folder for its category.
const DEEPEST_LINK: usize = 3;

pub struct AgentHome {
    pub kind: &'static Kind,
    /// The variables that the agent has outside. Its settings may add to them.
    pub owner: Environment,
    pub install: Install,
    /// `HOME` in the sandbox.
    pub folder: PathBuf,
    pub workspace: PathBuf,
    /// The owner's folder, which the task does not see.
    pub template: PathBuf,
    /// Where `executor login` leaves the sandbox's own sign-in. It may not exist.
    pub sign_in: PathBuf,
    pub gate_port: u16,
    /// The starts of the names of the owner's variables that the agent keeps, unless they name a secret.
    pub kept_variables: &'static [&'static str],
    /// `None` takes a variable away.
    pub(super) variables: BTreeMap<String, Option<String>>,
    pub(super) models: Vec<Model>,
    pub(super) hosts: Vec<Allowance>,
    pub(super) is_signed_in: bool,
    pub(super) entries: BTreeMap<PathBuf, Entry>,
    pub(super) grants: Vec<(PathBuf, Grant)>,
}

/// What stands at a path in the home when a run begins, whatever an earlier task has left there.
pub(super) enum Entry {
    /// Read-only.
    Settings(String),
    Link(PathBuf),
    Nothing,
}

impl AgentHome {
    /// Begins a model, to which keys and headers are added before [`Self::serve`].
    pub fn model_at(&self, address: &str) -> Result<Model, Problem> {
        let url = net::parse_url(address, "https").filter(|_| address.contains("://"));
        url.map(Model::at).ok_or_else(|| problem!(Executor, "sandbox_model_address", agent = self.kind.name))
    }

    /// Has the gate offer a model, and gives its address inside.
    pub fn serve(&mut self, model: Model) -> String {
        let address = model.at_gate(self.gate_port);
        self.models.push(model);
        address
    }

    /// The same, but an https address keeps its host. The agent must then send its calls to `HTTP_PROXY`.
    pub fn serve_by_name(&mut self, model: Model) -> String {
        let by_name = model.by_name();
        let at_gate = self.serve(model);
        by_name.unwrap_or(at_gate)
    }

    /// For a provider whose calls the gate cannot sign.
    pub fn unsupported(&self, provider: &str) -> Problem {
        problem!(Executor, "sandbox_provider_unsupported", agent = self.kind.name, provider = provider)
    }

    /// The file of the sandbox's own sign-in, which must be there.
    pub fn require_sign_in(&mut self, file: &str) -> Result<PathBuf, Problem> {
        let file = self.sign_in.join(file);
        if !file.symlink_metadata().is_ok_and(|about| about.is_file()) {
            let problem = problem!(Executor, "sandbox_needs_sign_in", agent = self.kind.name);
            return Err(problem.with_command("a2a-runtime executor login"));
        }
        Ok(file)
    }

    /// Lets the agent use and renew that sign-in, as `name` in its home, with `hosts`. A task's shell can then read it.
    pub fn share_sign_in(&mut self, file: &str, name: &str, hosts: &[&str]) -> Result<(), Problem> {
        let file = self.require_sign_in(file)?;
        KeyFiles::at(file.clone()).watch();
        self.entries.insert(name.into(), Entry::Link(file));
        self.grants.push((self.sign_in.clone(), Grant::Write));
        self.hosts.extend(hosts.iter().filter_map(|host| Allowance::parse(&format!("{host}:443"))));
        self.is_signed_in = true;
        Ok(())
    }

    /// The same for an agent that renews it by replacing the file. `name` is then the file's folder in its home.
    pub fn share_sign_in_folder(&mut self, file: &str, name: &str) -> Result<(), Problem> {
        self.share_sign_in(file, name, &[])?;
        let folder = self.sign_in.join(Path::new(file).parent().unwrap_or(Path::new("")));
        self.entries.insert(name.into(), Entry::Link(folder));
        Ok(())
    }

    /// A file of the owner's settings, or an empty object. One that cannot be parsed would lose its deny rules.
    pub fn read(&self, file: &Path) -> Result<Value, Problem> {
        match read_settings(file) {
            Value::Array(lines) if !lines.is_empty() => {
                Err(problem!(Executor, "sandbox_settings_broken", agent = self.kind.name, path = file))
            }
            settings => Ok(settings.as_object().cloned().unwrap_or_default().into()),
        }
    }

    /// The owner's variable, where it is set and is text.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.owner.get(name)?.to_str().map(String::from)
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        self.variables.insert(name.into(), Some(value.as_ref().to_string_lossy().into()));
    }

    pub fn unset(&mut self, name: &str) {
        self.variables.insert(name.into(), None);
    }

    /// `name` is a path in the home, here and below.
    pub fn write(&mut self, name: impl Into<PathBuf>, content: String) {
        self.entries.insert(name.into(), Entry::Settings(content));
    }

    /// For what the agent would obey, and a task must not leave for the next one.
    pub fn clear(&mut self, name: impl Into<PathBuf>) {
        self.entries.entry(name.into()).or_insert(Entry::Nothing);
    }

    /// Lends what the owner has taught the agent in `owners`, read-only, under the same names in `name`.
    pub fn lend(&mut self, owners: &Path, name: impl AsRef<Path>, parts: &'static [(Part, &'static str)]) {
        let owners = dunce::canonicalize(owners).unwrap_or_else(|_| owners.to_owned());
        let taught = Taught { in_workspace: parts, has_imports: true, ..Taught::NOTHING };
        let Protected { instructions, settings } = Protected::of(&taught, &owners, None);
        settings.iter().for_each(|path| self.clear(name.as_ref().join(path)));
        for path in instructions.iter().filter(|path| !path.ancestors().skip(1).any(|up| instructions.contains(up))) {
            let original = owners.join(path);
            self.show(&original);
            let entry = if original.exists() { Entry::Link(original) } else { Entry::Nothing };
            self.entries.insert(name.as_ref().join(path), entry);
        }
    }

    /// Shows one of the owner's files or folders where it is, read-only, with what its links lead to.
    pub fn show(&mut self, path: &Path) {
        self.grants.extend(with_its_links(path).map(|path| (path, Grant::Read)));
    }

    /// The room's copies of the template's instructions and skills may be links to elsewhere.
    pub(super) fn show_linked_instructions(&mut self) {
        let taught = self.kind.taught.in_workspace.iter().filter(|(part, _)| *part != Part::Settings);
        let paths = taught.flat_map(|(_, name)| with_its_links(&self.template.join(name)));
        let leads_out = |path: &PathBuf| dunce::canonicalize(path).is_ok_and(|real| !real.starts_with(&self.template));
        self.grants.extend(paths.filter(leads_out).map(|path| (path, Grant::Read)));
    }

    /// For where the owner's keys and sessions lie, which stays hidden even within an allowed folder.
    pub fn hide(&mut self, path: impl Into<PathBuf>) {
        self.grants.push((path.into(), Grant::Hidden));
    }

    /// Puts the entries in place. No process of the room's is running, so what has been checked stays so.
    /// No link of the owner's shows anything in the folders that are `ours`.
    pub(super) fn furnish(
        &self,
        policy: &mut Policy,
        ours: &[PathBuf],
        conceal: impl Fn(&str) -> String,
    ) -> Result<(), Problem> {
        let is_ours =
            |path: &Path| dunce::canonicalize(path).is_ok_and(|real| ours.iter().any(|ours| real.starts_with(ours)));
        let grants = self.grants.iter().filter(|(path, grant)| *grant != Grant::Read || !is_ours(path));
        grants.for_each(|(path, grant)| policy.grant(path, *grant));
        for (name, entry) in &self.entries {
            let path = self.folder.join(name);
            let made = make_way(&self.folder, name).and_then(|()| match entry {
                Entry::Settings(content) => disk::write_atomically(&path, conceal(content).as_bytes()),
                Entry::Link(target) => mirror::link(target, &path, target.is_dir()),
                Entry::Nothing => Ok(()),
            });
            made.map_err(|error| disk::unwritable(&path, &error))?;
            if let Entry::Settings(_) = entry {
                policy.protect(&path);
            }
        }
        Ok(())
    }
}

fn with_its_links(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(path).min_depth(1).max_depth(DEEPEST_LINK).into_iter().flatten();
    entries.filter(walkdir::DirEntry::path_is_symlink).map(walkdir::DirEntry::into_path).chain([path.to_owned()])
}

/// Makes each folder on the way to `name` a real one, and removes what is there.
pub(super) fn make_way(home: &Path, name: &Path) -> io::Result<()> {
    let mut path = home.to_owned();
    for step in name.parent().into_iter().flatten() {
        path.push(step);
        if !path.symlink_metadata().is_ok_and(|about| about.is_dir()) {
            mirror::remove(&path).and_then(|()| fs::create_dir(&path))?;
        }
    }
    mirror::remove(&home.join(name))
}
