//! Whatever has been released stays. Each test here fails if a released thing goes, and none minds an addition.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail as the test does")]

mod api;
mod command_line;
#[cfg(unix)]
mod json;
mod list;
mod macros;
mod problem_codes;
mod words;

static CATALOG: a2a_engine::i18n::Catalog = a2a_engine::catalog!["macros"];
