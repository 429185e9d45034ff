//! Tells the platform, or the peer that sent it, what a task is doing. Nothing here ever delays or fails the task.

use std::time::Duration;

use a2a_base::{Text, text};
use a2a_redact::{Redacted, Redactor};
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout_at};

use super::Runner;
use crate::platform::{Backoff, CallError};

const SHORTEST_GAP: Duration = Duration::from_secs(2);
/// Leaves room under the 20 s that are promised.
const LONGEST_GAP: Duration = Duration::from_secs(15);

/// Resolves only if the platform says that it has closed the task.
pub async fn report(runner: &Runner, task_id: &str, steps: watch::Receiver<Option<Text>>) {
    let peer_link = runner.state.borrow().tasks.get(task_id).and_then(|task| task.peer_link.clone());
    if let Some(peer_link) = peer_link {
        return peer_link.report(steps).await;
    }
    let started_at = runner.state.borrow().tasks.get(task_id).and_then(|task| task.started_at);
    let earlier = started_at.and_then(|at| Timestamp::now().duration_since(at).try_into().ok());
    pace(steps, earlier.unwrap_or_default(), |message| async move {
        let client = runner.state.borrow().client.clone();
        match client {
            Some(client) => client.progress(task_id, &message).await,
            None => Ok(()),
        }
    })
    .await;
}

/// `earlier` is how long the task ran before this process took it up.
async fn pace<Sent>(mut steps: watch::Receiver<Option<Text>>, earlier: Duration, send: impl Fn(Redacted) -> Sent)
where
    Sent: Future<Output = Result<(), CallError>>,
{
    let began = Instant::now();
    let mut pause = SHORTEST_GAP;
    let mut due = began;
    loop {
        sleep(pause).await;
        if let Ok(Err(_)) = timeout_at(due, steps.changed()).await {
            break;
        }
        due = Instant::now() + LONGEST_GAP;
        let step = steps.borrow_and_update().clone().unwrap_or_else(|| text!("progress_working"));
        let message = text!("progress_message", step = step, elapsed = earlier + began.elapsed());
        pause = match send(Redactor::new().redact(&message.to_string())).await {
            Err(CallError::Rejected { status: 409 | 410, in_json: true, .. }) => return,
            Err(CallError::Rejected { .. } | CallError::TooLarge) => break,
            Err(error) => SHORTEST_GAP.max(Backoff::honouring(error.retry_after())),
            Ok(()) => SHORTEST_GAP,
        };
    }
    std::future::pending().await
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use tokio::time::timeout;

    use super::*;

    /// The seconds at which messages went out in one minute, and whether the task was found closed.
    async fn sent(steps_for: u64, reply: fn() -> Result<(), CallError>) -> (Vec<u64>, bool) {
        let (steps, latest) = watch::channel(None);
        let (began, times) = (Instant::now(), RefCell::new(Vec::new()));
        let send = |_| {
            times.borrow_mut().push(began.elapsed().as_secs());
            std::future::ready(reply())
        };
        let stepping = async {
            for step in 0..steps_for * 10 {
                steps.send_replace(Some(Text::verbatim(&step.to_string())));
                sleep(Duration::from_millis(100)).await;
            }
        };
        let (closed, ()) = tokio::join!(timeout(Duration::from_secs(60), pace(latest, Duration::ZERO, send)), stepping);
        (times.into_inner(), closed.is_ok())
    }

    fn rejected(status: u16, in_json: bool) -> Result<(), CallError> {
        Err(CallError::Rejected { status, words: Text::default(), in_json })
    }

    #[tokio::test(start_paused = true)]
    async fn steps_go_out_at_most_every_two_seconds_and_silence_at_least_every_twenty() {
        assert_eq!(sent(5, || Ok(())).await, (vec![2, 4, 6, 21, 36, 51], false));
        assert_eq!(sent(0, || Err(CallError::timed_out())).await, (vec![2, 17, 32, 47], false));
    }

    #[tokio::test(start_paused = true)]
    async fn a_4xx_ends_the_reports_and_only_a_409_or_410_in_json_ends_the_task() {
        assert_eq!(sent(0, || rejected(404, true)).await, (vec![2], false));
        assert_eq!(sent(0, || rejected(409, false)).await, (vec![2], false));
        assert_eq!(sent(0, || rejected(409, true)).await, (vec![2], true));
        assert_eq!(sent(0, || rejected(410, true)).await, (vec![2], true));
    }
}
