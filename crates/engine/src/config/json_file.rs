use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use a2a_base::disk::{self, encoding, unreadable, unwritable};
use a2a_base::{Area, Home, Problem, problem};
use serde_json::{Map, Value};

const LOCK_PATIENCE: Duration = Duration::from_secs(20);

/// A JSON object in a file that people and other programs edit too.
pub struct JsonFile {
    path: PathBuf,
    lock: PathBuf,
}

impl JsonFile {
    pub fn new(home: &Home, path: PathBuf) -> Self {
        let lock = home.locks_dir().join(path.file_name().unwrap_or_default()).with_extension("lock");
        Self { path, lock }
    }

    /// A missing or empty file reads as an empty object.
    pub fn read(&self) -> Result<Map<String, Value>, Problem> {
        match fs::read(&self.path) {
            Ok(bytes) => parse(&self.path, &bytes),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Map::new()),
            Err(error) => Err(unreadable(&self.path, &error)),
        }
    }

    /// Reads, changes and writes under a lock. A file that cannot be read is left as it is.
    pub fn update<T>(&self, change: impl FnOnce(&mut Map<String, Value>) -> Result<T, Problem>) -> Result<T, Problem> {
        let _lock = self.lock().map_err(|error| unwritable(&self.lock, &error))?;
        let before = self.read()?;
        let mut document = before.clone();
        let result = change(&mut document)?;
        if document != before {
            // Replacing a link would cut the file off from the user's dotfiles.
            let target = dunce::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone());
            let content = format!("{:#}\n", Value::Object(document));
            disk::write_durably(&target, content.as_bytes()).map_err(|error| unwritable(&self.path, &error))?;
        }
        Ok(result)
    }

    fn lock(&self) -> io::Result<File> {
        let file = disk::open_lock(&self.lock)?;
        let began = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) if began.elapsed() < LOCK_PATIENCE => {
                    std::thread::sleep(Duration::from_millis(10));
                }
                Err(error) => return Err(error.into()),
            }
        }
    }
}

/// Errors give a position and never content, which may hold a token.
fn parse(path: &Path, bytes: &[u8]) -> Result<Map<String, Value>, Problem> {
    let text = encoding::decode(bytes).ok_or_else(|| disk::not_text(Area::Profile, path))?;
    if text.trim().is_empty() {
        return Ok(Map::new());
    }
    match serde_json::from_str(&text) {
        Ok(Value::Object(document)) => Ok(document),
        Ok(_) => Err(problem!(Profile, "file_not_an_object", path = path)),
        Err(error) => {
            // The parser counts bytes; an editor counts characters.
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let column = line.char_indices().take_while(|(offset, _)| *offset < error.column()).count().max(1);
            Err(problem!(Profile, "file_broken", path = path, line = error.line(), column = column))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use a2a_base::Language;

    fn file_in(folder: &tempfile::TempDir) -> JsonFile {
        let home = Home::at(folder.path());
        JsonFile::new(&home, home.profiles_file())
    }

    #[test]
    fn a_broken_file_is_located_not_quoted_and_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let file = file_in(&folder);
        let broken = "{\r\n  \"名称\": \"hush-hush\" oops\r\n}";
        fs::write(&file.path, broken).unwrap();

        let problem = file.update(|document| Ok(document.insert("a".into(), 1.into()))).unwrap_err();

        let cause = problem.cause.get(Language::En);
        assert!(cause.contains("line 2, column 21"), "{cause}");
        assert!(!cause.contains("hush") && !cause.contains("oops"));
        assert_eq!(fs::read_to_string(&file.path).unwrap(), broken);
    }

    #[test]
    fn writers_at_the_same_time_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for writer in 0..8 {
                let file = file_in(&folder);
                scope.spawn(move || file.update(|document| Ok(document.insert(writer.to_string(), 1.into()))).unwrap());
            }
        });
        assert_eq!(file_in(&folder).read().unwrap().len(), 8);
    }

    #[cfg(unix)]
    #[test]
    fn a_linked_file_stays_linked() {
        let folder = tempfile::tempdir().unwrap();
        let (file, target) = (file_in(&folder), folder.path().join("dotfile.json"));
        fs::write(&target, "{}").unwrap();
        std::os::unix::fs::symlink(&target, &file.path).unwrap();

        file.update(|document| Ok(document.insert("a".into(), 1.into()))).unwrap();

        assert!(file.path.is_symlink());
        assert!(fs::read_to_string(target).unwrap().contains("\"a\""));
    }
}
