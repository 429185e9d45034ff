use std::time::Duration;

use a2a_engine::tasks::{Entry, State, Task, Transcript};
use a2a_engine::{Home, Problem, problem, text};
use serde::Serialize;

use super::words::Words;
use crate::commands::context::Format;
use crate::output;

const PAUSE: Duration = Duration::from_millis(250);
/// A restart takes less than this many pauses.
const MOST_PAUSES_UNATTENDED: u32 = 60;

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    task: &'a Task,
    state: State,
    entries: &'a [Entry],
}

pub fn once(home: &Home, task: &Task, format: &Format) -> Result<(), Problem> {
    let (transcript, entries) = Transcript::open(home, task)?;
    if format.json {
        output::data(&Shown { task, state: transcript.state(), entries: &entries });
        return Ok(());
    }
    Words::new(task).print(&entries);
    say_how_it_stands(&transcript);
    if !transcript.state().has_ended() && !transcript.is_attended() {
        output::warn(&unattended());
    }
    Ok(())
}

pub fn follow(home: &Home, task: &Task, format: &Format) -> Result<(), Problem> {
    let (mut transcript, mut entries) = Transcript::open(home, task)?;
    let (mut words, mut pauses_unattended) = (Words::new(task), 0);
    loop {
        if format.json {
            entries.iter().for_each(output::data_line)
        } else {
            words.print(&entries)
        }
        if transcript.state().has_ended() {
            say_how_it_stands(&transcript);
            return Ok(());
        }
        pauses_unattended = if transcript.is_attended() { 0 } else { pauses_unattended + 1 };
        if pauses_unattended > MOST_PAUSES_UNATTENDED {
            return Err(unattended());
        }
        std::thread::sleep(PAUSE);
        entries = transcript.read_on()?;
    }
}

fn say_how_it_stands(transcript: &Transcript) {
    output::note(match transcript.state() {
        State::Waiting => text!("task_is_waiting"),
        State::Running => text!("task_is_running"),
        State::Delivering => text!("task_is_delivering"),
        State::Unknown => text!("transcript_stops_here"),
        _ => return,
    });
}

fn unattended() -> Problem {
    problem!(Process, "task_unattended").with_command("a2a-runtime start")
}
