//! One job with one remote agent: the message, the wait, and what the conversation keeps of it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use a2a_base::{Text, text};
use agent2agent::client::{Cancellation, Client, Delivery, Ending, Error, Event, Limits, SendError, Ticket, TurnEnd};
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use super::answer::{Reply, cause_of};
use super::connection::{Connection, describe};
use super::conversation::Record;
use super::message;
use super::tickets::Tickets;
use crate::contract::{CauseKind, Job, Run};
use crate::input::Input;
use crate::sessions::{MOVES_PER_HOUR, Memory, Standing};

/// Far more than is shown, so that this cut cannot show half a secret.
const PROGRESS_BYTES: usize = 16 << 10;
const PAUSE: Duration = Duration::from_secs(2);

pub struct Exchange<'a> {
    connection: &'a Arc<Connection>,
    job: &'a Job,
    input: &'a Input,
    run: &'a Run,
    tickets: &'a Tickets<'a>,
    record: Record<'a>,
    /// Its number in a fan-out.
    place: Option<usize>,
    has_ended: AtomicBool,
    /// Why it failed, where that is known.
    pub cause: Mutex<Option<CauseKind>>,
}

impl<'a> Exchange<'a> {
    pub fn new(
        to: &'a Arc<Connection>,
        job: &'a Job,
        input: &'a Input,
        run: &'a Run,
        tickets: &'a Tickets,
        place: Option<usize>,
    ) -> Self {
        let (record, has_ended) = (Record::of(to, job), AtomicBool::new(false));
        Self { connection: to, job, input, run, tickets, record, place, has_ended, cause: Mutex::default() }
    }

    pub async fn carry_out(&self, is_resumed: bool) -> Reply {
        let reply = match is_resumed {
            true => self.resume().await,
            false => self.begin().await,
        };
        self.has_ended.store(true, Ordering::Relaxed);
        reply.unwrap_or_else(|reply| reply)
    }

    /// Adds another agent's answer to this one's recap.
    pub fn learn(&self, answer: &str) {
        if let Ok(mut memory) = self.record.load() {
            memory.add_turn(&self.input.text, answer);
            self.record.store(&memory);
        }
    }

    pub fn cancel_if_unfinished(&self) -> Option<JoinHandle<()>> {
        let ticket = self.tickets.of(&self.connection.label).filter(|_| !self.has_ended.load(Ordering::Relaxed))?;
        let connection = self.connection.clone();
        Some(tokio::spawn(async move {
            let Ok(client) = connection.client().await else { return };
            // The message may still have been on its way.
            if client.cancel(&ticket).await == Ok(Cancellation::NoSuchTask) && ticket.task_id.is_none() {
                sleep(PAUSE).await;
                client.cancel(&ticket).await.ok();
            }
        }))
    }

    async fn begin(&self) -> Result<Reply, Reply> {
        let mut memory = self.record.load().map_err(|unverified| Reply::Failed(unverified.to_text()))?;
        let client = self.connection.client().await.map_err(Reply::NotStarted)?;
        if memory.standing == Standing::Open {
            let ticket = match client.follow_up(&memory.context_id, memory.asking_task.as_deref()).await {
                Ok(ticket) => ticket,
                Err(cause) => return Err(self.not_taken(&cause).await),
            };
            match self.send(&client, ticket, &mut memory, None).await? {
                TurnEnd { ending: Ending::TurnCap { .. }, .. } => {}
                end => return Ok(self.conclude(&client, end, memory)),
            }
        }
        self.begin_in_new_context(&client, memory).await
    }

    async fn begin_in_new_context(&self, client: &Client, mut memory: Memory) -> Result<Reply, Reply> {
        let (was_full, recap) = (memory.standing == Standing::Full, memory.recap());
        if was_full && !memory.take_move(Timestamp::now()) {
            *self.cause.lock() = Some(CauseKind::TurnLimit);
            return Err(Reply::Failed(text!("remote_moves_spent", moves = MOVES_PER_HOUR)));
        }
        let note = if was_full { text!("note_remote_context_full") } else { text!("note_remote_context_new") };
        let note =
            recap.is_some().then_some(note).or_else(|| memory.was_dropped.then(|| text!("note_session_dropped")));
        let end = self.send(client, Ticket::in_new_context(), &mut memory, recap).await?;
        Ok(self.conclude(client, end, memory).with_note(note))
    }

    /// The message may have run, so whatever goes wrong here, it is not `NotStarted`.
    async fn resume(&self) -> Result<Reply, Reply> {
        let ticket = self.tickets.of(&self.connection.label);
        let mut ticket = ticket.ok_or_else(|| Reply::Failed(text!("remote_never_asked")))?;
        self.run.step(text!("remote_resuming"));
        let give_up_at = Instant::now() + Limits::default().outage;
        let client = loop {
            match self.connection.client().await {
                Ok(client) => break client,
                Err(problem) if Instant::now() >= give_up_at => return Err(self.lost(&problem.cause)),
                Err(problem) => self.run.step(problem.cause),
            }
            sleep(PAUSE).await;
        };
        let end = client.resume_turn(&mut ticket, |event| self.hear(event)).await;
        let end = end.map_err(|error| self.lost(&describe(&error.cause)))?;
        let Ok(mut memory) = self.record.load() else { return Ok(Reply::of(end.ending, end.draft, self.job)) };
        self.settle(&mut memory, &ticket, &end.ending);
        Ok(self.conclude(&client, end, memory))
    }

    async fn send(
        &self,
        client: &Client,
        mut ticket: Ticket,
        memory: &mut Memory,
        recap: Option<String>,
    ) -> Result<TurnEnd, Reply> {
        let (parts, before) = (message::parts(self.input, recap, client), self.record.load().ok());
        memory.enter(&ticket, Standing::Unsettled);
        self.record.store(memory);
        self.tickets.issue(&self.connection.label, ticket.clone()).await;
        match client.send_turn(&mut ticket, parts, |event| self.hear(event)).await {
            Ok(end) => {
                self.settle(memory, &ticket, &end.ending);
                Ok(end)
            }
            Err(SendError { cause, delivery: Delivery::NothingRan }) => {
                self.tickets.update(&self.connection.label, None);
                before.iter().for_each(|before| self.record.store(before));
                Err(self.not_taken(&cause).await)
            }
            Err(error) => Err(self.lost(&describe(&error.cause))),
        }
    }

    fn hear(&self, event: Event) {
        match event {
            Event::Accepted(ticket) => {
                self.run.started();
                self.tickets.update(&self.connection.label, Some(ticket));
            }
            Event::Progress(words) => {
                let step = Text::verbatim(&words[..words.floor_char_boundary(PROGRESS_BYTES)]).shortened(300);
                let labelled =
                    |place| text!("remote_labelled", agent = self.connection.public_name(place), words = step);
                self.run.step(self.place.map_or_else(|| step.clone(), labelled));
                self.run.said(&if self.place.is_none() {
                    words
                } else {
                    format!("[{}] {words}", self.connection.name())
                });
            }
            Event::Alive => self.run.alive(),
        }
    }

    fn settle(&self, memory: &mut Memory, ticket: &Ticket, ending: &Ending) {
        let standing = match ending {
            Ending::TurnCap { .. } => Standing::Full,
            _ if ending.needs_new_context() => Standing::Unsettled,
            _ => Standing::Open,
        };
        memory.enter(ticket, standing);
        if standing == Standing::Full {
            self.record.store(memory);
        }
    }

    fn conclude(&self, client: &Client, TurnEnd { ending, draft, .. }: TurnEnd, mut memory: Memory) -> Reply {
        if let Ending::InputRequired { task_id, .. } = &ending {
            memory.asking_task = Some(task_id.clone());
        }
        *self.cause.lock() = cause_of(&ending);
        let reply = Reply::of(ending, draft, self.job).with_note(message::note_on_unread_files(self.input, client));
        if let (Reply::Answer(answer) | Reply::Question(answer), Some(_)) = (&reply, &self.job.conversation) {
            memory.add_turn(&self.input.text, &answer.text);
        }
        self.record.store(&memory);
        reply
    }

    fn lost(&self, cause: &Text) -> Reply {
        *self.cause.lock() = Some(CauseKind::Lost);
        Reply::Failed(text!("remote_lost", cause = cause))
    }

    /// Nothing ran. If the next task would meet the same, this one may wait for a mend.
    async fn not_taken(&self, cause: &Error) -> Reply {
        if matches!(cause, Error::Rpc { .. } | Error::TaskUnknown | Error::Http(400 | 413 | 415 | 422)) {
            return Reply::Failed(text!("remote_refused_message", cause = describe(cause)));
        }
        let problem = self.connection.problem(cause);
        self.connection.doubt(problem.clone()).await;
        Reply::NotStarted(problem)
    }
}
