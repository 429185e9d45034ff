//! WebKitGTK keeps its network process, and 11 MiB, after the last page has gone. It starts a new one when it needs it.

use sysinfo::{Process, ProcessRefreshKind, ProcessesToUpdate, Signal, System};

/// As the kernel has it, cut to 15 bytes.
const NETWORK_PROCESS: &str = "WebKitNetworkPr";

pub fn end_network_process() {
    for process in own_children(&scan(), NETWORK_PROCESS) {
        process.kill_with(Signal::Term);
    }
}

/// Those of the program that a restart has replaced end by themselves, and would stay as zombies. Call it before any page.
pub fn reap_inherited_processes() {
    // Empty unless there was such a program. Reading it costs far less than the scan.
    if std::fs::read("/proc/thread-self/children").is_ok_and(|children| children.is_empty()) {
        return;
    }
    let system = scan();
    std::thread::spawn(move || own_children(&system, "WebKit").filter_map(Process::wait).count());
}

fn scan() -> System {
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::All, false, ProcessRefreshKind::nothing().without_tasks());
    system
}

fn own_children<'a>(system: &'a System, name: &'a str) -> impl Iterator<Item = &'a Process> {
    let own = sysinfo::get_current_pid().ok();
    system.processes_by_name(name.as_ref()).filter(move |process| own.is_some() && process.parent() == own)
}
