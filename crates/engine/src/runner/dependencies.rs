//! How a runner reaches the platform, its executor and the time of day. Tests put scripted ones in their place.

use std::sync::Arc;

use a2a_base::{Home, Problem};
use a2a_executor::{Executor, Mapping};
use async_trait::async_trait;
use jiff::Zoned;

use crate::config::executors;
use crate::config::profile::Profile;
use crate::config::token::{self, Secured};
use crate::platform::{Client, Patience, Platform};

#[async_trait]
pub trait Dependencies: Send + Sync {
    async fn connect(&self, home: &Home, profile: &Profile, patience: Patience) -> Result<Connected, Problem>;

    fn executor(&self, home: &Home, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem>;

    fn now(&self) -> Zoned;
}

pub struct Connected {
    pub platform: Arc<dyn Platform>,
    /// About where the token is kept.
    pub warning: Option<Problem>,
}

pub struct Real;

#[async_trait]
impl Dependencies for Real {
    async fn connect(&self, home: &Home, profile: &Profile, patience: Patience) -> Result<Connected, Problem> {
        profile.api_base()?;
        let Secured { token, warning } = token::load_and_secure(home, profile).await?;
        Ok(Connected { platform: Arc::new(Client::new(profile, &token, patience)?), warning })
    }

    fn executor(&self, home: &Home, mapping: &Mapping) -> Result<Arc<dyn Executor>, Problem> {
        executors::build(home, mapping)
    }

    fn now(&self) -> Zoned {
        Zoned::now()
    }
}
