use std::process::ExitCode;

use a2a_engine::executor;
use a2a_engine::profile::{self, ExecutorOrigin};
use a2a_redact::{PLACEHOLDER, Redactor};
use serde_json::{Value, json};

use super::equipment;
use crate::commands::context::{Context, Exit, Format};
use crate::output;

pub async fn run(context: &Context, format: &Format) -> Exit {
    let profile = context.profile()?;
    let mut mapping = profile.mapping()?;
    let enforcement = executor::enforcement_in(
        &mapping.kind,
        mapping.access.unwrap_or_default(),
        mapping.isolation.unwrap_or_default(),
    );
    let (given, stored) = (executor::equipment(&mapping).await, mapping.clone());
    mapping.env.values_mut().for_each(|value| *value = PLACEHOLDER.into());
    mapping.concurrency.get_or_insert(1);
    if enforcement.is_some() {
        mapping.access.get_or_insert_default();
        mapping.isolation.get_or_insert_default();
    }
    let mut shown = Value::clone(&Redactor::default().redact_json(json!(mapping)));
    if format.json {
        (shown["origin"], shown["enforcement"]) = (json!(profile.executor_origin()), json!(enforcement));
        shown["unenforced_caps"] = json!(executor::unenforced_caps(&mapping));
        shown["equipment"] = Value::clone(&Redactor::default().for_deliverables().redact_json(json!(given)));
        output::json(&shown);
        return Ok(ExitCode::SUCCESS);
    }
    let fields = shown.as_object().into_iter().flatten();
    output::table(fields.map(|(name, value)| [name.clone(), output::plain(value)]));
    enforcement.iter().for_each(|enforcement| output::say(format!("\n{enforcement}")));
    executor::unenforced_caps(&mapping).iter().for_each(output::warn);
    given.iter().for_each(equipment::print);
    equipment::recommend_isolation(&context.home, &stored).await;
    if profile.executor_origin() == ExecutorOrigin::Default {
        output::warn(&profile::default_adapter_note());
    }
    Ok(ExitCode::SUCCESS)
}
