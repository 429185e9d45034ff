//! Keys in `settings.json` that are no setting: misspelt, or of a later release.

use a2a_base::json::{self, Object};
use a2a_base::{Problem, problem, text};

/// Of `strsim`'s likeness from 0 to 1: about one wrong letter in four.
const ALIKE: f64 = 0.75;

#[derive(Clone, Debug)]
pub(super) struct Stray {
    pub problem: Problem,
    /// The setting that was probably meant, if the file does not hold that too.
    pub stands_for: Option<String>,
}

pub(super) fn find(stored: &Object, known: &Object) -> Vec<Stray> {
    let mut rest = stored.clone();
    known.keys().for_each(|key| drop(json::take(&mut rest, key)));
    // JSON has no comments, so people write `_note` or `$schema`.
    let strays = rest.keys().filter(|key| !key.starts_with(|first: char| first.is_ascii_punctuation()));
    let describe = |key: &String| {
        let likeness = |name: &&String| strsim::normalized_damerau_levenshtein(&key.to_lowercase(), name);
        let nearest = known.keys().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
        let meant = nearest.filter(|name| likeness(name) >= ALIKE);
        let problem = problem!(Input, "setting_ignored", key = key).with_command("a2a-runtime config list");
        let next = meant.map_or(problem.next.clone(), |name| text!("setting_likely_meant", key = name));
        let stands_for = meant.filter(|name| json::field(stored, name).is_none()).cloned();
        Stray { problem: Problem { next, ..problem }, stands_for }
    };
    strays.map(describe).collect()
}
