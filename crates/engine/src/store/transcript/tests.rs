use std::fs;

use a2a_base::task::Task;
use a2a_base::{Home, text};
use a2a_executor::{Deed, Detail};
use a2a_redact::Redactor;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Content, Entry, Place, Reading, Steps, begin};

fn begun() -> (TempDir, Place) {
    let folder = tempfile::tempdir().unwrap();
    let place = Place::of(&Home::at(folder.path()), "ag", "t1");
    begin(&place, &Task { id: "t1".into(), input: "hi".into(), ..Task::default() }, Timestamp::UNIX_EPOCH).unwrap();
    (folder, place)
}

/// Tells `deeds` as one process would that sees a run's events from their start.
fn tell(place: &Place, deeds: impl IntoIterator<Item = Deed>) {
    let mut steps = Steps::new(place.clone());
    for (deed, number) in deeds.into_iter().zip(0..) {
        let at = Timestamp::UNIX_EPOCH + SignedDuration::from_secs(number);
        let detail: Detail = serde_json::from_value(json!({"number": number, "at": at, "deed": deed})).unwrap();
        steps.add(&detail, &Redactor::default()).unwrap();
    }
}

fn entries(place: &Place) -> Vec<Entry> {
    Reading::of_attempts(place).unwrap().iter_mut().flat_map(|attempt| attempt.read_on().unwrap().unwrap()).collect()
}

fn texts(entries: &[Entry]) -> Vec<Value> {
    entries.iter().map(|entry| json!(entry)["text"].take()).collect()
}

#[test]
fn a_run_told_again_adds_only_what_is_new_or_was_torn() {
    let (_folder, place) = begun();
    tell(&place, ["a", "a", "b"].map(Deed::said));
    let written = fs::read(place.steps()).unwrap();
    fs::write(place.steps(), &written[..written.len() - 9]).unwrap();
    let mut reading = Reading::of_attempts(&place).unwrap().remove(0);
    assert_eq!(texts(&reading.read_on().unwrap().unwrap()), ["hi", "a", "a"]);

    tell(&place, ["a", "a", "b", "c"].map(Deed::said));

    assert_eq!(texts(&reading.read_on().unwrap().unwrap()), ["b", "c"]);
    let times: Vec<_> = entries(&place).iter().map(|entry| entry.at.as_second()).collect();
    assert_eq!(times, [0, 0, 1, 2, 3]);
}

#[test]
fn steps_turn_brief_and_then_end_and_the_transcript_says_both() {
    let (_folder, place) = begun();
    let long = "word ".repeat(6000);
    let arguments: Value = (0..16).map(|number| (number.to_string(), Value::from(&long[..500]))).collect();
    let calls = std::iter::repeat_n(Deed::called("c", "tool", &arguments), 3000);
    tell(&place, std::iter::repeat_n(Deed::said(&long), 290).chain(calls));

    let entries = entries(&place);
    let notes = entries.iter().filter(|entry| matches!(entry.content, Content::Note { .. })).cloned();
    let said = [text!("transcript_brief", mib = 8), text!("transcript_full", mib = 16)];
    assert_eq!(texts(&notes.collect::<Vec<_>>()), said.map(|note| note.to_string()));
    let last_call = json!(entries[entries.len() - 2]);
    assert_eq!((&last_call["arguments"]["0"], &last_call["cut_from"]["0"]), (&json!(long[..200]), &json!(500)));
    assert!(place.steps().metadata().unwrap().len() < (16 << 20) + 8192);
}

#[test]
fn a_question_and_its_answer_are_kept_and_an_argument_named_as_a_secret_is_not() {
    let (_folder, place) = begun();
    let asked = Deed::asked("q", "Bash", &json!({"command": "ls", "password": "hunter2"}));
    tell(&place, [asked, Deed::decided("q", false, a2a_base::Text::verbatim("no answer"))]);

    let entries = json!(entries(&place));
    assert_eq!(entries[1]["arguments"], json!({"command": "ls", "password": "[REDACTED]"}));
    assert_eq!((&entries[2]["id"], &entries[2]["is_allowed"]), (&entries[1]["id"], &json!(false)));
}

#[test]
fn the_last_three_attempts_are_kept_and_a_reader_stays_with_its_own() {
    let (_folder, place) = begun();
    let again =
        |input: &str| begin(&place, &Task { input: input.into(), ..Task::default() }, Timestamp::now()).unwrap();
    let mut first = Reading::of_attempts(&place).unwrap().remove(0);
    tell(&place, [Deed::said("a")]);
    again("two");
    tell(&place, [Deed::said("b")]);
    assert_eq!(texts(&first.read_on().unwrap().unwrap()), ["hi", "a"]);

    ["three", "four"].into_iter().for_each(again);

    assert_eq!(texts(&entries(&place)), ["two", "b", "three", "four"]);
    assert_eq!(first.read_on(), Ok(None));
}

#[test]
fn an_unknown_entry_is_passed_over_and_a_later_format_is_named() {
    let (_folder, place) = begun();
    let written = fs::read_to_string(place.main()).unwrap() + r#"{"at":"2030-01-01T00:00:00Z","type":"later"}"# + "\n";
    fs::write(place.main(), &written).unwrap();
    assert_eq!(texts(&entries(&place)), ["hi"]);

    fs::write(place.main(), written.replace(r#""format":1"#, r#""format":2"#)).unwrap();
    assert!(Reading::of_attempts(&place).err().unwrap().is("transcript_of_later_release"));
}
