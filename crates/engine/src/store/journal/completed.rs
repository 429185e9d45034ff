use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::PathBuf;

use a2a_base::disk::{self, names};

use super::sync;

const REMEMBERED: usize = 10_000;

/// The tasks that completed last, so that one handed out again does not run again. A line holds a digest of one id.
pub struct Completed {
    path: PathBuf,
    recent: VecDeque<u128>,
    /// So many of the most recent are not in the file yet.
    unwritten: usize,
    lines: usize,
}

impl Completed {
    pub fn at(path: PathBuf) -> Self {
        Self { path, recent: VecDeque::new(), unwritten: 0, lines: 0 }
    }

    pub fn load(&mut self) {
        let content = std::fs::read(&self.path).unwrap_or_default();
        // A power cut during an append can leave zeros after the last line.
        self.recent = String::from_utf8_lossy(&content).split(['\n', '\r', '\0']).filter_map(parse).collect();
        (self.lines, self.unwritten) = (self.recent.len(), 0);
        self.recent.drain(..self.lines.saturating_sub(REMEMBERED));
    }

    pub fn contains(&self, task_id: &str) -> bool {
        self.recent.contains(&digest(task_id))
    }

    pub fn is_unwritten(&self, task_id: &str) -> bool {
        self.is_among_unwritten(digest(task_id))
    }

    pub fn add(&mut self, task_id: &str) {
        let digest = digest(task_id);
        if self.is_among_unwritten(digest) {
            return;
        }
        if self.recent.len() == REMEMBERED {
            self.recent.pop_front();
        }
        self.recent.push_back(digest);
        self.unwritten = REMEMBERED.min(self.unwritten + 1);
    }

    /// Returns once all that were added would survive a power cut.
    pub fn write_down(&mut self) -> io::Result<()> {
        if self.unwritten == 0 {
            return Ok(());
        }
        if !self.path.exists() || self.lines + self.unwritten >= 2 * REMEMBERED {
            sync::replace(&self.path, self.last_lines(self.recent.len()).as_bytes())?;
            self.lines = self.recent.len();
        } else {
            let mut file = disk::open_for_append(&self.path)?;
            file.write_all(self.last_lines(self.unwritten).as_bytes())?;
            sync::file(&file, &self.path)?;
            self.lines += self.unwritten;
        }
        self.unwritten = 0;
        Ok(())
    }

    fn is_among_unwritten(&self, digest: u128) -> bool {
        self.recent.iter().rev().take(self.unwritten).any(|recent| *recent == digest)
    }

    /// The line break comes first, so that a torn line cannot spoil the next.
    fn last_lines(&self, count: usize) -> String {
        self.recent.range(self.recent.len() - count..).map(|digest| format!("\n{digest:032x}")).collect()
    }
}

fn digest(task_id: &str) -> u128 {
    parse(&names::digest(task_id)).unwrap_or_default()
}

fn parse(line: &str) -> Option<u128> {
    u128::from_str_radix(line, 16).ok()
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn loaded(path: &Path) -> Completed {
        let mut completed = Completed::at(path.into());
        completed.load();
        completed
    }

    #[test]
    fn a_completed_task_is_remembered_across_a_restart_and_a_torn_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("completed.log");
        std::fs::write(&path, "\nab").unwrap();
        let mut completed = loaded(&path);
        completed.add("t1");
        completed.write_down().unwrap();

        let completed = loaded(&path);
        assert!(completed.contains("t1") && !completed.contains("T1"));
    }

    #[test]
    fn only_the_latest_are_kept_in_memory_and_on_disk() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("completed.log");
        let mut completed = loaded(&path);
        for batch in 0..40 {
            (0..REMEMBERED / 20).for_each(|number| completed.add(&(batch * REMEMBERED / 20 + number).to_string()));
            completed.write_down().unwrap();
        }

        assert_eq!(loaded(&path).lines, REMEMBERED);
        for completed in [completed, loaded(&path)] {
            assert!(completed.contains("10000") && !completed.contains("9999"));
        }
    }
}
