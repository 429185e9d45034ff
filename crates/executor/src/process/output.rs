//! Pipes are read in whole lines. A line is kept or dropped, never cut: half a secret would pass the redactor.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, BufReader};
use tokio::sync::mpsc;

const LONGEST_LINE: usize = 64 << 20;
const TAIL_BYTES: usize = 64 << 10;
const OVERLONG_START: usize = 512;

/// The last lines of a stream. Clones share them.
#[derive(Clone, Default)]
pub struct Tail(Arc<Mutex<(VecDeque<String>, usize)>>);

impl Tail {
    pub fn push(&self, line: String) {
        if line.len() >= TAIL_BYTES || overlong_start(&line).is_some() {
            return;
        }
        let (lines, bytes) = &mut *self.0.lock();
        *bytes += line.len() + 1;
        lines.push_back(line);
        while *bytes > TAIL_BYTES {
            *bytes -= lines.pop_front().map_or(*bytes, |line| line.len() + 1);
        }
    }

    pub fn text(&self) -> String {
        self.0.lock().0.make_contiguous().join("\n")
    }
}

/// Of a line that was too long only the start is passed on, behind a line break, which no other line can hold. It is
/// enough to tell what was lost, and must never be shown.
pub fn overlong_start(line: &str) -> Option<&str> {
    line.strip_prefix('\n')
}

pub async fn forward(pipe: impl AsyncRead + Unpin, lines: mpsc::Sender<String>) {
    let mut pipe = BufReader::with_capacity(64 << 10, pipe);
    while let Some(line) = next_line(&mut pipe, LONGEST_LINE).await {
        if lines.send(line).await.is_err() {
            return;
        }
    }
}

pub async fn keep_tail(pipe: impl AsyncRead + Unpin, tail: Tail) {
    let mut pipe = BufReader::new(pipe);
    while let Some(line) = next_line(&mut pipe, TAIL_BYTES).await {
        tail.push(line);
    }
}

/// Lines longer than `longest` are not held in memory.
async fn next_line(pipe: &mut BufReader<impl AsyncRead + Unpin>, longest: usize) -> Option<String> {
    let (mut line, mut is_overlong) = (Vec::new(), false);
    loop {
        let chunk = pipe.fill_buf().await.unwrap_or_default();
        if chunk.is_empty() {
            return (!line.is_empty()).then(|| decode(line));
        }
        let end = memchr::memchr(b'\n', chunk);
        let piece = &chunk[..end.unwrap_or(chunk.len())];
        if !is_overlong && line.len() + piece.len() > longest {
            (line, is_overlong) = ([b"\n", &line[..line.len().min(OVERLONG_START)]].concat(), true);
        } else if !is_overlong {
            line.extend_from_slice(piece);
        }
        let read = piece.len() + usize::from(end.is_some());
        pipe.consume(read);
        if end.is_some() {
            return Some(decode(line));
        }
    }
}

fn decode(mut line: Vec<u8>) -> String {
    line.pop_if(|last| *last == b'\r');
    String::from_utf8(line).unwrap_or_else(|error| {
        // On a Chinese Windows, programs write their errors in GBK.
        let decoded = a2a_base::disk::encoding::decode(error.as_bytes()).filter(|_| cfg!(windows));
        decoded.unwrap_or_else(|| String::from_utf8_lossy(error.as_bytes())).into_owned()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn an_overlong_line_is_dropped_whole_and_its_neighbours_survive() {
        let mut pipe = BufReader::with_capacity(4, "你好\r\nfar too long a line\n\nlast".as_bytes());
        let tail = Tail::default();
        for expected in ["你好", "\nfar too ", "", "last"] {
            let line = next_line(&mut pipe, 8).await.unwrap();
            assert_eq!(line, expected);
            tail.push(line);
        }
        assert_eq!((next_line(&mut pipe, 8).await, tail.text().as_str()), (None, "你好\n\nlast"));
    }

    #[test]
    fn a_tail_keeps_the_newest_whole_lines() {
        let tail = Tail::default();
        (0..20_000).for_each(|number| tail.push(format!("line {number}")));
        let text = tail.text();
        assert!(text.len() <= TAIL_BYTES && text.starts_with("line ") && text.ends_with("line 19999"));
    }
}
