//! Written by `generate.py`.

mod a2a_base;
mod a2a_engine;
mod a2a_executor;
mod a2a_files;
mod a2a_local_platform;
mod a2a_pinned_tools;
mod a2a_redact;
mod a2a_release;
mod agent2agent;
