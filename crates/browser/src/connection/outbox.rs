//! Writes requests without ever blocking their sender, and repeats those that came at a bad moment.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// Chromium's answer to most requests about a page while a new document is taking over.
const BETWEEN_DOCUMENTS: &str = "Not attached to an active page";
const PAUSE: Duration = Duration::from_millis(25);
const MAX_REPEATS: u32 = 400;

enum Job {
    Send(u64, Vec<u8>),
    Repeat(u64),
    Forget(u64),
}

/// Its thread ends with the last of its clones.
#[derive(Clone)]
pub struct Outbox(Sender<Job>);

impl Outbox {
    pub fn new(pipe: impl Write + Send + 'static) -> Self {
        let (sender, jobs) = mpsc::channel();
        // If the browser has gone, the reading thread says so.
        std::thread::spawn(move || write(pipe, &jobs));
        Self(sender)
    }

    pub fn send(&self, id: u64, bytes: Vec<u8>) {
        let _ = self.0.send(Job::Send(id, bytes));
    }

    /// False if the request will be made again. `repeats` counts that, for each request.
    pub fn is_final(
        &self,
        id: u64,
        refusal: Option<&str>,
        repeats: &mut HashMap<u64, u32>,
    ) -> bool {
        let count = repeats.remove(&id).unwrap_or(0);
        let again = refusal == Some(BETWEEN_DOCUMENTS) && count < MAX_REPEATS;
        if again {
            repeats.insert(id, count + 1);
        }
        let _ = self.0.send(if again { Job::Repeat(id) } else { Job::Forget(id) });
        !again
    }
}

fn write(mut pipe: impl Write, jobs: &Receiver<Job>) -> io::Result<()> {
    let (mut unanswered, mut due) = (HashMap::new(), VecDeque::<(Instant, u64)>::new());
    loop {
        let job = match due.front() {
            Some((at, _)) => jobs.recv_timeout(at.saturating_duration_since(Instant::now())),
            None => jobs.recv().map_err(RecvTimeoutError::from),
        };
        match job {
            Ok(Job::Send(id, bytes)) => {
                pipe.write_all(&bytes)?;
                unanswered.insert(id, bytes);
            }
            Ok(Job::Repeat(id)) => due.push_back((Instant::now() + PAUSE, id)),
            Ok(Job::Forget(id)) => drop(unanswered.remove(&id)),
            Err(RecvTimeoutError::Timeout) => {
                if let Some(bytes) = due.pop_front().and_then(|(_, id)| unanswered.get(&id)) {
                    pipe.write_all(bytes)?;
                }
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_requests_refused_between_documents_are_repeated() {
        let (mut from, to) = io::pipe().unwrap();
        let (outbox, mut repeats) = (Outbox::new(to), HashMap::new());
        for (id, refusal) in [(b'a', None), (b'b', Some("Other")), (b'c', Some(BETWEEN_DOCUMENTS))]
        {
            outbox.send(id.into(), vec![id]);
            assert_eq!(outbox.is_final(id.into(), refusal, &mut repeats), id != b'c');
        }
        let mut written = [0; 4];
        io::Read::read_exact(&mut from, &mut written).unwrap();
        assert_eq!(&written, b"abcc");
        let is_repeated = |_: &u32| !outbox.is_final(0, Some(BETWEEN_DOCUMENTS), &mut repeats);
        assert_eq!((0..2 * MAX_REPEATS).take_while(is_repeated).count() as u32, MAX_REPEATS);
    }
}
