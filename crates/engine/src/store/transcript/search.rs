//! Finds transcripts by their words, or by the start of an id.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use regex::bytes::RegexBuilder;

use super::place::Place;
use super::read::Outline;

/// The ids of the tasks whose request, answer, failure, file names or requester hold `words`, in any case.
pub fn search(folder: &Path, words: &str) -> HashSet<String> {
    let as_stored = serde_json::json!(words).to_string();
    // Spares parsing nearly all that do not match.
    let raw = RegexBuilder::new(&regex::escape(&as_stored[1..as_stored.len() - 1])).case_insensitive(true).build().ok();
    let files = Place::all_in(folder).filter_map(|place| fs::read(place.main()).ok());
    let outlines =
        files.filter(|file| raw.as_ref().is_none_or(|raw| raw.is_match(file))).filter_map(|file| Outline::of(&file));
    let words = words.to_lowercase();
    outlines.filter(|outline| holds(outline, &words)).map(|outline| outline.task_run_id).collect()
}

pub fn ids_beginning_with(folder: &Path, start: &str) -> Vec<String> {
    let ids = Place::all_in(folder).filter_map(|place| match place.name().contains('+') {
        true => Some(place.header().ok()??.task_run_id),
        false => Some(place.name().to_owned()),
    });
    ids.filter(|id| id.starts_with(start)).collect()
}

fn holds(Outline { request, report, .. }: &Outline, words: &str) -> bool {
    let has = |text: &String| text.to_lowercase().contains(words);
    let in_request = request.as_ref().is_some_and(|request| {
        let names = request.files.iter().map(|file| &file.name);
        names.chain(&request.requester).chain([&request.words.text]).any(has)
    });
    in_request
        || report.as_ref().is_some_and(|report| {
            let names = report.files.iter().map(|file| &file.name);
            names.chain(&report.failure).chain(report.answer.as_ref().map(|answer| &answer.text)).any(has)
                || report.parts.iter().any(|part| has(&part.to_string()))
        })
}
