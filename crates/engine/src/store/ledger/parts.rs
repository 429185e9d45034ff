//! The ledger's bound. A full file is renamed with the next number, and only the latest of those are kept.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use a2a_base::disk;

pub const FULL: u64 = 32 << 20;
const OLDER_KEPT: usize = 7;
/// The daily caps and the 14-day chart count from the ledger, however busy those days were.
const ALWAYS_KEPT: Duration = Duration::from_secs(15 * 86_400);

/// The numbers of the files before the current one, oldest first. The first ever is 1.
pub fn older(current: &Path) -> Vec<u64> {
    let number = |entry: fs::DirEntry| {
        let number =
            entry.file_name().to_str()?.rsplit('.').nth(1)?.parse::<u16>().ok().filter(|number| *number > 0)?;
        (entry.path() == path_of(current, number.into())).then_some(u64::from(number))
    };
    let mut numbers: Vec<u64> = disk::entries(current.parent().unwrap_or(current)).filter_map(number).collect();
    numbers.sort_unstable();
    numbers
}

/// The number that the current file will get.
pub fn next_after(older: &[u64]) -> u64 {
    older.last().map_or(1, |last| last + 1)
}

pub fn path_of(current: &Path, number: u64) -> PathBuf {
    current.with_extension(format!("{number}.jsonl"))
}

/// Renames a full file, and returns those that are now beyond the bound, each with the time of its last line.
pub fn turn_over(current: &Path, lock: &Path) -> io::Result<Vec<(PathBuf, SystemTime)>> {
    // The same agent id on two platforms is one ledger with two writers.
    let lock = disk::open_lock(lock)?;
    lock.try_lock()?;
    if current.metadata()?.len() < FULL {
        return Ok(Vec::new());
    }
    let older = older(current);
    fs::rename(current, path_of(current, next_after(&older)))?;
    let surplus = older[..(older.len() + 1).saturating_sub(OLDER_KEPT)].iter().map(|number| path_of(current, *number));
    let old_enough = surplus.map_while(|path| {
        let written = path.metadata().ok()?.modified().ok()?;
        (written.elapsed().ok()? > ALWAYS_KEPT).then_some((path, written))
    });
    Ok(old_enough.collect())
}
