//! The methods that manage a task's push configs.

use std::sync::Arc;

use axum::http::HeaderValue;
use serde_json::{Value, json};
use url::Url;

use super::call::{Call, id_in};
use super::callback::Callback;
use super::limits::CALLBACK_BYTES;
use super::shared::Shared;
use super::{push, reach};
use crate::model::read::{self, field};
use crate::model::{Dialect, new_id};
use crate::rpc::{Fault, code};

pub async fn read_callback(shared: &Shared, config: &Value, dialect: Dialect) -> Result<Callback, Fault> {
    let url = read::string(config, &["url"]).and_then(|url| Url::parse(&url).ok());
    let authentication = &config["authentication"];
    let old_scheme = authentication["schemes"][0].as_str().map(str::to_owned);
    let callback = Callback {
        id: id_in(config, &["id"])?.unwrap_or_else(new_id),
        url: url.ok_or_else(|| Fault::params("A push config needs a `url`."))?,
        token: read::string(config, &["token"]),
        scheme: read::string(authentication, &["scheme"]).or(old_scheme),
        credentials: read::string(authentication, &["credentials"]),
        dialect,
        settled: false,
    };
    let headers = [&callback.token, &callback.scheme, &callback.credentials].map(|text| text.as_deref().unwrap_or(""));
    if callback.url.as_str().len() + headers.concat().len() > CALLBACK_BYTES {
        return Err(Fault::params(format!("A push config may hold {CALLBACK_BYTES} bytes.")));
    }
    if HeaderValue::try_from(headers.concat()).is_err() {
        return Err(Fault::params("A push config's token and credentials must fit in an HTTP header."));
    }
    let allow_private = shared.settings.read().allow_private_callbacks;
    reach::check_early(&callback.url, allow_private).await.map_err(|refused| Fault::params(refused.to_string()))?;
    Ok(callback)
}

pub fn nested_in(holder: &Value) -> Option<&Value> {
    let names = ["taskPushNotificationConfig", "pushNotificationConfig"];
    names.into_iter().map(|name| field(holder, name)).find(|config| config.is_object())
}

pub async fn set(shared: &Arc<Shared>, call: &Call) -> Result<Value, Fault> {
    let watch = call.watch_task(shared)?;
    let callback = read_callback(shared, nested_in(&call.params).unwrap_or(&call.params), call.dialect).await?;
    let added = shared.registry.edit_callbacks(&watch.record.id, |record| record.add_callback(callback.clone()));
    let mut record = added.await?;
    // A turn that ended before the config came is reported now.
    record.callbacks.retain(|other| *other == callback);
    push::notify(shared, &record);
    Ok(callback.write(&record.id, call.dialect))
}

pub fn get(shared: &Shared, call: &Call) -> Result<Value, Fault> {
    let record = call.watch_task(shared)?.record;
    let id = config_id(call)?;
    let callback = record.callbacks.iter().find(|callback| id.as_ref().is_none_or(|id| *id == callback.id));
    let callback = callback.ok_or_else(|| Fault::new(code::NO_SUCH_TASK, "The task has no such push config."))?;
    Ok(callback.write(&record.id, call.dialect))
}

pub fn list(shared: &Shared, call: &Call) -> Result<Value, Fault> {
    let record = call.watch_task(shared)?.record;
    let configs: Value = record.callbacks.iter().map(|callback| callback.write(&record.id, call.dialect)).collect();
    Ok(match call.dialect {
        Dialect::V1_0 => json!({"configs": configs, "nextPageToken": ""}),
        Dialect::V0_3 => configs,
    })
}

pub async fn delete(shared: &Shared, call: &Call) -> Result<Value, Fault> {
    let watch = call.watch_task(shared)?;
    let id = config_id(call)?.ok_or_else(|| Fault::params("Name the push config by its id."))?;
    let removed = shared.registry.edit_callbacks(&watch.record.id, |record| {
        record.callbacks.retain(|callback| callback.id != id);
        Ok(())
    });
    removed.await?;
    Ok(if call.dialect == Dialect::V1_0 { json!({}) } else { Value::Null })
}

/// `id` names the config in 1.0, but the task in 0.3.
fn config_id(call: &Call) -> Result<Option<String>, Fault> {
    id_in(&call.params, if call.dialect == Dialect::V1_0 { &["id"] } else { &["pushNotificationConfigId"] })
}
