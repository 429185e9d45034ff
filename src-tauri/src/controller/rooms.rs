//! Where tasks work: the form's choices of it, and the rooms that conversations have.

use a2a_engine::executor::rooms::{self, StoredRoom};
use a2a_engine::executor::{self, Equipment, IsolationMode};

use super::{Controller, Result};
use crate::forms::ExecutorForm;

impl Controller {
    pub async fn isolation_modes(&self) -> Result<Vec<IsolationMode>> {
        Ok(executor::isolation_modes(self.engine.home()).await)
    }

    pub async fn equipment(&self, agent: String, form: ExecutorForm) -> Result<Option<Equipment>> {
        let (_, mapping) = self.fill_in(&agent, form)?;
        Ok(executor::equipment(&mapping).await)
    }

    /// Those of the agent's conversations, the latest first.
    pub fn list_rooms(&self, agent: String) -> Result<Vec<StoredRoom>> {
        let (engine, profile) = self.find(&agent)?;
        let mut rooms = rooms::list(engine.home());
        rooms.retain(|room| room.agent_id.as_ref() == Some(&profile.agent_id));
        Ok(rooms)
    }

    pub fn open_room(&self, agent: String, key: String) -> Result {
        self.show(&rooms::find(self.find(&agent)?.0.home(), &key)?.folder)
    }
}
