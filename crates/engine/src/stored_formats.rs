//! What users stored with a release opens, whole, in every later one.

use std::path::{Path, PathBuf};

use a2a_base::{Home, Language};
use a2a_executor::{Access, rooms, sessions};
use serde_json::json;

use crate::actions::{history, tasks};
use crate::config::Settings;
use crate::config::profile::{Choice, Profile, Profiles};
use crate::config::token::Vault;
use crate::control::snapshot::AgentSnapshot;
use crate::store::journal::Stage;
use crate::store::{AgentDir, ledger};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures").join(name)
}

/// A copy, since opening a home may tidy it.
fn copy_of(name: &str) -> (tempfile::TempDir, Home, Profile) {
    let (original, copy) = (fixture(name), tempfile::tempdir().unwrap());
    for file in walkdir::WalkDir::new(&original).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        let path = copy.path().join(file.path().strip_prefix(&original).unwrap());
        a2a_base::disk::write_atomically(&path, &std::fs::read(file.path()).unwrap()).unwrap();
    }
    let home = Home::at(copy.path());
    let profile = Profiles::load(&home).unwrap().choose(&Choice::default()).unwrap().clone();
    (copy, home, profile)
}

fn format_1() -> (tempfile::TempDir, Home, Profile) {
    copy_of("format-1/home")
}

#[tokio::test]
async fn profiles_settings_and_the_token_file_of_format_1() {
    let (_copy, home, profile) = format_1();
    assert_eq!(
        (profile.name(), profile.api_base().unwrap().to_string()),
        ("研究助手".into(), "http://127.0.0.1:3000".into())
    );
    assert_eq!(Vault::open(&home).token_of(&profile).await.unwrap().expose(), "fixture-token-1");
    let mapping = profile.mapping().unwrap();
    assert_eq!(json!(mapping), json!(profile.executor_label()));
    assert_eq!((mapping.access, mapping.slots(), mapping.daily_cost_cap), (Some(Access::Workspace), 2, Some(9.5)));
    assert!(Profiles::load(&home).unwrap().get("helper/local").unwrap().is_local());

    let settings = Settings::load(&home).unwrap();
    assert_eq!((settings.heartbeat_seconds.get().as_secs(), settings.language.resolve()), (20, Language::En));
}

#[test]
fn the_journal_of_format_1() {
    let (_copy, home, profile) = format_1();
    let journal = AgentDir::of(&home, &profile).journal();
    let (entries, damaged) = journal.recover();
    let stages: Vec<&Stage> = entries.iter().map(|entry| &entry.stage).collect();
    let ([Stage::Finished(answered), Stage::Finished(refused), Stage::Started(checkpoint), Stage::Received], []) =
        (&stages[..], &damaged[..])
    else {
        panic!("{entries:?}");
    };

    let completion = answered.completion().unwrap();
    assert_eq!((completion.text.as_str(), completion.artifacts[0].0, answered.files.len()), ("写好了", "art_7", 3));
    let from_memory = String::from_utf8(answered.files[2].read().unwrap()).unwrap();
    assert_eq!((from_memory.as_str(), answered.usage.cost_usd), ("内存", Some(0.25)));
    assert!(refused.answer.is_some() && refused.failure.as_ref().unwrap().contains("422"));
    assert!(checkpoint.processes.is_some() && checkpoint.output_dir.is_some() && checkpoint.input_dir.is_some());
    assert_eq!((entries[3].task.input_text(), entries[3].task.conversation_id.as_deref()), ("你好".into(), Some("c2")));
    assert!(journal.has_completed("completed"));
}

#[test]
fn the_log_and_the_ledger_parts_of_journal_2() {
    let (_copy, home, profile) = copy_of("journal-2/home");
    assert_eq!(AgentSnapshot::read(&home, &profile).awaiting_delivery, 4);

    // The second time, it reads what the first has made of the log.
    for journal in [(); 2].map(|()| AgentDir::of(&home, &profile).journal()) {
        let (entries, damaged) = journal.recover();
        let stages: Vec<&Stage> = entries.iter().map(|entry| &entry.stage).collect();
        let ([Stage::Finished(report), Stage::Started(_), Stage::Received, Stage::Received], []) =
            (&stages[..], &damaged[..])
        else {
            panic!("{entries:?}");
        };
        assert_eq!((report.answer.as_ref().unwrap().text.as_str(), report.maybe_delivered), ("写好了", true));
        assert_eq!((entries[2].task.input_text(), entries[3].task.input_text()), ("你好".into(), "长".repeat(6000)));
        assert!(journal.has_completed("completed") && !journal.has_completed("finished"));
    }
    let records = ledger::tail(&home, "ag_1", 100).unwrap().unwrap();
    assert_eq!((records.len(), &records[0]["event"]), (10, &json!("runtime_started")));
}

#[test]
fn the_ledger_of_format_1() {
    let (_copy, home, _) = format_1();
    assert_eq!(ledger::tail(&home, "ag_1", 100).unwrap().unwrap().len(), 14);
    let query = history::Query { agent_ids: vec!["ag_1".into()], search: "completed".into(), outcome: None };
    let row = &history::page(&home, &query, None, 10).unwrap().rows[0];
    assert_eq!((&*row.summary, row.artifact_ids.len(), row.cost_usd), ("写好了", 2, Some(0.25)));
}

#[test]
fn sessions_the_pause_refused_results_and_the_status_of_format_1() {
    let (_copy, home, profile) = format_1();
    let conversations: Vec<_> =
        sessions::list(&home).into_iter().map(|session| session.owner.unwrap().conversation_id).collect();
    assert_eq!(conversations, ["c2", "c1"]);

    let stopped = AgentSnapshot::read(&home, &profile);
    assert_eq!((stopped.paused, stopped.awaiting_delivery, &*stopped.undelivered[0].task_run_id), (true, 4, "refused"));
    assert!(
        stopped.undelivered[0].path.starts_with(home.root()) && stopped.undelivered[0].path.join("answer.md").exists()
    );

    let _lock = crate::control::lock::acquire(&AgentDir::of(&home, &profile)).unwrap().unwrap();
    let running = AgentSnapshot::read(&home, &profile);
    assert_eq!((running.running_tasks.len(), &*running.holder.unwrap().program), (2, "a2a-runtime"));
}

#[tokio::test]
async fn the_mapping_secrets_and_journal_of_agent2agent_1() {
    let (_copy, home, profile) = copy_of("agent2agent-1/home");
    let (mapping, settings) = (profile.mapping().unwrap(), Settings::load(&home).unwrap());
    assert_eq!(json!(mapping), json!(profile.executor_label()));
    assert!(crate::config::share::is_chosen(&settings, &profile) && settings.share_max_turns.get() == 9);
    let mut secrets = Vec::new();
    for reference in profile.secret_refs() {
        secrets.push(Vault::open(&home).load(&reference).await.unwrap().unwrap().expose().to_owned());
    }
    assert_eq!(secrets, ["fixture-remote-token", "fixture-push-secret"]);

    let entry = AgentDir::of(&home, &profile).journal().recover().0.remove(0);
    let Stage::Started(checkpoint) = &entry.stage else { panic!("{entry:?}") };
    assert!(crate::config::executors::build(&home, &mapping).unwrap().resuming(checkpoint).is_some());
    assert_eq!(entry.task.caller.unwrap().peer.as_deref(), Some("笔记本"));
}

#[test]
fn the_transcript_and_the_room_of_rooms_1() {
    let (_copy, home, profile) = copy_of("rooms-1/home");
    let (mapping, settings) = (profile.mapping().unwrap(), Settings::load(&home).unwrap());
    assert_eq!(json!(mapping), json!(profile.executor_label()));
    assert_eq!((&json!(mapping)["isolation"], &json!(settings)["proxy"]), (&json!("folder"), &json!("none")));

    let task = tasks::find(&home, &["desk".into()], "b262").unwrap();
    let entries = json!(tasks::Transcript::open(&home, &task).unwrap().1);
    let types: Vec<_> = entries.as_array().unwrap().iter().map(|entry| entry["type"].as_str().unwrap()).collect();
    assert_eq!(types, ["request", "started", "call", "result", "report", "end"]);
    assert_eq!(std::fs::read(entries[0]["files"][0]["path"].as_str().unwrap()).unwrap(), b"a,1");
    assert_eq!(entries[2]["arguments"]["file_path"], "draft.txt");
    assert_eq!((&entries[4]["answer"]["text"], &entries[5]["delivered"]), (&json!("写好了"), &json!(["报价.txt"])));

    let room = rooms::find(&home, &task.task_run_id).unwrap();
    assert_eq!(std::fs::read_to_string(room.folder.join("files/draft.txt")).unwrap(), "草稿\n");
    let session = sessions::list(&home).remove(0);
    assert_eq!((session.key, session.session_id.as_deref()), (room.key, Some("s1")));
}
