//! Where a task's ending is to be pushed.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use crate::model::{Dialect, without_nulls};

/// Has no `Debug`, since it holds the caller's credentials.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Callback {
    pub id: String,
    pub url: Url,
    pub token: Option<String>,
    pub scheme: Option<String>,
    pub credentials: Option<String>,
    pub dialect: Dialect,
    /// The push was delivered or given up.
    pub settled: bool,
}

impl Callback {
    /// Credentials are never given back.
    pub fn write(&self, task_id: &str, dialect: Dialect) -> Value {
        let authentication = self.scheme.as_ref().map(|scheme| match dialect {
            Dialect::V1_0 => json!({"scheme": scheme}),
            Dialect::V0_3 => json!({"schemes": [scheme]}),
        });
        let mut config = without_nulls(
            json!({"id": self.id, "url": self.url, "token": self.token, "authentication": authentication}),
        );
        if dialect == Dialect::V0_3 {
            config = json!({"pushNotificationConfig": config});
        }
        config["taskId"] = task_id.into();
        config
    }
}
