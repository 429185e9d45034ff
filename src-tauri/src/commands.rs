//! What the window may ask for. Each command forwards to the controller's method of the same name.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use a2a_engine::approvals::Decision;
use a2a_engine::executor::remote::{RemoteAgent, RemoteCard};
use a2a_engine::executor::rooms::StoredRoom;
use a2a_engine::executor::{Equipment, Installation, Isolation, IsolationMode};
use a2a_engine::history::{Cursor, Format};
use a2a_engine::tasks::{Overview, Preview, Steps, Totals};
use a2a_engine::trial::Trial;
use a2a_engine::{Problem, problem};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::controller::{
    Controller, DiagnosticReport, Enforcement, FileChoice, Flaw, HistoryFilter, PairForm, Paired, Pick, Place, Result,
    ShownApproval, TaskChoice, Tasks,
};
use crate::forms::{ExecutorForm, Site};
use crate::remedy::Step;

/// One list gives the commands and their TypeScript signatures.
macro_rules! commands {
    ($($mode:ident $name:ident($($argument:ident: $type:ty),*) -> $reply:ty;)+) => {
        /// Each runs as a task of its own, so that it is carried through even if the window goes.
        pub async fn run(controller: Arc<Controller>, name: &str, arguments: Value) -> Result<Box<RawValue>> {
            match name {
                $(stringify!($name) => {
                    #[derive(Deserialize)]
                    struct Arguments { $($argument: $type),* }

                    let Arguments { $($argument),* } =
                        serde_json::from_value(arguments).map_err(|error| internal_error(name, error))?;
                    let done = commands!(@$mode controller.$name($($argument),*)).await;
                    let reply: $reply = done.map_err(|error| internal_error(name, error))??;
                    to_raw_value(&reply).map_err(|error| internal_error(name, error))
                })+
                _ => Err(internal_error(name, "there is no such command")),
            }
        }

        #[cfg(test)]
        pub fn describe(bindings: &mut crate::bindings::Bindings) {
            $(
                let arguments = [$((stringify!($argument), bindings.name_of::<$type>())),*];
                let reply = bindings.name_of::<$reply>();
                bindings.add_command(stringify!($name), &arguments, &reply);
            )+
        }
    };
    (@blocking $call:expr) => { tokio::task::spawn_blocking(move || $call) };
    (@waiting $call:expr) => { tokio::spawn(async move { $call.await }) };
}

commands! {
    blocking redraw() -> ();
    blocking arrived() -> ();
    blocking quit() -> ();
    blocking keep_running() -> ();
    blocking set_autostart(wanted: bool) -> ();
    blocking set_setting(key: String, value: Value) -> ();
    blocking pick(what: Pick, near: Option<String>) -> Option<PathBuf>;
    blocking reveal(place: Place) -> ();

    blocking site_in(pasted: String) -> Option<Site>;
    waiting pair(form: PairForm) -> Paired;

    waiting take_step(agent: String, step: Step) -> ();
    blocking cancel_task(agent: String, task: String) -> ();
    blocking discard_result(agent: String, task: String) -> ();
    blocking rename_agent(agent: String, name: String) -> ();
    waiting remove_agent(agent: String, force: bool) -> Option<Problem>;
    waiting diagnose(agent: Option<String>) -> DiagnosticReport;

    waiting inspect_executor(agent: String, form: ExecutorForm) -> Option<Installation>;
    blocking enforcement(kind: String, isolation: Isolation) -> Vec<Enforcement>;
    blocking can_ask(kind: String) -> bool;
    blocking unenforced_caps(form: ExecutorForm) -> Vec<Problem>;
    blocking check_executor(agent: String, form: ExecutorForm) -> Option<Flaw>;
    blocking create_folder(form: ExecutorForm) -> ();
    waiting save_executor(agent: String, form: ExecutorForm) -> ();
    waiting test_executor(agent: String, form: ExecutorForm, prompt: String) -> Trial;
    blocking stop_test() -> ();
    waiting look_up_remote(agent: String, remote: RemoteAgent, allow_http: bool) -> RemoteCard;

    waiting isolation_modes() -> Vec<IsolationMode>;
    waiting equipment(agent: String, form: ExecutorForm) -> Option<Equipment>;
    blocking list_rooms(agent: String) -> Vec<StoredRoom>;
    blocking open_room(agent: String, key: String) -> ();

    blocking list_approvals() -> Vec<ShownApproval>;
    waiting answer_approval(id: String, decision: Decision) -> ();

    blocking list_peers(agent: String) -> Vec<String>;
    blocking add_peer(agent: String, name: String) -> String;
    blocking remove_peer(agent: String, name: String) -> ();

    blocking list_tasks(filter: HistoryFilter, cursor: Option<Cursor>) -> Tasks;
    blocking total_tasks(filter: HistoryFilter) -> Totals;
    blocking export_tasks(filter: HistoryFilter, format: Format) -> Option<usize>;

    blocking follow_task(which: TaskChoice) -> Overview;
    blocking leave_task() -> ();
    blocking task_steps(which: TaskChoice, from: Option<usize>) -> Steps;
    blocking preview_file(which: TaskChoice, file: FileChoice) -> Preview;
    blocking open_file(which: TaskChoice, file: FileChoice) -> ();
    blocking show_file(which: TaskChoice, file: FileChoice) -> ();
    blocking open_link(address: String) -> ();
    waiting try_again(which: TaskChoice) -> Trial;

    waiting check_for_update() -> ();
    waiting install_update() -> ();
    blocking call_off_update() -> ();

    waiting start_demo() -> ();
    waiting send_demo_task(prompt: String) -> ();
    waiting stop_demo() -> ();
}

fn internal_error(command: &str, error: impl Display) -> Problem {
    tracing::error!("the command {command} has failed: {error}");
    problem!(Process, "internal_error")
}
