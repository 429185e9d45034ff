use std::env::consts::{ARCH, OS};

use a2a_engine::diagnosis::{Check, Depth, Diagnosis};
use a2a_engine::profile::Choice;
use a2a_redact::Redactor;
use serde::Serialize;
use ts_rs::TS;

use super::{Controller, Result};
use crate::names::PROGRAM;
use crate::remedy::{Remedies, Remedy};

#[derive(Serialize, TS)]
pub struct DiagnosticReport {
    pub checks: Vec<Check>,
    pub remedies: Remedies,
    /// To hand to someone else: without secrets, and without the path of the user's home.
    pub report: String,
}

impl Controller {
    pub async fn diagnose(&self, agent: Option<String>) -> Result<DiagnosticReport> {
        let engine =
            agent.as_deref().and_then(|agent| self.demo_engine_of(agent)).unwrap_or_else(|| self.engine.clone());
        let findings = Diagnosis::run(engine.home(), &Choice { profile: agent, agent_id: None }, Depth::Doctor).await;
        let remedies = Remedy::for_all(findings.problems().chain(findings.warnings()));
        Ok(DiagnosticReport { remedies, report: report(&findings.checks), checks: findings.checks })
    }
}

fn report(checks: &[Check]) -> String {
    let mut lines =
        vec![format!("{PROGRAM} {} ({OS} {ARCH}) {:.0}", env!("CARGO_PKG_VERSION"), jiff::Timestamp::now())];
    for Check { title, finding, problem, warnings, .. } in checks {
        // No colon after the title, or the redactor would take "Token: …" for a labelled secret.
        lines.push(match (problem, finding) {
            (Some(problem), _) => format!("✗ {title} — {problem} [{}]", problem.code),
            (None, Some(finding)) => format!("✓ {title} — {finding}"),
            (None, None) => format!("- {title}"),
        });
        lines.extend(warnings.iter().map(|warning| format!("  ! {warning} [{}]", warning.code)));
    }
    Redactor::new().redact(&lines.join("\n")).into_string()
}
