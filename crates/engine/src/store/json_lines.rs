//! Adds to a file of JSON lines whose last line a crash may have torn.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// `file` is open for reading and appending. Returns its new length.
pub fn append(file: &mut File, json: &str) -> io::Result<u64> {
    let length = file.metadata()?.len();
    let mends_torn_line = if length == 0 || ends_a_line(file)? { "" } else { "\n" };
    // One write, so that another runtime's lines cannot land in the middle.
    let line = [mends_torn_line, json, "\n"].concat();
    file.write_all(line.as_bytes())?;
    Ok(length + line.len() as u64)
}

fn ends_a_line(file: &mut File) -> io::Result<bool> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last == *b"\n")
}
