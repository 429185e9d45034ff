//! The cards of remote agents, and the peers of a shared one.

use a2a_engine::executor::remote::{self, RemoteAgent, RemoteCard};
use a2a_engine::share::peers;
use secrecy::ExposeSecret;

use super::{Controller, Result};

impl Controller {
    pub async fn look_up_remote(&self, agent: String, remote: RemoteAgent, allow_http: bool) -> Result<RemoteCard> {
        let (engine, _) = self.find(&agent)?;
        remote::look_up(engine.home(), &remote, allow_http).await
    }

    pub fn list_peers(&self, agent: String) -> Result<Vec<String>> {
        peers::list(&self.find(&agent)?.1)
    }

    /// The one time that the window gets a token: nothing keeps it, so the user must copy it now.
    pub fn add_peer(&self, agent: String, name: String) -> Result<String> {
        let (engine, profile) = self.find(&agent)?;
        let token = peers::add(engine.home(), &profile, &name)?;
        self.reload(&engine);
        Ok(token.expose_secret().into())
    }

    pub fn remove_peer(&self, agent: String, name: String) -> Result {
        let (engine, profile) = self.find(&agent)?;
        peers::remove(engine.home(), &profile, &name)?;
        self.reload(&engine);
        Ok(())
    }
}
