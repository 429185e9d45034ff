//! Keeps two agents from answering each other for ever.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::time::Instant;

use super::limits::TURN_RESET;
use super::record::Owner;

#[derive(Default)]
pub struct Turns(Mutex<HashMap<(Owner, String), (u32, Instant)>>);

impl Turns {
    /// Takes a turn if one is left. A refused message counts as activity, so a loop that goes on stays shut out.
    pub fn take(&self, owner: &Owner, context_id: &str, most: u32) -> bool {
        let mut contexts = self.0.lock();
        contexts.retain(|_, (_, last_message)| last_message.elapsed() < TURN_RESET);
        let now = Instant::now();
        let (taken, last_message) = contexts.entry((owner.clone(), context_id.to_owned())).or_insert((0, now));
        *last_message = now;
        let is_left = *taken < most;
        *taken += u32::from(is_left);
        is_left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_count_starts_again_only_after_an_hour_with_no_message() {
        let (turns, owner) = (Turns::default(), Owner::default());
        assert!(turns.take(&owner, "c", 1));
        for _ in 0..3 {
            tokio::time::advance(TURN_RESET * 9 / 10).await;
            assert!(!turns.take(&owner, "c", 1));
        }
        tokio::time::advance(TURN_RESET).await;
        assert!(turns.take(&owner, "c", 1));
    }
}
