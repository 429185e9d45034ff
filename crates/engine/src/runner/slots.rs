//! Decides when a task may run: within the concurrency limit, and after every earlier task of its conversation.

use a2a_executor::Conversation;
use tokio::sync::watch;

pub struct Slots(watch::Sender<Queue>);

/// A place in the queue, and then a slot. Dropping it frees either.
pub struct Ticket {
    queue: watch::Sender<Queue>,
    number: u64,
}

struct Queue {
    limit: usize,
    issued: u64,
    places: Vec<Place>,
}

struct Place {
    number: u64,
    conversation: Option<Conversation>,
    running: bool,
}

impl Slots {
    pub fn new(limit: usize) -> Self {
        Self(watch::Sender::new(Queue { limit, issued: 0, places: Vec::new() }))
    }

    pub fn resize(&self, limit: usize) {
        self.0.send_modify(|queue| {
            queue.limit = limit;
            queue.admit();
        });
    }

    pub fn enter(&self, conversation: Option<Conversation>) -> Ticket {
        let mut number = 0;
        self.0.send_modify(|queue| {
            queue.issued += 1;
            number = queue.issued;
            queue.places.push(Place { number, conversation, running: false });
            queue.admit();
        });
        Ticket { queue: self.0.clone(), number }
    }

    /// A waiting task counts too, so that we never claim more than we could run.
    pub fn has_free(&self) -> bool {
        self.0.borrow().has_free()
    }

    pub fn is_idle(&self) -> bool {
        self.0.borrow().places.is_empty()
    }

    pub async fn free(&self) {
        self.0.subscribe().wait_for(Queue::has_free).await.ok();
    }

    pub async fn idle(&self) {
        self.0.subscribe().wait_for(|queue| queue.places.is_empty()).await.ok();
    }

    /// Resolves when the next task leaves.
    pub async fn freed(&self) {
        let left = |queue: &Queue| queue.issued - queue.places.len() as u64;
        let before = left(&self.0.borrow());
        self.0.subscribe().wait_for(|queue| left(queue) > before).await.ok();
    }
}

impl Ticket {
    pub async fn turn(&self) {
        let is_ours = |place: &Place| place.number == self.number && place.running;
        self.queue.subscribe().wait_for(|queue| queue.places.iter().any(is_ours)).await.ok();
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        self.queue.send_modify(|queue| {
            queue.places.retain(|place| place.number != self.number);
            queue.admit();
        });
    }
}

impl Queue {
    fn has_free(&self) -> bool {
        self.places.len() < self.limit
    }

    fn admit(&mut self) {
        let mut running = self.places.iter().filter(|place| place.running).count();
        for index in 0..self.places.len() {
            if running >= self.limit {
                return;
            }
            let (earlier, rest) = self.places.split_at_mut(index);
            let place = &mut rest[0];
            let follows = |other: &Place| other.conversation.is_some() && other.conversation == place.conversation;
            if !place.running && !earlier.iter().any(follows) {
                place.running = true;
                running += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn conversation(id: &str) -> Option<Conversation> {
        Some(Conversation { platform: "p".into(), agent_id: "a".into(), id: id.into() })
    }

    fn runs(ticket: &Ticket) -> bool {
        ticket.turn().now_or_never().is_some()
    }

    #[test]
    fn a_conversation_runs_in_order_and_holds_up_no_other() {
        let slots = Slots::new(3);
        let [first, second, third, other, loose, late] =
            [conversation("a"), conversation("a"), conversation("a"), conversation("A"), None, None]
                .map(|c| slots.enter(c));
        assert_eq!([&first, &second, &third, &other, &loose, &late].map(runs), [true, false, false, true, true, false]);

        drop(first);
        assert_eq!([&second, &third, &late].map(runs), [true, false, false]);
        drop(other);
        assert_eq!([&third, &late].map(runs), [false, true]);
    }

    #[test]
    fn a_waiting_task_takes_a_slot_and_a_new_limit_counts_at_once() {
        let slots = Slots::new(1);
        let [_first, second] = [None, None].map(|c| slots.enter(c));
        assert!(!runs(&second));
        slots.resize(2);
        assert!(runs(&second) && !slots.has_free());
    }
}
