//! An embedded stand-in for the A2A platform, for the demo and for tests.
//!
//! [`LocalPlatform`] speaks the platform's routes on loopback and keeps real state: one-time codes, one active runtime
//! per agent, a queue, artifacts. It is strict where the platform's documents are, and misbehaves on request.

mod accounts;
mod api;
mod artifact;
mod completion;
mod echo;
mod fault;
mod platform;
mod queue;
mod refusal;
mod route;
mod server;
mod state;
mod task;
#[cfg(test)]
mod tests;

pub use artifact::StoredArtifact;
pub use completion::CompletionForm;
pub use echo::EchoAdapter;
pub use fault::Fault;
pub use platform::LocalPlatform;
pub use route::{RecordedRequest, Route};
pub use server::LoopbackServer;
pub use task::{NewTask, TaskRecord, TaskState};
