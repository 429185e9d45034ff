//! Every JSON shape of the platform: read generously, written as documented.

mod fields;
mod pull;
mod results;
mod runtime;

pub use pull::{Pulled, read_pull};
pub use results::{ArtifactInfo, Completion, Content, Form, WriteRequest, read_artifact_id};
pub use runtime::{Attachment, Standing, read_attachment, read_standing};
