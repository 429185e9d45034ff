//! The diagnostic log: redacted, rotated, and echoed to the terminal by `start`.

use std::fmt::{self, Write as _};
use std::io::Write as _;

use a2a_redact::Redactor;
use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use parking_lot::Mutex;
use tracing::field::Field;
use tracing::{Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::{Home, disk};

const FILE_SIZE: usize = 2 << 20;
const OLD_FILES: usize = 3;

pub struct Logging {
    /// Writes `state/logs/<program>.log` in this home.
    pub file: Option<(Home, &'static str)>,
    /// The least severe level that also goes to stderr.
    pub terminal: Option<Level>,
}

impl Logging {
    /// Takes over the process's log and its panic messages.
    pub fn install(self) {
        let file = self.file.and_then(|(home, program)| open(&home, program)).map(Mutex::new);
        let layer = Lines { file, terminal: self.terminal, redactor: Redactor::new() };
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer)).ok();
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    }
}

struct Lines {
    file: Option<Mutex<FileRotate<AppendCount>>>,
    terminal: Option<Level>,
    redactor: Redactor,
}

impl<S: Subscriber> Layer<S> for Lines {
    /// Only our own crates: others log headers and bodies.
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        metadata.is_event()
            && metadata.level() <= &Level::DEBUG
            && ["a2a_", "agent2agent"].iter().any(|ours| metadata.target().starts_with(ours))
    }

    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        let mut message = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            let written = if field.name() == "message" {
                write!(message, "{value:?}")
            } else {
                write!(message, " {field}={value:?}")
            };
            written.ok();
        });
        // One line each, so that a task's words cannot pass for an entry of ours.
        let message = self.redactor.redact(&message).replace(['\r', '\n'], " ");
        let (now, level) = (jiff::Zoned::now(), *event.metadata().level());
        if let Some(file) = &self.file {
            let line = format!("{} {level:5} {message}\n", now.strftime("%Y-%m-%dT%H:%M:%S%.3f%:z"));
            file.lock().write_all(line.as_bytes()).ok();
        }
        if self.terminal.is_some_and(|least| level <= least) {
            std::io::stderr().write_all(format!("{} {message}\n", now.strftime("%H:%M:%S")).as_bytes()).ok();
        }
    }
}

fn open(home: &Home, program: &str) -> Option<FileRotate<AppendCount>> {
    let path = home.diagnostic_logs_dir().join(format!("{program}.log"));
    // The rotator panics on a folder that it cannot make, and would make it readable by all.
    disk::open_for_append(&path).ok()?;
    let mut options = disk::private_file();
    options.append(true);
    let limit = ContentLimit::BytesSurpassed(FILE_SIZE);
    Some(FileRotate::new(path, AppendCount::new(OLD_FILES), limit, Compression::None, Some(options)))
}
