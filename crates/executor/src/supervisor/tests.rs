use std::time::Duration;

use a2a_base::{Problem, Text};
use async_trait::async_trait;
use tokio::time::{Instant, sleep};

use super::*;
use crate::contract::{Answer, CauseKind, Executor, Job, Outcome, Run, RunEvent, Source, Usage};

const MINUTE: Duration = Duration::from_secs(60);

/// Prepares, then gives `signs` of life `gap` apart, then answers.
struct Scripted {
    prepare: fn(&Run),
    signs: u32,
    gap: Duration,
    heeds_stop: bool,
}

const HANGS: Scripted = Scripted { prepare: |_| {}, signs: 1, gap: Duration::from_secs(1_000_000), heeds_stop: true };

#[async_trait]
impl Executor for Scripted {
    async fn check(&self) -> Result<(), Problem> {
        Ok(())
    }

    async fn run(&self, _: &Job, run: &Run) -> Outcome {
        (self.prepare)(run);
        for _ in 0..self.signs {
            tokio::select! {
                () = sleep(self.gap) => run.alive(),
                () = run.stop_requested(), if self.heeds_stop => return Outcome::failed(Text::default()),
            }
        }
        Outcome::Answered(Answer::default())
    }
}

#[derive(Default)]
struct Notices(u32);

impl Watcher for Notices {
    fn limits(&self) -> Limits {
        Limits {
            idle: 30 * MINUTE,
            in_tool: 120 * MINUTE,
            silent_by_design: 360 * MINUTE,
            unattended: 60 * MINUTE,
            approval: 10 * MINUTE,
            cost_usd: Some(0.5),
            tokens: Some(1000),
        }
    }

    async fn observe(&mut self, event: &RunEvent) {
        self.0 += u32::from(matches!(event, RunEvent::LongSilence));
    }
}

/// The failure's reason, the seconds that passed on the paused clock, and the notices of silence.
async fn watch(executor: Scripted, stop: impl Future<Output = Text>) -> (Option<String>, u64, u32) {
    let source = Source { name: String::new(), origin: String::new() };
    let job = Job { task: Default::default(), source, conversation: None };
    let (began, mut notices) = (Instant::now(), Notices::default());
    let reason = match supervise(&executor, &job, &mut notices, stop).await.outcome {
        Outcome::Failed(failure) => Some(failure.reason.to_string()),
        _ => None,
    };
    (reason, began.elapsed().as_secs(), notices.0)
}

#[tokio::test(start_paused = true)]
async fn a_task_that_shows_signs_of_life_has_no_time_limit() {
    let executor = Scripted { signs: 50, gap: 29 * MINUTE, ..HANGS };
    assert_eq!(watch(executor, std::future::pending()).await, (None, 50 * 29 * 60, 0));
}

#[tokio::test(start_paused = true)]
async fn each_kind_of_silence_has_its_own_limit_and_names_its_setting() {
    for (executor, minutes, setting, notices) in [
        (HANGS, 30, "idle_timeout_seconds", 0),
        (Scripted { prepare: |run| run.set_in_tool(true), ..HANGS }, 120, "tool_timeout_seconds", 1),
        (Scripted { prepare: Run::set_silent_by_design, ..HANGS }, 360, "silent_timeout_seconds", 1),
    ] {
        let (reason, seconds, noticed) = watch(executor, std::future::pending()).await;
        assert!(reason.unwrap().contains(setting));
        assert_eq!((seconds, noticed), (minutes * 60, notices));
    }
}

#[tokio::test(start_paused = true)]
async fn waiting_for_the_owner_is_not_silence_and_silence_after_it_is() {
    fn ask(run: &Run) {
        let question = serde_json::json!({
            "id": "q", "task_run_id": "t", "tool": "Bash", "arguments": {}, "scope": "commands", "is_unconfined": false,
            "request": {"head": ""}, "asked_at": "2026-01-01T00:00:00Z", "expires_at": "2026-01-02T00:00:00Z",
        });
        run.asked(serde_json::from_value(question).unwrap());
    }
    let waits = Scripted { prepare: ask, gap: 600 * MINUTE, ..HANGS };
    assert_eq!(watch(waits, std::future::pending()).await, (None, 600 * 60, 0));

    let prepare = |run: &Run| {
        ask(run);
        run.settled("q".into(), None);
    };
    assert_eq!(watch(Scripted { prepare, ..HANGS }, std::future::pending()).await.1, 30 * 60);
}

#[tokio::test(start_paused = true)]
async fn a_nights_sleep_is_not_silence() {
    let watching = tokio::spawn(watch(Scripted { gap: 490 * MINUTE, ..HANGS }, std::future::pending()));
    sleep(MINUTE).await;
    tokio::time::advance(480 * MINUTE).await;
    assert_eq!(watching.await.unwrap().0, None);
}

#[tokio::test(start_paused = true)]
async fn an_executor_that_ignores_the_stop_is_given_up_on() {
    let stop = async { Text::verbatim("cancelled") };
    assert_eq!(watch(Scripted { heeds_stop: false, ..HANGS }, stop).await, (Some("cancelled".into()), 13, 0));
}

#[tokio::test(start_paused = true)]
async fn an_answer_that_beats_the_stop_is_kept() {
    let executor = Scripted { gap: Duration::from_secs(2), heeds_stop: false, ..HANGS };
    assert_eq!(watch(executor, async { Text::verbatim("cancelled") }).await.0, None);
}

#[tokio::test(start_paused = true)]
async fn a_panic_is_that_tasks_failure() {
    let (reason, ..) = watch(Scripted { prepare: |_| panic!("planted"), ..HANGS }, std::future::pending()).await;
    assert_eq!(reason, Some(panicked().to_string()));
}

#[tokio::test(start_paused = true)]
async fn a_task_is_stopped_at_either_cap_and_its_failure_carries_what_it_used() {
    const COSTLY: Usage = Usage { input_tokens: None, output_tokens: None, cost_usd: Some(0.5) };
    const WORDY: Usage = Usage { input_tokens: Some(600), output_tokens: Some(400), cost_usd: Some(0.1) };
    let costly = Scripted { prepare: |run| run.usage(COSTLY), ..HANGS };
    let wordy = Scripted { prepare: |run| run.usage(WORDY), heeds_stop: false, ..HANGS };
    for (executor, usage, cap) in [(costly, COSTLY, "$0.5"), (wordy, WORDY, "1000 tokens")] {
        let source = Source { name: String::new(), origin: String::new() };
        let job = Job { task: Default::default(), source, conversation: None };
        let ending = supervise(&executor, &job, &mut Notices::default(), std::future::pending()).await;

        let Outcome::Failed(failure) = ending.outcome else { panic!("{:?}", ending.outcome) };
        assert!(failure.reason.to_string().contains(cap), "{failure:?}");
        assert_eq!((failure.usage, ending.cause), (usage, Some(CauseKind::Cap.into())));
    }
}
