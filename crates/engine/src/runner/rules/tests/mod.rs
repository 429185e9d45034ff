mod admission;
mod breaker;
mod delivery_schedule;

use std::time::Duration;

use a2a_base::{Area, Problem, Text};
use jiff::Timestamp;

use super::breaker::{Fault, Policy, Proof};

fn problem(code: &str) -> Problem {
    Problem {
        code: code.into(),
        area: Area::Executor,
        cause: Text::verbatim(code),
        next: Text::default(),
        command: None,
    }
}

fn fault(is_sure_to_recur: bool, lifts_at: Option<Timestamp>) -> Fault {
    Fault { cause: problem("broken"), is_sure_to_recur, lifts_at }
}

fn policy(proof: Proof) -> Policy {
    Policy { proof, first_rest: Duration::from_secs(60) }
}
