//! The reply to a pull. A pull claims its tasks, so none may be overlooked.

use a2a_base::Problem;
use a2a_base::json::{self, Object};
use a2a_base::task::Task;
use serde_json::Value;

use super::fields::not_understood;

const HOLDERS: &[&str] = &["task_run", "task_runs", "task", "tasks", "items", "run", "runs", "data"];
const CUT_FLAGS: &[&str] = &["context_truncated", "context_degraded"];
/// What may stand beside a task instead of inside it.
const SHARED: &[&str] =
    &["task_run_id", "task_type", "input", "context", "conversation_id", "context_truncated", "context_degraded"];
const STATUS_KEYS: &[&str] = &[
    "message",
    "msg",
    "status",
    "statuscode",
    "code",
    "ok",
    "success",
    "reason",
    "timestamp",
    "count",
    "total",
    "hastask",
];

#[derive(Debug, Default)]
pub struct Pulled {
    pub tasks: Vec<Task>,
    /// Some or all of the reply was neither a task nor "no task".
    pub problem: Option<Problem>,
    /// That reply as it came, unless it was too large to hold.
    pub unread_reply: Option<Vec<u8>>,
    /// The reply was nested too deep, so its tasks are known by name but not whole.
    pub is_pruned: bool,
}

pub fn read_pull(reply: Value) -> Pulled {
    let mut pulled = Pulled::default();
    match reply {
        Value::String(_) => {}
        reply => pulled.gather(reply, &Object::new(), false),
    }
    pulled
}

impl Pulled {
    /// `expected` tells that a task belongs at this place, so that a mere `id` is enough to make one.
    fn gather(&mut self, value: Value, beside: &Object, expected: bool) {
        match value {
            Value::Null | Value::Bool(false) => {}
            // One id cannot name them all.
            Value::Array(items) if items.len() > 1 && beside.contains_key("task_run_id") => {
                let mut beside = beside.clone();
                beside.shift_remove("task_run_id");
                self.gather(items.into(), &beside, true);
            }
            Value::Array(items) => items.into_iter().for_each(|item| self.gather(item, beside, true)),
            Value::Object(fields) => self.gather_object(fields, beside, expected),
            other => self.problem = Some(not_understood("pull", &other)),
        }
    }

    fn gather_object(&mut self, mut fields: Object, beside: &Object, expected: bool) {
        let has = |name| json::field(&fields, name).is_some();
        let own_id = json::string(&fields, "task_run_id").or_else(|| json::string(&fields, "id"));
        let holder = HOLDERS.iter().copied().find(|name| json::field(&fields, name).is_some_and(holds_something));
        let is_task = match (&own_id, holder) {
            (Some(_), Some(holder)) => has("input") && holder != "task_run",
            (Some(_), None) => expected || ["task_run_id", "input", "task_type"].into_iter().any(has),
            (None, Some(_)) => false,
            (None, None) => expected && !fields.is_empty() && beside.contains_key("task_run_id"),
        };
        if is_task {
            return self.tasks.push(read_task(fields, beside));
        }
        let Some(holder) = holder else {
            if !says_no_task(&fields) {
                self.problem = Some(not_understood("pull", &fields.into()));
            }
            return;
        };
        let (mut beside, has_input) = (beside.clone(), has("input"));
        beside.extend(SHARED.iter().filter_map(|name| Some(((*name).to_owned(), json::take(&mut fields, name)?))));
        beside.retain(|name, value| name != "task_run_id" || json::as_string(value).is_some());
        let held = json::take(&mut fields, holder).unwrap_or_default();
        // A run may hold, or stand beside, the task that it is a run of. The run's id is the one that counts.
        if let Some(run_id) = own_id.filter(|_| expected) {
            beside.entry("task_run_id").or_insert(run_id.into());
        }
        for name in SHARED.iter().filter(|name| **name != "task_run_id") {
            if let Some(value) = json::object(&fields, "task").and_then(|task| json::field(task, name)) {
                beside.entry(*name).or_insert(value.clone());
            }
        }
        // Wherever the input stands, the fields beside it go with it.
        let own_task = json::object(&fields, "task").filter(|task| json::field(task, "input").is_some());
        let siblings = own_task.into_iter().chain(has_input.then_some(&fields)).flatten();
        for (name, value) in siblings.filter(|(name, _)| is_about_the_work(name)) {
            beside.entry(name).or_insert_with(|| value.clone());
        }
        self.gather(held, &beside, holder != "data");
    }
}

/// Neither an id, a part of the envelope, nor a word about the reply.
fn is_about_the_work(key: &str) -> bool {
    !SHARED.iter().chain(HOLDERS).chain(STATUS_KEYS).chain(&["id"]).any(|other| plain(other) == plain(key))
}

fn plain(key: &str) -> String {
    key.replace('_', "").to_ascii_lowercase()
}

fn holds_something(value: &Value) -> bool {
    value.as_object().is_some_and(|fields| !fields.is_empty())
        || value.as_array().is_some_and(|items| !items.is_empty())
}

fn says_no_task(fields: &Object) -> bool {
    let is_empty = |value: &Value| !holds_something(value) && json::as_string(value).is_none() && *value != true;
    let names_holder = |key: &str| HOLDERS.iter().chain(&["task_run_id"]).any(|holder| plain(holder) == plain(key));
    let mut holders = fields.iter().filter(|(key, _)| names_holder(key)).peekable();
    if holders.peek().is_some() {
        return holders.all(|(_, value)| is_empty(value));
    }
    fields
        .iter()
        .all(|(key, value)| is_empty(value) || (STATUS_KEYS.contains(&&*plain(key)) && !holds_something(value)))
}

fn read_task(mut fields: Object, beside: &Object) -> Task {
    for (name, value) in beside {
        let has_own = match name.as_str() {
            "task_run_id" => json::string(&fields, name).is_some(),
            _ => json::field(&fields, name).is_some(),
        };
        if !has_own {
            json::take(&mut fields, name);
            fields.insert(name.clone(), value.clone());
        }
    }
    let mut take_string = |name| json::take(&mut fields, name).as_ref().and_then(json::as_string);
    let id = take_string("task_run_id").or_else(|| take_string("id")).unwrap_or_default();
    let (task_type, conversation_id) = (take_string("task_type"), take_string("conversation_id"));
    let input = json::take(&mut fields, "input").unwrap_or_default();
    let context = json::take(&mut fields, "context").unwrap_or_default();
    let is_cut = |object: &Object| CUT_FLAGS.iter().any(|flag| json::flag(object, flag));
    Task {
        caller: None,
        parts: Vec::new(),
        id,
        task_type,
        conversation_id: conversation_id.or_else(|| json::string(context.as_object()?, "conversation_id")),
        context_cut: is_cut(&fields) || context.as_object().is_some_and(is_cut),
        input,
        context,
        other_fields: fields,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn only_task(reply: Value) -> Task {
        let mut pulled = read_pull(reply.clone());
        assert_eq!((pulled.tasks.len(), pulled.problem), (1, None), "{reply}");
        pulled.tasks.remove(0)
    }

    #[test]
    fn a_task_is_found_bare_in_a_list_and_under_each_key() {
        let task = json!({"task_run_id": "7", "task_type": "chat", "input": "hi", "conversation_id": "c"});
        let mut replies =
            vec![task.clone(), json!([task]), json!({"data": task}), json!({"task": null, "task_run": task})];
        for key in ["task_run", "taskRun", "task"] {
            replies.extend([json!({key: task}), json!({"ok": true, "data": {key: task}})]);
        }
        replies.extend(["task_runs", "taskRuns", "tasks", "items", "data"].map(|key| json!({key: [task], "total": 1})));
        for reply in replies {
            let Task { id, task_type, input, conversation_id, .. } = only_task(reply);
            assert_eq!(json!([id, task_type, input, conversation_id]), json!(["7", "chat", "hi", "c"]));
        }
    }

    #[test]
    fn the_fields_beside_the_input_are_kept_wherever_it_stands() {
        for reply in [
            json!({"task_run_id": 7, "input": "hi", "title": "周报"}),
            json!({"ok": true, "task_run": {"id": 7}, "input": "hi", "title": "周报"}),
            json!({"task_run": {"id": 7}, "task": {"id": 1, "input": "hi", "title": "周报"}, "trace": "x"}),
        ] {
            assert_eq!(Value::from(only_task(reply).other_fields), json!({"title": "周报"}));
        }
    }

    #[test]
    fn keys_may_be_camel_case_and_ids_numbers_or_plain_id() {
        let task = only_task(json!({"taskRunId": 7, "taskType": "chat", "conversationId": 8, "input": {}}));
        assert_eq!(
            (&*task.id, task.task_type.as_deref(), task.conversation_id.as_deref()),
            ("7", Some("chat"), Some("8"))
        );
        assert_eq!(only_task(json!({"id": 7, "input": "hi", "data": {"id": 9}})).id, "7");
        assert_eq!(only_task(json!({"id": "request-1", "task": {"id": 7}})).id, "7");
        assert_eq!(only_task(json!({"task_run_id": 7, "task": {"input": "hi"}})).id, "7");
    }

    #[test]
    fn a_runs_id_wins_over_that_of_its_task_and_the_input_is_found_in_either() {
        for reply in [
            json!({"task_run_id": "run", "task": {"id": "task", "input": "hi"}}),
            json!({"task_run": {"id": "run", "task": {"id": "task", "input": "hi"}}}),
            json!({"task_run": {"id": "run"}, "task": {"id": "task", "input": "hi"}}),
            json!({"id": "request", "task_run": {"id": "run"}, "input": "hi"}),
        ] {
            let task = only_task(reply.clone());
            assert_eq!((&*task.id, task.input), ("run", json!("hi")), "{reply}");
        }
    }

    #[test]
    fn the_context_may_stand_beside_the_task() {
        let task = only_task(json!({"task_run": {"id": 1, "context": null}, "context": {"conversation_id": "c"}}));
        assert_eq!((task.context, task.conversation_id), (json!({"conversation_id": "c"}), Some("c".into())));
    }

    #[test]
    fn a_cut_context_is_noticed_wherever_it_is_flagged() {
        assert!(only_task(json!({"task_run_id": 1, "context_truncated": true})).context_cut);
        assert!(only_task(json!({"task_run_id": 1, "context": {"contextDegraded": true}})).context_cut);
        assert!(only_task(json!({"task": {"id": 1}, "context_degraded": true})).context_cut);
        assert!(!only_task(json!({"task_run_id": 1, "context_truncated": false})).context_cut);
    }

    #[test]
    fn each_way_of_saying_no_task_is_an_empty_queue() {
        for reply in [
            json!(null),
            json!([]),
            json!({}),
            json!("no task"),
            json!({"data": null}),
            json!({"data": {}}),
            json!({"task_run": null, "server_time": 5}),
            json!({"data": {"items": []}}),
            json!({"taskRunId": null}),
            json!({"message": "No pending task"}),
            json!({"ok": true, "statusCode": 200, "error": null}),
        ] {
            let pulled = read_pull(reply.clone());
            assert!(pulled.tasks.is_empty() && pulled.problem.is_none(), "{reply}");
        }
    }

    #[test]
    fn any_other_reply_is_a_problem_that_names_keys_and_no_values() {
        for reply in [
            json!({"job": {"uuid": "hush"}}),
            json!({"task": {"job": "hush"}}),
            json!({"data": {"job": "hush"}}),
            json!({"message": {"job": "hush"}, "job": null}),
            json!({"task": "hush", "job": 1}),
        ] {
            let message = read_pull(reply).problem.unwrap().to_string();
            assert!(message.contains("job") && !message.contains("hush"), "{message}");
        }
    }

    #[test]
    fn every_task_of_a_list_runs_even_beside_an_unreadable_one() {
        let pulled = read_pull(json!({"tasks": [{"id": 1}, {"job": 2}, {"id": 3}]}));
        assert_eq!(pulled.tasks.iter().map(|task| &*task.id).collect::<Vec<_>>(), ["1", "3"]);
        assert!(pulled.problem.is_some());
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            any::<bool>().prop_map(Value::from),
            any::<u8>().prop_map(Value::from),
            ".{0,4}".prop_map(Value::from)
        ];
        leaf.prop_recursive(4, 32, 4, |inner| {
            let key = "id|task_run_id|task|tasks|data|input|context|message|x";
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((key, inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #[test]
        fn a_task_keeps_its_input_whatever_that_holds(input in any_json(), holder in "task_run|task|data") {
            let task = only_task(json!({holder: {"task_run_id": "t", "input": input}}));
            prop_assert_eq!((&*task.id, task.input), ("t", input));
        }

        #[test]
        fn no_reply_gives_a_task_without_an_id(reply in any_json()) {
            prop_assert!(read_pull(reply).tasks.iter().all(|task| !task.id.is_empty()));
        }
    }
}
