//! Which names promise a secret.

use crate::randomness::{is_one_of, words};

pub const MAX_NAME_BYTES: usize = 64;

/// What a name says about its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label {
    /// People choose it, so it may look like anything.
    Password,
    /// `api_key`, `client_secret`, `access_token`.
    Credential,
    /// `token`, which parsers and language models have too.
    Token,
    /// `STRIPE_KEY`, `auth`: a secret only if it looks like one.
    Possible,
    /// `Authorization` and `X-Runtime-Token`.
    Authorization,
    Cookie,
}

const CHINESE: [(&str, Label); 8] = [
    ("密码", Label::Password),
    ("密碼", Label::Password),
    ("口令", Label::Password),
    ("授权码", Label::Credential),
    ("密钥", Label::Credential),
    ("秘钥", Label::Credential),
    ("金鑰", Label::Credential),
    ("令牌", Label::Token),
];
/// Words that may follow the telling one, as in `API_KEY_PROD`.
const VARIANTS: &str = "prod production dev test staging live old new backup value base";
const SECRET_KEYS: &str = "api access secret private app auth signing encryption encrypt master license account \
                           subscription admin role client jwt aes hmac";
const PLAIN_KEYS: &str = "public pub publishable primary foreign cache sort partition idempotency object storage \
                          registry reg site host gpg";
const SECRET_TOKENS: &str = "access refresh auth api bearer bot session private secret pairing agent oauth personal";
/// Language models, paging, and the names of Feishu's documents.
const PLAIN_TOKENS: &str = "max min num per total input output eos bos pad unk sep cls mask stop start end first last \
                            next prev page continuation cancel cancellation file folder obj node doc key";
const PASS_OWNERS: &str = "db database mysql pg postgres redis mongo rabbitmq smtp mail email ftp ssh admin user root \
                           auth proxy default";

/// The Chinese label that `text` ends with.
pub fn chinese_label(text: &[u8]) -> Option<Label> {
    CHINESE.into_iter().find(|(name, _)| text.ends_with(name.as_bytes())).map(|(_, label)| label)
}

/// A name is read from its end: `DB_PASSWORD` holds a password and `PASSWORD_FILE` does not.
pub fn label(name: &[u8]) -> Option<Label> {
    if !name.windows(2).any(could_be_in_label) {
        return None;
    }
    let [before, last] = last_two(words(name).filter(|word| !word[0].is_ascii_digit() && !is_one_of(word, VARIANTS)));
    let mut lowered = [0; MAX_NAME_BYTES];
    let lowered = lowered.get_mut(..last.len())?;
    lowered.copy_from_slice(last);
    lowered.make_ascii_lowercase();
    let is_variable = || is_upper_case(name) && !before.is_empty();
    Some(match &*lowered {
        b"authorization" => Label::Authorization,
        b"cookie" | b"cookies" => Label::Cookie,
        b"token" if is_one_of(before, "runtime") => Label::Authorization,
        b"token" if is_one_of(before, PLAIN_TOKENS) => return None,
        b"token" if is_one_of(before, SECRET_TOKENS) => Label::Credential,
        b"token" => Label::Token,
        b"key" if is_one_of(before, SECRET_KEYS) => Label::Credential,
        b"key" if is_variable() && !is_one_of(before, PLAIN_KEYS) => Label::Possible,
        b"keys" if is_one_of(before, SECRET_KEYS) => Label::Possible,
        b"tokens" if is_one_of(before, SECRET_TOKENS) => Label::Possible,
        b"sk" if !before.is_empty() => Label::Possible,
        b"pass" if is_one_of(before, PASS_OWNERS) => Label::Password,
        b"pass" | b"pw" if is_variable() => Label::Token,
        b"pat" | b"salt" | b"secrets" | b"passwords" if is_variable() => Label::Possible,
        b"pwd" | b"requirepass" | b"sshpass" | b"storepass" | b"keypass" => Label::Password,
        b"auth" => Label::Possible,
        b"credential" | b"credentials" => Label::Token,
        b"apikey" | b"appkey" | b"accesskey" | b"secretkey" | b"privatekey" | b"accesstoken" | b"authtoken" => {
            Label::Credential
        }
        word if word.ends_with(b"secret") => Label::Credential,
        b"nopasswd" => return None,
        word if [&b"password"[..], b"passwd", b"passphrase"].iter().any(|end| word.ends_with(end)) => Label::Password,
        _ => return None,
    })
}

/// Every English label holds one of these pairs of letters, and most other names hold none.
fn could_be_in_label(pair: &[u8]) -> bool {
    let pair = [pair[0].to_ascii_lowercase(), pair[1].to_ascii_lowercase()];
    matches!(&pair, b"pa" | b"pw" | b"ke" | b"ok" | b"cr" | b"au" | b"sk" | b"sa")
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn is_upper_case(name: &[u8]) -> bool {
    name.iter().any(u8::is_ascii_uppercase) && !name.iter().any(u8::is_ascii_lowercase)
}

/// Empty where there are fewer.
pub fn last_two<'a>(words: impl Iterator<Item = &'a [u8]>) -> [&'a [u8]; 2] {
    words.fold([&[], &[]], |[_, last], word| [last, word])
}
