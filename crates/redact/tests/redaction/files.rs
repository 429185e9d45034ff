use a2a_redact::{Redactor, is_secret_file, remember_secret};

use crate::fakes::{bytes, keys, pem};

#[test]
fn files_that_exist_to_hold_secrets_are_withheld_by_name() {
    let names = ".env app/.env.local .ENV.Production prod.env .env.bak .env~ .netrc .ssh/id_ed25519 id_rsa.old \
                 证书.p12 a.PFX release.keystore a.jks .git-credentials home/.aws/credentials .a2a/tokens/ag_1";
    for name in names.split(' ') {
        assert!(is_secret_file(name, b""), "{name}");
    }
}

#[test]
fn files_with_like_names_are_not() {
    let names = ".env.example .env.local.sample example.env env.rs .env.d.ts .environment id_rsa.pub .env/readme.md \
                 credentials.md credentials.json runtime.json .npmrc server.pem high/hosts.yml env p12";
    for name in names.split(' ') {
        assert!(!is_secret_file(name, b"{}"), "{name}");
    }
}

#[test]
fn keys_are_withheld_by_content_under_any_name() {
    let key = pem("PRIVATE KEY");
    let contents = [
        format!("\u{feff}\n{key}").into_bytes(),
        format!("{}\n{key}", pem("CERTIFICATE")).into_bytes(),
        serde_json::json!({"type": "service_account", "private_key": key}).to_string().into_bytes(),
        vec![0x30, 0x82, 0x04, 0xbd, 0x02, 0x01, 0x00, 0x30, 0x0d],
        vec![0x30, 0x77, 0x02, 0x01, 0x01, 0x04, 0x20],
        vec![0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 2],
    ];
    for content in contents {
        assert!(is_secret_file("notes.txt", &content), "{content:?}");
    }
}

#[test]
fn some_names_are_withheld_only_with_a_secret_inside() {
    assert!(is_secret_file("runtime.json", br#"{"runtime_token": "a"}"#));
    assert!(!is_secret_file("runtime.json", br#"{"runtime_token_ref": "a"}"#));
    assert!(is_secret_file(".envrc", b"export A=1") && !is_secret_file(".envrc", b"use flake"));
    assert!(is_secret_file(".npmrc", b"//example.com/:_authToken=a"));
    assert!(is_secret_file("credentials.json", br#"{"client_secret": "a"}"#));
}

#[test]
fn slides_certificates_and_documents_that_quote_a_key_are_not_withheld() {
    assert!(!is_secret_file("talk.key", b"PK\x03\x04Index/Document.iwa"));
    assert!(!is_secret_file("server.pem", pem("CERTIFICATE").as_bytes()));
    assert!(!is_secret_file("server.der", &[0x30, 0x82, 0x03, 0x10, 0x30, 0x82, 0x01, 0xf8]));
    assert!(!is_secret_file("report.md", format!("# Found\n{}", pem("PRIVATE KEY")).as_bytes()));
}

#[test]
fn secrets_are_found_among_binary_data() {
    remember_secret("own-token-in-a-binary");
    for secret in keys(1).into_iter().chain([pem("PRIVATE KEY"), "own-token-in-a-binary".into()]) {
        let file = [&bytes(1, 500), &b"\0"[..], secret.as_bytes(), b"\xff", &bytes(2, 500)].concat();
        let utf16: Vec<_> = format!("\u{feff}{secret}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert!(Redactor::default().finds_secret_in(&file), "{secret}");
        assert!(Redactor::default().finds_secret_in(&utf16), "{secret}");
    }
}

#[test]
fn random_bytes_and_labels_raise_no_alarm() {
    remember_secret("481926");
    assert!(!Redactor::default().finds_secret_in(&bytes(3, 20_000_000)));
    assert!(!Redactor::default().finds_secret_in(b"\0password=%s\0token: abc123\0"));
}
