//! Lines on their way to a terminal that may stop reading: Ctrl-S, a click in a Windows console, a full pipe. Only a
//! thread of its own ever waits for it.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;
use std::{mem, thread};

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::text;

/// Beyond this the oldest lines go: whoever comes back to the terminal wants to see how things stand now.
const MOST_BYTES: usize = 256 << 10;
/// The lines of a burst are written together, which spares waking the thread for each.
const SHORTEST_GAP: Duration = Duration::from_millis(25);

#[derive(Default)]
pub struct Terminal {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<String>,
    bytes: usize,
    dropped: usize,
    is_writing: bool,
}

impl Terminal {
    pub fn start(mut screen: impl Write + Send + 'static) -> io::Result<Arc<Self>> {
        let terminal = Arc::new(Self::default());
        let own = terminal.clone();
        thread::Builder::new().name("terminal".into()).spawn(move || {
            loop {
                own.write_waiting(&mut screen);
                thread::sleep(SHORTEST_GAP);
            }
        })?;
        Ok(terminal)
    }

    pub fn push(&self, line: String) {
        let mut queue = self.queue.lock();
        while queue.bytes + line.len() > MOST_BYTES
            && let Some(oldest) = queue.lines.pop_front()
        {
            (queue.bytes, queue.dropped) = (queue.bytes - oldest.len(), queue.dropped + 1);
        }
        queue.bytes += line.len();
        queue.lines.push_back(line);
        self.changed.notify_all();
    }

    /// Waits until every line is out, but no longer than `patience`.
    pub fn flush(&self, patience: Duration) {
        let is_busy = |queue: &mut Queue| queue.is_writing || !queue.lines.is_empty();
        self.changed.wait_while_for(&mut self.queue.lock(), is_busy, patience);
    }

    fn write_waiting(&self, screen: &mut impl Write) {
        let mut queue = self.queue.lock();
        self.changed.wait_while(&mut queue, |queue| queue.lines.is_empty());
        let Queue { lines, dropped, .. } = mem::replace(&mut *queue, Queue { is_writing: true, ..Queue::default() });
        MutexGuard::unlocked(&mut queue, || {
            let notice = (dropped > 0).then(|| format!("{}\n", text!("terminal_lines_dropped", count = dropped)));
            screen.write_all(notice.into_iter().chain(lines).collect::<String>().as_bytes()).ok();
        });
        queue.is_writing = false;
        self.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn a_reader_that_comes_back_gets_the_last_lines_and_the_number_of_those_it_missed() {
        const LINES: usize = 20_000;
        let (reader, writer) = io::pipe().unwrap();
        let terminal = Terminal::start(writer).unwrap();
        (0..LINES).for_each(|number| terminal.push(format!("line {number:099}\n")));
        terminal.flush(Duration::from_millis(50));

        let (mut next, mut missed) = (0, 0);
        let mut lines = BufReader::new(reader).lines().map(Result::unwrap);
        while next < LINES {
            let line = lines.next().unwrap();
            let number: usize = line.split(' ').find_map(|word| word.parse().ok()).unwrap();
            if line.starts_with("line ") {
                assert_eq!(number, next);
                next += 1;
            } else {
                (next, missed) = (next + number, missed + number);
            }
        }
        assert!(next == LINES && (LINES / 2..LINES - 1000).contains(&missed), "{next} {missed}");
    }
}
