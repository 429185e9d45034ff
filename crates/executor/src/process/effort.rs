//! Tells a background command that works from one that only waits, as a server does.

use std::collections::BTreeSet;

use a2a_base::disk;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use super::Process;

/// An idle server that polls or logs stays well below these over a minute or two.
const WORKING_CPU_MILLISECONDS: u64 = 1000;
const WORKING_BYTES: u64 = 256 << 10;

/// What a program's descendants have done so far.
#[derive(Default)]
pub struct Effort {
    ids: BTreeSet<u32>,
    cpu_milliseconds: u64,
    bytes_written: u64,
}

impl Effort {
    pub async fn of_descendants(process: &mut Process) -> Self {
        process.tree.note().await;
        let root = process.program_id();
        let pids: Vec<_> = process.tree.ids().filter(|id| Some(*id) != root).map(Pid::from_u32).collect();
        disk::blocking(move || {
            let (mut system, mut effort) = (System::new(), Self::default());
            let details = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_disk_usage();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&pids), true, details);
            for (pid, process) in system.processes() {
                effort.ids.insert(pid.as_u32());
                effort.cpu_milliseconds += process.accumulated_cpu_time();
                effort.bytes_written += process.disk_usage().total_written_bytes;
            }
            effort
        })
        .await
    }

    pub fn has_grown_since(&self, earlier: &Self) -> bool {
        !self.ids.is_subset(&earlier.ids)
            || self.cpu_milliseconds >= earlier.cpu_milliseconds + WORKING_CPU_MILLISECONDS
            || self.bytes_written >= earlier.bytes_written + WORKING_BYTES
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::time::Duration;

    use tokio::process::Command;
    use tokio::time::{sleep, timeout};

    use super::*;
    use crate::process::ProcessTree;

    async fn behind_a_shell(background: &str) -> (Process, Effort) {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{background} & echo started; wait")]);
        let mut process = Process::spawn(shell, String::new(), ProcessTree::new()).unwrap();
        process.stdout.recv().await;
        let effort = Effort::of_descendants(&mut process).await;
        (process, effort)
    }

    #[tokio::test]
    async fn computing_and_starting_programs_are_work_and_waiting_is_not() {
        let (mut waiting, at_first) = behind_a_shell("sleep 600").await;
        for work in ["while :; do :; done", "while :; do sleep 0.2; done"] {
            let (mut process, earlier) = behind_a_shell(work).await;
            let grown = async {
                while !Effort::of_descendants(&mut process).await.has_grown_since(&earlier) {
                    sleep(Duration::from_millis(200)).await;
                }
            };
            timeout(Duration::from_secs(120), grown).await.expect(work);
        }
        assert!(!Effort::of_descendants(&mut waiting).await.has_grown_since(&at_first));
    }
}
