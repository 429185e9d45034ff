mod claude;
mod contender;
mod corpus;
mod headless;
mod large;
mod ledger;
mod process;
mod redaction;
mod rooms;
mod supervisor;
mod table;
mod transcripts;
mod tray;

const NAMES: &str = "idle start cpu logs tail claude sandbox template supervisor agents growth waiting answer redact corpus history search steps tray";

/// Runs the measures that are `wanted`, or all.
pub async fn run(wanted: &[String]) {
    let known: Vec<&str> = NAMES.split(' ').collect();
    if let Some(unknown) = wanted.iter().find(|name| !known.contains(&name.as_str())) {
        eprintln!("There is no measure named {unknown}. Choose from: {NAMES}");
        std::process::exit(2);
    }
    table::print_head();
    for name in known.into_iter().filter(|name| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name)) {
        match name {
            "idle" => headless::idle_memory().await,
            "start" => headless::start().await,
            "cpu" => headless::cpu_per_task().await,
            "logs" => ledger::logs().await,
            "tail" => ledger::long_tail().await,
            "claude" => claude::turn().await,
            "sandbox" => claude::turn_in_sandbox().await,
            "template" => rooms::first_turn().await,
            "supervisor" => supervisor::memory().await,
            "agents" => headless::many_agents().await,
            "growth" => headless::growth().await,
            "waiting" => large::waiting_files().await,
            "answer" => large::structured_answer().await,
            "redact" => redaction::scaling().await,
            "corpus" => corpus::altered_files(),
            "history" => ledger::history().await,
            "search" => transcripts::search().await,
            "steps" => transcripts::long_transcript().await,
            _ => tray::cost().await,
        }
    }
}
