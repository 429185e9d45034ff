use std::path::Path;

use a2a_redact::{Redactor, is_secret_file, remember_secret};
use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::fakes::{keys, marker, pem};

/// Pieces that the rules react to, with `|` between them.
const PIECES: &str = "password|API_KEY|token|Authorization|Cookie|Bearer |Basic |--secret |密码|是|：|＝|=|:|: | is |=>|\"|'|`|\
    \\\"|“|”|**|\\|\\n|\n|\r| |<|>|</|(|)|{|}|[|]|$|%|%20|&|;|,|.|-|_|@|@tcp(|://|/|file://|/home/al|/home/al/shop|/root|\
    C:\\Users\\Al|/c/|sk-|ghp_|eyJ|eyJhbGciOiJub25l|:AA|hunter2|k3Jd8sLq0Zx9fYt2Wm5Rb7Nc|12345678|a|中|é|[REDACTED]|\
    \x1b|\x1b[|\x1b]|\x07|\0|\u{9b}|Private-Lines: ";

fn pieces() -> Vec<String> {
    PIECES.split('|').map(String::from).chain(["BEGIN", "END"].map(|verb| marker(verb, "PRIVATE KEY"))).collect()
}

fn awkward_text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![20 => select(pieces()), 1 => any::<char>().prop_map(String::from)];
    vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn redactor() -> Redactor {
    let homes = ["/home/al", "/root", r"C:\Users\Al"].map(Path::new);
    homes.into_iter().fold(Redactor::default(), Redactor::with_home).with_workspace(Path::new("/home/al/shop"))
}

proptest! {
    #[test]
    fn redacting_twice_is_redacting_once(texts in vec(awkward_text(), 40)) {
        let redactor = redactor();
        for text in texts {
            let once = redactor.redact(&text);
            prop_assert_eq!(redactor.redact(&once), once);
        }
    }

    #[test]
    fn no_control_code_is_left(text in awkward_text()) {
        let left = redactor().redact(&text).replace("\r\n", "").replace(['\n', '\t'], "");
        prop_assert!(!left.contains(char::is_control), "{left:?}");
    }

    #[test]
    fn a_known_key_goes_from_any_text(before in awkward_text(), after in awkward_text(), seed: u64, which: Index) {
        let key = which.get(&keys(seed)).clone();
        let redacted = redactor().redact(&format!("{before}\n中{key}文{after}"));
        prop_assert!(!redacted.contains(&key[key.len() - 12..]), "{redacted}");
    }

    #[test]
    fn a_remembered_secret_goes_from_any_text_even_when_split(
        secret in "[!-~]{24,60}", before in awkward_text(), after in awkward_text(), cut in 0..24_usize,
    ) {
        remember_secret(&secret);
        let text = format!("{before}\n{}\x1b[0m{}{after}", &secret[..cut], &secret[cut..]);
        prop_assert!(!redactor().redact(&text).contains(&secret[8..]));
    }

    #[test]
    fn a_remembered_secret_goes_from_base64_at_any_alignment(
        secret in "[!-~]{12,60}", before in vec(any::<u8>(), 0..9), after in vec(any::<u8>(), 0..9),
    ) {
        remember_secret(&secret);
        let data = [&before, secret.as_bytes(), &after].concat();
        for encoded in [STANDARD.encode(&data), URL_SAFE_NO_PAD.encode(&data)] {
            let redacted = redactor().redact(&encoded);
            let (left, right) = redacted.split_once("[REDACTED]").unwrap();
            prop_assert!(left.len() * 6 <= before.len() * 8);
            prop_assert!(right.trim_end_matches('=').len() <= (after.len() * 8).div_ceil(6));
        }
    }

    #[test]
    fn a_generated_password_goes_from_an_environment_file(password in "[a-w][0-9][a-wA-W0-9!@#%^&()+=_-]{8,30}[0-9]") {
        let redacted = redactor().redact(&format!("A=1\nDB_PASSWORD={password}\nB=2"));
        prop_assert_eq!(redacted.as_str(), "A=1\nDB_PASSWORD=[REDACTED]\nB=2");
    }

    #[test]
    fn words_numbers_and_chinese_stay(text in "(([a-z]{1,9}|password|token|secret|[0-9]{1,4}|[一-龥]{1,9})(: |, |\\. | |\n|，|：)){0,40}") {
        prop_assert_eq!(redactor().redact(&text).into_string(), text);
    }

    #[test]
    fn shortened_text_fits_and_is_a_beginning(text in awkward_text(), max_chars in 0..60_usize) {
        let whole = redactor().redact(&text);
        let short = whole.shortened(max_chars);
        prop_assert!(short.chars().count() <= max_chars);
        prop_assert!(whole.starts_with(short.trim_end_matches('…')));
        prop_assert_eq!(short == whole, whole.chars().count() <= max_chars);
    }

    #[test]
    fn a_file_that_holds_a_key_is_caught_whatever_else_it_holds(name in awkward_text(), noise in vec(any::<u8>(), 0..200)) {
        let file = [pem("PRIVATE KEY").as_bytes(), &noise].concat();
        prop_assert!(is_secret_file(&name, &file));
        prop_assert!(redactor().finds_secret_in(&[noise, file].concat()));
    }
}

/// A rule that read the rest of the text at each of these would not finish.
#[test]
fn a_megabyte_of_any_one_opening_is_redacted() {
    let openings =
        ["password=", "password: \"", "token:a", "a://b:", "Cookie: a=", "Authorization: A b=", "eyJa.", "<secret>"];
    let redactor = redactor();
    for piece in pieces().iter().map(String::as_str).chain(openings) {
        let redacted = redactor.redact(&format!("{}\n\nAPI_KEY=abcdef", piece.repeat(1_000_000 / piece.len())));
        assert!(redacted.ends_with("\nAPI_KEY=[REDACTED]"), "{piece:?}");
    }
}
