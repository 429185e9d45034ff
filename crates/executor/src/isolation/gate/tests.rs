//! Every connection here goes to a listener that the test has opened on loopback.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_util::task::AbortOnDropHandle;

use super::*;

const KEY: &str = "sk-ant-api03-Zk3vQ9dummy7Lw2Rr8Tt";
const OK: &str = "HTTP/1.1 200 OK\r\ncontent-length: 2\r\nconnection: close\r\n\r\nhi";

struct Server(TcpListener, u16);

impl Server {
    async fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = listener.local_addr().unwrap().port();
        Self(listener, port)
    }

    /// The next request's head, and its connection.
    async fn answer(&self, reply: &str) -> (String, TcpStream) {
        let mut stream = self.0.accept().await.unwrap().0;
        let head = read_until(&mut stream, "\r\n\r\n").await;
        stream.write_all(reply.as_bytes()).await.unwrap();
        (head, stream)
    }

    fn was_called(self) -> bool {
        self.0.into_std().unwrap().accept().is_ok()
    }
}

struct Open(u16, #[expect(dead_code, reason = "it serves until it is dropped")] AbortOnDropHandle<()>);

impl Open {
    async fn new(models: Vec<Model>, allowed: &[String], proxy: Option<String>) -> Self {
        let (Server(listener, port), mut owner) = (Server::new().await, Environment::default());
        owner.set("ALL_PROXY", proxy.unwrap_or_default());
        let allowances = allowed.iter().map(|text| Allowance::parse(text).unwrap()).collect();
        Self(port, AbortOnDropHandle::new(tokio::spawn(Gate::new(port, models, allowances, &owner).serve(listener))))
    }

    async fn send(&self, line: &str, headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.0)).await.unwrap();
        stream.write_all(format!("{line} HTTP/1.1\r\nhost: other.example\r\n{headers}\r\n").as_bytes()).await.unwrap();
        stream
    }

    async fn ask(&self, line: &str, headers: &str) -> String {
        let (mut stream, mut reply) =
            (self.send(line, &format!("connection: close\r\n{headers}")).await, String::new());
        stream.read_to_string(&mut reply).await.unwrap();
        reply
    }
}

async fn read_until(stream: &mut TcpStream, end: &str) -> String {
    let mut text = String::new();
    while !text.ends_with(end) {
        text.push(stream.read_u8().await.expect(&text).into());
    }
    text
}

/// A gate to a model at `/v1` of `server`, the path that the agent is given, and the placeholder.
async fn to_model(server: &Server) -> (Open, String, String) {
    let mut model = Model::at(format!("http://127.0.0.1:{}/v1/?version=7", server.1).parse().unwrap());
    model.header("X-Tenant", "ours");
    let (placeholder, path) = (model.key(KEY), model.at_gate(1).replace("http://127.0.0.1:1", ""));
    (Open::new(vec![model], &[], None).await, path, placeholder)
}

#[tokio::test]
async fn loopback_is_barred_however_it_is_spelt() {
    let (server, gate) = (Server::new().await, Open::new(Vec::new(), &[], None).await);
    for host in ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"] {
        for line in [format!("CONNECT {host}:{}", server.1), format!("GET http://{host}:{}/", server.1)] {
            let status = read_until(&mut gate.send(&line, "").await, "\r\n").await;
            assert_eq!(status, "HTTP/1.1 403 Forbidden\r\n", "{line}");
        }
    }
    assert!(!server.was_called());
}

#[tokio::test]
async fn an_allowed_host_is_reached_on_its_port_alone() {
    let (server, other) = (Server::new().await, Server::new().await);
    let gate = Open::new(Vec::new(), &[format!("127.0.0.1:{}", server.1)], None).await;

    let line = format!("GET http://localhost:{}/a?b", server.1);
    let (reply, (head, _)) = tokio::join!(gate.ask(&line, "proxy-authorization: hush\r\n"), server.answer(OK));
    assert!(reply.ends_with("\r\n\r\nhi"), "{reply}");
    assert_eq!(head, format!("GET /a?b HTTP/1.1\r\nhost: localhost:{}\r\n\r\n", server.1));

    let mut tunnel = gate.send(&format!("CONNECT 127.0.0.1:{}", server.1), "").await;
    assert!(read_until(&mut tunnel, "\r\n\r\n").await.starts_with("HTTP/1.1 200"));
    tunnel.write_all(b"ping\r\n\r\n").await.unwrap();
    assert_eq!(server.answer("pong").await.0, "ping\r\n\r\n");
    read_until(&mut tunnel, "pong").await;

    assert!(gate.ask(&format!("GET http://127.0.0.1:{}/", other.1), "").await.contains("--allow-host"));
    assert!(!other.was_called());
}

#[tokio::test]
async fn the_model_gets_the_key_in_a_key_header_only_and_its_reply_streams() {
    let server = Server::new().await;
    let (gate, path, placeholder) = to_model(&server).await;
    assert!(placeholder.starts_with("sk-ant-api03-placeholder-"), "{placeholder}");
    let headers =
        format!("authorization: Bearer {placeholder}\r\nx-api-key: {placeholder}\r\nx-echo: {placeholder}\r\n");
    let mut agent = gate.send(&format!("GET {path}/models?a=1"), &headers).await;

    let (head, mut model) = server.answer("HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n5\r\nfirst\r\n").await;
    assert!(head.starts_with("GET /v1/models?version=7&a=1 "), "{head}");
    for line in [
        format!("authorization: Bearer {KEY}"),
        format!("x-api-key: {KEY}"),
        format!("x-echo: {placeholder}"),
        format!("host: 127.0.0.1:{}", server.1),
        "x-tenant: ours".into(),
    ] {
        assert!(head.lines().any(|sent| sent == line), "{line} in {head}");
    }
    read_until(&mut agent, "first").await;

    // A key in two pieces, and at the end what only begins like one.
    let (start, rest) = KEY.split_at(20);
    model.write_all(format!("18\r\nkey={start}\r\n").as_bytes()).await.unwrap();
    read_until(&mut agent, "key=").await;
    model.write_all(format!("{:x}\r\n{rest} sk-\r\n0\r\n\r\n", rest.len() + 4).as_bytes()).await.unwrap();
    let end = read_until(&mut agent, "\r\n0\r\n\r\n").await;
    assert!(end.contains(&placeholder) && !end.contains(rest) && end.ends_with("sk-\r\n0\r\n\r\n"), "{end}");
}

#[tokio::test]
async fn the_key_follows_no_redirect_and_comes_back_in_no_reply() {
    let (server, elsewhere) = (Server::new().await, Server::new().await);
    let (gate, path, placeholder) = to_model(&server).await;
    let (line, header) = (format!("GET {path}/models"), format!("x-api-key: {placeholder}\r\n"));
    for status in ["307 Temporary Redirect", "401 Unauthorized", "200 OK"] {
        let location = format!("location: http://127.0.0.1:{}/?key={KEY}", elsewhere.1);
        let answer = format!("HTTP/1.1 {status}\r\n{location}\r\ncontent-length: {}\r\n\r\n{KEY}", KEY.len());
        let (reply, _) = tokio::join!(gate.ask(&line, &header), async { drop(server.answer(&answer).await) });
        assert!(reply.contains(status) && reply.matches(&placeholder).count() == 2 && !reply.contains(KEY), "{reply}");
    }
    assert!(!elsewhere.was_called());
}

#[tokio::test]
async fn nothing_beside_the_models_address_is_reached_or_given_the_key() {
    let (server, allowed) = (Server::new().await, Server::new().await);
    let (gate, path, _) = to_model(&server).await;
    let beside = ["/../admin", "/%2e%2e/admin", "/..%2fadmin", "beta/models"].map(|rest| format!("{path}{rest}"));
    for target in beside.into_iter().chain(["/v1/models".into(), format!("http://127.0.0.1:{}/v1/models", server.1)]) {
        assert!(gate.ask(&format!("GET {target}"), "").await.starts_with("HTTP/1.1 403"), "{target}");
    }
    let mut model = Model::at(format!("http://127.0.0.1:{}", server.1).parse().unwrap());
    let header = format!("x-api-key: {}\r\n", model.key(KEY));
    let gate = Open::new(vec![model], &[format!("127.0.0.1:{}", allowed.1)], None).await;
    let line = format!("GET http://127.0.0.1:{}/", allowed.1);
    let (_, (head, _)) = tokio::join!(gate.ask(&line, &header), allowed.answer(OK));
    assert!(head.contains(&header) && !server.was_called(), "{head}");
}

#[tokio::test]
async fn the_owners_proxy_carries_what_is_allowed_and_is_no_way_round_the_rule() {
    let (proxy, server) = (Server::new().await, Server::new().await);
    let model = Model::at("https://model.test/v1".parse().unwrap());
    assert_eq!(model.by_name().unwrap(), "http://model.test/v1");
    let address = format!("http://me:word@127.0.0.1:{}", proxy.1);
    let gate = Open::new(vec![model], &["wiki.test".into()], Some(address)).await;

    let mut tunnel = gate.send("CONNECT wiki.test:443", "").await;
    let (head, mut outside) = proxy.answer("HTTP/1.1 200 OK\r\n\r\n").await;
    assert!(head.starts_with("CONNECT wiki.test:443 ") && head.contains("Basic bWU6d29yZA=="), "{head}");
    read_until(&mut tunnel, "\r\n\r\n").await;
    outside.write_all(b"hello").await.unwrap();
    read_until(&mut tunnel, "hello").await;

    // The model's plain address leads to its https one, also from within a tunnel.
    let mut tunnel = gate.send("CONNECT model.test:80", "").await;
    read_until(&mut tunnel, "\r\n\r\n").await;
    tunnel.write_all(b"GET /v1/models HTTP/1.1\r\nhost: model.test\r\n\r\n").await.unwrap();
    let (head, _) = proxy.answer("HTTP/1.1 502 No\r\n\r\n").await;
    assert!(head.starts_with("CONNECT model.test:443 ") && head.contains("Basic bWU6d29yZA=="), "{head}");

    for line in ["GET http://model.test/admin".into(), format!("GET http://localhost:{}/", server.1)] {
        assert!(gate.ask(&line, "").await.starts_with("HTTP/1.1 403"), "{line}");
    }
    assert!(!proxy.was_called() && !server.was_called());
}

#[tokio::test]
async fn a_socks_proxy_carries_it_too() {
    let proxy = Server::new().await;
    let gate = Open::new(Vec::new(), &["wiki.test".into()], Some(format!("socks5://127.0.0.1:{}", proxy.1))).await;
    let mut tunnel = gate.send("CONNECT wiki.test:22", "").await;

    let mut outside = proxy.0.accept().await.unwrap().0;
    read_until(&mut outside, "\x05\x01\0").await;
    outside.write_all(&[5, 0]).await.unwrap();
    read_until(&mut outside, "wiki.test\0\x16").await;
    outside.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await.unwrap();
    assert!(read_until(&mut tunnel, "\r\n\r\n").await.starts_with("HTTP/1.1 200"));
}
