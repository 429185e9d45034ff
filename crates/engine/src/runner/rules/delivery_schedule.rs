//! The results that wait for the platform: whose turn it is, and when they are too many.

use a2a_base::Text;
use a2a_executor::Conversation;

const MOST_RESULTS: usize = 20;
const MOST_BYTES: u64 = 256 << 20;

/// In the order in which their tasks finished.
#[derive(Default)]
pub struct DeliverySchedule(Vec<Waiting>);

#[derive(Default)]
pub struct Waiting {
    pub task_id: String,
    pub conversation: Option<Conversation>,
    pub bytes: u64,
    pub is_failure: bool,
    /// Why its latest try did not pass.
    pub error: Option<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Backlog {
    pub results: usize,
    pub bytes: u64,
    /// `None` if the platform is only slower than the executor.
    pub error: Option<Text>,
}

impl DeliverySchedule {
    /// A result that is there already keeps its place.
    pub fn join(&mut self, result: Waiting) {
        match self.get_mut(&result.task_id) {
            Some(earlier) => *earlier = result,
            None => self.0.push(result),
        }
    }

    pub fn leave(&mut self, task_id: &str) {
        self.0.retain(|result| result.task_id != task_id);
    }

    pub fn get_mut(&mut self, task_id: &str) -> Option<&mut Waiting> {
        self.0.iter_mut().find(|result| result.task_id == task_id)
    }

    pub fn all(&self) -> &[Waiting] {
        &self.0
    }

    /// A result waits for the earlier ones of its conversation, and for no other.
    pub fn is_turn_of(&self, task_id: &str) -> bool {
        let Some(place) = self.0.iter().position(|result| result.task_id == task_id) else { return true };
        let conversation = &self.0[place].conversation;
        conversation.is_none() || self.0[..place].iter().all(|earlier| earlier.conversation != *conversation)
    }

    /// `None` while there is room for more.
    pub fn backlog(&self) -> Option<Backlog> {
        let (results, bytes) = (self.0.len(), self.0.iter().map(|result| result.bytes).sum());
        let error = || self.0.iter().find_map(|result| result.error.clone());
        (results >= MOST_RESULTS || bytes >= MOST_BYTES).then(|| Backlog { results, bytes, error: error() })
    }
}
