//! What a requester is told of a failure: the kind of cause, and whether to try again. An executor's own words can hold
//! the owner's balance or gateway, so they pass only where they are meant for the requester.

use std::time::Duration;

use a2a_base::i18n::followed_by;
use a2a_base::{Text, text};
use jiff::Timestamp;

use crate::contract::{Cause, CauseKind};

/// `None` means that the failure's own reason is fit to be told.
pub fn told(cause: Option<Cause>, http_status: Option<u16>, now: Timestamp) -> Option<Text> {
    let (later, mended, changed) = (|| text!("told_later"), || text!("told_once_mended"), || text!("told_changed"));
    let (what, advice) = match cause.map(|cause| cause.kind) {
        Some(CauseKind::Declined | CauseKind::Stopped | CauseKind::Silent) => return None,
        Some(CauseKind::Cap) => (text!("told_cap"), changed()),
        Some(CauseKind::TurnLimit) => (text!("told_turn_limit"), changed()),
        Some(CauseKind::RequestRejected) => (text!("told_rejected"), changed()),
        Some(CauseKind::Lost) => (text!("told_lost"), text!("told_if_needed")),
        Some(CauseKind::Login | CauseKind::Region | CauseKind::ModelUnavailable) => (text!("told_no_model"), mended()),
        Some(CauseKind::Quota) => (text!("told_quota"), later()),
        Some(CauseKind::Offline | CauseKind::Overloaded) => (text!("told_provider_down"), later()),
        Some(CauseKind::Unknown) | None => (text!("told_failed"), later()),
    };
    let what = http_status.map(|status| text!("told_with_status", what = what, status = status)).unwrap_or(what);
    let wait = cause.and_then(|cause| Duration::try_from(cause.lifts_at?.duration_since(now)).ok());
    Some(followed_by(&what, &wait.map_or(advice, |wait| text!("told_after", wait = wait))))
}

pub fn interrupted() -> Text {
    text!("task_interrupted")
}

pub fn shut_down() -> Text {
    text!("task_shut_down")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_requester_hears_the_kind_of_cause_and_whether_to_try_again() {
        let now = Timestamp::UNIX_EPOCH;
        let weekly = Cause { kind: CauseKind::Quota, lifts_at: Some(now + Duration::from_secs(7200)) };
        for (cause, status, words) in [
            (Some(CauseKind::Declined.into()), None, None),
            (Some(weekly), None, Some("The agent has reached its usage limit. Try again in 2 h.")),
            (None, Some(502), Some("The agent failed on this task. (HTTP 502) Try again later.")),
        ] {
            assert_eq!(told(cause, status, now).map(|told| told.to_string()).as_deref(), words);
        }
    }
}
