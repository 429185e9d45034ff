use std::path::PathBuf;

use tokio::process::Command;

use crate::{ReservedPort, Running, Sandbox};

/// https in front of a plain server on loopback, also as `model.test`,
/// with a certificate that only [`Self::authority`] vouches for.
pub struct TlsFront {
    pub origin: String,
    /// For `SSL_CERT_FILE`.
    pub authority: PathBuf,
    _server: Running,
}

impl TlsFront {
    pub async fn start(sandbox: &Sandbox, plain_origin: &str) -> Self {
        let tool = |program: &str, arguments: String| {
            Running::start(Command::new(program).args(arguments.split(' ')).current_dir(sandbox.root().join("run")))
        };
        let issue = |name: &str, options: &str| {
            let key = format!("-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout {name}.key");
            tool("openssl", format!("req -x509 {key} -out {name}.pem -subj /CN={name} {options}"))
        };
        issue("authority", "-days 2").wait().await.ok();
        let extensions =
            "-addext subjectAltName=IP:127.0.0.1,DNS:model.test -addext basicConstraints=critical,CA:FALSE";
        issue("server", &format!("-days 2 -CA authority.pem -CAkey authority.key {extensions}")).wait().await.ok();

        let (port, target) = (ReservedPort::for_another_program(), plain_origin.trim_start_matches("http://"));
        let listen = format!("OPENSSL-LISTEN:{port},bind=127.0.0.1,reuseaddr,fork,nodelay,verify=0");
        let mut server = tool("socat", format!("-d -d {listen},cert=server.pem,key=server.key TCP:{target},nodelay"));
        server.wait_for_output("listening on").await;
        let authority = sandbox.root().join("run/authority.pem");
        Self { origin: format!("https://127.0.0.1:{port}"), authority, _server: server }
    }
}
