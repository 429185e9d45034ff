use a2a_redact::{Redactor, remember_secret};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use fastrand::Rng;

use crate::fakes::mixed;
use crate::{assert_keeps, assert_removes};

#[test]
fn a_remembered_secret_goes_in_every_spelling() {
    let secret = "rt+own/tok\"en 值=1";
    remember_secret(secret);
    assert_removes([
        format!("x«{secret}»y"),
        "«rt%2Bown%2Ftok%22en%20%E5%80%BC%3D1»".into(),
        "«rt%2bown%2ftok%22en%20%e5%80%bc%3d1»".into(),
        "«rt%2Bown%2Ftok%22en+%E5%80%BC%3D1»".into(),
        r#"«rt+own/tok\"en 值=1»"#.into(),
        r#"«rt+own\/tok\"en 值=1»"#.into(),
        r#"«rt+own/tok\"en \u503c=1»"#.into(),
        format!("值«{}»值", STANDARD.encode(secret)),
    ]);
}

#[test]
fn a_redactor_built_earlier_learns_of_it_too() {
    let redactor = Redactor::default();
    assert_keeps(&redactor, ["learned-afterwards"]);
    remember_secret("learned-afterwards\n");
    assert_eq!(redactor.redact("learned-afterwards").as_str(), "[REDACTED]");
}

#[test]
fn a_secret_goes_when_it_is_wrapped_or_coloured() {
    let secret = mixed(&mut Rng::with_seed(11), 90);
    remember_secret(&secret);
    let encoded = STANDARD.encode(&secret);
    assert_removes([
        format!("«{}\n{}»\n", &encoded[..76], &encoded[76..]),
        format!("«{}\r\n{}»", &secret[..88], &secret[88..]),
        format!("«{}\x1b[1m\0{}»", &secret[..9], &secret[9..]),
    ]);
}

#[test]
fn a_short_code_goes_only_as_a_whole_word() {
    remember_secret("AB12-CD34");
    remember_secret("907153");
    assert_removes(["配对码«AB12-CD34»无效", "code «907153».", "配对码«907153»无效", "%22«907153»%22"]);
    assert_keeps(&Redactor::default(), ["commit ab907153cd", "19071530", "907\n153"]);
}

#[test]
fn values_too_short_to_tell_from_prose_are_ignored() {
    for value in ["", "      ", "hello", "你好世界", "REDACTED"] {
        remember_secret(value);
    }
    assert_keeps(&Redactor::default(), ["hello      你好世界 [REDACTED]"]);
}

#[test]
fn hundreds_of_secrets_are_all_removed_and_one_inside_another_leaves_nothing() {
    let rng = &mut Rng::with_seed(12);
    let secrets: Vec<_> = (0..300).map(|_| format!("rt_{}", mixed(rng, 40))).collect();
    for secret in &secrets {
        remember_secret(&secret[..20]);
        remember_secret(secret);
    }
    assert_removes(secrets.iter().map(|secret| format!("a «{secret}» b")));
}
