//! `runtime.json`: the profiles, in every layout that the official runtime or a person may have written.

mod document;
mod edit;
mod entry;
mod profiles;
#[cfg(test)]
mod tests;

pub use edit::{add_local, allow_http, rename, set_active};
pub(crate) use edit::{add_runtime, check_writable, edit_fields, remove_entry, write_mapping};
pub use entry::{DEFAULT_ADAPTER, ExecutorOrigin, Profile, default_adapter_note};
pub(crate) use entry::{PUSH_SECRET_FIELD, PUSH_SECRET_OWNER};
pub use profiles::{Choice, Profiles};
