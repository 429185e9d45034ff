use std::fmt;

use serde_json::Value;

/// What a program that has ended left behind.
#[derive(Clone, Debug)]
pub struct Output {
    /// As a shell reports it: 128 plus the signal's number if a signal ended the program.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Asserts exit code 0.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "expected success, got {self}");
        self
    }

    /// Asserts an orderly failure: neither success, nor a Rust panic, nor a signal.
    #[track_caller]
    pub fn fails(self) -> Self {
        assert!((1..=100).contains(&self.code), "expected an error, got {self}");
        self
    }

    /// Asserts that stdout is JSON and nothing else, whatever the exit code.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("stdout is not JSON ({error}): {self}"),
        }
    }

    /// Asserts that stdout or stderr holds `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "expected {text:?}, got {self}");
        self
    }
}

impl fmt::Display for Output {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "exit code {}\n--- stdout\n{}\n--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}
