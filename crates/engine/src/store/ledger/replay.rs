//! Records that were read newest first, to be gone through oldest first. However many, few are in memory.

use std::io::{self, Read, Seek, SeekFrom, Write};

use a2a_base::{Problem, disk};
use serde_json::{Map, Value};
use tempfile::SpooledTempFile;

const MOST_BYTES_IN_MEMORY: usize = 4 << 20;

pub struct Replay {
    spool: SpooledTempFile,
    /// Where each record starts, and where the last ends.
    offsets: Vec<u64>,
}

impl Replay {
    pub(super) fn new() -> Self {
        Self { spool: SpooledTempFile::new(MOST_BYTES_IN_MEMORY), offsets: vec![0] }
    }

    pub(super) fn add_older(&mut self, record: Map<String, Value>) -> Result<(), Problem> {
        let line = Value::Object(record).to_string();
        self.spool.write_all(line.as_bytes()).map_err(|error| disk::unwritable(&std::env::temp_dir(), &error))?;
        self.offsets.push(self.offsets[self.offsets.len() - 1] + line.len() as u64);
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.offsets.len() == 1
    }

    /// Oldest first, as often as need be.
    pub fn for_each(&mut self, mut visit: impl FnMut(Map<String, Value>)) -> Result<(), Problem> {
        let mut visit_between = |bounds: &[u64]| {
            let mut line = vec![0; (bounds[1] - bounds[0]) as usize];
            self.spool.seek(SeekFrom::Start(bounds[0]))?;
            self.spool.read_exact(&mut line)?;
            visit(serde_json::from_slice(&line)?);
            io::Result::Ok(())
        };
        let visited = self.offsets.windows(2).rev().try_for_each(&mut visit_between);
        visited.map_err(|error| disk::unreadable(&std::env::temp_dir(), &error))
    }
}
