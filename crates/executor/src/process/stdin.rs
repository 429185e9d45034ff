//! What a program reads: one text, or lines that are written while it runs.

use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::mpsc;

/// Writes to a program's standard input, in order and without waiting. Clones share the pipe.
#[derive(Clone)]
pub struct Stdin(mpsc::UnboundedSender<Option<String>>);

/// The program's end. Its input is closed by [`Stdin::close`], or when the last [`Stdin`] is dropped.
pub struct Feed(mpsc::UnboundedReceiver<Option<String>>);

impl Stdin {
    /// What is written before the program starts waits for it.
    pub fn open() -> (Self, Feed) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), Feed(receiver))
    }

    /// A program that quits without reading says why on its other pipes, so nothing fails here.
    pub fn write(&self, text: String) {
        self.0.send(Some(text)).ok();
    }

    /// Closes the pipe after all that was written so far.
    pub fn close(&self) {
        self.0.send(None).ok();
    }
}

impl Feed {
    pub(super) async fn pour(mut self, mut pipe: impl AsyncWrite + Unpin) {
        while let Some(Some(text)) = self.0.recv().await
            && pipe.write_all(text.as_bytes()).await.is_ok()
            && pipe.flush().await.is_ok()
        {}
    }
}

/// This text, and then the end.
impl From<String> for Feed {
    fn from(text: String) -> Self {
        let (stdin, feed) = Stdin::open();
        stdin.write(text);
        feed
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncReadExt;

    use super::*;

    #[tokio::test]
    async fn input_stays_open_between_writes_and_ends_at_close_although_a_writer_lives() {
        let ((stdin, feed), (ours, mut theirs)) = (Stdin::open(), tokio::io::duplex(2));
        stdin.write("one".into());
        tokio::spawn(feed.pour(ours));
        let (mut first, mut rest) = ([0; 3], String::new());
        theirs.read_exact(&mut first).await.unwrap();

        stdin.clone().write("two".into());
        stdin.close();
        stdin.write("too late".into());

        theirs.read_to_string(&mut rest).await.unwrap();
        assert_eq!((&first, rest.as_str()), (b"one", "two"));
    }
}
