//! WebKitGTK keeps its network process, and 11 MiB, after the last page has gone. It starts a new one when it needs it.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, Signal, System};

/// As the kernel has it, cut to 15 bytes.
const NETWORK_PROCESS: &str = "WebKitNetworkPr";

pub fn end_network_process() {
    let (mut system, own) = (System::new(), sysinfo::get_current_pid().ok());
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, ProcessRefreshKind::nothing().without_tasks());
    for process in system.processes_by_exact_name(NETWORK_PROCESS.as_ref()) {
        if own.is_some() && process.parent() == own {
            process.kill_with(Signal::Term);
        }
    }
}
