//! Takes the page's commands to the tray's process, and its replies back.

use std::collections::BTreeMap;
use std::io::{Write, stdout};
use std::sync::atomic::{AtomicU64, Ordering};

use a2a_engine::Problem;
use parking_lot::Mutex;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tauri::ipc::{Invoke, InvokeBody, InvokeResolver};
use tauri::{AppHandle, Wry};

use crate::channel::{self, ToTray};

static AWAITED: Mutex<BTreeMap<u64, InvokeResolver<Wry>>> = Mutex::new(BTreeMap::new());

/// Which commands exist is for the tray's process to say.
pub fn forward(Invoke { message, resolver, .. }: Invoke) -> bool {
    let InvokeBody::Json(arguments) = message.payload() else { return false };
    call(message.command(), arguments.clone(), Some(resolver));
    true
}

/// For a command that takes nothing, and whose reply nobody awaits.
pub fn order(name: &str) {
    call(name, json!({}), None);
}

pub fn settle(id: u64, result: Result<Box<RawValue>, Problem>) {
    let Some(resolver) = AWAITED.lock().remove(&id) else { return };
    match result {
        Ok(reply) => resolver.resolve(reply),
        Err(problem) => resolver.reject(problem),
    }
}

/// If nobody listens, stdin has ended too, and that ends this process.
pub fn tell(message: &ToTray) {
    stdout().write_all(&channel::encode(message)).ok();
}

pub fn give_up(app: &AppHandle, cause: &str) {
    tell(&ToTray::Failed(cause.into()));
    app.exit(1);
}

fn call(name: &str, arguments: Value, resolver: Option<InvokeResolver<Wry>>) {
    static NEXT_ID: AtomicU64 = AtomicU64::new(0);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    AWAITED.lock().extend(resolver.map(|resolver| (id, resolver)));
    tell(&ToTray::Call { id, name: name.into(), arguments });
}
