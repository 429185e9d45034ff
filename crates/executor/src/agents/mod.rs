//! What differs from one agent program to the next. A new one is a file here and an entry in `kinds`.

pub mod acp;
pub mod claude_cli;
pub mod codex;
pub mod hermes;
pub mod openclaw;
#[cfg(test)]
#[cfg(unix)]
mod tests;
