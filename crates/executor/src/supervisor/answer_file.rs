//! `<question>.<receipt>.answer`, in a run's folder. Whoever answers holds a lock on it, for which the kernel names
//! the process. So a file that a task has merely written counts for nothing, and nor does one that a task holds.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use a2a_base::disk;

use super::run_folder::RunFolder;
use crate::contract::{Decision, Reply};
use crate::process::{is_signed_outside_tasks, sign};

const EXTENSION: &str = ".answer";

/// It is taken back when dropped.
pub struct AnswerFile {
    pub receipt: String,
    path: PathBuf,
    signed: File,
}

impl AnswerFile {
    pub fn write(folder: &RunFolder, question: &str, decision: Decision) -> io::Result<Self> {
        let receipt = uuid::Uuid::new_v4().simple().to_string();
        let path = folder.path().join(format!("{receipt}.draft"));
        let signed = disk::private_file().write(true).create_new(true).open(&path)?;
        let mut file = Self { receipt, path, signed };
        file.signed.write_all(&serde_json::to_vec(&decision)?)?;
        sign(&file.signed)?;
        let path = folder.path().join(format!("{question}.{}{EXTENSION}", file.receipt));
        fs::rename(&file.path, &path)?;
        file.path = path;
        Ok(file)
    }

    pub fn is_gone(&self) -> bool {
        !self.path.exists()
    }
}

impl Drop for AnswerFile {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// Removes what is not the owner's.
pub fn reply_to(folder: &RunFolder, question: &str) -> Option<Reply> {
    let mut forged = None;
    for entry in disk::entries(folder.path()).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())) {
        let name = entry.file_name().into_string().unwrap_or_default();
        let receipt = name.strip_suffix(EXTENSION).and_then(|name| name.strip_prefix(question)?.strip_prefix('.'));
        let Some((receipt, file)) = receipt.and_then(|receipt| Some((receipt, File::open(entry.path()).ok()?))) else {
            continue;
        };
        match is_signed_outside_tasks(&file).then(|| serde_json::from_reader(&file)) {
            Some(Ok(decision)) => return Some(Reply::Owners { decision, receipt: receipt.to_owned() }),
            _ => forged = fs::remove_file(entry.path()).ok().map(|()| Reply::Forged).or(forged),
        }
    }
    forged
}
