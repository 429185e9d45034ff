//! One use of a tool, pieced together from the updates and the permission request that tell of it.

use a2a_base::json;
use serde_json::{Value, json};

/// What a step does, as far as access goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Action {
    Read,
    Search,
    Write,
    Run,
    Fetch,
    /// It touches nothing by itself, as with a plan or a skill.
    Think,
    #[default]
    Other,
}

/// Where an agent says which tool a step uses. The protocol has no field for that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// Only the step's kind is known.
    Nowhere,
    Meta,
    /// The call's id, up to `__`.
    Id,
    /// The first title, which later ones replace with the arguments.
    FirstTitle,
}

#[derive(Debug, Default)]
pub struct Step {
    /// The id of the tool call.
    pub id: String,
    pub action: Action,
    /// As the agent wrote them, from all that it has said of the step.
    pub paths: Vec<String>,
    name: Option<String>,
    kind: Option<String>,
    title: String,
    input: json::Object,
    diffs: Vec<Value>,
}

impl Step {
    pub fn new(id: &str) -> Self {
        Self { id: id.to_owned(), ..Self::default() }
    }

    /// The tool's name or else its kind, and never an argument.
    pub fn tool(&self) -> &str {
        self.name.as_deref().or(self.kind.as_deref()).unwrap_or("other")
    }

    /// An agent that gives no arguments has the command in the title, and an edit as a difference.
    pub fn arguments(&self) -> Value {
        if !self.input.is_empty() {
            return self.input.clone().into();
        }
        let mut arguments = json!({"title": self.title});
        if !self.diffs.is_empty() {
            arguments["changes"] = self.diffs.clone().into();
        } else if !self.paths.is_empty() {
            arguments["paths"] = self.paths.clone().into();
        }
        arguments
    }

    pub fn argument(&self, name: &str) -> Option<&str> {
        self.input.get(name)?.as_str()
    }

    /// `call` is a `ToolCall` or an update to one. A permission request may ask about one side of a step, such as its
    /// leaving the workspace, and then calls its kind `other`.
    pub fn learn(&mut self, call: &Value, naming: Naming, is_request: bool) {
        let title = call["title"].as_str();
        let name = match naming {
            Naming::Nowhere => None,
            Naming::Meta => call["_meta"]["toolName"].as_str(),
            Naming::Id => self.id.split_once("__").map(|(name, _)| name),
            Naming::FirstTitle => title.filter(|_| self.title.is_empty() && call["rawInput"]["command"].is_null()),
        };
        self.name = name.map(str::to_owned).or(self.name.take());
        title.into_iter().for_each(|title| title.clone_into(&mut self.title));
        if let Some(kind) = call["kind"].as_str().filter(|kind| !is_request || *kind != "other") {
            let known = KINDS.iter().find(|(name, _)| *name == kind);
            (self.kind, self.action) = (known.map(|_| kind.to_owned()), known.map_or(Action::Other, |known| known.1));
        }
        let contents = || call["content"].as_array().into_iter().flatten();
        if let Some(input) = call["rawInput"].as_object() {
            self.input.extend(input.clone());
        } else if self.input.is_empty() && !is_over(call) {
            // Kimi streams the arguments as text, and names them properly only after it has asked.
            let texts = contents().filter_map(|content| content["content"]["text"].as_str());
            let mut inputs = texts.filter(|text| text.ends_with('}')).flat_map(serde_json::from_str);
            self.input = inputs.next().unwrap_or_default();
        }
        let diffs: Vec<_> = contents().filter(|content| content["type"] == "diff").cloned().collect();
        let mut paths = Vec::new();
        let places = call["locations"].as_array().into_iter().flatten().chain(&diffs);
        paths.extend(places.filter_map(|place| place["path"].as_str()));
        self.input.iter().for_each(|(name, value)| paths_in(name, value, &mut paths));
        for path in paths {
            if !path.trim().is_empty() && !self.paths.iter().any(|known| known == path) {
                self.paths.push(path.to_owned());
            }
        }
        if !diffs.is_empty() {
            self.diffs = diffs;
        }
    }
}

const KINDS: &[(&str, Action)] = &[
    ("read", Action::Read),
    ("search", Action::Search),
    ("edit", Action::Write),
    ("delete", Action::Write),
    ("move", Action::Write),
    ("execute", Action::Run),
    ("fetch", Action::Fetch),
    ("think", Action::Think),
];

pub fn is_over(call: &Value) -> bool {
    call["status"] == "completed" || call["status"] == "failed"
}

/// What a finished call gave back, for the transcript.
pub fn result(call: &Value) -> String {
    let contents = call["content"].as_array().into_iter().flatten();
    let texts: Vec<_> = contents.filter_map(|content| content["content"]["text"].as_str()).collect();
    match &call["rawOutput"] {
        Value::String(output) if texts.is_empty() => output.clone(),
        output if texts.is_empty() && !output.is_null() => output.to_string(),
        _ => texts.join("\n"),
    }
}

/// Agents leave `locations` empty for some tools, so an argument counts too if its name says that it is a path.
fn paths_in<'a>(name: &str, value: &'a Value, paths: &mut Vec<&'a str>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| paths_in(name, item, paths)),
        Value::Object(fields) => fields.iter().for_each(|(name, value)| paths_in(name, value, paths)),
        Value::String(path) => {
            let name = name.to_lowercase();
            let endings = ["path", "paths", "file", "files", "filename", "dir", "directory", "directories", "cwd"];
            if endings.iter().any(|ending| name.ends_with(ending)) || ["source", "destination"].contains(&&*name) {
                paths.push(path);
            }
        }
        _ => {}
    }
}
