//! A run's questions as other processes meet them. The event file says which are open, and which answer counted, so
//! neither needs a runtime.

use std::time::Duration;

use a2a_base::{Problem, disk, problem};
use tokio::time::{Instant, sleep};

use super::answer_file::AnswerFile;
use super::event_file::{Line, Reader};
use super::run_folder::RunFolder;
use crate::contract::{Decision, Question, RunEvent};
use crate::process::is_part_of_a_task;

const READ_EVERY: Duration = Duration::from_millis(50);
/// A supervisor looks for answers every second.
const PATIENCE: Duration = Duration::from_secs(30);

/// The oldest first.
pub fn open_questions(folder: &RunFolder) -> Vec<Question> {
    let (mut events, mut open) = (Reader::new(folder.events_file()), Vec::new());
    while let Ok(Some(line)) = events.next_line() {
        match line {
            Line::Event { event: RunEvent::Asked(question), .. } => open.push(*question),
            Line::Event { event: RunEvent::Settled { question, .. }, .. } => open.retain(|open| open.id != question),
            Line::Ending(_) => open.clear(),
            _ => {}
        }
    }
    if folder.has_supervisor() { open } else { Vec::new() }
}

/// Returns once the run has taken this answer. An error means that it has not.
pub async fn answer(folder: &RunFolder, question: &str, decision: Decision) -> Result<(), Problem> {
    let refused = || problem!(Input, "answer_from_a_task");
    if is_part_of_a_task(std::process::id()) {
        return Err(refused());
    }
    let too_late = || problem!(Input, "answer_too_late", id = question).with_command("a2a-runtime approvals list");
    let (mut events, began) = (Reader::new(folder.events_file()), Instant::now());
    let file = AnswerFile::write(folder, question, decision)
        .map_err(|error| if folder.exists() { disk::unwritable(folder.path(), &error) } else { too_late() })?;
    loop {
        // Before the reading, so that its last line cannot be missed.
        let (is_alive, is_thrown_out) = (folder.has_supervisor(), file.is_gone());
        while let Ok(Some(line)) = events.next_line() {
            if let Line::Event { event: RunEvent::Settled { question: settled, receipt }, .. } = line
                && settled == question
            {
                return receipt.filter(|receipt| *receipt == file.receipt).map(drop).ok_or_else(too_late);
            }
        }
        if !is_alive || !folder.exists() {
            return Err(too_late());
        }
        if is_thrown_out {
            return Err(refused());
        }
        if began.elapsed() > PATIENCE {
            return Err(problem!(Process, "answer_not_taken", waited = PATIENCE));
        }
        sleep(READ_EVERY).await;
    }
}
