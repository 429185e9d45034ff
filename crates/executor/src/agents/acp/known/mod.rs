//! The agents that are known by name. A new one is a row here, and an entry in `ROWS` and in `AGENTS`.

pub mod cursor;
pub mod gemini;
pub mod kimi;
pub mod opencode;
pub mod qwen;

use super::row::Row;

pub static OTHER: Row = Row::OTHER;
pub static ROWS: [&Row; 6] = [&qwen::ROW, &opencode::ROW, &gemini::ROW, &kimi::ROW, &cursor::ROW, &OTHER];
