use std::time::Duration;

use a2a_base::{Area, Text};
use a2a_executor::{Answer, Cause, CauseKind, Failure, Outcome, Run, Usage};
use proptest::prelude::*;
use serde_json::{Value, json};

use super::platform::Fault;
use super::rig::{Rig, problem, problem_of};
use crate::control::Request;
use crate::control::snapshot::{AgentState, PullState};
use crate::platform::Call;
use crate::store::ledger;

fn odd_words(_: &Run) -> Outcome {
    let usage = Usage { cost_usd: Some(0.25), ..Usage::default() };
    Outcome::Failed(Failure { reason: Text::verbatim("账户欠费"), blocks_executor: None, usage })
}

fn over_quota(_: &Run) -> Outcome {
    let blocks_executor = Some(problem("agent_quota", Area::Executor));
    Outcome::Failed(Failure { reason: Text::verbatim("429"), blocks_executor, usage: Usage::default() })
}

fn adapter(slots: u32) -> Rig {
    Rig::new(json!({"type": "http", "url": "http://adapter.invalid", "concurrency": slots}))
}

#[tokio::test(start_paused = true)]
async fn a_lasting_fault_costs_three_tasks_and_then_only_trials_whose_cost_is_recorded() {
    let rig = Rig::plain();
    rig.executor.break_with(odd_words);
    rig.send_many(6, &json!({}));

    let status = rig.until(400).await;
    assert_eq!(
        (problem_of(&status), status.state, status.pull),
        ("tasks_failing", AgentState::NeedsAttention, PullState::Blocked)
    );
    assert!(
        status.problems[0].next.to_string().ends_with("12:07.")
            && status.problems[0].cause.to_string().contains("账户欠费")
    );
    assert_eq!((rig.platform.failed().len(), rig.platform.queued()), (3, 3));
    assert_eq!(rig.executor.times_of("trial"), [0, 60, 180]);
    let records = ledger::tail(&rig.process.home, "ag", 100).unwrap().unwrap();
    let trials = records.iter().filter(|record| record["event"] == "executor_trial");
    assert_eq!(trials.map(|record| record["cost_usd"].as_f64().unwrap()).sum::<f64>(), 0.75);

    rig.executor.mend();
    assert_eq!(problem_of(&rig.until(421).await), "");
    assert_eq!(rig.platform.completed(), ["t3", "t4", "t5"]);
}

#[tokio::test(start_paused = true)]
async fn one_requesters_three_bad_tasks_cost_the_others_no_time() {
    let rig = Rig::plain();
    rig.send_many(3, &json!({"fail": true}));
    rig.send("good", json!({}));
    rig.until(0).await;

    assert_eq!((rig.platform.completed(), rig.executor.times_of("trial")), (vec!["good".into()], vec![0]));
}

#[tokio::test(start_paused = true)]
async fn neither_a_resume_nor_a_restart_spends_a_task_or_turns_the_status_green() {
    let mut rig = Rig::plain();
    rig.executor.break_with(over_quota);
    rig.send_many(6, &json!({}));
    rig.until(10).await;
    rig.runner.handle(&Request::Retry);
    assert_eq!(problem_of(&rig.until(20).await), "agent_quota");
    rig.restart().await;

    assert_eq!(problem_of(&rig.until(30).await), "agent_quota");
    assert_eq!((rig.platform.queued(), rig.executor.times_of("trial")), (5, vec![0, 10, 20]));
}

#[tokio::test(start_paused = true)]
async fn six_slots_that_meet_the_same_limit_are_one_failure() {
    let rig = Rig::new(json!({"type": "codex", "concurrency": 6}));
    rig.executor.break_with(over_quota);
    rig.send_many(7, &json!({"seconds": 2}));
    rig.until(3).await;
    rig.executor.mend();
    rig.until(65).await;

    assert_eq!((rig.platform.failed().len(), rig.platform.completed()), (6, vec!["t6".into()]));
}

#[tokio::test(start_paused = true)]
async fn a_limit_whose_end_is_known_is_waited_out_without_a_trial() {
    let rig = Rig::plain();
    let lifts_at = rig.runner.now() + Duration::from_secs(7200);
    rig.executor.break_with(move |run| {
        run.cause(Cause { kind: CauseKind::Quota, lifts_at: Some(lifts_at) });
        over_quota(run)
    });
    rig.send_many(2, &json!({}));

    assert_eq!(rig.until(10).await.admission.unwrap().until, Some(lifts_at));
    rig.executor.mend();
    rig.until(7201).await;
    assert_eq!((rig.executor.times_of("trial"), rig.platform.completed()), (vec![7200], vec!["t1".into()]));
}

#[tokio::test(start_paused = true)]
async fn refusals_cancels_caps_and_an_adapters_own_no_do_not_count() {
    let because = |kind| {
        move |run: &Run| {
            run.cause(kind);
            odd_words(run)
        }
    };
    for kind in [None, Some(CauseKind::Declined), Some(CauseKind::Cap)] {
        let rig = adapter(1);
        kind.into_iter().for_each(|kind| rig.executor.break_with(because(kind)));
        rig.send_many(6, &json!({"say": "A2A_REFUSE: 缺少日期"}));
        assert_eq!((problem_of(&rig.until(0).await), rig.platform.failed().len()), ("", 6), "{kind:?}");
    }
    let rig = adapter(1);
    rig.send_many(6, &json!({"seconds": 100}));
    for number in 0..6 {
        rig.until(number).await;
        rig.runner.handle(&Request::Cancel(format!("t{number}")));
    }
    assert_eq!((problem_of(&rig.until(6).await), rig.platform.failed().len()), ("", 6));
}

#[tokio::test(start_paused = true)]
async fn an_adapter_gets_no_trial_but_one_task_after_each_rest() {
    let rig = adapter(3);
    rig.executor.break_with(|_| Outcome::Answered(Answer::default()));
    rig.send_many(12, &json!({"seconds": 2}));
    rig.until(59).await;
    let at_first = rig.platform.failed().len();
    assert!((3..=5).contains(&at_first), "{at_first}");

    assert_eq!((problem_of(&rig.until(170).await), rig.platform.failed().len()), ("tasks_failing", at_first + 1));
    rig.executor.mend();
    let proving = rig.until(185).await;
    assert_eq!((proving.running_tasks.len(), &*proving.warnings[0].code), (1, "tasks_failing"));
    assert_eq!((rig.until(200).await.warnings, rig.platform.queued()), (vec![], 0));
    assert!(rig.executor.times_of("trial").is_empty());
}

#[tokio::test(start_paused = true)]
async fn an_executor_that_is_slow_to_say_that_nothing_ran_claims_no_more_than_its_slots() {
    for (area, seconds) in [(Area::Executor, 3), (Area::Storage, 0), (Area::Executor, 45)] {
        let rig = adapter(2);
        rig.executor.break_with(move |_| Outcome::NotStarted(problem("gone", area)));
        rig.send_many(10, &json!({"seconds": seconds}));

        assert_eq!(problem_of(&rig.until(2000).await), "executor_stalled", "{area:?} {seconds}");
        assert!(rig.platform.queued() >= 8, "{area:?} {seconds}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_task_that_comes_back_each_time_it_fails_waits_ever_longer_and_holds_up_no_other() {
    let rig = adapter(1);
    for second in 0..70 {
        if rig.until(second).await.running_tasks.is_empty() {
            rig.send("poison", json!({"fail": true}));
        }
    }
    rig.send("good", json!({}));
    rig.until(73).await;

    assert_eq!((rig.executor.times_of("poison").len(), rig.platform.completed()), (7, vec!["good".into()]));
}

#[tokio::test(start_paused = true)]
async fn pulling_stops_at_the_second_reply_of_unknown_shape_until_a_resume() {
    let rig = Rig::plain();
    let unknown = json!({"job": {"uuid": "u", "payload": {}}});
    rig.platform.script.lock().queue.extend([unknown.clone(), Value::Null, unknown.clone(), unknown]);
    rig.send("t", json!({}));

    let status = rig.until(600).await;
    assert_eq!(
        (problem_of(&status), status.pull, rig.platform.queued()),
        ("reply_not_understood", PullState::Blocked, 2)
    );
    rig.runner.handle(&Request::Retry);
    assert_eq!((rig.until(700).await.pull, rig.platform.queued()), (PullState::Blocked, 1));
    rig.runner.handle(&Request::Retry);
    assert_eq!((problem_of(&rig.until(701).await), rig.platform.completed().len()), ("", 1));
}

/// Something that happens beside the executor's fault.
#[derive(Clone, Debug)]
enum Mishap {
    Platform(Call, u16, usize),
    RateLimit(Call, u64),
    Resume,
    Sleep(u64),
    Wait(u64),
}

fn mishap() -> impl Strategy<Value = Mishap> {
    let call = || prop::sample::select(vec![Call::Heartbeat, Call::Pull, Call::Complete, Call::Fail, Call::Progress]);
    prop_oneof![
        (call(), prop::sample::select(vec![401, 503]), 1..6usize)
            .prop_map(|(call, status, times)| Mishap::Platform(call, status, times)),
        (call(), 1..60u64).prop_map(|(call, seconds)| Mishap::RateLimit(call, seconds)),
        Just(Mishap::Resume),
        (10..90_000u64).prop_map(Mishap::Sleep),
        (0..90u64).prop_map(Mishap::Wait),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: prop::test_runner::RngSeed::Fixed(11), ..ProptestConfig::default() })]

    #[test]
    fn whatever_else_goes_wrong_one_lasting_fault_fails_at_most_three_tasks_and_those_already_running(
        slots in 1..5usize,
        seconds in prop::collection::vec(0..20u64, 25),
        breaks_at in 0..20u64,
        defect in prop::sample::select(vec![odd_words as fn(&Run) -> Outcome, over_quota]),
        mishaps in prop::collection::vec(mishap(), 0..12),
    ) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().start_paused(true).build().unwrap();
        let (failed, completed) = runtime.block_on(async {
            let rig = Rig::new(json!({"type": "codex", "concurrency": slots}));
            seconds.iter().enumerate().for_each(|(number, seconds)| rig.send(&format!("t{number}"), json!({"seconds": seconds})));
            rig.until(breaks_at).await;
            rig.executor.break_with(defect);
            for mishap in mishaps {
                match mishap {
                    Mishap::Platform(call, status, times) => rig.platform.inject(call, Fault::Status(status), times),
                    Mishap::RateLimit(call, seconds) => rig.platform.inject(call, Fault::RetryAfter(seconds), 1),
                    Mishap::Resume => rig.runner.handle(&Request::Retry),
                    Mishap::Sleep(seconds) => rig.sleep_for(seconds),
                    Mishap::Wait(seconds) => drop(rig.until(rig.seconds() + seconds).await),
                }
            }
            rig.until(rig.seconds() + 100).await;
            rig.platform.clear_faults();
            rig.executor.mend();
            rig.runner.handle(&Request::Retry);
            while rig.platform.failed().len() + rig.platform.completed().len() < seconds.len() && rig.seconds() < 5000 {
                rig.until(rig.seconds() + 10).await;
            }
            (rig.platform.failed().len(), rig.platform.completed().len())
        });
        prop_assert!(failed < 3 + slots, "{failed} failed");
        prop_assert_eq!(failed + completed, seconds.len());
    }
}
