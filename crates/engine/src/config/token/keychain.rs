//! The OS keychain, behind a time limit: a locked one blocks its caller for as long as its dialog is open.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use a2a_base::{Problem, problem};
use keyring_core::{CredentialStore, Error};
use tokio::sync::{Mutex, oneshot};
use tokio::time::timeout;

use super::chunks::Entries;

/// One call at a time, so that a locked keychain shows one dialog however often it is asked.
static TURN: Mutex<()> = Mutex::const_new(());
static CALLS_FINISHED: AtomicU64 = AtomicU64::new(0);

/// `Ok(None)` means that there is no such entry.
pub async fn call<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce(&Entries) -> keyring_core::Result<T> + Send + 'static,
) -> Result<Option<T>, Problem> {
    let silent = || problem!(Token, "keychain_silent", waited = patience);
    let mut queue = pin!(TURN.lock());
    let turn = loop {
        let finished = CALLS_FINISHED.load(Ordering::Relaxed);
        match timeout(patience, &mut queue).await {
            Ok(turn) => break turn,
            Err(_) if CALLS_FINISHED.load(Ordering::Relaxed) == finished => return Err(silent()),
            Err(_) => {}
        }
    };

    // A thread of its own: the runtime would wait for one of its blocking threads at exit.
    let (answer, answered) = oneshot::channel();
    std::thread::spawn(move || {
        let longest = if cfg!(windows) { 1200 } else { usize::MAX };
        let is_credential_manager = cfg!(windows);
        answer.send(connect().and_then(|store| work(&Entries { store: &*store, longest, is_credential_manager }))).ok();
        CALLS_FINISHED.fetch_add(1, Ordering::Relaxed);
        drop(turn);
    });
    match timeout(patience, answered).await.ok().and_then(Result::ok).ok_or_else(silent)? {
        Ok(value) => Ok(Some(value)),
        Err(Error::NoEntry) => Ok(None),
        Err(Error::NoStorageAccess(_)) => Err(problem!(Token, "keychain_locked")),
        Err(error) => Err(problem!(Token, "keychain_unavailable", error = a2a_base::net::root_cause(&error))),
    }
}

/// Connects anew each time, so that a keychain that starts after us is found.
fn connect() -> keyring_core::Result<Arc<CredentialStore>> {
    #[cfg(target_os = "macos")]
    use apple_native_keyring_store::keychain::Store;
    #[cfg(windows)]
    use windows_native_keyring_store::Store;
    #[cfg(target_os = "linux")]
    use zbus_secret_service_keyring_store::Store;

    Ok(Store::new()?)
}
