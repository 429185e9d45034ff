//! What the kernel says that a process costs.

use procfs::process::{Process, all_processes};

const KIB_PER_MIB: f64 = 1024.0;
const BYTES_PER_MIB: f64 = 1024.0 * KIB_PER_MIB;

pub fn rss_mib(pid: u32) -> f64 {
    Process::new(pid as i32).unwrap().status().unwrap().vmrss.unwrap() as f64 / KIB_PER_MIB
}

/// The highest so far.
pub fn peak_rss_mib(pid: u32) -> f64 {
    Process::new(pid as i32).unwrap().status().unwrap().vmhwm.unwrap() as f64 / KIB_PER_MIB
}

/// User and system time of all its threads, those that have ended too.
pub fn cpu_milliseconds(pid: u32) -> f64 {
    let stat = Process::new(pid as i32).unwrap().stat().unwrap();
    (stat.utime + stat.stime) as f64 * 1000.0 / procfs::ticks_per_second() as f64
}

pub fn private_mib(pid: u32) -> f64 {
    rolled_up_mib(pid, "Pss_Anon")
}

/// Each with its name.
pub fn children(pid: u32) -> Vec<(u32, String)> {
    let all = all_processes().unwrap().filter_map(|process| process.ok()?.stat().ok());
    all.filter(|child| child.ppid == pid as i32 && child.state != 'Z')
        .map(|child| (child.pid as u32, child.comm))
        .collect()
}

fn rolled_up_mib(pid: u32, name: &str) -> f64 {
    Process::new(pid as i32).unwrap().smaps_rollup().unwrap().memory_map_rollup.0[0].extension.map[name] as f64
        / BYTES_PER_MIB
}

/// A process and all its descendants, in MiB.
#[derive(Default)]
pub struct Tree {
    pub processes: usize,
    pub rss: f64,
    /// A shared page is divided among the processes that map it.
    pub pss: f64,
    /// The part of the PSS that no file backs, and that the kernel therefore cannot drop.
    pub private: f64,
}

impl Tree {
    pub fn of(pid: u32) -> Self {
        let (mut tree, mut left) = (Self::default(), vec![pid]);
        while let Some(pid) = left.pop() {
            left.extend(children(pid).into_iter().map(|(child, _)| child));
            let mib = |name| rolled_up_mib(pid, name);
            tree.processes += 1;
            tree.rss += mib("Rss");
            tree.pss += mib("Pss");
            tree.private += mib("Pss_Anon");
        }
        tree
    }
}
