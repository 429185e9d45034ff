//! Tells the owner what tasks will have of theirs, and how they could be kept further apart.

use a2a_engine::executor::{self, Equipment, Isolation, Mapping};
use a2a_engine::{Home, text};
use a2a_redact::Redactor;

use crate::output;

/// Hermes alone comes with dozens of skills. `--json` has them all.
const MOST_NAMES: usize = 12;

pub fn print(equipment: &Equipment) {
    output::say(format!("\n{}", text!("equipment_title")));
    let lists = [
        (text!("equipment_instructions"), &equipment.instructions),
        (text!("equipment_skills"), &equipment.skills),
        (text!("equipment_subagents"), &equipment.subagents),
        (text!("equipment_deny_rules"), &equipment.deny_rules),
        (text!("equipment_mcp"), &equipment.mcp),
    ];
    output::table(lists.map(|(label, names)| [label.to_string(), listed(names)]));
    warn(equipment);
}

pub fn warn(equipment: &Equipment) {
    if !equipment.mcp_left_out.is_empty() {
        output::note(text!("equipment_mcp_left_out", names = listed(&equipment.mcp_left_out)));
    }
    equipment.warnings.iter().for_each(output::warn);
}

/// Only to an owner who has not chosen a mode.
pub async fn recommend_isolation(home: &Home, mapping: &Mapping) {
    if mapping.isolation.is_none() && executor::is_agent_program(&mapping.kind) {
        let best = executor::isolation_modes(home).await.into_iter().find(|mode| mode.is_recommended);
        output::note(match best.map(|mode| mode.isolation) {
            Some(Isolation::Sandbox) => text!("recommend_sandbox"),
            _ => text!("recommend_folder"),
        });
    }
}

fn listed(names: &[String]) -> String {
    let first =
        Redactor::default().for_deliverables().redact(&names[..names.len().min(MOST_NAMES)].join(", ")).into_string();
    match names.len() {
        0 => "-".into(),
        count if count <= MOST_NAMES => first,
        count => text!("equipment_more", names = first, count = count - MOST_NAMES).to_string(),
    }
}
