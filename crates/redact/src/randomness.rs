//! Tells what a machine made up from what a person wrote.

use crate::scan::run;

/// Whether some stretch of letters and digits reads neither as words nor as a name such as `Ed25519PrivateKey`.
pub fn looks_random(bytes: &[u8]) -> bool {
    bytes.split(|byte| !byte.is_ascii_alphanumeric()).any(|stretch| {
        let (count, longest) =
            words(stretch).fold((0, 0), |(count, longest), word| (count + 1, word.len().max(longest)));
        let numbers = words(stretch).filter(|word| word[0].is_ascii_digit()).count();
        let is_choppy = count * 7 > stretch.len() * 2;
        longest >= 20 || numbers >= 3 || (is_choppy && stretch.len() >= if numbers > 0 { 12 } else { 20 })
    })
}

/// Whether a value is drawn as documentation draws one: `xxxxxxxx`, `your-api-key`.
pub fn looks_like_a_sample(bytes: &[u8]) -> bool {
    let is_crossed_out = |word: &[u8]| word.len() >= 3 && word.iter().all(|byte| byte.eq_ignore_ascii_case(&b'x'));
    let is_marker = |word: &[u8]| is_one_of(word, "your placeholder redacted insert replace paste");
    words(bytes).any(|word| word.len() >= 8 && is_crossed_out(word))
        || (!looks_random(bytes) && words(bytes).any(|word| is_crossed_out(word) || is_marker(word)))
}

/// The words and numbers of a name in any style: `xAPIKey_2` gives `x`, `API`, `Key` and `2`.
pub fn words(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        bytes = &bytes[run(bytes, |byte| !byte.is_ascii_alphanumeric())..];
        let capitals = run(bytes, |byte| byte.is_ascii_uppercase());
        let small = run(&bytes[capitals..], |byte| byte.is_ascii_lowercase());
        let length = match (capitals, small) {
            (0, 0) => run(bytes, |byte| byte.is_ascii_digit()),
            (2.., 1..) => capitals - 1,
            _ => capitals + small,
        };
        let (word, rest) = bytes.split_at(length);
        bytes = rest;
        (length > 0).then_some(word)
    })
}

/// Whether `word` is in a list with spaces between its entries, in any case.
pub fn is_one_of(word: &[u8], list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|entry| word.eq_ignore_ascii_case(entry))
}
