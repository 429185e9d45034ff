//! A model's reply on its way in. An error may quote the key, and a gateway may have a route that tells it.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use hyper::body::{Body, Bytes, Frame};
use memchr::memmem;

#[derive(Clone)]
pub struct Key {
    pub real: String,
    pub placeholder: String,
}

/// Streams a body with a placeholder for each key.
pub struct Concealed {
    /// `None` once it has ended.
    body: Option<reqwest::Body>,
    keys: Vec<Key>,
    /// An end that the next piece could complete to a key.
    held: Vec<u8>,
}

impl Concealed {
    pub fn new(body: reqwest::Body, keys: Vec<Key>) -> Self {
        Self { body: Some(body), keys, held: Vec::new() }
    }

    /// Gives what can go on, now that `piece` has come.
    fn pass(&mut self, piece: &[u8]) -> Vec<u8> {
        let mut bytes = [&self.held, piece].concat();
        for Key { real, placeholder } in &self.keys {
            let places = Vec::from_iter(memmem::find_iter(&bytes, real));
            places.into_iter().rev().for_each(|at| drop(bytes.splice(at..at + real.len(), placeholder.bytes())));
        }
        let starts = self.keys.iter().flat_map(|key| (1..key.real.len()).map(|end| &key.real.as_bytes()[..end]));
        let doubtful = starts.filter(|start| bytes.ends_with(start)).map(<[u8]>::len).max().unwrap_or(0);
        self.held = bytes.split_off(bytes.len() - doubtful);
        bytes
    }
}

impl Body for Concealed {
    type Data = Bytes;
    type Error = reqwest::Error;

    fn poll_frame(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<reqwest::Result<Frame<Bytes>>>> {
        let Some(body) = &mut self.body else { return Poll::Ready(None) };
        let bytes = match ready!(Pin::new(body).poll_frame(context)).transpose()? {
            Some(frame) => self.pass(&frame.into_data().unwrap_or_default()),
            None => {
                self.body = None;
                std::mem::take(&mut self.held)
            }
        };
        Poll::Ready(Some(Ok(Frame::data(bytes.into()))))
    }
}
