//! The Linux Foundation's Agent2Agent protocol, versions 1.0 and 0.3, over JSON-RPC.
//!
//! - [`client`] sends a message once and follows it to its end, however long that takes.
//! - [`server`] turns a [`server::Host`] into a standard agent whose tasks outlive connections and restarts.
//!
//! Errors and endings are enums for the caller to translate; their `Display` text is for logs.

pub mod client;
mod model;
mod rpc;
pub mod server;
#[cfg(any(test, feature = "stand-in"))]
pub mod stand_in;
#[cfg(test)]
mod testing;

pub use model::read::decode_base64;
pub use model::{Card, Dialect, File, Interface, Link, Part, Skill};
