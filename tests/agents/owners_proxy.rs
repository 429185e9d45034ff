//! The owner's proxy. It leads to a server on loopback, whose certificate is good for `model.test` and no other name.

use a2a_tests::{Sandbox, ScriptedModel, TestProxy, TlsFront};

pub const REMOTE_MODEL: &str = "https://model.test";

pub struct OwnersProxy {
    proxy: TestProxy,
    _front: TlsFront,
}

impl OwnersProxy {
    /// Gives the sandbox back with the variables that choose it.
    pub async fn start(sandbox: Sandbox, model: &ScriptedModel) -> (Self, Sandbox) {
        let front = TlsFront::start(&sandbox, &model.url()).await;
        let proxy = TestProxy::to(&front.origin).await;
        let sandbox = sandbox
            .env("HTTPS_PROXY", format!("http://{}", proxy.address))
            .env("NO_PROXY", "127.0.0.1")
            .env("SSL_CERT_FILE", &front.authority);
        (Self { proxy, _front: front }, sandbox)
    }

    pub fn was_used(&self) -> bool {
        self.proxy.connections() > 0
    }
}
