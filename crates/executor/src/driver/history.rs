//! What a turn has of its conversation's earlier turns, and how it goes on when those cannot be used.

use a2a_base::{Home, Problem, Text, disk, text};
use jiff::Timestamp;

use crate::contract::{Answer, refusal};
use crate::isolation::Place;
use crate::sessions::{self, Gap, Owner, Recap, Thread};

#[derive(Default)]
pub struct History {
    /// The session to continue.
    pub resume: Option<Thread>,
    pub(super) gap: Option<Gap>,
    pub(super) recap: Recap,
    /// The conversation's room was swept, and the files that it remembers went with it.
    pub(super) has_lost_files: bool,
    has_room: bool,
    /// When this task began.
    began: Option<Timestamp>,
    in_sandbox: bool,
    in_other_home: Option<Box<Thread>>,
    /// The record as the task found it.
    found: Option<Thread>,
    /// `None` outside a conversation.
    place: Option<(Home, Owner)>,
}

impl History {
    pub(super) fn load(home: &Home, owner: Option<Owner>) -> Result<Self, Problem> {
        let Some(owner) = owner else { return Ok(Self::default()) };
        let found = sessions::load(home, &owner)?;
        let (gap, recap) = match &found {
            Some(thread) if thread.is_closed && !thread.recap.is_empty() => (Some(Gap::Closed), thread.recap.clone()),
            Some(thread) => (thread.gap, thread.recap.clone()),
            None => (sessions::was_dropped(home, &owner).then_some(Gap::Dropped), Recap::default()),
        };
        let resume = found.clone().filter(|thread| !thread.is_closed);
        Ok(Self { resume, gap, recap, found, place: Some((home.clone(), owner)), ..Self::default() })
    }

    pub(super) fn in_place(self, place: &Place) -> Self {
        let has_lost_files = place.is_new && self.found.as_ref().is_some_and(|thread| thread.has_room);
        Self { has_lost_files, has_room: place.room().is_some(), began: Some(Timestamp::now()), ..self }
    }

    /// A sandbox has a home of its own, and so a session of its own. The other is kept for when the mode changes back.
    pub(super) fn at_home(mut self, in_sandbox: bool) -> Self {
        self.in_other_home = self.resume.as_mut().and_then(|latest| latest.in_other_home.take());
        if let Some(left) = self.resume.take_if(|latest| latest.in_sandbox != in_sandbox) {
            let left = Box::new(Thread { recap: Recap::default(), gap: None, ..left });
            self.resume = self.in_other_home.replace(left).map(|own| *own);
            self.gap = Some(Gap::Moved);
        }
        Self { in_sandbox, ..self }
    }

    /// Why the session that this turn starts, or comes back to, lacks earlier turns.
    pub(super) fn fresh_gap(&self) -> Option<Gap> {
        self.gap.filter(|gap| self.resume.is_none() || *gap == Gap::Moved)
    }

    /// Whether the prompt must stand in for earlier turns.
    pub(super) fn needs_recap(&self) -> bool {
        matches!(self.fresh_gap(), Some(Gap::Recapped | Gap::Closed | Gap::Moved))
    }

    pub(super) fn lose(&mut self) {
        (self.resume, self.gap) = (None, self.gap.filter(|gap| *gap == Gap::Moved).or(Some(Gap::Lost)));
    }

    /// Gives up the session for a recap, and then the recap too. Returns whether anything was left to give up.
    pub(super) fn shed(&mut self) -> bool {
        let had_session = self.resume.take().is_some();
        if !had_session && !self.needs_recap() {
            return false;
        }
        if !had_session {
            self.recap = Recap::default();
        }
        self.gap = Some(if self.recap.is_empty() { Gap::Refused } else { Gap::Recapped });
        true
    }

    /// For when the task was refused without the history too, which is therefore not at fault.
    pub(super) async fn restore(&self) {
        if let Some(found) = self.found.clone() {
            self.write(found).await;
        }
    }

    pub(super) async fn store(&self, mut session: Thread) {
        if let Some(earlier) = self.resume.clone().filter(|earlier| earlier.id == session.id) {
            session.incarnation = session.incarnation.or(earlier.incarnation);
            session.usage_so_far = session.usage_so_far.or(earlier.usage_so_far);
            (session.began, session.folder) = (earlier.began, session.folder.or(earlier.folder));
        }
        session.began = session.began.or(self.began);
        (session.in_sandbox, session.in_other_home) = (self.in_sandbox, self.in_other_home.clone());
        self.write(Thread { recap: self.recap.clone(), gap: self.gap, has_room: self.has_room, ..session }).await;
    }

    /// Has the answer admit a gap, and keeps the turn for a later recap.
    pub(super) async fn close(mut self, session: Option<Thread>, request: &str, answer: &mut Answer) {
        let incarnation = |thread: &Option<Thread>| thread.as_ref()?.incarnation.clone();
        if incarnation(&self.resume).zip(incarnation(&session)).is_some_and(|(before, after)| before != after) {
            self.gap = Some(Gap::Lost);
        }
        let lost_files = self.has_lost_files.then(|| text!("note_room_swept"));
        answer.notes.splice(..0, self.gap.map(admission).into_iter().chain(lost_files));
        let Some(session) = session.filter(|_| self.place.is_some()) else { return };
        // A refusal goes out without its notes.
        self.gap = self.gap.filter(|_| refusal(&answer.text).is_some());
        self.recap.add_turn(request, &answer.text);
        self.store(session).await;
    }

    async fn write(&self, session: Thread) {
        let Some((home, owner)) = self.place.clone() else { return };
        if let Err(problem) = disk::blocking(move || sessions::store(&home, owner, session)).await {
            tracing::warn!(%problem, "a conversation's session could not be stored");
        }
    }
}

fn admission(gap: Gap) -> Text {
    match gap {
        Gap::Lost => text!("note_session_lost"),
        Gap::Dropped => text!("note_session_dropped"),
        Gap::Recapped => text!("note_history_recapped"),
        Gap::Closed => text!("note_session_closed"),
        Gap::Refused => text!("note_history_refused"),
        Gap::Moved => text!("note_history_moved"),
    }
}
