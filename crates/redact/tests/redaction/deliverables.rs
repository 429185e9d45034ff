use std::path::Path;

use a2a_redact::{Redactor, Screened, could_be_a_secret, remember_secret, screen_file};
use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1252};
use fastrand::Rng;
use serde_json::json;

use crate::fakes::{bytes, hex, keys, mixed, pem};
use crate::{assert_keeps, assert_redacts, assert_removes};

type Encode = fn(&str) -> Vec<u8>;

const NOTATION: [&str; 9] = [
    r"/(ftp|http|https):\/\/(\w+:{0,1}\w*@)?(\S+)(:[0-9]+)?/",
    r#""registry-auth-token": "^4.0.0""#,
    r#""@octokit/auth-token": "5.1.2-beta.1","#,
    "'password' => 'hashed',",
    "'password' => 'required|min:8|confirmed',",
    r"/^(https?|ftp):\/\/(?:\S+(?::\S*)?@)?(?:[a-z0-9-]+\.)+[a-z]{2,}$/",
    r"^https?://([^:/]+):([^@]+)@(.+)$",
    r"/^https?:\/\/[a-z0-9]+:[a-z0-9]+@[\w.]+/",
    r#"password = "^(?=.*[A-Z])(?=.*[0-9]).{8,64}$""#,
];
const SAMPLES: [&str; 11] = [
    "Authorization: Basic dXNlcjpvcGVuIHNlc2FtZQ==",
    "![](https://example.com/badge.svg?token=k3Jd8sLq0Z)",
    ";t.lastToken=function(e){return r2(e)||a9(e,b7)};t.password=n.Read2(e)",
    "POSTGRES_PASSWORD: postgres",
    "DB_PASSWORD=changeit",
    "postgres://shop:shop@db:5432/shop",
    r#"login(user="admin", password="admin123")"#,
    r#"Client(api_key="test-key-1")"#,
    "Authorization: Bearer test-token",
    r#"{"password": "Passwort", "secret": "Geheimnis"}"#,
    "FROM debian\nWORKDIR /root\nCOPY . /app/src",
];

fn redactor() -> Redactor {
    let homes = ["/root", "/home/al"].map(Path::new);
    homes
        .into_iter()
        .fold(Redactor::default().for_deliverables(), Redactor::with_home)
        .with_workspace(Path::new("/app"))
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn versions_rules_and_patterns_are_no_secrets_even_in_a_log() {
    assert_keeps(&Redactor::default(), NOTATION);
}

#[test]
fn a_label_alone_changes_neither_an_answer_nor_a_file() {
    assert_keeps(&redactor(), NOTATION.into_iter().chain(SAMPLES));
    for text in NOTATION.into_iter().chain(SAMPLES) {
        assert_eq!(screen_file("a.txt", text.as_bytes(), true), Screened::Unchanged, "{text}");
    }
    let data = json!({"password": "Enter 8 Characters", "token": "comma", "js-token": "^4.0.0", "pwd": 1234});
    assert_eq!(*redactor().redact_json(data.clone()), data);
}

#[test]
fn what_looks_like_a_secret_goes_from_answers_and_files() {
    let rng = &mut Rng::with_seed(3);
    let labelled = [
        ("DB_PASSWORD=", mixed(rng, 20), ""),
        ("密码：", "Abc12345".into(), "，请勿外传"),
        ("password: ", "shop@2024!".into(), ""),
        ("postgres://al:", hex(rng, 24), "@db/shop"),
        ("Authorization: Bearer ", hex(rng, 32), ""),
        ("Authorization: Basic ", STANDARD.encode("al:Abc12345"), ""),
        ("Authorization: Basic ", STANDARD.encode(hex(rng, 32) + ":"), ""),
        ("Cookie: ", format!("theme=dark; sid={}", hex(rng, 32)), ""),
        ("", pem("PRIVATE KEY"), ""),
    ];
    for (before, secret, after) in labelled.into_iter().chain(keys(3).into_iter().map(|key| ("", key, ""))) {
        let [text, clean] = [&secret, "[REDACTED]"].map(|middle| format!("见 {before}{middle}{after}\n"));
        assert_redacts(&redactor(), [(&text, &clean)]);
        assert_eq!(screen_file("a.md", text.as_bytes(), false), Screened::Rewritten(clean.into()));
    }
    let data = json!({"apiKey": hex(rng, 32), "Cookie": format!("a=1; b={}", hex(rng, 32))});
    assert_eq!(*redactor().redact_json(data), json!({"apiKey": "[REDACTED]", "Cookie": "[REDACTED]"}));
}

#[test]
fn a_users_own_folder_goes_from_an_answer_and_stays_in_a_file() {
    assert_redacts(&redactor(), [("cd /home/al/shop", "cd ~/shop")]);
    assert_eq!(screen_file("run.sh", b"cd /home/al/shop", true), Screened::Unchanged);
}

#[test]
fn lists_of_keys_cookies_and_secret_keys_are_known_by_their_variables() {
    let value = hex(&mut Rng::with_seed(4), 32);
    let names = ["API_KEYS", "AUTHORIZATION", "XHS_COOKIE", "ALIYUN_SK", "aliyun_sk", "ACCESS_TOKENS"];
    assert_removes(names.map(|name| format!("{name}=«{value}»\nPORT=1")));
    assert_removes([format!("API_KEYS=«{value},{value}»"), format!("XHS_COOKIE=«a1=1; web_session={value}»")]);
}

#[test]
fn a_rewritten_file_keeps_its_encoding_and_every_other_byte() {
    let key = &keys(5)[0];
    let encodings: [(&str, Encode); 8] = [
        ("\u{feff}名称\r数量\x01\x1b[1m\x0c", |text| text.into()),
        ("\u{feff}名称，数量", |text| utf16(text, u16::to_le_bytes)),
        ("\u{feff}名称，数量", |text| utf16(text, u16::to_be_bytes)),
        ("no mark ", |text| utf16(text, u16::to_le_bytes)),
        ("这是密钥", |text| GBK.encode(text).0.into()),
        ("這個檔案記錄了成功", |text| BIG5.encode(text).0.into()),
        ("これは日本語の表", |text| SHIFT_JIS.encode(text).0.into()),
        ("déjà vu, café ", |text| WINDOWS_1252.encode(text).0.into()),
    ];
    for (words, encode) in encodings {
        let [file, clean] = [key, "[REDACTED]"].map(|middle| encode(&format!("{words}{middle} {words}\r\n")));
        assert_eq!(screen_file("a.csv", &file, true), Screened::Rewritten(clean), "{words}");
    }
    let [file, clean] = ["Abc12345", "[REDACTED]"].map(|value| GBK.encode(&format!("密码：{value}。")).0.into_owned());
    assert_eq!(screen_file("a.txt", &file, true), Screened::Rewritten(clean));
}

#[test]
fn a_coloured_log_loses_its_secret_and_keeps_its_colours() {
    let key = &keys(6)[0];
    let log = format!("\x1b[32mok\x1b[0m \x1b[1m{}\x1b[0m{}\x1b[K\n", &key[..9], &key[9..]);
    let clean = "\x1b[32mok\x1b[0m \x1b[1m[REDACTED]\x1b[K\n";
    assert_eq!(screen_file("run.log", log.as_bytes(), true), Screened::Rewritten(clean.into()));
}

#[test]
fn a_file_that_a_rewrite_would_break_is_withheld() {
    let line = format!("DB_PASSWORD={}\n", mixed(&mut Rng::with_seed(7), 20));
    let files = [
        ("a.tar", format!("notes.txt{}{}{line}", "\0".repeat(503), "text\n".repeat(20_000)).into_bytes()),
        ("a.pdf", format!("%PDF-1.4\n{line}").into_bytes()),
        ("appended.log", [b"started\n", &utf16(&line, u16::to_le_bytes)[..]].concat()),
        ("cut.txt", [&utf16(&format!("\u{feff}{line}"), u16::to_le_bytes)[..], b"x"].concat()),
        ("cut.log", ["密码：Abc12345 好".as_bytes(), &"好".as_bytes()[..1]].concat()),
    ];
    for (name, file) in files {
        assert_eq!(screen_file(name, &file, false), Screened::Withheld, "{name}");
    }
}

#[test]
fn a_known_token_is_found_as_utf16_anywhere_in_a_binary() {
    let tokens = ["rt_wide_token_of_this_test", "宽字符的口令，仅供测试"];
    tokens.into_iter().for_each(remember_secret);
    for token in tokens.into_iter().chain([&*keys(8)[0]]) {
        for (order, before) in [u16::to_le_bytes, u16::to_be_bytes]
            .into_iter()
            .flat_map(|order| (0..40).map(move |before| (order, before)))
        {
            let file = [bytes(before, 900 + before as usize), utf16(token, order), bytes(before + 1, before as usize)]
                .concat();
            assert!(Redactor::default().finds_secret_in(&file), "{token} after {before}");
            assert_eq!(screen_file("a.exe", &file, false), Screened::Withheld);
        }
    }
    assert_eq!(screen_file("a.exe", &bytes(9, 1_000_000), false), Screened::Unchanged);
}

#[test]
fn a_setting_is_worth_remembering_only_if_it_could_be_a_secret() {
    for value in ["relay-key-of-the-owner", "Xk29fLq0", "3f9a1c7e5b", "correct horse battery"] {
        assert!(could_be_a_secret(value), "{value}");
    }
    for value in [
        "ollama",
        "not-needed",
        "${OPENROUTER_API_KEY}",
        "OPENROUTER_API_KEY",
        "your-api-key-goes-here",
        "~/.ssh/id_ed25519_work",
        "https://auth.example.com/token",
    ] {
        assert!(!could_be_a_secret(value), "{value}");
    }
}
