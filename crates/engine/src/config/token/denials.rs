//! macOS asks the user before each reading that they have not allowed for good. After a Deny, we do not ask again by ourselves.

use std::collections::BTreeSet;

use keyring_core::Error;
use parking_lot::Mutex;

pub static DENIALS: Denials = Denials::new(is_denial);

/// The accounts whose reading has been denied.
pub struct Denials {
    accounts: Mutex<BTreeSet<String>>,
    is_denial: fn(&Error) -> bool,
}

#[derive(Debug, PartialEq)]
pub struct Denied;

impl Denials {
    const fn new(is_denial: fn(&Error) -> bool) -> Self {
        Self { accounts: Mutex::new(BTreeSet::new()), is_denial }
    }

    pub fn read<T>(&self, account: &str, read: impl FnOnce() -> Result<T, Error>) -> Result<Result<T, Denied>, Error> {
        if self.accounts.lock().contains(account) {
            return Ok(Err(Denied));
        }
        match read() {
            Err(error) if (self.is_denial)(&error) => {
                self.accounts.lock().insert(account.to_owned());
                Ok(Err(Denied))
            }
            result => result.map(Ok),
        }
    }

    /// The user has asked for another try.
    pub fn forget(&self) {
        self.accounts.lock().clear();
    }
}

#[cfg(target_os = "macos")]
fn is_denial(error: &Error) -> bool {
    const USER_CANCELED: i32 = -128;
    const AUTH_FAILED: i32 = -25293;
    let Error::PlatformFailure(cause) = error else { return false };
    let status = cause.downcast_ref::<security_framework::base::Error>().map(|status| status.code());
    matches!(status, Some(USER_CANCELED | AUTH_FAILED))
}

#[cfg(not(target_os = "macos"))]
fn is_denial(_: &Error) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denied_account_is_not_asked_for_again_until_the_user_wants_it() {
        let denials = Denials::new(|error| matches!(error, Error::PlatformFailure(_)));
        let allowed = |account| denials.read(account, || Ok("token")).unwrap();
        assert!(denials.read::<()>("a", || Err(Error::NoEntry)).is_err());
        assert_eq!(allowed("a"), Ok("token"));

        assert_eq!(denials.read::<()>("a", || Err(Error::PlatformFailure("deny".into()))).unwrap(), Err(Denied));
        assert_eq!((allowed("a"), allowed("b")), (Err(Denied), Ok("token")));

        denials.forget();
        assert_eq!(allowed("a"), Ok("token"));
    }
}
