use std::time::Duration;

use a2a_base::Text;
use a2a_executor::Mapping;
use jiff::{Timestamp, Zoned};

use super::{fault, policy, problem};
use crate::runner::rules::admission::{Asker, Facts, decide};
use crate::runner::rules::breaker::{Breaker, Proof};
use crate::runner::rules::caps::Tally;
use crate::runner::rules::delivery_schedule::Backlog;
use crate::runner::rules::health::{Health, Source};

fn noon() -> Zoned {
    "2026-03-02T12:00+08:00[+08:00]".parse().unwrap()
}

fn after(seconds: u64) -> Timestamp {
    noon().timestamp() + Duration::from_secs(seconds)
}

fn reporting(source: Source) -> &'static Health {
    let health = Box::leak(Box::<Health>::default());
    health.set(source, Some(problem("reported")));
    health
}

fn resting(seconds: u64) -> &'static Breaker {
    let breaker = Box::leak(Box::<Breaker>::default());
    breaker.trip(fault(true, Some(after(seconds))), policy(Proof::Trial), after(0));
    breaker
}

fn mapping(fields: serde_json::Value) -> Option<&'static Mapping> {
    Some(Box::leak(serde_json::from_value(fields).unwrap()))
}

fn all_well() -> Facts<'static> {
    Facts {
        now: noon(),
        woke_at: None,
        is_stopping: false,
        is_restarting: false,
        is_winding_down: false,
        is_paused: false,
        is_online: true,
        is_executor_checked: true,
        health: Box::leak(Box::default()),
        mapping: None,
        today: Tally { day: Some(noon().date()), tasks: 5, cost_usd: 1.5, tokens: 900 },
        breaker: Box::leak(Box::default()),
        proof: Proof::Trial,
        refusals: Box::leak(Box::default()),
        backlog: None,
        has_waiting_task: false,
        has_held_task: false,
        pull_wait: None,
        has_free_slot: true,
    }
}

#[test]
fn each_obstacle_has_its_reason_its_time_and_those_whom_it_binds() {
    use serde_json::json;
    let evenings = mapping(json!({"hours": "18:00-02:00"}));
    let backlog = Some(Backlog { results: 20, bytes: 0, error: Some(Text::default()) });
    let yesterday = Tally { day: noon().date().yesterday().ok(), ..all_well().today };
    let one_task = Facts { breaker: resting(0), proof: Proof::Task, ..all_well() };
    // Those bound: a pull, a peer, a trial.
    let table = [
        (all_well(), "", None, [false; 3]),
        (Facts { is_stopping: true, ..all_well() }, "stopping", None, [true; 3]),
        (Facts { is_restarting: true, ..all_well() }, "restarting", None, [true; 3]),
        (Facts { is_paused: true, is_online: false, ..all_well() }, "paused", None, [true; 3]),
        (Facts { is_online: false, ..all_well() }, "connecting", None, [true, false, false]),
        (Facts { is_executor_checked: false, ..all_well() }, "checking_executor", None, [true, true, false]),
        (Facts { health: reporting(Source::Connection), ..all_well() }, "reported", None, [true, false, false]),
        (Facts { health: reporting(Source::Inactive), ..all_well() }, "reported", None, [true, false, false]),
        (Facts { health: reporting(Source::Unread), ..all_well() }, "reported", None, [true, false, false]),
        (Facts { health: reporting(Source::Executor), ..all_well() }, "reported", None, [true, true, false]),
        (Facts { health: reporting(Source::Disk), ..all_well() }, "reported", None, [true, true, false]),
        (Facts { health: reporting(Source::Unstarted), ..all_well() }, "reported", None, [true; 3]),
        (Facts { health: reporting(Source::Pull), ..all_well() }, "", None, [false; 3]),
        (Facts { health: reporting(Source::Sharing), ..all_well() }, "", None, [false; 3]),
        (Facts { health: reporting(Source::Ledger), ..all_well() }, "", None, [false; 3]),
        (Facts { breaker: resting(90), ..all_well() }, "broken", Some(90), [true; 3]),
        (Facts { breaker: resting(0), ..all_well() }, "broken", None, [true, true, false]),
        (one_task.clone(), "", None, [false; 3]),
        (Facts { has_waiting_task: true, ..one_task }, "proving", None, [true; 3]),
        (Facts { refusals: resting(90), ..all_well() }, "broken", Some(90), [true, false, false]),
        (
            Facts { mapping: mapping(json!({"daily_task_cap": 5})), ..all_well() },
            "daily_task_cap",
            Some(43_200),
            [true; 3],
        ),
        (
            Facts { mapping: mapping(json!({"daily_cost_cap": 1.5})), ..all_well() },
            "daily_cost_cap",
            Some(43_200),
            [true; 3],
        ),
        (
            Facts { mapping: mapping(json!({"daily_token_cap": 900})), ..all_well() },
            "daily_token_cap",
            Some(43_200),
            [true; 3],
        ),
        (Facts { mapping: mapping(json!({"daily_token_cap": 901})), ..all_well() }, "", None, [false; 3]),
        (
            Facts { mapping: mapping(json!({"daily_task_cap": 5})), today: yesterday, ..all_well() },
            "",
            None,
            [false; 3],
        ),
        (Facts { mapping: evenings, ..all_well() }, "outside_hours", Some(21_600), [true; 3]),
        (
            Facts { mapping: evenings, has_waiting_task: true, ..all_well() },
            "outside_hours",
            Some(21_600),
            [true, true, false],
        ),
        (Facts { mapping: evenings, breaker: resting(90), ..all_well() }, "broken", Some(21_600), [true; 3]),
        (Facts { woke_at: Some(after(0) - Duration::from_secs(29)), ..all_well() }, "just_woke", Some(1), [true; 3]),
        (Facts { woke_at: Some(after(0) - Duration::from_secs(30)), ..all_well() }, "", None, [false; 3]),
        (Facts { backlog, ..all_well() }, "delivery_backlog", None, [true, false, false]),
        (Facts { has_held_task: true, ..all_well() }, "holding", None, [true, true, false]),
        (
            Facts { pull_wait: Some(Duration::from_secs(7)), ..all_well() },
            "rate_limited",
            Some(7),
            [true, false, false],
        ),
        (Facts { has_free_slot: false, ..all_well() }, "busy", None, [true, false, false]),
    ];
    for (row, (facts, reason, until, binds)) in table.into_iter().enumerate() {
        let said = decide(&facts, Asker::Pull).map(|obstacle| obstacle.to_admission(&facts.now)).unwrap_or_default();
        let bound = [Asker::Pull, Asker::Peer, Asker::Trial].map(|asker| decide(&facts, asker).is_some());
        assert_eq!(
            (said.reason.as_deref().unwrap_or(""), said.until, bound),
            (reason, until.map(after), binds),
            "row {row}"
        );
    }
}

#[test]
fn the_owner_is_told_the_time_and_a_peer_never_the_cause() {
    for (seconds, time) in [(7200, "until 14:00."), (3 * 86_400, "until 2026-03-05 12:00.")] {
        let obstacle = decide(&Facts { breaker: resting(seconds), ..all_well() }, Asker::Peer).unwrap();
        assert!(obstacle.own_problem(&noon()).unwrap().1.next.to_string().ends_with(time));
        let told = obstacle.told_to_peer(after(0)).to_string();
        assert!(told.contains(&format!("{} h", seconds / 3600)) && !told.contains("broken"), "{told}");
    }
}
