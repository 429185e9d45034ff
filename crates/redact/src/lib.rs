//! Removes secrets and local paths from text before it leaves the machine.
//!
//! ```
//! use std::path::Path;
//!
//! a2a_redact::remember_secret("AB12-CD34");
//! let redactor = a2a_redact::Redactor::default().with_workspace(Path::new("/srv/shop"));
//! let text = redactor.redact("配对码AB12-CD34写在/srv/shop/notes.md");
//! assert_eq!(text.as_str(), "配对码[REDACTED]写在notes.md");
//! ```
//!
//! Every log line comes through here, so each rule is a plain scan over constant tables: nothing is compiled at
//! start-up, and no rule looks further than a fixed distance without moving past what it has read.

mod caution;
mod controls;
mod deliverable;
mod escapes;
mod files;
mod json;
mod key_formats;
mod labelled;
mod paths;
mod private_keys;
mod randomness;
mod redacted;
mod redactor;
mod remembered;
mod scan;
mod secrets;
mod url_passwords;

pub use controls::strip_controls;
pub use deliverable::{Screened, screen_file};
pub use files::is_secret_file;
pub use labelled::{could_be_a_secret, names_a_secret};
pub use redacted::{Redacted, RedactedJson};
pub use redactor::Redactor;
pub use remembered::{remember_secret, remembered_in};

/// What stands in the place of a secret.
pub const PLACEHOLDER: &str = "[REDACTED]";
