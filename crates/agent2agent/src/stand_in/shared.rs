use parking_lot::Mutex;
use tokio::sync::{Semaphore, watch};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::Options;
use super::gateway::Gateway;

pub struct Shared {
    pub options: Options,
    pub url: Url,
    pub gateway: watch::Sender<Gateway>,
    pub releases: Semaphore,
    pub cut: Mutex<CancellationToken>,
}

impl Shared {
    pub fn change<T: Default>(&self, change: impl FnOnce(&mut Gateway) -> T) -> T {
        let mut result = T::default();
        self.gateway.send_modify(|gateway| result = change(gateway));
        result
    }
}
