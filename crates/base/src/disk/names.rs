//! File names for ids that others chose.

use sha2::{Digest, Sha256};

const LONGEST_PLAIN_NAME: usize = 100;
const READABLE_PREFIX: usize = 24;

/// The ledger's folder name. An id of letters, digits, `-` and `_` is its own, as the platform's guide expects.
pub fn safe_agent_id(id: &str) -> String {
    if is_plain(id) { id.to_owned() } else { encode(id) }
}

/// A name that no other id shares, even where file names ignore case.
pub fn file_name(id: &str) -> String {
    if is_plain(id) && !id.contains(|c: char| c.is_ascii_uppercase()) { id.to_owned() } else { encode(id) }
}

/// One step of a path, close to `wanted`, that every OS accepts.
pub fn portable(wanted: &str) -> String {
    let name: String = wanted.chars().map(|c| if c.is_control() || "<>:\"|?*".contains(c) { '_' } else { c }).collect();
    let tail = &name[name.ceil_char_boundary(name.len().saturating_sub(200))..];
    let tail = tail.trim_end_matches(['.', ' ']);
    if tail.is_empty() || is_device_name(tail) { format!("_{tail}") } else { tail.to_owned() }
}

/// 128 bits of SHA-256 as lower-case hex.
pub fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// Whether Windows takes this name, with any extension, for a device.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_lowercase();
    match stem.as_bytes() {
        b"con" | b"prn" | b"aux" | b"nul" => true,
        [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] => digit.is_ascii_digit(),
        _ => false,
    }
}

fn is_plain(id: &str) -> bool {
    (1..=LONGEST_PLAIN_NAME).contains(&id.len()) && id.chars().all(is_plain_character) && !is_device_name(id)
}

fn is_plain_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

/// No plain name holds a `+`, so an encoded name never meets one.
fn encode(id: &str) -> String {
    let readable: String = id.chars().filter(|c| is_plain_character(*c)).take(READABLE_PREFIX).collect();
    format!("{readable}+{}", digest(id))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn odd_id() -> impl Strategy<Value = String> {
        prop_oneof![any::<String>(), "[aA./\\\\_+-]{0,4}", "(?i)(con|nul|com1)(\\.txt)?", "[a-z]{95,300}"]
    }

    #[test]
    fn a_plain_agent_id_is_its_own_safe_form() {
        assert_eq!(safe_agent_id("Ag_1-b"), "Ag_1-b");
        assert_eq!(file_name("task_1"), "task_1");
    }

    #[test]
    fn the_encoding_is_fixed_because_users_folders_bear_these_names() {
        assert_eq!(safe_agent_id(""), "+e3b0c44298fc1c149afbf4c8996fb924");
        assert_eq!(safe_agent_id("a/b"), "ab+c14cddc033f64b9dea80ea675cf280a0");
    }

    proptest! {
        #[test]
        fn any_id_becomes_one_short_harmless_name(id in odd_id()) {
            for name in [safe_agent_id(&id), file_name(&id)] {
                prop_assert!((1..=LONGEST_PLAIN_NAME).contains(&name.len()));
                prop_assert!(name.chars().all(|c| is_plain_character(c) || c == '+'));
                prop_assert!(!is_device_name(&name));
            }
        }

        #[test]
        fn different_ids_never_share_a_name(a in odd_id(), b in odd_id()) {
            for other in [b, a.to_uppercase(), file_name(&a)] {
                if a != other {
                    prop_assert_ne!(safe_agent_id(&a), safe_agent_id(&other));
                    prop_assert_ne!(file_name(&a).to_lowercase(), file_name(&other).to_lowercase());
                }
            }
        }
    }
}
