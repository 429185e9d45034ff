use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;

use a2a_base::disk::{self, names};

const REMEMBERED: usize = 10_000;

/// The tasks that completed last, so that one handed out again does not run again. A line holds a digest of one id.
pub struct Completed {
    path: PathBuf,
    recent: VecDeque<u128>,
    lines: usize,
}

impl Completed {
    pub fn load(path: PathBuf) -> Self {
        let content = std::fs::read(&path).unwrap_or_default();
        let mut recent: VecDeque<u128> = String::from_utf8_lossy(&content).lines().filter_map(parse).collect();
        let lines = recent.len();
        recent.drain(..lines.saturating_sub(REMEMBERED));
        Self { path, recent, lines }
    }

    pub fn contains(&self, task_id: &str) -> bool {
        parse(&names::digest(task_id)).is_some_and(|digest| self.recent.contains(&digest))
    }

    /// Remembers the task even if the disk refuses. The returned work writes it down, and may block.
    pub fn add(&mut self, task_id: &str) -> impl FnOnce() -> io::Result<()> + use<> {
        let digest = names::digest(task_id);
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.extend(parse(&digest));
        self.lines += 1;
        if self.lines >= 2 * REMEMBERED {
            self.compact();
        }
        let path = self.path.clone();
        move || {
            let mut file = disk::open_for_append(&path)?;
            // The line break comes first, so that a torn line cannot spoil the next.
            file.write_all(format!("\n{digest}").as_bytes())?;
            file.sync_data()
        }
    }

    fn compact(&mut self) {
        let content: String = self.recent.iter().map(|digest| format!("\n{digest:032x}")).collect();
        if disk::write_durably(&self.path, content.as_bytes()).is_ok() {
            self.lines = self.recent.len();
        }
    }
}

fn parse(line: &str) -> Option<u128> {
    u128::from_str_radix(line, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_completed_task_is_remembered_across_a_restart_and_a_torn_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("completed.log");
        std::fs::write(&path, "\nab").unwrap();
        Completed::load(path.clone()).add("t1")().unwrap();

        let completed = Completed::load(path);
        assert!(completed.contains("t1") && !completed.contains("T1"));
    }

    #[test]
    fn only_the_latest_are_kept_in_memory_and_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("completed.log");
        let mut completed = Completed::load(path.clone());
        (0..2 * REMEMBERED).for_each(|number| drop(completed.add(&number.to_string())));

        for completed in [completed, Completed::load(path)] {
            assert!(completed.contains("10000") && !completed.contains("9999"));
        }
    }
}
