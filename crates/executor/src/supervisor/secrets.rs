//! The runtime that takes a run up may have another mapping and environment, and so not know the run's secrets. It is
//! told of those that have turned up in what the run wrote, which are on the disk already, and of no other.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use a2a_redact::remembered_in;
use walkdir::WalkDir;

use crate::contract::MAX_FILE_MIB;

/// Files are read in pieces, to keep the supervisor small. The pieces overlap by more than a secret's length.
const PIECE: u64 = 256 << 10;
const OVERLAP: usize = 32 << 10;

pub fn in_files_under(folder: &Path) -> BTreeSet<String> {
    let files = WalkDir::new(folder).follow_root_links(false).into_iter().flatten();
    let could_be_sent = |file: &walkdir::DirEntry| {
        file.metadata().is_ok_and(|about| about.is_file() && about.len() <= MAX_FILE_MIB << 20)
    };
    files.filter(could_be_sent).flat_map(|file| in_file(file.path()).unwrap_or_default()).collect()
}

fn in_file(path: &Path) -> io::Result<BTreeSet<String>> {
    let (file, mut piece, mut found) = (File::open(path)?, Vec::new(), BTreeSet::new());
    while (&file).take(PIECE).read_to_end(&mut piece)? > 0 {
        found.extend(remembered_in(&piece));
        piece.drain(..piece.len().saturating_sub(OVERLAP));
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_secrets_that_stand_in_a_file_are_named_wherever_they_stand() {
        let folder = tempfile::tempdir().unwrap();
        ["across-two-pieces", "in-utf-16-text", "in-no-file-at-all"].into_iter().for_each(a2a_redact::remember_secret);
        std::fs::write(folder.path().join("a"), " ".repeat(PIECE as usize - 5) + "across-two-pieces").unwrap();
        let utf16: Vec<u8> = "key: in-utf-16-text".encode_utf16().flat_map(u16::to_le_bytes).collect();
        std::fs::write(folder.path().join("b"), utf16).unwrap();

        assert_eq!(Vec::from_iter(in_files_under(folder.path())), ["across-two-pieces", "in-utf-16-text"]);
    }
}
