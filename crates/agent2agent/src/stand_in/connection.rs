//! Writes the reply to one request.

use std::io;

use serde_json::{Value, json};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio_util::sync::CancellationToken;

pub struct Connection {
    /// None once broken.
    socket: Option<BufReader<TcpStream>>,
    pub cut: CancellationToken,
    pub id: Value,
}

impl Connection {
    pub fn new(socket: BufReader<TcpStream>, cut: CancellationToken) -> Self {
        Self { socket: Some(socket), cut, id: Value::Null }
    }

    pub fn hang_up(&mut self) {
        self.socket = None;
    }

    pub async fn write(&mut self, text: &str) -> io::Result<()> {
        self.socket.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(text.as_bytes()).await
    }

    pub async fn result(&mut self, result: Value) -> io::Result<()> {
        self.json(200, json!({"jsonrpc": "2.0", "id": self.id, "result": result})).await
    }

    pub async fn error(&mut self, status: u16, code: i64, message: &str) -> io::Result<()> {
        self.json(status, json!({"jsonrpc": "2.0", "id": self.id, "error": {"code": code, "message": message}})).await
    }

    pub async fn open_stream(&mut self) -> io::Result<()> {
        self.write("HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n").await
    }

    pub async fn frames(&mut self, results: Vec<Value>) -> io::Result<()> {
        for result in results {
            let frame =
                if self.id.is_null() { result } else { json!({"jsonrpc": "2.0", "id": self.id, "result": result}) };
            self.write(&format!("data: {frame}\n\n")).await?;
        }
        Ok(())
    }

    pub async fn json(&mut self, status: u16, body: Value) -> io::Result<()> {
        let body = body.to_string();
        let head = format!("HTTP/1.0 {status} -\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
        self.write(&format!("{head}\r\n\r\n{body}")).await
    }
}
