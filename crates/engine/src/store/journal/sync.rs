//! Every flush that the journal makes, so that a test can cut the power before each.

use std::fs::File;
use std::io;
use std::path::Path;

use a2a_base::disk;

pub fn file(file: &File, path: &Path) -> io::Result<()> {
    announce(path);
    file.sync_data()
}

/// Makes the names in a folder last: those that were added, and those that were removed.
pub fn folder(path: &Path) -> io::Result<()> {
    announce(path);
    disk::sync_folder(path)
}

pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    disk::write_durably(path, content)?;
    [path, path.parent().unwrap_or(path)].into_iter().for_each(announce);
    Ok(())
}

#[cfg(not(test))]
fn announce(_: &Path) {}

#[cfg(test)]
fn announce(path: &Path) {
    let listener = LISTENERS.lock().iter().find(|(root, _)| path.starts_with(root)).map(|(_, own)| own.clone());
    listener.inspect(|listener| listener(path));
}

#[cfg(test)]
type Listener = std::sync::Arc<dyn Fn(&Path) + Send + Sync>;

/// Each hears of the flushes under its folder.
#[cfg(test)]
pub static LISTENERS: parking_lot::Mutex<Vec<(std::path::PathBuf, Listener)>> = parking_lot::Mutex::new(Vec::new());
