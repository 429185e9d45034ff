//! Files that exist to hold secrets, and so are withheld rather than altered.

use memchr::memmem;

use crate::private_keys;
use crate::randomness::is_one_of;
use crate::scan::head;

const NAMES: &str = ".netrc _netrc .pgpass pgpass.conf .git-credentials .htpasswd .pypirc .vault-token .s3cfg \
                     .ossutilconfig .dockercfg .dev.vars .credentials.json application_default_credentials.json \
                     secring.gpg id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk";
const EXTENSIONS: &str = "p12 pfx jks jceks keystore bks ppk kdbx keychain keychain-db";
const PATHS: [&str; 8] = [
    ".aws/credentials",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".codex/auth.json",
    ".docker/config.json",
    ".kube/config",
    ".aliyun/config.json",
    "gh/hosts.yml",
];
/// Names that harmless files have too, and the text that tells the two apart.
const NAMES_WITH_MARKS: [(&str, &[&str]); 6] = [
    (".envrc", &["="]),
    ("runtime.json", &["\"runtime_token\""]),
    (".npmrc .yarnrc.yml", &["_auth", "_password", "npmAuth"]),
    (
        "credentials credentials.json credentials.toml credentials.yml credentials.yaml credentials.csv",
        &["secret", "Secret", "token", "password", "Password", "_key"],
    ),
    ("auth.json token.json", &["_token\"", "_KEY\"", "\"password\""]),
    ("kubeconfig", &["client-key-data", "token:"]),
];
const TEMPLATE_WORDS: &str = "example examples sample template tmpl tpl dist defaults schema";
/// `app.env.ts` and `.env.md` are about an environment; they do not hold one.
const SOURCE_EXTENSIONS: &str = "md ts js mjs py rs go";
/// Key files are small, and say what they are at the start.
const READ_BYTES: usize = 64 * 1024;

/// Whether a file is withheld outright, by its name (a relative path with `/`) or its content. A document that only
/// quotes a key is not: [`Redactor::redact`](crate::Redactor::redact) takes the key out of it.
pub fn is_secret_file(name: &str, content: &[u8]) -> bool {
    let path = name.to_ascii_lowercase();
    let path = [".bak", ".old", ".orig", "~"].iter().find_map(|backup| path.strip_suffix(backup)).unwrap_or(&path);
    let content = head(content, READ_BYTES);
    has_secret_name(path, content) || is_key_store(content) || is_key_text(content)
}

fn has_secret_name(path: &str, content: &[u8]) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension).as_bytes();
    let is_environment =
        (name.starts_with(".env.") || name.starts_with(".env-") || name.starts_with(".env_") || extension == b"env")
            && !is_one_of(extension, SOURCE_EXTENSIONS)
            && !name.split(['.', '-', '_']).any(|word| is_one_of(word.as_bytes(), TEMPLATE_WORDS));
    let is_at =
        |known: &&str| path.strip_suffix(known).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'));
    let is_marked = |(names, marks): &(&str, &[&str])| {
        is_one_of(name.as_bytes(), names) && marks.iter().any(|mark| contains(content, mark))
    };
    is_environment
        || is_one_of(name.as_bytes(), NAMES)
        || is_one_of(extension, EXTENSIONS)
        || PATHS.iter().any(is_at)
        || path.contains(".a2a/tokens/")
        || NAMES_WITH_MARKS.iter().any(is_marked)
}

fn is_key_store(content: &[u8]) -> bool {
    match content {
        // Java's JKS and JCEKS, and KeePass.
        [0xfe, 0xed, 0xfe, 0xed, ..] | [0xce, 0xce, 0xce, 0xce, ..] | [0x03, 0xd9, 0xa2, 0x9a, ..] => true,
        // In DER, a key opens with its version, where a certificate or a public key opens with another sequence.
        [0x30, 0x82, _, _, rest @ ..] | [0x30, 0x81, _, rest @ ..] | [0x30, 0x20..=0x80, rest @ ..] => matches!(
            rest,
            [0x02, 0x01, 0x00, 0x02 | 0x30, ..] | [0x02, 0x01, 0x01, 0x04, ..] | [0x02, 0x01, 0x03, 0x30, ..]
        ),
        _ => false,
    }
}

fn is_key_text(content: &[u8]) -> bool {
    let text = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content).trim_ascii_start();
    let is_key_file = ["-----BEGIN ", "Bag Attributes", "PuTTY-User-Key-File-"]
        .iter()
        .any(|start| text.starts_with(start.as_bytes()))
        || (text.starts_with(b"{") && contains(text, "\"service_account\""));
    let mut keys = Vec::new();
    if is_key_file {
        private_keys::find(text, &mut keys);
    }
    !keys.is_empty()
}

fn contains(content: &[u8], mark: &str) -> bool {
    memmem::find(content, mark.as_bytes()).is_some()
}
