//! One attempt at a task, held open for a page that follows it.

use std::ops::ControlFlow;

use a2a_base::{Home, Problem, problem};
use jiff::Timestamp;

use super::steps::Folded;
use super::{Attempt, Overview, State, Steps, Task, Transcript};
use crate::actions::history::{self, Beyond, Row, TaskOutcome};
use crate::store::transcript::{self, Content, Entry, Reading};

pub struct OpenTask {
    home: Home,
    task: Task,
    at: Option<Timestamp>,
    overview: Overview,
    steps: Folded,
    /// Set while this attempt's transcript may grow.
    growing: Option<Transcript>,
    /// The number of the latest attempt that had a transcript when this was opened.
    latest: Option<u32>,
    /// How far the ledger has been searched for this attempt's end. `None` once that has been found.
    searched_to: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    pub overview: bool,
    pub steps: bool,
}

impl OpenTask {
    /// The attempt that ended, or was under way, `at` that time; or else the latest. One that has no transcript is told
    /// from the ledger.
    pub fn open(home: &Home, task: &Task, at: Option<Timestamp>) -> Result<Self, Problem> {
        let (overview, steps, latest) = (Overview::empty(), Folded::default(), latest_attempt(home, task)?);
        let mut open = Self {
            home: home.clone(),
            task: task.clone(),
            at,
            overview,
            steps,
            growing: None,
            latest,
            searched_to: Some(0),
        };
        if latest.is_some() {
            let (transcript, entries) = Transcript::open(home, task)?;
            open.take_own_attempt(transcript, entries);
        }
        let is_in_ledger = open.look_in_ledger()?;
        if !is_in_ledger && open.overview.request.is_none() && open.has_ended() {
            return Err(problem!(Input, "task_not_kept", task = task.task_run_id));
        }
        Ok(open)
    }

    pub fn overview(&self) -> &Overview {
        &self.overview
    }

    /// The page that begins `from` that place, or else the last.
    pub fn steps(&self, from: Option<usize>) -> Steps {
        self.steps.page(from)
    }

    /// Even then the task may be handed out again, or forgotten.
    pub fn has_ended(&self) -> bool {
        self.overview.state.has_ended()
    }

    /// Takes in what has happened since the last call.
    pub fn catch_up(&mut self) -> Result<Changes, Problem> {
        if latest_attempt(&self.home, &self.task)? != self.latest {
            *self = Self::open(&self.home, &self.task, self.at)?;
            return Ok(Changes { overview: true, steps: true });
        }
        let (before, mut changes) = ((self.overview.state, self.searched_to.is_none()), Changes::default());
        if let Some(mut transcript) = self.growing.take() {
            let entries = transcript.read_on()?;
            changes = Changes { steps: !entries.is_empty(), overview: self.take(entries) };
            self.follow(transcript);
        }
        self.look_in_ledger()?;
        changes.overview |= before != (self.overview.state, self.searched_to.is_none());
        Ok(changes)
    }

    fn take_own_attempt(&mut self, transcript: Transcript, entries: Vec<Entry>) {
        let beginnings = entries.iter().enumerate().filter_map(|(place, entry)| match &entry.content {
            Content::Request(request) => Some((place, request.attempt, entry.at)),
            _ => None,
        });
        let beginnings: Vec<_> = beginnings.collect();
        let own = beginnings.iter().rposition(|(.., began)| self.at.is_none_or(|at| *began < at));
        let following = |index: usize| beginnings.get(index + 1);
        let attempts = beginnings.iter().enumerate().map(|(index, (_, number, _))| Attempt {
            number: *number,
            at: following(index).map(|(.., began)| *began),
            is_open: own == Some(index),
        });
        self.overview.attempts = attempts.collect();
        let Some(own) = own else { return };
        let end = following(own).map_or(entries.len(), |(place, ..)| *place);
        self.take(entries.into_iter().take(end).skip(beginnings[own].0));
        if following(own).is_none() {
            self.follow(transcript);
        }
    }

    /// Tells whether any of them was more than a step.
    fn take(&mut self, entries: impl IntoIterator<Item = Entry>) -> bool {
        let mut is_more = false;
        for entry in entries {
            self.steps.drop_repeat_of(&entry.content);
            match self.overview.take(entry) {
                Some(step) => self.steps.add(step),
                None => is_more = true,
            }
        }
        is_more
    }

    fn follow(&mut self, transcript: Transcript) {
        self.overview.state = transcript.state();
        self.growing = (!self.has_ended()).then_some(transcript);
    }

    /// Tells whether it has found a row of this attempt.
    fn look_in_ledger(&mut self) -> Result<bool, Problem> {
        let Some(after) = self.searched_to.filter(|_| self.growing.is_none()) else { return Ok(false) };
        let Task { agent_id, task_run_id } = &self.task;
        // Asked first: a task that has left the journal has its end in the ledger.
        let is_in_flight = self.at.is_none() && transcript::is_in_flight(&self.home, &self.task.place(&self.home));
        let end = history::end_of(&self.home, agent_id);
        let is_ours = |row: &Row| row.task_run_id == *task_run_id && self.at.is_none_or(|at| row.at <= Some(at));
        let first = |row| if is_ours(&row) { ControlFlow::Break(row) } else { ControlFlow::Continue(()) };
        let row = history::visit_rows(
            &self.home,
            (agent_id, end),
            task_run_id,
            Beyond { after, ..Beyond::default() },
            first,
        )?;
        let (is_found, is_over) =
            (row.is_some(), row.as_ref().is_some_and(|row| row.outcome != TaskOutcome::Unfinished));
        self.searched_to = (!is_over).then_some(end);
        if self.overview.ended_at.is_none() {
            self.overview.state = if is_in_flight { State::Running } else { State::Unknown };
        }
        row.into_iter().for_each(|row| self.overview.complete_from(row));
        Ok(is_found)
    }
}

fn latest_attempt(home: &Home, task: &Task) -> Result<Option<u32>, Problem> {
    Ok(Reading::of_attempts(&task.place(home))?.last().map(Reading::attempt))
}
