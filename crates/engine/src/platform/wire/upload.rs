//! The body of a write request, made piece by piece so that no file is ever held whole.

use std::io::{self, Read, Seek};

use base64::prelude::{BASE64_STANDARD, Engine as _};
use bytes::Bytes;
use http_body::Frame;
use http_body_util::StreamBody;

use super::results::ArtifactInfo;

/// A multiple of three, so that pieces of base64 join without padding.
const PIECE_BYTES: u64 = 3 * 32 * 1024;
const END: &[u8] = b"\"}";

/// Making one waits for the disk, since text is read once to learn its length as JSON.
pub struct Upload {
    length: u64,
    pieces: Box<dyn Iterator<Item = io::Result<Vec<u8>>> + Send + Sync>,
}

impl Upload {
    /// Contents that `may_be_text` go as `content_text` if they are UTF-8. Either way they arrive byte for byte.
    pub fn new(
        info: &ArtifactInfo,
        mut contents: impl Read + Seek + Send + Sync + 'static,
        may_be_text: bool,
    ) -> io::Result<Self> {
        let text_length = match may_be_text
            .then(|| as_text(&mut contents).map(|piece| Ok(piece?.len() as u64)).sum::<io::Result<u64>>())
        {
            Some(Err(error)) if error.kind() == io::ErrorKind::InvalidData => None,
            length => length.transpose()?,
        };
        let size = contents.seek(io::SeekFrom::End(0))?;
        contents.rewind()?;
        let contents = contents.take(size);
        let (field, length, pieces): (_, _, Box<dyn Iterator<Item = _> + Send + Sync>) = match text_length {
            Some(length) => ("content_text", length, Box::new(as_text(contents))),
            None => ("content_base64", size.div_ceil(3) * 4, Box::new(as_base64(contents))),
        };
        let mut start = serde_json::to_vec(info)?;
        start.pop();
        start.extend(format!(",\"{field}\":\"").bytes());
        let length = (start.len() + END.len()) as u64 + length;
        Ok(Self { length, pieces: Box::new([Ok(start)].into_iter().chain(pieces).chain([Ok(END.into())])) })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn into_body(self) -> reqwest::Body {
        let frames = futures_util::stream::unfold(self.pieces, |mut pieces| async {
            let next = move || Some((pieces.next()?.map(|piece| Frame::data(Bytes::from(piece))), pieces));
            tokio::task::spawn_blocking(next).await.ok()?
        });
        reqwest::Body::wrap(StreamBody::new(frames))
    }
}

fn pieces_of(mut contents: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    std::iter::from_fn(move || {
        let mut piece = Vec::with_capacity(PIECE_BYTES as usize);
        let read = contents.by_ref().take(PIECE_BYTES).read_to_end(&mut piece);
        read.map(|count| (count > 0).then_some(piece)).transpose()
    })
}

fn as_base64(contents: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    pieces_of(contents).map(|piece| Ok(BASE64_STANDARD.encode(piece?).into()))
}

/// The inside of a JSON string. `InvalidData` means that the contents are not UTF-8.
fn as_text(contents: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let (mut pieces, mut pending) = (pieces_of(contents).peekable(), Vec::new());
    let mut escape = move |piece: Vec<u8>, is_last: bool| {
        pending.extend(piece);
        let text = pending.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let (quoted, used) = (serde_json::to_vec(text)?, text.len());
        pending.drain(..used);
        // A piece may end inside a character.
        if pending.len() > if is_last { 0 } else { 3 } {
            return Err(io::ErrorKind::InvalidData.into());
        }
        Ok(quoted[1..quoted.len() - 1].to_vec())
    };
    std::iter::from_fn(move || Some(pieces.next()?.and_then(|piece| escape(piece, pieces.peek().is_none()))))
}

#[cfg(test)]
mod tests {
    use a2a_redact::Redactor;
    use serde_json::{Value, json};

    use super::*;

    fn body(contents: &[u8], may_be_text: bool) -> Value {
        let [filename, title, summary, mime_type] =
            ["r/a.md", "报告", "摘要", "text/markdown"].map(|text| Redactor::default().redact(text));
        let info = ArtifactInfo { artifact_type: "report".into(), filename, title, summary, mime_type };
        let upload = Upload::new(&info, io::Cursor::new(contents.to_vec()), may_be_text).unwrap();
        let (length, bytes) = (upload.length(), upload.pieces.flat_map(Result::unwrap).collect::<Vec<_>>());
        assert_eq!(length, bytes.len() as u64);
        serde_json::from_slice(&bytes).unwrap()
    }

    #[test]
    fn a_write_request_has_the_documented_fields() {
        let expected = json!({
            "artifact_type": "report", "filename": "r/a.md", "title": "报告", "summary": "摘要", "mime_type": "text/markdown",
            "content_text": "# 正文",
        });
        assert_eq!(body("# 正文".as_bytes(), true), expected);
        assert_eq!([&body(&[0], false)["content_base64"], &body(&[], true)["content_text"]], ["AA==", ""]);
    }

    #[test]
    fn contents_are_whole_wherever_a_piece_ends() {
        for before in 0..8 {
            let text = format!("{}🙂\"\\\r\x01字", "a".repeat(PIECE_BYTES as usize - before));
            assert!(body(text.as_bytes(), true)["content_text"] == text);

            let cut = &text.as_bytes()[..text.len() - 1];
            assert!(body(cut, true)["content_base64"] == BASE64_STANDARD.encode(cut));
        }
    }
}
