//! Which records were dropped, in a Bloom filter: its size is fixed, and it never forgets a key.
//! It may take a new conversation for a dropped one: 1 in 200,000 after 100,000 drops, and 1 in 50 after a million.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

const BITS: u64 = 1 << 23;

/// Returns once the keys are on disk.
pub fn add(filter: &Path, keys: &[String]) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(filter)?;
    // Another process may be adding keys too. The lock ends with the file.
    file.lock()?;
    file.set_len(BITS / 8)?;
    for (at, mask) in keys.iter().flat_map(|key| places(key)) {
        let byte = byte_at(&mut file, at)? | mask;
        file.seek(SeekFrom::Start(at))?;
        file.write_all(&[byte])?;
    }
    file.sync_data()
}

pub fn holds(filter: &Path, key: &str) -> bool {
    let Ok(mut file) = File::open(filter) else { return false };
    file.lock_shared().ok();
    places(key).all(|(at, mask)| byte_at(&mut file, at).is_ok_and(|byte| byte & mask != 0))
}

/// A key is 128 bits of a hash in hexadecimal, so its quarters serve as four hashes.
fn places(key: &str) -> impl Iterator<Item = (u64, u8)> {
    let key = u128::from_str_radix(key, 16).unwrap_or_default();
    (0..4).map(move |quarter| (key >> (32 * quarter)) as u64 % BITS).map(|bit| (bit / 8, 1 << (bit % 8)))
}

fn byte_at(file: &mut File, at: u64) -> io::Result<u8> {
    let mut byte = [0];
    file.seek(SeekFrom::Start(at))?;
    file.read_exact(&mut byte).map(|()| byte[0])
}

#[cfg(test)]
mod tests {
    use a2a_base::disk::names::digest;

    use super::*;

    #[test]
    fn it_holds_what_was_added_and_does_not_grow() {
        let folder = tempfile::tempdir().unwrap();
        let (filter, keys) = (folder.path().join("f"), Vec::from_iter((0..3000).map(|n| digest(&n.to_string()))));
        assert!(!holds(&filter, &keys[0]));

        keys[..2000].chunks(1000).for_each(|batch| add(&filter, batch).unwrap());

        assert!(keys.iter().enumerate().all(|(number, key)| holds(&filter, key) == (number < 2000)));
        assert_eq!(filter.metadata().unwrap().len(), 1 << 20);
    }
}
