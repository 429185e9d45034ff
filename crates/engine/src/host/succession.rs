//! Carries out a restart in the process that is to be replaced. Up to the hand-over it can be called off without a trace.

use std::ffi::OsString;
use std::time::Duration;

use a2a_base::{Problem, text};
use tokio::process::Child;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::Engine;
use crate::control::restart_order::{self, Order, Reply};
use crate::control::successor;
use crate::runner::{self, Runner};

const LOOK_AGAIN: Duration = Duration::from_millis(100);

/// What only the program around the engine knows.
pub trait FrontEnd: Sync {
    /// With these, the successor does what this process is doing now.
    fn arguments(&self) -> Vec<OsString>;

    /// Lets go of whatever the successor must have, or must not inherit.
    fn make_way(&self) -> impl Future<Output = ()> + Send {
        async {}
    }
}

/// Answers each `restart`. It returns only on Windows, where the successor is a child, and the engine has then stopped.
pub async fn until_replaced(engine: &Engine, front_end: &impl FrontEnd) -> Child {
    loop {
        let order_id = engine.restart_ordered().await;
        let stands = || Order::standing(engine.home()).is_some_and(|order| order.id == order_id);
        let reply = |reply| restart_order::reply(engine.home(), &order_id, &reply);
        match engine.stopped.run_until_cancelled(carry_out(engine, front_end, &order_id, stands, reply)).await {
            Some(Ok(Some(successor))) => {
                engine.retire();
                return successor;
            }
            Some(Ok(None)) => tracing::info!("{}", text!("log_restart_called_off")),
            Some(Err(problem)) => {
                tracing::warn!("{problem}");
                reply(Reply::Refused(problem));
            }
            None => return std::future::pending().await,
        }
        engine.go_on();
    }
}

/// A restart of the process's own accord. `None` means that it was called off; only Windows returns a successor.
pub async fn replace_this_process(
    engine: &Engine,
    front_end: &impl FrontEnd,
    called_off: &CancellationToken,
) -> Result<Option<Child>, Problem> {
    let replacing = carry_out(engine, front_end, "", || !called_off.is_cancelled(), drop);
    let outcome = engine.stopped.run_until_cancelled(replacing).await.unwrap_or(Ok(None));
    if matches!(outcome, Ok(Some(_))) {
        engine.retire();
    }
    engine.go_on();
    outcome
}

/// For an installer that ends this process, and may end its supervisors too: waits until no task runs, and lets go of
/// every agent. If `installer` returns, they are taken back. `None` means that it was called off.
pub async fn step_aside_for<T>(
    engine: &Engine,
    called_off: &CancellationToken,
    installer: impl Future<Output = T>,
) -> Option<T> {
    let idle = async {
        while close(engine, runner::tasks_at_work).is_some() {
            sleep(LOOK_AGAIN).await;
        }
    };
    let mut outcome = None;
    if called_off.run_until_cancelled(idle).await.is_some() && !engine.stopped.is_cancelled() {
        engine.hand_over().await;
        outcome = Some(installer.await);
    }
    engine.go_on();
    outcome
}

/// Takes no new task. `None` means that neither a task nor a pull is left to wait for.
fn close(engine: &Engine, awaited: fn(&Runner) -> Vec<String>) -> Option<Vec<String>> {
    let runners = engine.roster.lock().all_to_stop();
    runners.iter().for_each(|runner| runner::close_for_restart(runner, true));
    let tasks: Vec<_> = runners.iter().flat_map(|runner| awaited(runner)).collect();
    (!tasks.is_empty() || runners.iter().any(|runner| runner::is_pulling(runner))).then_some(tasks)
}

/// `None` means that the order was withdrawn in time.
async fn carry_out(
    engine: &Engine,
    front_end: &impl FrontEnd,
    order_id: &str,
    stands: impl Fn() -> bool,
    reply: impl Fn(Reply),
) -> Result<Option<Child>, Problem> {
    if !stands() {
        return Ok(None);
    }
    reply(Reply::Waiting(Vec::new()));
    successor::rehearse(&front_end.arguments()).await?;

    tracing::info!("{}", text!("log_restarting"));
    let mut awaited = Vec::new();
    while stands() {
        if let Some(tasks) = close(engine, runner::tasks_to_await) {
            if tasks != awaited {
                reply(Reply::Waiting(tasks.clone()));
            }
            awaited = tasks;
            sleep(LOOK_AGAIN).await;
        } else if !std::mem::take(&mut awaited).is_empty() {
            // The wait may have been long, and the files may have changed.
            successor::rehearse(&front_end.arguments()).await?;
        } else {
            let arguments = front_end.arguments();
            reply(Reply::Replacing);
            engine.hand_over().await;
            front_end.make_way().await;
            // A signal that has come meanwhile gets its turn.
            tokio::task::yield_now().await;
            if engine.stopped.is_cancelled() {
                break;
            }
            return successor::start(&arguments, order_id).map(Some);
        }
    }
    Ok(None)
}
