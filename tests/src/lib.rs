//! The harness with which tests drive the built programs from outside.
//!
//! Nothing here returns an error: whatever goes wrong panics with what was expected and what was seen.

mod adapter;
pub mod agents;
mod http;
#[cfg(target_os = "linux")]
mod keyring;
mod output;
mod port;
mod programs;
mod proxy;
mod relay;
mod releases;
mod running;
mod sandbox;
#[cfg(target_os = "linux")]
mod screen;
mod scripted_model;
mod sharing;
#[cfg(target_os = "linux")]
mod tls;
mod waiting;
#[cfg(target_os = "linux")]
mod window;

pub use adapter::TestAdapter;
pub use http::http;
#[cfg(target_os = "linux")]
pub use keyring::Keyring;
pub use output::Output;
pub use port::ReservedPort;
pub use programs::{built_program, plain_tools};
pub use proxy::TestProxy;
pub use relay::Relay;
pub use releases::Releases;
pub use running::Running;
pub use sandbox::Sandbox;
#[cfg(target_os = "linux")]
pub use screen::Screen;
pub use scripted_model::{ModelFault, ScriptedModel};
#[cfg(target_os = "linux")]
pub use tls::TlsFront;
pub use waiting::{eventually, eventually_async, within};
#[cfg(target_os = "linux")]
pub use window::{CONTROL, ENTER, ESCAPE, Window, screenshot_file};

/// A script in Claude Code's place. It adds a byte to `runs`, and answers `done` once there is a file `go`.
pub const GATED_AGENT: &str = r#"[ -n "$A2A_OUTPUT_DIR" ] || exit 0
echo >> runs
until [ -e go ]; do [ -e runs ] || exit 1; sleep 0.1; done
echo '{"type":"result","subtype":"success","is_error":false,"result":"done","session_id":"s1"}'"#;
