//! Finds a run's processes, also those that left its process group, and never mistakes another for one of them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::time::Duration;

use a2a_base::disk;
use serde::{Deserialize, Serialize};
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};
use tokio::process::Command;
use tokio::time::{Instant, sleep};

use super::os;

pub(super) const MARKER_VARIABLE: &str = "A2A_RUN_ID";
const KILL_PATIENCE: Duration = Duration::from_secs(1);
const LOOK_AGAIN: Duration = Duration::from_millis(40);

/// A process belongs to the tree if it inherited the marker, was noted earlier, or descends from one that does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ProcessTree {
    marker: String,
    noted: Vec<Identity>,
    /// The program itself, where it runs beneath a sandbox's own processes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    program: Option<u32>,
}

/// Process ids are reused; an id with its start time is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Identity {
    pid: u32,
    started: u64,
}

struct Member {
    identity: Identity,
    parent: Option<u32>,
}

impl ProcessTree {
    pub(crate) fn new() -> Self {
        Self { marker: uuid::Uuid::new_v4().simple().to_string(), noted: Vec::new(), program: None }
    }

    /// This process and its descendants, for another process to end.
    pub(crate) fn of_this_process() -> Self {
        let mut tree = Self::new();
        tree.set_root(Some(std::process::id()));
        tree
    }

    /// Notes who belongs now, since a process may later lose both its parent and its environment.
    /// Returns whether anyone is new.
    pub(crate) async fn note(&mut self) -> bool {
        let before = self.noted.clone();
        self.look(UpdateKind::Never).await.iter().any(|member| !before.contains(&member.identity))
    }

    /// Asks parents to stop before their children, so that each can clean up. What outlives `grace` is killed.
    pub(crate) async fn end(&mut self, grace: Duration) {
        let (began, mut asked) = (Instant::now(), HashSet::new());
        loop {
            let members = self.look(UpdateKind::Always).await;
            if members.is_empty() {
                return;
            }
            let is_late = began.elapsed() >= grace;
            // A sandbox passes no signal on, and kills all that is in it when it ends.
            let program = self.program.filter(|program| members.iter().any(|member| member.identity.pid == *program));
            for Member { identity, parent } in &members {
                let has_no_parent = || !members.iter().any(|other| Some(other.identity.pid) == *parent);
                let is_topmost = program.map_or_else(has_no_parent, |program| program == identity.pid);
                if is_late || (is_topmost && asked.insert(*identity) && !os::ask_to_stop(identity.pid)) {
                    os::kill(identity.pid);
                }
            }
            if began.elapsed() > grace + KILL_PATIENCE {
                return tracing::warn!(count = members.len(), "some of a task's processes could not be ended");
            }
            // A sandbox's first process outlasts the program by a moment, and every turn would wait for it.
            sleep(began.elapsed().min(LOOK_AGAIN)).await;
        }
    }

    pub(crate) fn set_program(&mut self, pid: Option<u32>) {
        self.program = pid;
    }

    pub(super) fn program(&self) -> Option<u32> {
        self.program
    }

    /// The ids of those that were last noted.
    pub(super) fn ids(&self) -> impl Iterator<Item = u32> {
        self.noted.iter().map(|identity| identity.pid)
    }

    pub(super) fn mark(&self, command: &mut Command) {
        command.env(MARKER_VARIABLE, &self.marker);
    }

    pub(super) fn set_root(&mut self, pid: Option<u32>) {
        self.noted.extend(pid.and_then(Identity::of));
    }

    async fn look(&mut self, environments: UpdateKind) -> Vec<Member> {
        let tree = self.clone();
        let members = disk::blocking(move || tree.members(environments)).await;
        self.noted = members.iter().map(|member| member.identity).collect();
        members
    }

    fn members(&self, environments: UpdateKind) -> Vec<Member> {
        let marker = OsString::from(format!("{MARKER_VARIABLE}={}", self.marker));
        let system = processes(ProcessesToUpdate::All, environments);
        let mut members = Vec::new();
        let mut children: HashMap<Option<u32>, Vec<Member>> = HashMap::new();
        for (pid, process) in system.processes() {
            if process.status() == ProcessStatus::Zombie || pid.as_u32() == std::process::id() {
                continue;
            }
            let identity = Identity { pid: pid.as_u32(), started: process.start_time() };
            let member = Member { identity, parent: process.parent().map(Pid::as_u32) };
            if process.environ().contains(&marker) || self.noted.iter().any(|noted| noted.is(identity)) {
                members.push(member);
            } else {
                children.entry(member.parent).or_default().push(member);
            }
        }
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.identity) {
            // On Windows an orphan keeps its dead parent's id, which a younger process may now bear.
            let found = children.remove(&Some(parent.pid)).unwrap_or_default();
            members.extend(found.into_iter().filter(|child| child.identity.started >= parent.started));
            next += 1;
        }
        members
    }
}

impl Identity {
    fn of(pid: u32) -> Option<Self> {
        let system = processes(ProcessesToUpdate::Some(&[Pid::from_u32(pid)]), UpdateKind::Never);
        Some(Self { pid, started: system.process(Pid::from_u32(pid))?.start_time() })
    }

    /// Linux derives start times from a boot time that wobbles by a second.
    fn is(self, other: Self) -> bool {
        self.pid == other.pid && self.started.abs_diff(other.started) <= 1
    }
}

/// A restart keeps the process and forgets what it had started, each of which would stay as a zombie.
/// Call this before starting any other child.
pub fn reap_inherited_children() {
    let (system, this) = (processes(ProcessesToUpdate::All, UpdateKind::Never), Pid::from_u32(std::process::id()));
    let children = system.processes().values().filter(|process| process.parent() == Some(this));
    children.for_each(|child| os::reap_when_it_ends(child.pid().as_u32()));
}

fn processes(which: ProcessesToUpdate, environments: UpdateKind) -> System {
    // Otherwise it holds a file open for every process on the machine.
    sysinfo::set_open_files_limit(0);
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().without_tasks().with_environ(environments);
    system.refresh_processes_specifics(which, true, details);
    system
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_stranger_with_a_noted_id_is_left_alone() {
        let mut stranger = Command::new("sleep").arg("600").kill_on_drop(true).spawn().unwrap();
        let mut tree = ProcessTree::new();
        tree.set_root(stranger.id());
        let mut of_an_earlier_process = tree.clone();
        of_an_earlier_process.noted[0].started -= 60;

        of_an_earlier_process.end(Duration::ZERO).await;
        assert!(stranger.try_wait().unwrap().is_none());

        tree.end(Duration::ZERO).await;
        assert!(!stranger.wait().await.unwrap().success());
    }
}
