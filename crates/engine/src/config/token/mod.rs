//! Tokens, and the places that keep them.

mod chunks;
mod denials;
mod keychain;
mod relocate;
mod store;
mod vault;

pub(crate) use denials::DENIALS;
pub use relocate::move_token;
pub(crate) use relocate::{Secured, load_and_secure};
pub use store::TokenStore;
pub(crate) use vault::Vault;
