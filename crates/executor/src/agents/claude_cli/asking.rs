//! Claude Code asks before a step with a control request, and waits for the answer on its standard input.

use serde_json::{Value, json};
use tokio::process::Command;

use super::stream::Stream;
use crate::contract::{Access, Run};
use crate::driver::{Approvals, Launch, Phase, Proposal, Reader, Ruling, Target, Turn, TurnRecord};
use crate::process::{Exit, Stdin};

const COMMAND_TOOLS: [&str; 2] = ["Bash", "PowerShell"];
/// By the start of the tool's name. A yes to one of these would allow more than the question shows.
const NEVER_ASKED: [(&str, &str); 2] =
    [("Sandbox", "Nothing may leave the sandbox."), ("Skill", "Read the skill's file instead, and follow that.")];

struct Asking {
    stream: Stream,
    stdin: Stdin,
    approvals: Approvals<Request>,
    /// As the stream has it.
    phase: Phase,
}

struct Request {
    id: Value,
    input: Value,
}

/// A rule to ask beats the owner's rules that allow, and covers commands that Claude Code takes to be harmless.
pub fn settings(turn: &Turn) -> Value {
    if !turn.setup.mapping.asks() || turn.setup.access != Access::Workspace {
        return json!({});
    }
    json!({"permissions": {"ask": COMMAND_TOOLS}, "sandbox": {"autoAllowBashIfSandboxed": false}})
}

/// `first_line` holds the prompt.
pub fn launch(mut command: Command, first_line: String, turn: &Turn) -> Launch {
    command.args(["--permission-prompt-tool", "stdio"]);
    let (stdin, feed) = Stdin::open();
    stdin.write(first_line);
    let approvals = Approvals::new(turn, !cfg!(windows));
    Launch::new(command, feed, Asking { stream: Stream::default(), stdin, approvals, phase: Phase::Working })
}

impl Reader for Asking {
    fn line(&mut self, line: &str, turn: &mut TurnRecord, run: &Run) {
        let record = line.contains("\"control_").then(|| turn.record(line)).flatten().unwrap_or_default();
        match record["type"].as_str() {
            Some("control_request") => self.requested(&record, run),
            Some("control_cancel_request") => self.approvals.withdraw(|open| open.id == record["request_id"], run),
            _ => {
                turn.phase = self.phase;
                self.stream.line(line, turn, run);
                // It exits only at the end of its input. The turn that follows a background command may still ask.
                if std::mem::replace(&mut self.phase, turn.phase) == Phase::Working && turn.phase == Phase::Over {
                    self.stdin.close();
                }
            }
        }
        self.show_phase(turn);
    }

    fn tick(&mut self, turn: &mut TurnRecord, run: &Run) {
        self.pass_on_rulings(run);
        self.show_phase(turn);
    }

    fn finish(&mut self, exit: &Exit, turn: &mut TurnRecord, run: &Run) {
        self.approvals.withdraw(|_| true, run);
        self.stream.finish(exit, turn, run);
    }
}

impl Asking {
    fn requested(&mut self, record: &Value, run: &Run) {
        let (id, asked) = (record["request_id"].clone(), &record["request"]);
        let Some(tool) = asked["tool_name"].as_str().filter(|_| asked["subtype"] == "can_use_tool") else {
            return self.respond(json!({"subtype": "error", "request_id": id, "error": "Not supported."}));
        };
        let request = Request { id, input: asked["input"].clone() };
        if let Some((_, reason)) = NEVER_ASKED.iter().find(|(start, _)| tool.starts_with(start)) {
            return self.rule(request, Err(reason));
        }
        let proposal =
            Proposal { tool: tool.to_owned(), target: target(tool, &request.input), arguments: request.input.clone() };
        self.approvals.ask(request, proposal, run);
        self.pass_on_rulings(run);
    }

    /// A subagent in the background that waits for the owner is not idle.
    fn show_phase(&self, turn: &mut TurnRecord) {
        let is_waiting = self.phase == Phase::AwaitingBackground && self.approvals.is_any_open();
        turn.phase = if is_waiting { Phase::Working } else { self.phase };
    }

    fn pass_on_rulings(&mut self, run: &Run) {
        for (request, ruling) in self.approvals.rulings(run) {
            self.rule(request, ruling);
        }
    }

    /// Never with the rules that it suggests, which it would store for later tasks.
    fn rule(&self, Request { id, input }: Request, ruling: Ruling) {
        let response = match ruling {
            Ok(()) => json!({"behavior": "allow", "updatedInput": input}),
            Err(reason) => json!({"behavior": "deny", "message": reason}),
        };
        self.respond(json!({"subtype": "success", "request_id": id, "response": response}));
    }

    fn respond(&self, response: Value) {
        self.stdin.write(format!("{}\n", json!({"type": "control_response", "response": response})));
    }
}

fn target(tool: &str, input: &Value) -> Target {
    let names = ["file_path", "notebook_path", "path"].into_iter().chain((tool == "Glob").then_some("pattern"));
    let paths: Vec<_> = names.filter_map(|name| input[name].as_str()).map(str::to_owned).collect();
    match tool {
        _ if COMMAND_TOOLS.contains(&tool) => Target::Command,
        _ if paths.is_empty() => Target::Other,
        _ => Target::Files(paths),
    }
}
