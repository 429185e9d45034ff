//! Every JSON shape of the platform: read generously, written as documented.

mod fields;
mod pull;
mod results;
mod runtime;
mod upload;

pub use pull::{Pulled, read_pull};
pub use results::{ArtifactInfo, Completion, Form, read_artifact_id};
pub use runtime::{Attachment, Standing, read_attachment, read_standing};
pub use upload::Upload;
