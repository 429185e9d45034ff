//! Each agent's recorded output, played back by a stand-in.

mod acp;
mod acp_access;
mod claude_cli;
mod codex;
mod hermes;
mod openclaw;
