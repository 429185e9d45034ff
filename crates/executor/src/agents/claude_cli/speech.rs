//! Gathers what Claude Code said to the requester. Its `result` holds only the last message, and it speaks again
//! after the output limit, a hook or the end of a background command.

/// Tools that tidy up. What is said with them is the answer unless real work follows.
const TIDYING: [&str; 4] = ["TaskStop", "KillShell", "TodoWrite", "TaskUpdate"];

#[derive(Default)]
pub struct Speech {
    messages: Vec<Message>,
    /// How many of them an earlier `result` has closed.
    closed: usize,
}

#[derive(Default)]
struct Message {
    id: String,
    text: String,
    /// We saw it start, and not yet end. If another starts, the call broke off and is being repeated.
    is_open: bool,
    was_cut: bool,
    tidies: bool,
    works: bool,
}

impl Speech {
    pub fn start(&mut self, id: &str) {
        self.message(id).is_open = true;
    }

    pub fn say(&mut self, id: &str, text: &str) {
        self.message(id).text += text;
    }

    pub fn use_tool(&mut self, id: &str, tool: &str) {
        let message = self.message(id);
        *(if TIDYING.contains(&tool) { &mut message.tidies } else { &mut message.works }) = true;
        message.is_open = false;
    }

    pub fn stop(&mut self, id: &str, reason: &str) {
        let message = self.message(id);
        (message.is_open, message.was_cut) = (false, reason == "max_tokens");
    }

    /// Ends a turn whose `result` has this text, and gives the whole answer so far.
    pub fn close(&mut self, result: &str) -> String {
        self.messages.pop_if(|last| last.is_open);
        if !answer_in(&self.messages[self.closed..]).trim_end().ends_with(result.trim()) {
            self.messages.push(Message { text: result.to_owned(), ..Message::default() });
        }
        self.closed = self.messages.len();
        answer_in(&self.messages)
    }

    fn message(&mut self, id: &str) -> &mut Message {
        if self.messages[self.closed..].last().is_none_or(|last| last.id != id) {
            self.messages.pop_if(|last| last.is_open);
            self.messages.push(Message { id: id.to_owned(), ..Message::default() });
        }
        let last = self.messages.len() - 1;
        &mut self.messages[last]
    }
}

/// Words that come with a tool call only narrate the work, unless they finish a message that was cut.
fn answer_in(messages: &[Message]) -> String {
    let last_work = messages.iter().rposition(|message| message.works);
    let (mut answer, mut continues) = (String::new(), false);
    for (at, message) in messages.iter().enumerate() {
        let narrates = !continues && (message.works || (message.tidies && Some(at) < last_work));
        if continues {
            answer += &message.text;
        } else if !narrates && !message.text.trim().is_empty() {
            answer.extend([if answer.is_empty() { "" } else { "\n\n" }, &message.text]);
        }
        continues = message.was_cut && !narrates && (continues || !message.text.is_empty());
    }
    answer
}
