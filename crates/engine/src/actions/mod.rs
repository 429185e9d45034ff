//! What a person asks for once.

pub mod approvals;
pub mod cancel;
pub mod demo;
pub mod diagnosis;
pub mod discard;
pub mod history;
pub mod location;
pub mod pairing;
pub mod restart;
pub mod service;
pub mod tasks;
pub mod trial;
pub mod unpair;
pub mod update;
