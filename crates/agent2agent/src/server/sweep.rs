//! Which finished tasks, and unanswered questions, are too old or too many.

use std::cmp::Reverse;
use std::collections::HashMap;

use jiff::Timestamp;

use super::limits::{KEEP_FOR, KEPT_BYTES_PER_PEER, KEPT_PER_PEER};
use super::record::Record;

/// Quotas are per peer, and refusals go first, so that no flood can push out another's results.
pub fn choose<'a>(records: impl Iterator<Item = &'a Record>, now: Timestamp) -> Vec<String> {
    let mut finished: Vec<_> = records.filter(|record| record.state.ends_turn()).collect();
    finished.sort_by_key(|record| (record.message_id.is_none(), Reverse(record.updated)));
    let mut kept = HashMap::<_, (usize, u64)>::new();
    let mut chosen = Vec::new();
    for record in finished {
        let (count, bytes) = kept.entry(&record.owner.peer).or_default();
        let is_old = now.duration_since(record.updated).as_secs_f64() > KEEP_FOR.as_secs_f64();
        if is_old || *count >= KEPT_PER_PEER || *bytes >= KEPT_BYTES_PER_PEER {
            chosen.push(record.id.clone());
        } else {
            *count += 1;
            *bytes += record.answer_bytes;
        }
    }
    chosen
}
