//! Refuses parameters that tolerant reading would drop or misread. What is merely absent or unknown passes.

use serde_json::Value;

use crate::model::read::{field, list};
use crate::rpc::Fault;

pub fn params(params: &Value) -> Result<(), Fault> {
    let (message, configuration) = (&params["message"], &params["configuration"]);
    for (holder, name) in [
        (params, "configuration"),
        (params, "metadata"),
        (message, "metadata"),
        (configuration, "taskPushNotificationConfig"),
        (configuration, "pushNotificationConfig"),
    ] {
        expect(holder, name, Value::is_object, "an object")?;
    }
    for (holder, name) in
        [(params, "includeArtifacts"), (configuration, "returnImmediately"), (configuration, "blocking")]
    {
        expect(holder, name, Value::is_boolean, "true or false")?;
    }
    match list(message, "parts").iter().any(|part| contents_of(part) > 1) {
        true => Err(Fault::params("A part holds one of `text`, `raw`, `url` and `data`. Send a part for each.")),
        false => Ok(()),
    }
}

fn expect(holder: &Value, name: &str, fits: fn(&Value) -> bool, wanted: &str) -> Result<(), Fault> {
    let value = field(holder, name);
    if value.is_null() || fits(value) { Ok(()) } else { Err(Fault::params(format!("`{name}` must be {wanted}."))) }
}

/// In the words of both versions.
fn contents_of(part: &Value) -> usize {
    let file = &part["file"];
    let contents = [&part["text"], &part["raw"], &part["url"], &part["data"], &file["bytes"], &file["uri"]];
    contents.into_iter().filter(|content| !content.is_null() && *content != "").count()
}
