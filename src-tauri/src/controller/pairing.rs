use a2a_engine::Problem;
use a2a_engine::pairing::{self, Pasted, Request};
use a2a_engine::profile::ExecutorOrigin;
use a2a_engine::token::TokenStore;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Controller, Result};
use crate::forms::Site;

#[derive(Deserialize, TS)]
pub struct PairForm {
    pub pasted: String,
    pub site: Site,
    pub name: String,
    pub token_in_file: bool,
    pub allow_http: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Paired {
    pub agent: String,
    pub replaced: bool,
    pub needs_executor: bool,
    pub warnings: Vec<Problem>,
}

impl Controller {
    /// The one platform that the pasted text names, if it does.
    pub fn site_in(&self, pasted: String) -> Result<Option<Site>> {
        Ok(match &Pasted::read(&pasted).api_bases[..] {
            [only] => Some(Site::at(only.as_str())),
            _ => None,
        })
    }

    pub async fn pair(&self, form: PairForm) -> Result<Paired> {
        let pasted = Pasted::read(&form.pasted);
        let request = Request {
            code: pasted.code()?,
            api_base: pasted.api_base(Some(&form.site.api_base()?))?,
            agent_name: Some(form.name),
            device_name: None,
            token_store: if form.token_in_file { TokenStore::File } else { TokenStore::Keychain },
            allow_http: form.allow_http,
            wait_for_executor: true,
        };
        let pairing::Paired { profile, replaced, warnings } = match form.token_in_file {
            true => pairing::pair(self.engine.home(), request).await?,
            false => pairing::pair_keeping_store(self.engine.home(), request).await?,
        };
        self.reload(&self.engine);
        let needs_executor = profile.executor_origin() == ExecutorOrigin::Pending;
        Ok(Paired { agent: profile.key, replaced, needs_executor, warnings })
    }
}
