//! Answers what Codex's server asks: by itself where the access level decides, and else through the owner.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::contract::Run;
use crate::driver::{Approvals, Proposal, Target, Turn, places, real};

/// Codex's sandbox keeps these read-only in the workspace.
const READ_ONLY: [&str; 3] = [".git", ".codex", ".agents"];
/// Each asks for more than the command's sandbox gives.
const WIDENING: [&str; 2] = ["networkApprovalContext", "additionalPermissions"];

pub struct Requests {
    approvals: Approvals<Value>,
    bounds: Bounds,
    /// By item. The request for a patch does not say what is in it.
    patches: HashMap<String, Value>,
    replies: Vec<Value>,
}

/// Codex writes an accepted patch wherever it leads, so we must look.
struct Bounds {
    is_sandboxed: bool,
    workspace: PathBuf,
    home: PathBuf,
    temporary: Vec<PathBuf>,
    closed: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Within,
    Beyond,
    Never,
}

impl Requests {
    pub fn new(turn: &Turn, data_folder: PathBuf) -> Self {
        let reals = |paths: Vec<PathBuf>| paths.iter().filter_map(|path| real(path)).collect();
        let (environment, template) = (&turn.program.environment, turn.room.map(|_| turn.template.to_owned()));
        let bounds = Bounds {
            is_sandboxed: turn.sandbox.is_some(),
            workspace: turn.workspace.to_owned(),
            home: environment.home(),
            temporary: reals(
                environment.folder("TMPDIR").into_iter().chain(cfg!(unix).then(|| "/tmp".into())).collect(),
            ),
            closed: reals(
                [
                    turn.setup.private_folders(),
                    turn.protected(),
                    Vec::from_iter(template.into_iter().chain([data_folder])),
                ]
                .concat(),
            ),
        };
        Self { approvals: Approvals::new(turn, !cfg!(windows)), bounds, patches: HashMap::new(), replies: Vec::new() }
    }

    pub fn follow(&mut self, method: &str, params: &Value, run: &Run) {
        let item = &params["item"];
        match method {
            "item/started" if item["type"] == "fileChange" => {
                self.patches.insert(item["id"].to_string(), item["changes"].clone());
            }
            "item/completed" => drop(self.patches.remove(&item["id"].to_string())),
            "serverRequest/resolved" => self.withdraw(|id| *id == params["requestId"], run),
            _ => {}
        }
    }

    pub fn take(&mut self, id: &Value, method: &str, params: &Value, run: &Run) {
        let (verdict, tool, arguments, target) = match method {
            "item/commandExecution/requestApproval" => {
                let is_plain = params["command"].is_string() && WIDENING.iter().all(|name| params[name].is_null());
                let arguments = json!({"command": params["command"], "cwd": params["cwd"]});
                (if is_plain { Verdict::Beyond } else { Verdict::Never }, "exec_command", arguments, Target::Command)
            }
            "item/fileChange/requestApproval" => {
                let changes = self.patches.get(&params["itemId"].to_string()).cloned().unwrap_or_default();
                let named =
                    changes.as_array().into_iter().flatten().flat_map(|it| [&it["path"], &it["kind"]["move_path"]]);
                let paths: Vec<_> = named.filter_map(Value::as_str).map(str::to_owned).collect();
                let verdict = paths.iter().map(|path| self.bounds.decide(path)).max().unwrap_or(Verdict::Never);
                (verdict, "apply_patch", json!({"changes": changes}), Target::Files(paths))
            }
            _ => return self.replies.push(json!({"id": id, "error": {"code": -32601, "message": "Not supported."}})),
        };
        match verdict {
            Verdict::Beyond => self.approvals.ask(id.clone(), Proposal { tool: tool.into(), arguments, target }, run),
            _ => self.replies.push(decision(id, verdict == Verdict::Within)),
        }
    }

    /// Those that are due.
    pub fn replies(&mut self, run: &Run) -> Vec<Value> {
        let rulings = self.approvals.rulings(run).into_iter().map(|(id, ruling)| decision(&id, ruling.is_ok()));
        self.replies.drain(..).chain(rulings).collect()
    }

    pub fn withdraw(&mut self, is_over: impl Fn(&Value) -> bool, run: &Run) {
        self.approvals.withdraw(is_over, run);
    }
}

impl Bounds {
    fn decide(&self, written: &str) -> Verdict {
        if self.is_sandboxed {
            return Verdict::Within;
        }
        let places = places(written, &self.workspace, &self.home).into_iter();
        places
            .map(|place| place.map_or(Verdict::Never, |place| self.decide_place(&place)))
            .max()
            .unwrap_or(Verdict::Never)
    }

    fn decide_place(&self, place: &Path) -> Verdict {
        let inside = place.strip_prefix(&self.workspace).ok();
        // A room lies in our folder.
        let closes =
            |path: &PathBuf| place.starts_with(path) && !(inside.is_some() && self.workspace.starts_with(path));
        let is_read_only = |name: &std::ffi::OsStr| READ_ONLY.iter().any(|it| name.eq_ignore_ascii_case(it));
        match inside {
            _ if self.closed.iter().any(closes) => Verdict::Never,
            Some(inside) if inside.iter().any(is_read_only) => Verdict::Beyond,
            Some(_) => Verdict::Within,
            None if self.temporary.iter().any(|folder| place.starts_with(folder)) => Verdict::Within,
            None => Verdict::Beyond,
        }
    }
}

/// Never an answer that Codex would remember.
fn decision(id: &Value, is_allowed: bool) -> Value {
    json!({"id": id, "result": {"decision": if is_allowed { "accept" } else { "decline" }}})
}
