//! Makes one path the same as another. It follows no link on either side, as a task may have left it.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use a2a_base::disk;

pub struct Mirror<'a> {
    /// What the copy of a link is to point at.
    pub target_of: &'a dyn Fn(&Path) -> io::Result<PathBuf>,
    /// Clears a path that differs, if anything is there. `false` leaves it as it is.
    pub clear: &'a mut dyn FnMut(&Path) -> io::Result<bool>,
}

impl Mirror<'_> {
    /// The folders between `root` and `to` are made real ones first.
    pub fn run(&mut self, from: &Path, root: &Path, to: &Path) -> io::Result<()> {
        let is_wanted = from.symlink_metadata().is_ok();
        let parents: Vec<_> = to.ancestors().skip(1).take_while(|it| it.starts_with(root) && *it != root).collect();
        for parent in parents.into_iter().rev() {
            let found = parent.symlink_metadata().ok();
            if found.as_ref().is_some_and(fs::Metadata::is_dir) {
                continue;
            }
            let is_in_the_way = found.is_some_and(|found| is_wanted || found.is_symlink());
            if (is_in_the_way && !(self.clear)(parent)?) || !is_wanted {
                return Ok(());
            }
            fs::create_dir(parent)?;
        }
        self.entry(from, to)
    }

    fn entry(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        let wanted = from.symlink_metadata().ok().filter(|it| it.is_dir() || it.is_file() || it.is_symlink());
        let is_in_place = match (&wanted, to.symlink_metadata()) {
            (None, found) => found.is_err(),
            (Some(_), Err(_)) => false,
            (Some(wanted), Ok(found)) if wanted.is_symlink() => {
                found.is_symlink() && fs::read_link(to)? == (self.target_of)(from)?
            }
            (Some(wanted), Ok(found)) if wanted.is_dir() => found.is_dir() && fs::read_dir(to).is_ok(),
            (Some(wanted), Ok(found)) => wanted.permissions() == found.permissions() && has_same_content(from, to),
        };
        if !is_in_place && !(self.clear)(to)? {
            return Ok(());
        }
        match wanted {
            Some(wanted) if wanted.is_dir() => {
                fs::create_dir_all(to)?;
                let names: BTreeSet<_> =
                    disk::entries(from).chain(disk::entries(to)).map(|it| it.file_name()).collect();
                let mut names = names.into_iter().filter(|name| name != ".git");
                names.try_for_each(|name| self.entry(&from.join(&name), &to.join(&name)))
            }
            _ if is_in_place => Ok(()),
            Some(wanted) if wanted.is_symlink() => link(&(self.target_of)(from)?, to, from.is_dir()),
            Some(_) => fs::copy(from, to).map(drop),
            None => Ok(()),
        }
    }
}

/// An exact copy, in the place of whatever is at `to`.
pub fn copy(from: &Path, root: &Path, to: &Path) -> io::Result<()> {
    Mirror { target_of: &|link| fs::read_link(link), clear: &mut |path| remove(path).map(|()| true) }
        .run(from, root, to)
}

/// Makes the owner's folder `from`, if there is one, appear at `to`: by a link, or by a copy where none can be made.
pub fn lend(from: &Path, to: &Path) -> io::Result<()> {
    let (Ok(real), Some(parent)) = (dunce::canonicalize(from), to.parent()) else { return Ok(()) };
    fs::create_dir_all(parent).and_then(|()| remove(to)).and_then(|()| link(&real, to, true))?;
    if to.exists() { Ok(()) } else { copy(&real, parent, to) }
}

/// Whether both are regular files with the same bytes.
pub fn has_same_content(one: &Path, other: &Path) -> bool {
    let size = |path: &Path| path.symlink_metadata().ok().filter(fs::Metadata::is_file).map(|about| about.len());
    let compare = || -> io::Result<bool> {
        let (mut one, mut other) = (BufReader::new(File::open(one)?), BufReader::new(File::open(other)?));
        loop {
            let (left, right) = (one.fill_buf()?, other.fill_buf()?);
            let common = left.len().min(right.len());
            if common == 0 || left[..common] != right[..common] {
                return Ok(left.is_empty() && right.is_empty());
            }
            one.consume(common);
            other.consume(common);
        }
    };
    size(one).is_some_and(|bytes| Some(bytes) == size(other)) && compare().unwrap_or(false)
}

/// Removes a file, a link or a whole folder, if there is one.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(found) if found.is_dir() => fs::remove_dir_all(path).or_else(|_| {
            // Go's module cache, for one, takes the right to write from its folders.
            unlock(path);
            fs::remove_dir_all(path)
        }),
        // On Windows a link to a folder goes as a folder does.
        Ok(_) => fs::remove_file(path).or_else(|_| fs::remove_dir(path)),
    }
}

#[cfg(unix)]
fn unlock(folder: &Path) {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700)).ok();
    let folders = disk::entries(folder).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    folders.for_each(|entry| unlock(&entry.path()));
}

#[cfg(windows)]
fn unlock(_folder: &Path) {}

#[cfg(unix)]
pub fn link(target: &Path, at: &Path, _is_folder: bool) -> io::Result<()> {
    std::os::unix::fs::symlink(target, at)
}

/// Most accounts may make no links. The rest of a folder is of use without them.
#[cfg(windows)]
pub fn link(target: &Path, at: &Path, is_folder: bool) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if let Err(error) = if is_folder { symlink_dir(target, at) } else { symlink_file(target, at) } {
        tracing::warn!(%error, link = %at.display(), "a link could not be copied");
    }
    Ok(())
}
