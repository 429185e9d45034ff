//! One run's sandbox: its policy, its gate, and the agent as it is inside.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use a2a_base::{Home, Problem, disk, problem};
use tokio::process::Command;
use tokio::task::JoinSet;

use super::agent_home::{AgentHome, make_way};
use super::allowances::Allowances;
use super::install::Install;
use super::policy::{Grant, Policy};
use super::system::{GatePort, System};
use super::{sign_in, variables};
use crate::contract::Mapping;
use crate::discovery::{Kind, Program};
use crate::isolation::gate::{AUTHORITY_VARIABLES, Gate};
use crate::process::{Feed, Process, ProcessTree};

/// The real paths of a room, and of the folder that it was copied from.
pub struct Site<'a> {
    pub root: &'a Path,
    pub files: &'a Path,
    pub home: &'a Path,
    pub template: &'a Path,
}

/// A sandbox that waits for the agent to say what it needs.
pub struct Draft {
    pub home: AgentHome,
    system: System,
    port: GatePort,
    root: PathBuf,
}

pub struct Sandbox {
    /// With the variables that it has inside.
    pub program: Program,
    /// With those variables too, and no model's key.
    pub mapping: Mapping,
    /// The task can read the sandbox's own sign-in.
    pub is_signed_in: bool,
    system: System,
    policy: Policy,
    /// The agent's install and its home, and no more.
    narrow: Policy,
    gate: Arc<Gate>,
    root: PathBuf,
    _serving: JoinSet<()>,
}

impl Draft {
    pub async fn new(ours: &Home, kind: &'static Kind, program: &Program, site: Site<'_>) -> Result<Self, Problem> {
        let system = System::find()?;
        let port = system.gate_port().await?;
        let home = AgentHome {
            kind,
            owner: program.environment.clone(),
            install: Install::of(program).await,
            folder: site.home.into(),
            workspace: site.files.into(),
            template: site.template.into(),
            sign_in: sign_in::folder(ours, kind),
            gate_port: port.number,
            kept_variables: &[],
            variables: Default::default(),
            models: Vec::new(),
            hosts: Vec::new(),
            is_signed_in: false,
            entries: Default::default(),
            grants: Vec::new(),
        };
        Ok(Self { home, system, port, root: site.root.into() })
    }

    /// Furnishes the home and opens the gate. `ours` are the folders that no task may see.
    pub fn open(self, program: &Program, mapping: &Mapping, ours: &[PathBuf]) -> Result<Sandbox, Problem> {
        let Self { mut home, system, port, root } = self;
        let allowances = Allowances::of(mapping, ours, Some(&home.template))?;
        let (ports, proxies_loopback) = allowances.loopback(port.number);
        let hosts = [allowances.hosts, std::mem::take(&mut home.hosts)].concat();
        let gate = Gate::new(port.number, std::mem::take(&mut home.models), hosts, &home.owner);

        let mut policy = system.policy()?;
        home.install.show(&mut policy);
        let owners_home = Some(home.owner.home()).filter(|folder| folder.parent().is_some());
        let is_allowed = |folder: &PathBuf| {
            let real = dunce::canonicalize(folder).unwrap_or_default();
            allowances.paths.iter().any(|(path, _)| dunce::canonicalize(path).is_ok_and(|path| real.starts_with(path)))
        };
        // Either may lie in a folder of the system's, as in `/usr/home`.
        let private = owners_home.into_iter().chain([home.template.clone()]).filter(|folder| !is_allowed(folder));
        // The session's bus, and so the keychain, is reached through the runtime folder.
        private
            .chain(ours.iter().cloned())
            .chain(home.owner.folder("XDG_RUNTIME_DIR"))
            .for_each(|folder| policy.grant(folder, Grant::Hidden));
        policy.grant(&home.folder, Grant::Write);
        let narrow = policy.clone();
        policy.grant(&home.workspace, Grant::Write);
        allowances.paths.iter().for_each(|(path, grant)| policy.grant(path, *grant));
        AUTHORITY_VARIABLES
            .iter()
            .filter_map(|name| home.owner.folder(name))
            .for_each(|file| policy.grant(file, Grant::Read));
        policy.protect(&home.template);
        policy.ports = [vec![port.number], ports].concat();
        home.show_linked_instructions();
        home.furnish(&mut policy, ours, |text| gate.conceal(text))?;

        let mut mapping = mapping.clone();
        mapping.env = variables::chosen(&home, &mapping.env, &temporary_folder(&system, &home)?, proxies_loopback);
        mapping.env.values_mut().chain(&mut mapping.args).for_each(|text| *text = gate.conceal(text));
        let mut environment = variables::inherited(&home);
        mapping.env.iter().for_each(|(name, value)| environment.set(name, value));
        let program = program.with_environment(environment).at(home.install.behind_shim.take());
        let _serving = port.serve(&gate);
        Ok(Sandbox { program, mapping, is_signed_in: home.is_signed_in, system, policy, narrow, gate, root, _serving })
    }
}

impl Sandbox {
    /// Starts `command` inside, where it cannot change `protected`. It reaches the gate until the set is dropped.
    /// An error means that nothing ran.
    pub async fn spawn(
        &self,
        command: &Command,
        stdin: impl Into<Feed>,
        tree: ProcessTree,
        protected: &[PathBuf],
    ) -> Result<(Process, JoinSet<()>), Problem> {
        let mut policy = self.policy.clone();
        protected.iter().for_each(|path| policy.protect(path));
        if let Some(link) = policy.doubtful_link() {
            return Err(problem!(Executor, "sandbox_link_doubtful", path = link));
        }
        let (command, entry) = self.system.confine(&policy, command, &self.gate, &self.root)?;
        let process = Process::spawn(command, stdin, tree).map_err(|error| self.program.cannot_start(&error))?;
        entry.complete(process).await
    }

    /// `text`, with a placeholder for each of the model's keys.
    pub fn conceal(&self, text: &str) -> String {
        self.gate.conceal(text)
    }

    /// For a command of ours that reads the agent's state: a link that a task has left there leads nowhere.
    pub fn confine_to_home(&self, command: &Command) -> Command {
        self.system.wrap(&self.narrow, &[], command)
    }

    /// Whether the task itself can read a real path.
    pub fn shows(&self, path: &Path) -> bool {
        self.policy.of(path) != Grant::Hidden
    }
}

/// Seatbelt cannot give a sandbox a `/tmp` of its own.
fn temporary_folder(system: &System, home: &AgentHome) -> Result<PathBuf, Problem> {
    if let System::Bubblewrap(_) = system {
        return Ok("/tmp".into());
    }
    let folder = home.folder.join("tmp");
    let made = make_way(&home.folder, Path::new("tmp")).and_then(|()| std::fs::create_dir(&folder));
    made.map_err(|error| disk::unwritable(&folder, &error)).map(|()| folder)
}
