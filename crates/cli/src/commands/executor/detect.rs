use std::process::ExitCode;

use a2a_engine::executor::{self, Installation, Login};
use a2a_engine::text;

use crate::commands::context::{Exit, Format};
use crate::output;

pub async fn run(format: &Format) -> Exit {
    let found = executor::detect().await;
    if format.json {
        output::json(&found);
    } else {
        output::say(found.iter().map(describe).collect::<Vec<_>>().join("\n\n"));
        output::say(format!("\n{}", text!("detect_other_acp")));
    }
    Ok(ExitCode::SUCCESS)
}

fn describe(agent: &Installation) -> String {
    let Some(program) = &agent.program else {
        return text!("detect_not_found", agent = agent.name, command = agent.install_command).to_string();
    };
    let mut lines = vec![format!("{} {}", agent.name, agent.version.as_deref().unwrap_or_default())];
    lines.push(program.display().to_string());
    let state = match (&agent.problem, agent.login) {
        (Some(problem), _) => problem.to_text(),
        (None, Login::LoggedIn) => text!("detect_logged_in"),
        (None, Login::LoggedOut) => text!("detect_logged_out", command = agent.login_command),
        (None, Login::Unknown) => text!("detect_login_unknown"),
    };
    lines.push(state.to_string());
    for found in &agent.refs {
        let workspace = found.workspace.as_ref().map(|folder| format!("  {}", folder.display()));
        lines.push(format!("ref {}{}", found.name, workspace.unwrap_or_default()));
    }
    lines.push(text!("detect_choose", command = set_command(agent)).to_string());
    lines.join("\n  ")
}

fn set_command(agent: &Installation) -> String {
    let reference = match &agent.refs[..] {
        [] if !agent.needs_ref => String::new(),
        [only] => format!(" --ref {}", only.name),
        _ => " --ref REF".into(),
    };
    let folder = match agent.kind.as_str() {
        _ if !agent.needs_folder => "",
        "hermes" => " --workspace DIR",
        _ => " --cwd DIR",
    };
    let family = if executor::speaks_acp(&agent.kind) { "acp --agent " } else { "" };
    format!("a2a-runtime executor set {family}{}{reference}{folder}", agent.kind)
}
