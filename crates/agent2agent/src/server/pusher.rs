//! One attempt at a push.

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE};
use reqwest::redirect::Policy;
use tokio::sync::{OnceCell, Semaphore};

use super::callback::Callback;
use super::config::LiveSettings;
use super::limits::PUSH_TIMEOUT;
use super::{reach, signature};

pub struct Pusher {
    settings: LiveSettings,
    /// Made at the first push, since loading the system's certificates takes time and memory.
    http: OnceCell<reqwest::Client>,
    /// Limits the pushes that are under way at once.
    pub permits: Semaphore,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Attempt {
    Delivered,
    Refused(String),
    TryAgain(String),
}

impl Pusher {
    pub fn new(settings: LiveSettings) -> Self {
        Self { settings, http: OnceCell::new(), permits: Semaphore::new(8) }
    }

    pub async fn attempt(&self, callback: &Callback, body: String) -> Attempt {
        if let Err(refused) = reach::check_url(&callback.url, self.settings.read().allow_private_callbacks) {
            return Attempt::Refused(refused.to_string());
        }
        match self.post(callback, body).await {
            Ok(200..300) => Attempt::Delivered,
            Ok(status @ (408 | 429 | 500..)) => Attempt::TryAgain(format!("HTTP {status}")),
            Ok(status) => Attempt::Refused(format!("HTTP {status}")),
            Err(error) => Attempt::TryAgain(crate::client::Error::from(error).to_string()),
        }
    }

    async fn post(&self, callback: &Callback, body: String) -> reqwest::Result<u16> {
        let http = self.http.get_or_try_init(|| async { self.build_client() }).await?;
        let mut request = http.post(callback.url.clone()).header(CONTENT_TYPE, "application/json");
        if let Some(secret) = &self.settings.read().push_secret {
            request = request.header("x-a2a-signature", signature::sign(secret, &body));
        }
        if let Some(token) = &callback.token {
            request = request.header("x-a2a-notification-token", token);
        }
        if let Some(credentials) = &callback.credentials {
            let scheme = callback.scheme.as_deref().unwrap_or("Bearer");
            request = request.header(AUTHORIZATION, format!("{scheme} {credentials}"));
        }
        Ok(request.body(body).send().await?.status().as_u16())
    }

    /// A proxy, a redirect or a kept connection would each get round the check of addresses.
    fn build_client(&self) -> reqwest::Result<reqwest::Client> {
        reqwest::Client::builder()
            .no_proxy()
            .redirect(Policy::none())
            .pool_max_idle_per_host(0)
            .dns_resolver(reach::Resolver(self.settings.clone()))
            .timeout(PUSH_TIMEOUT)
            .build()
    }
}
