//! Whether redaction takes time in proportion to the text.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use a2a_redact::Redactor;

use super::table::{Measure, milliseconds_since};

const PASSAGE: &str = "请把 /srv/work/src/main.rs 里的 token 读取逻辑改掉，密码不要写进日志。\n\
    let key = read_api_key(&config)?; // see https://example.com/docs?page=2\n\
    commit 3b18e512dba79e4c8300dd08aeb37f8e728b8dad, DB_PASSWORD=Xk29fLq0zP7w, bench-own-token\n";

pub async fn scaling() {
    a2a_redact::remember_secret("bench-own-token");
    let redactor = Redactor::new().with_workspace(Path::new("/srv/work"));
    let [long, short] = [25_000_000, 2_500_000].map(|bytes| PASSAGE.repeat(bytes / PASSAGE.len()));
    let time = |text: &str| {
        let began = Instant::now();
        black_box(redactor.redact(text));
        milliseconds_since(began)
    };
    let measure = Measure { name: "Redacting 25 MB, against 2.5 MB", unit: "ms", goal: 12.0 };
    measure.compare(7, async || time(&long), async || time(&short)).await;
}
