//! What the kernel says that a process costs.

use procfs::process::Process;

const KIB_PER_MIB: f64 = 1024.0;

pub fn rss_mib(pid: u32) -> f64 {
    Process::new(pid as i32).unwrap().status().unwrap().vmrss.unwrap() as f64 / KIB_PER_MIB
}

/// User and system time of all its threads, those that have ended too.
pub fn cpu_milliseconds(pid: u32) -> f64 {
    let stat = Process::new(pid as i32).unwrap().stat().unwrap();
    (stat.utime + stat.stime) as f64 * 1000.0 / procfs::ticks_per_second() as f64
}
