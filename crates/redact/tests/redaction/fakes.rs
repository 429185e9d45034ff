//! Keys are put together at run time, so that secret scanners find none in the repository.

use fastrand::Rng;

pub fn mixed(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.alphanumeric()).collect()
}

pub fn hex(rng: &mut Rng, length: usize) -> String {
    (0..length).map(|_| rng.digit(16)).collect()
}

pub fn uuid(rng: &mut Rng) -> String {
    [8, 4, 4, 4, 12].map(|length| hex(rng, length)).join("-")
}

pub fn bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// One key of each well-known format.
pub fn keys(seed: u64) -> Vec<String> {
    let rng = &mut Rng::with_seed(seed);
    let by_length = [
        ("sk-", 48),
        ("sk-proj-", 156),
        ("sk-ant-api03-", 95),
        ("AIza", 35),
        ("gsk_", 52),
        ("xai-", 80),
        ("hf_", 34),
        ("LTAI", 20),
        ("AKID", 32),
        ("AKLT", 43),
        ("ya29.", 120),
        ("ghp_", 36),
        ("ghs_", 36),
        ("github_pat_", 82),
        ("glpat-", 20),
        ("npm_", 36),
        ("xoxb-", 50),
        ("sk_live_", 24),
        ("bce-v3/ALTAK-", 60),
        ("LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL", 400),
    ];
    let mut keys: Vec<_> = by_length.map(|(prefix, length)| format!("{prefix}{}", mixed(rng, length))).into();
    keys.extend([
        format!("sk-{}", hex(rng, 32)),
        format!("sk-lf-{}", uuid(rng)),
        format!("sk-{}", (0..48).map(|_| rng.lowercase()).collect::<String>()),
        format!("AKIA{}", mixed(rng, 16).to_uppercase()),
        format!("ASIA{}7", mixed(rng, 15).to_uppercase()),
        format!("SEC{}", hex(rng, 64)),
        format!("SG.{}.{}", mixed(rng, 22), mixed(rng, 43)),
        format!("{}.{}Q", hex(rng, 32), mixed(rng, 15)),
        format!("{}:AA{}", rng.u64(1_000_000_000..9_000_000_000), mixed(rng, 33)),
        format!("eyJ{}.eyJ{}.{}", mixed(rng, 33), mixed(rng, 60), mixed(rng, 43)),
        format!("eyJ{}..{}.{}.{}", mixed(rng, 33), mixed(rng, 16), mixed(rng, 60), mixed(rng, 22)),
    ]);
    keys
}

pub fn marker(verb: &str, label: &str) -> String {
    format!("-----{verb} {label}-----")
}

/// A marker, three full lines, a short one and a marker.
pub fn pem_lines(label: &str) -> Vec<String> {
    let rng = &mut Rng::with_seed(7);
    let body = [64, 64, 64, 11].map(|length| mixed(rng, length));
    [marker("BEGIN", label)].into_iter().chain(body).chain([marker("END", label)]).collect()
}

pub fn pem(label: &str) -> String {
    pem_lines(label).join("\n")
}
