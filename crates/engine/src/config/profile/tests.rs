use a2a_base::{Home, Problem};
use a2a_executor::Mapping;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::config::secrets::set_executor;

struct Stored {
    home: Home,
    _folder: tempfile::TempDir,
}

impl Stored {
    fn new(content: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path());
        std::fs::write(home.profiles_file(), content.to_string()).unwrap();
        Self { home, _folder: folder }
    }

    fn json(&self) -> Value {
        serde_json::from_slice(&std::fs::read(self.home.profiles_file()).unwrap()).unwrap()
    }

    fn choose(&self, choice: Choice) -> Result<Profile, Problem> {
        Profiles::load(&self.home)?.choose(&choice).cloned()
    }

    fn only(&self) -> Profile {
        self.choose(Choice::default()).unwrap()
    }

    fn pair(&self, agent: &str, runtime: &str) -> Vec<Profile> {
        let fields = official(agent, runtime).as_object().unwrap().clone();
        add_runtime(&self.home, &format!("{agent}/{runtime}"), fields).unwrap().1
    }
}

fn official(agent: &str, runtime: &str) -> Value {
    json!({"agent_id": agent, "runtime_id": runtime, "api_base": "https://api.example/", "runtime_token": format!("secret-of-{runtime}")})
}

fn with(mut profile: Value, more: Value) -> Value {
    profile.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    profile
}

fn layouts(profile: &Value) -> [Value; 3] {
    [json!({"profiles": {"ag/rt": profile}}), json!({"profiles": [profile]}), profile.clone()]
}

fn mapping_of(more: Value) -> Result<Mapping, Problem> {
    Stored::new(with(official("ag", "rt"), more)).only().mapping()
}

#[test]
fn a_profile_reads_the_same_from_a_map_a_list_and_a_flat_file() {
    let camel_case =
        json!({"agentId": "ag", "runtimeId": "rt", "apiBase": "https://api.example", "runtimeToken": "secret-of-rt"});
    let ids_in_key =
        json!({"profiles": {"ag/rt": {"api_base": "https://api.example", "runtime_token": "secret-of-rt"}}});
    for layout in layouts(&official("ag", "rt")).into_iter().chain([camel_case, ids_in_key]) {
        let profile = Stored::new(layout).only();
        assert_eq!((&*profile.key, &*profile.agent_id, &*profile.runtime_id), ("ag/rt", "ag", "rt"));
        assert_eq!(profile.api_base().unwrap().as_str(), "https://api.example");
        assert_eq!(profile.inline_token.as_ref().unwrap().expose(), "secret-of-rt");
        assert!(!format!("{profile:?}").contains("secret-of"));
    }
}

#[test]
fn the_choice_is_the_named_profile_else_the_active_else_the_only_one_and_never_a_guess() {
    let stored = Stored::new(json!({"profiles": [official("a", "1"), official("b", "2"), official("b", "3")]}));
    let agent = |id: &str| Choice { agent_id: Some(id.into()), profile: None };
    assert!(stored.choose(Choice::default()).unwrap_err().is("profile_ambiguous"));
    assert!(stored.choose(agent("b")).unwrap_err().is("profile_ambiguous"));
    assert!(stored.choose(Choice::key("c/4")).unwrap_err().is("profile_not_found"));
    assert_eq!(stored.choose(agent("a")).unwrap().key, "a/1");

    set_active(&stored.home, "b/2").unwrap();
    assert_eq!(stored.only().key, "b/2");
    assert_eq!(stored.choose(agent("b")).unwrap().key, "b/2");
    assert_eq!(stored.choose(Choice::key("b/3")).unwrap().key, "b/3");
    let profiles = Profiles::load(&stored.home).unwrap();
    assert_eq!(profiles.one_per_agent().iter().map(|profile| &*profile.key).collect::<Vec<_>>(), ["a/1", "b/2"]);
}

#[test]
fn an_entry_without_ids_is_reported_and_stops_no_other() {
    let stored = Stored::new(json!({"profiles": {"odd": {"note": 1}, "a/1": official("a", "1")}}));
    assert_eq!(stored.only().key, "a/1");
    assert!(Profiles::load(&stored.home).unwrap().unusable[0].is("profile_incomplete"));
}

#[test]
fn the_endpoint_wins_then_a_built_in_executor_then_the_official_default() {
    let (claude, endpoint) = (json!({"type": "Claude-CLI", "cwd": "/w"}), "http://127.0.0.1:1/run-task");
    let adapter = mapping_of(json!({"local_executor": claude, "local_agent_endpoint": endpoint}));
    assert_eq!(adapter.unwrap(), Mapping::adapter(endpoint));
    assert_eq!(mapping_of(json!({"local_executor": claude, "local_agent_endpoint": ""})).unwrap().kind, "claude_cli");
    assert_eq!(
        mapping_of(json!({"local_executor": {"type": "cursor", "args": 1}})).unwrap(),
        Mapping::adapter(DEFAULT_ADAPTER)
    );
    assert_eq!(mapping_of(json!({})).unwrap(), Mapping::adapter(DEFAULT_ADAPTER));
    assert!(mapping_of(json!({"executor_pending": true})).unwrap_err().is("executor_not_chosen"));
}

#[test]
fn cursor_runs_here_if_it_has_a_folder_and_no_adapter_is_named() {
    let (cursor, url) = (json!({"type": "Cursor", "cwd": "/w"}), "http://127.0.0.1:1/run-task");
    assert_eq!(mapping_of(json!({"local_executor": cursor})).unwrap().kind, "cursor");
    let with_endpoint = json!({"local_executor": cursor, "local_agent_endpoint": url});
    assert_eq!(mapping_of(with_endpoint).unwrap(), Mapping::adapter(url));
    for label in [json!("cursor"), with(cursor, json!({"url": url}))] {
        assert_eq!(mapping_of(json!({"local_executor": label})).unwrap(), Mapping::adapter(DEFAULT_ADAPTER));
    }
}

#[test]
fn choosing_a_built_in_executor_removes_the_endpoint_and_keeps_unknown_fields() {
    let before = json!({"local_agent_endpoint": "http://localhost:1", "local_executor": {"type": "cursor", "ref": "r", "note": 1}});
    let stored = Stored::new(with(official("ag", "rt"), before));
    let workspace = tempfile::tempdir().unwrap();
    let cwd = workspace.path().to_str().unwrap();

    set_executor(
        &stored.home,
        "ag/rt",
        &Mapping { kind: "claude_cli".into(), cwd: Some(cwd.into()), ..Mapping::default() },
    )
    .unwrap();

    assert_eq!(stored.json()["local_executor"], json!({"type": "claude_cli", "cwd": cwd, "note": 1}));
    assert_eq!(stored.json().get("local_agent_endpoint"), None);
}

#[test]
fn pairing_again_replaces_the_runtime_and_keeps_the_rest() {
    let kept = json!({"local_executor": {"type": "cursor"}, "note": [1]});
    for layout in layouts(&with(official("ag", "rt"), kept)) {
        let stored = Stored::new(layout);

        assert_eq!(stored.pair("ag", "new")[0].key, "ag/rt");

        let profile = stored.only();
        assert_eq!((&*profile.key, &profile.fields["note"]), ("ag/new", &json!([1])));
        assert_eq!(profile.executor_label().unwrap()["type"], "cursor");
        assert!(!stored.json().to_string().contains("secret-of-rt"));
    }
}

#[test]
fn the_same_agent_id_on_another_platform_is_another_agent() {
    let stored = Stored::new(with(official("ag", "rt"), json!({"api_base": "http://127.0.0.1:3000"})));
    assert_eq!(stored.pair("ag", "new"), []);
    assert_eq!(Profiles::load(&stored.home).unwrap().one_per_agent().len(), 2);
}

#[test]
fn a_copy_of_the_token_at_the_top_level_goes_with_its_original() {
    let stored = Stored::new(with(official("ag", "rt"), json!({"profiles": [official("ag", "rt")]})));
    edit_fields(&stored.home, "ag/rt", |fields| fields.remove("runtime_token")).unwrap();
    assert!(!stored.json().to_string().contains("secret-of-rt"));
}

#[tokio::test]
async fn a_token_that_was_moved_out_does_not_follow_an_edited_api_base() {
    let stored = Stored::new(official("ag", "rt"));
    crate::config::token::move_token(&stored.home, &stored.only(), crate::config::token::TokenStore::File)
        .await
        .unwrap();
    assert!(stored.only().api_base().is_ok());

    edit_fields(&stored.home, "ag/rt", |fields| fields["api_base"] = json!("https://api.other.example")).unwrap();
    assert!(stored.only().api_base().unwrap_err().is("other_origin"));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn unknown_fields_survive_edits_in_every_layout(
        unknown in prop::collection::btree_map("x_.{0,6}", prop_oneof![any::<String>().prop_map(Value::from), any::<i64>().prop_map(|n| json!([{"n": n}]))], 0..4),
        layout in 0..3usize,
    ) {
        let profile = with(official("ag", "rt"), with(json!(unknown), json!({"local_executor": {"type": "cursor", "deep": unknown}})));
        let stored = Stored::new(layouts(&profile)[layout].clone());
        let before = stored.only();

        set_executor(&stored.home, "ag/rt", &Mapping::adapter("http://localhost:1/run-task")).unwrap();
        stored.pair("other", "1");

        let mut after = stored.choose(Choice::key("ag/rt")).unwrap();
        prop_assert!(after.fields.remove("local_agent_endpoint").is_some());
        prop_assert_eq!(after, before);
    }
}
