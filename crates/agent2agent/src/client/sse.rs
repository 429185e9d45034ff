//! Server-sent events, with a size limit. The crates for this have none, or hide the comments that show life.

use super::Error;

pub struct Decoder {
    limit: usize,
    line: Vec<u8>,
    data: Vec<u8>,
    after_cr: bool,
}

impl Decoder {
    pub fn new(limit: usize) -> Self {
        Self { limit, line: Vec::new(), data: Vec::new(), after_cr: false }
    }

    /// The data of each event that this chunk completes.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
        let mut events = Vec::new();
        for &byte in chunk {
            let after_cr = std::mem::replace(&mut self.after_cr, byte == b'\r');
            match byte {
                b'\n' if after_cr => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ if self.line.len() + self.data.len() >= self.limit => {
                    return Err(Error::TooLarge { limit: self.limit });
                }
                _ => self.line.push(byte),
            }
        }
        Ok(events)
    }

    fn end_line(&mut self) -> Option<Vec<u8>> {
        let line = std::mem::take(&mut self.line);
        if line.is_empty() {
            return Some(std::mem::take(&mut self.data)).filter(|data| !data.trim_ascii().is_empty());
        }
        let value = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).strip_prefix(b"data:")?;
        if !self.data.is_empty() {
            self.data.push(b'\n');
        }
        self.data.extend_from_slice(value.strip_prefix(b" ").unwrap_or(value));
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn events_are_the_same_for_any_line_end_and_any_chunk_size(end in "\n|\r\n|\r", size in 1usize..40) {
            let stream = "\u{feff}data: 你好\n\n: ping\n\nevent: x\nid: 1\ndata:a\ndata:  b\n\ndata:\n\ndata: cut";
            let stream = stream.replace('\n', &end);
            let mut decoder = Decoder::new(100);
            let chunks = stream.as_bytes().chunks(size);
            let events: Vec<_> = chunks.flat_map(|chunk| decoder.feed(chunk).unwrap()).collect();
            prop_assert_eq!(events, ["你好".as_bytes(), b"a\n b"]);
        }
    }

    #[test]
    fn the_limit_is_for_one_event_and_not_for_the_stream() {
        assert_eq!(Decoder::new(20).feed(&b"data: 0123456789\n\n".repeat(50)).unwrap().len(), 50);
        assert_eq!(Decoder::new(20).feed(&b"data: 0123456789\n".repeat(3)), Err(Error::TooLarge { limit: 20 }));
        assert_eq!(Decoder::new(20).feed(&[b':'; 21]), Err(Error::TooLarge { limit: 20 }));
    }
}
