use jiff::Timestamp;

use super::{fault, policy};
use crate::runner::rules::breaker::{Breaker, Proof, Verdict};

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

/// Each letter ends a task, or the proof if the breaker has stopped: Worked, Neutral, Failed, or failed for a Sure
/// cause. Gives the seconds of the rest that is then in force.
fn rest_after(proof: Proof, ends: &str) -> Option<i64> {
    let (mut breaker, mut now) = (Breaker::default(), at(0));
    for end in ends.replace(' ', "").chars() {
        now = breaker.stop().map_or(now, |stop| stop.until);
        let permit = breaker.permit(proof, now).or_else(|| breaker.begin_proof(now)).unwrap();
        let verdict = match end {
            'W' => Verdict::Worked,
            'N' => Verdict::Neutral,
            _ => Verdict::Failed(fault(end == 'S', None)),
        };
        breaker.settle(permit, verdict, policy(proof), now);
    }
    breaker.stop().map(|stop| stop.until.as_second() - now.as_second())
}

#[test]
fn three_failures_in_a_row_or_one_sure_cause_stop_it_and_rests_double_to_half_an_hour() {
    for (ends, with_trials, with_tasks) in [
        ("FF", None, None),
        ("FFW FF", None, None),
        ("NNNN", None, None),
        ("FFF", Some(0), Some(60)),
        ("FNFNF", Some(0), Some(60)),
        ("S", Some(0), Some(60)),
        ("S N", Some(0), Some(0)),
        ("S F", Some(60), Some(120)),
        ("S FF", Some(120), Some(240)),
        ("S FFFFF", Some(960), Some(1800)),
        ("S FFFFFF", Some(1800), Some(1800)),
        ("S FFF W", None, None),
        ("S FFF W W FFF", Some(0), Some(60)),
        // Trials that pass while every task fails.
        ("FFF W FFF", Some(60), Some(60)),
        ("FFF W FFF W FFF", Some(120), Some(60)),
    ] {
        assert_eq!(
            [Proof::Trial, Proof::Task].map(|proof| rest_after(proof, ends)),
            [with_trials, with_tasks],
            "{ends}"
        );
    }
    assert_eq!(rest_after(Proof::Task, &"F".repeat(400)), Some(1800));
}

#[test]
fn tasks_that_were_under_way_at_a_stop_neither_lengthen_nor_end_it() {
    let (mut breaker, policy) = (Breaker::default(), policy(Proof::Task));
    let permits = [(); 6].map(|()| breaker.permit(Proof::Task, at(0)).unwrap());
    permits[..5].iter().for_each(|permit| breaker.settle(*permit, Verdict::Failed(fault(true, None)), policy, at(0)));
    breaker.settle(permits[5], Verdict::Worked, policy, at(1));

    assert_eq!(breaker.stop().unwrap().until, at(60));
}

#[test]
fn a_known_limit_is_waited_out_unless_the_owner_ends_the_rest_or_the_clock_goes_back() {
    let resting = |lifts_at| {
        let mut breaker = Breaker::default();
        breaker.trip(fault(true, Some(at(lifts_at))), policy(Proof::Trial), at(1000));
        breaker
    };
    let is_due = |breaker: &Breaker, second| breaker.stop().unwrap().is_due(at(second));
    assert_eq!(
        [999, 1000, 499_999, 500_000].map(|second| is_due(&resting(500_000), second)),
        [true, false, false, true]
    );
    assert!(is_due(&resting(5), 1000) && is_due(&resting(4_000_000_000), 1000 + 8 * 86_400));

    let mut breaker = resting(500_000);
    breaker.end_rest(at(2000));
    assert!(breaker.permit(Proof::Trial, at(2000)).is_none());
    assert!(breaker.begin_proof(at(2000)).is_some() && breaker.begin_proof(at(2000)).is_none());
}
