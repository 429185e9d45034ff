//! The steps that wait for the owner.

use a2a_engine::Text;
use a2a_engine::approvals::{self, Approval, Decision, Field, Span};
use serde::Serialize;
use ts_rs::TS;

use super::{Controller, Result};
use crate::names::agent_title;

#[derive(Serialize, TS)]
pub struct ShownApproval {
    /// Without its arguments, which are in `fields`.
    pub approval: Approval,
    /// `None` for a test of an executor.
    pub agent: Option<Text>,
    pub fields: Vec<Field>,
    pub request: Vec<Span>,
}

impl Controller {
    pub fn can_ask(&self, kind: String) -> Result<bool> {
        Ok(a2a_engine::executor::can_ask(&kind))
    }

    pub fn list_approvals(&self) -> Result<Vec<ShownApproval>> {
        let mut shown = Vec::new();
        for engine in self.engines() {
            for mut approval in approvals::list(engine.home())? {
                let request = approvals::spans(&approval.request.replace("\r\n", "\n"));
                let agent = approval.agent_name.as_deref().map(agent_title);
                shown.push(ShownApproval {
                    agent,
                    fields: approvals::fields(&approval.arguments.take()),
                    request,
                    approval,
                });
            }
        }
        Ok(shown)
    }

    pub async fn answer_approval(&self, id: String, decision: Decision) -> Result {
        let answered = approvals::answer(self.engine.home(), &id, decision).await;
        match (answered, self.demo_engine()) {
            (Err(problem), Some(demo)) if problem.is("approval_unknown") => {
                approvals::answer(demo.home(), &id, decision).await.map(drop)
            }
            (answered, _) => answered.map(drop),
        }
    }
}
