//! The ledger supplies the day so far, so a restart does not lift the daily caps.

use a2a_base::{Home, disk};
use jiff::{Timestamp, Zoned};

use super::Runner;
use super::rules::caps::Tally;
use crate::store::ledger;

/// Counts the day anew if it has changed.
pub async fn refresh(runner: &Runner) {
    let now = runner.process.dependencies.now();
    if runner.state.borrow().today.day == Some(now.date()) {
        return;
    }
    let (home, agent_id) = (runner.process.home.clone(), runner.profile().agent_id.clone());
    let counted = disk::blocking(move || count(&home, &agent_id, &now)).await;
    runner.state.send_modify(|state| state.today = counted);
}

fn count(home: &Home, agent_id: &str, now: &Zoned) -> Tally {
    let midnight = now.start_of_day().map_or(Timestamp::MIN, |start| start.timestamp());
    let records = ledger::newest_first(home, agent_id).into_iter().flatten().map_while(Result::ok);
    let mut tally = Tally { day: Some(now.date()), ..Tally::default() };
    for record in records.take_while(|record| ledger::time_of(record).is_none_or(|time| time >= midnight)) {
        tally.tasks += u32::from(record.get("event").is_some_and(|event| event == ledger::TASK_PULLED));
        tally.add(&serde_json::from_value(record.into()).unwrap_or_default());
    }
    tally
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_day_begins_at_local_midnight() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        let lines = [
            r#"{"ts":"2026-03-01T15:59:59Z","event":"task_pulled","cost_usd":9}"#,
            r#"{"ts":"2026-03-01T16:00:00Z","event":"task_pulled"}"#,
            r#"{"ts":"2026-03-01T16:01:00Z","event":"task_failed","cost_usd":0.25,"input_tokens":7,"output_tokens":2}"#,
        ];
        disk::write_atomically(&home.ledger_file("ag"), lines.join("\n").as_bytes()).unwrap();

        let tally = count(&home, "ag", &"2026-03-02T09:00+08:00[+08:00]".parse().unwrap());

        assert_eq!((tally.tasks, tally.cost_usd, tally.tokens), (1, 0.25, 9));
    }
}
