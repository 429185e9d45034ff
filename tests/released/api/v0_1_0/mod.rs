//! Written by `generate.py`.

mod a2a_engine;
mod a2a_files;
mod a2a_local_platform;
mod a2a_pinned_tools;
mod a2a_redact;
mod agent2agent;
