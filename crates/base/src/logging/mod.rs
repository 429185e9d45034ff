//! The diagnostic log: redacted, rotated, and echoed to the terminal by `start`.

mod terminal;

use std::fmt::{self, Write as _};
use std::io::Write as _;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use a2a_redact::Redactor;
use file_rotate::compression::Compression;
use file_rotate::suffix::AppendCount;
use file_rotate::{ContentLimit, FileRotate};
use parking_lot::Mutex;
use tracing::field::Field;
use tracing::{Level, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use self::terminal::Terminal;
use crate::{Home, disk};

const FILE_SIZE: usize = 2 << 20;
const OLD_FILES: usize = 3;
/// How long an exit waits for a terminal that does not read.
const EXIT_PATIENCE: Duration = Duration::from_secs(2);

static TERMINAL: OnceLock<Option<Arc<Terminal>>> = OnceLock::new();

pub struct Logging {
    /// Writes `state/logs/<program>.log` in this home.
    pub file: Option<(Home, &'static str)>,
    /// The least severe level that also goes to stderr.
    pub terminal: Option<Level>,
}

impl Logging {
    /// Takes over the process's log and its panic messages. A program with a log file runs unattended, and so never
    /// waits for its terminal. It calls [`flush`] before it exits.
    pub fn install(self) {
        if self.file.is_some() {
            TERMINAL.get_or_init(|| Terminal::start(std::io::stderr()).ok());
        }
        let file = self.file.and_then(|(home, program)| open(&home, program)).map(Mutex::new);
        let layer = Lines { file, terminal: self.terminal, redactor: Redactor::new() };
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(layer)).ok();
        std::panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
    }
}

/// Flushes when it is dropped, so that a panic's message gets out too.
#[derive(Default)]
#[non_exhaustive]
pub struct FlushAtEnd {}

impl Drop for FlushAtEnd {
    fn drop(&mut self) {
        flush();
    }
}

/// Writes a line to stderr, in order with the log's. A reader that has gone away is no error.
pub fn to_terminal(line: &str) {
    match TERMINAL.get() {
        Some(Some(terminal)) => terminal.push(format!("{line}\n")),
        _ => drop(std::io::stderr().write_all(format!("{line}\n").as_bytes())),
    }
}

/// Gives the last lines a moment to reach the terminal.
pub fn flush() {
    if let Some(Some(terminal)) = TERMINAL.get() {
        terminal.flush(EXIT_PATIENCE);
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
            to_terminal(&format!("{} {message}", now.strftime("%H:%M:%S")));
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
