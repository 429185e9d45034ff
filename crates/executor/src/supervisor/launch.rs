//! Starts the process that owns a run of an agent program.

use std::io;
use std::path::Path;
use std::pin::pin;
use std::process::Stdio;

use a2a_base::task::Task;
use a2a_base::{Home, Language, Problem, Text, problem};
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::process::Command;

use super::event_file::VERSION;
use super::follow::{Launched, follow};
use super::order::Order;
use super::run_folder::RunFolder;
use super::watchdog::{Ending, Watcher, supervise};
use crate::contract::{CauseKind, Executor, Job, Outcome};
use crate::input::for_the_agent;
use crate::process::{SUPERVISE_COMMAND, own_program, spawn_survivor};

const TRIALS: &str = "trial-runs";

/// Whether [`begin`] gives the executor's runs a process of their own.
pub fn runs_apart(executor: &dyn Executor) -> bool {
    executor.portable().is_some() && own_program().is_some()
}

/// As [`supervise`] does, but the run goes on if this future is dropped, and [`take_up`](super::take_up) finds it again.
pub async fn begin(
    home: &Home,
    folder: &RunFolder,
    executor: &dyn Executor,
    job: &Job,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Ending {
    run(Placement { home, folder, is_trial: false }, executor, job, watcher, stop).await
}

/// For a run of our own, which takes the same path as a task's but ends with this process.
pub async fn try_out(
    home: &Home,
    executor: &dyn Executor,
    job: &Job,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Ending {
    if !runs_apart(executor) {
        return supervise(executor, job, watcher, stop).await;
    }
    trials(home).filter(RunFolder::is_deserted).for_each(|left_by_a_crash| left_by_a_crash.remove());
    let folder = match RunFolder::create(&home.state_dir().join(TRIALS), &job.task.id) {
        Ok(folder) => folder,
        Err(problem) => return Ending::of(Outcome::NotStarted(problem)),
    };
    let ending = run(Placement { home, folder: &folder, is_trial: true }, executor, job, watcher, stop).await;
    folder.remove();
    ending
}

/// The runs that [`try_out`] has begun.
pub fn trials(home: &Home) -> impl Iterator<Item = RunFolder> + use<> {
    RunFolder::all_in(&home.state_dir().join(TRIALS))
}

struct Placement<'a> {
    home: &'a Home,
    folder: &'a RunFolder,
    is_trial: bool,
}

async fn run(
    Placement { home, folder, is_trial }: Placement<'_>,
    executor: &dyn Executor,
    job: &Job,
    watcher: &mut impl Watcher,
    stop: impl Future<Output = Text>,
) -> Ending {
    let (Some(portable), Some(program)) = (executor.portable(), own_program()) else {
        return supervise(executor, job, watcher, stop).await;
    };
    let (mut stop, limits) = (pin!(stop), watcher.limits());
    let launching = async {
        let (home, language) = (home.root().to_owned(), Language::current());
        let job = without_tokens(job);
        let order = Order { version: VERSION, home, language, executor: portable.pack().await?, job, limits, is_trial };
        launch(program, folder, order).await.map_err(|error| cannot_start(program, &error))
    };
    let launched = tokio::select! {
        launched = launching => launched,
        reason = &mut stop => return Ending { cause: Some(CauseKind::Stopped.into()), ..Ending::of(Outcome::failed(reason)) },
    };
    let ending = match launched {
        Ok(launched) => follow(folder, Some(launched), watcher, stop).await.unwrap_or_else(|| died_at_once(program)),
        Err(problem) => Ending::of(Outcome::NotStarted(problem)),
    };
    portable.learn_from(&ending.outcome).await;
    ending
}

/// The platform may put the runtime's token beside a task.
fn without_tokens(Job { task, source, conversation }: &Job) -> Job {
    let task = Task { other_fields: for_the_agent(&task.other_fields), ..task.clone() };
    Job { task, source: source.clone(), conversation: conversation.clone() }
}

async fn launch(program: &Path, folder: &RunFolder, order: Order<Job>) -> io::Result<Launched> {
    let (lock, input) = (folder.lock_as_follower().ok(), serde_json::to_vec(&order)?);
    let mut command = Command::new(program);
    command.arg(SUPERVISE_COMMAND).arg(folder.path()).current_dir(program.parent().unwrap_or(program));
    // They may hold a token, or the mark of a run that we are a part of.
    for (name, _) in std::env::vars_os().filter(|(name, _)| is_ours(&name.to_string_lossy())) {
        command.env_remove(name);
    }
    let mut child = spawn_survivor(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()))?;
    if let Some(mut stdin) = child.stdin.take() {
        // One that quits without reading says why on its other pipe.
        stdin.write_all(&input).await.ok();
        stdin.flush().await.ok();
    }
    Ok(Launched { stdout: child.stdout.take().map(BufReader::new), child, lock, limits: order.limits })
}

fn is_ours(variable: &str) -> bool {
    variable.starts_with("A2A_") && variable != "A2A_DISCOVERY"
}

fn cannot_start(program: &Path, error: &io::Error) -> Problem {
    problem!(Process, "supervisor_cannot_start", program = program, error = error).with_command("a2a-runtime restart")
}

fn died_at_once(program: &Path) -> Ending {
    let problem = problem!(Process, "supervisor_died", program = program).with_command("a2a-runtime restart");
    Ending::of(Outcome::NotStarted(problem))
}
