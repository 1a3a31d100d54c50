//! Relays the ranks' output. Each destination has a thread, so a slow reader holds up only the
//! ranks that write to it, and never the supervisor.

mod merger;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::stdio::{stderr, stdout};

use self::merger::Merger;
use crate::poller::{Poller, wait_for};

/// A process may outlive its rank and keep a pipe open. It is relayed until it pauses this long.
const LINGER: Duration = Duration::from_secs(1);
/// The poller's key for [`Relay::news`]; a pipe's key is its stream.
const NEWS: usize = usize::MAX;

/// What begins each line.
#[derive(Default)]
pub enum Tag {
    /// Nothing.
    #[default]
    None,
    /// `%r` stands for the rank.
    Pattern(String),
    /// As in `[1,3]<stdout>: `, where spawned jobs count on from 1.
    RankAndStream,
}

impl Tag {
    fn text(&self, world: usize, rank: usize, stream: &str) -> String {
        match self {
            Tag::None => String::new(),
            Tag::Pattern(pattern) => pattern.replace("%r", &rank.to_string()),
            Tag::RankAndStream => format!("[{},{rank}]<{stream}>: ", world + 1),
        }
    }
}

pub struct Output {
    /// Standard error's relay is the last. It serves both streams if they go to one file.
    relays: Vec<Relay>,
    closed: Arc<AtomicBool>,
}

struct Relay {
    thread: JoinHandle<io::Result<Merger<Destination>>>,
    /// New streams, each with its tag.
    streams: Sender<(PipeReader, String)>,
    /// A byte tells of new streams, and closing it tells that the job has ended.
    news: PipeWriter,
}

impl Output {
    pub fn start() -> Result<Output> {
        // Two writers to one file could cut each other's lines.
        let identity = |fd| rustix::fs::fstat(fd).map(|stat| (stat.st_dev, stat.st_ino));
        let shared = identity(stdout()) == identity(stderr());
        let mut output = Output { relays: Vec::new(), closed: Arc::default() };
        for fd in [stdout(), stderr()].into_iter().skip(shared.into()) {
            let ((heard, news), (streams, new_streams)) = (io::pipe()?, mpsc::channel());
            let mut merger = Merger::new(Destination(fd), fd.is_terminal());
            let closed = output.closed.clone();
            let work = move || {
                let mut pipes = Vec::new();
                let outcome = relay(&mut pipes, &heard, &new_streams, &mut merger);
                // The pipes close after this, and ranks that write on get SIGPIPE.
                closed.fetch_or(outcome.is_err(), Ordering::SeqCst);
                outcome.map(|()| merger)
            };
            let thread =
                std::thread::Builder::new().spawn(work).context("cannot start a thread")?;
            output.relays.push(Relay { thread, streams, news });
        }
        Ok(output)
    }

    /// `pipes` holds the standard output and standard error of each rank of a world.
    pub fn add(&self, pipes: Vec<[PipeReader; 2]>, tag: &Tag, world: usize) {
        let (first, last) = (&self.relays[0], &self.relays[self.relays.len() - 1]);
        for (rank, [out, err]) in pipes.into_iter().enumerate() {
            _ = first.streams.send((out, tag.text(world, rank, "stdout")));
            _ = last.streams.send((err, tag.text(world, rank, "stderr")));
        }
        self.relays.iter().for_each(|relay| _ = (&relay.news).write(&[0]));
    }

    /// Puts a line of the launcher's own among the ranks' lines on standard error.
    pub fn say(&self, line: &str) -> io::Result<()> {
        let (Relay { streams, news, .. }, (reader, mut writer)) =
            (&self.relays[self.relays.len() - 1], io::pipe()?);
        writer.write_all(format!("{line}\n").as_bytes())?;
        _ = streams.send((reader, String::new()));
        (&*news).write_all(&[0])
    }

    /// Whether a destination has stopped taking output.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    /// Delivers the rest of the output, with `message` at the end of standard error.
    pub fn finish(self, mut message: Option<String>) -> Result<()> {
        let threads: Vec<_> = self.relays.into_iter().map(|Relay { thread, .. }| thread).collect();
        let mut result = Ok(());
        // Standard error comes first, since standard output's reader may be slow.
        for relay in threads.into_iter().rev() {
            let message = message.take();
            let merger = relay.join().map_err(|_| anyhow!("the output relay failed"))?;
            match merger.and_then(|mut it| message.map_or(Ok(()), |text| it.append_line(&text))) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => result = Err(error),
                _ => {}
            }
        }
        result.context("cannot write the job's output")
    }
}

fn relay(
    pipes: &mut Vec<Option<PipeReader>>,
    mut news: &PipeReader,
    new_streams: &Receiver<(PipeReader, String)>,
    merger: &mut Merger<Destination>,
) -> io::Result<()> {
    let poller = Poller::new()?;
    poller.add(news, NEWS)?;
    let mut chunk = vec![0; 64 << 10];
    let mut open = 0;
    // Only time spent waiting for the ranks counts, so a slow reader never cuts a line.
    let mut now = Duration::ZERO;
    let mut give_up_at = None;
    while give_up_at.is_none_or(|at| open > 0 && now < at) {
        let timeout = merger.deadline().into_iter().chain(give_up_at).min();
        let (timeout, asleep) = (timeout.map(|at| at.saturating_sub(now)), Instant::now());
        let only = merger.only_wants().and_then(|stream| Some((stream, pipes[stream].as_ref()?)));
        let ready = match only {
            Some((stream, pipe)) => {
                Vec::from_iter(wait_for(pipe.as_fd(), PollFlags::IN, timeout).then_some(stream))
            }
            None => poller.wait(timeout)?,
        };
        now += asleep.elapsed();
        // Pipes that were passed over may hold more.
        if !ready.is_empty() || only.is_some() {
            give_up_at = give_up_at.map(|_| now + LINGER);
        }
        for stream in ready {
            if stream == NEWS {
                if news.read(&mut chunk)? == 0 {
                    poller.remove(news)?;
                    give_up_at = Some(now + LINGER);
                }
                for (pipe, tag) in new_streams.try_iter() {
                    let stream = merger.add_stream(tag);
                    poller.add(&pipe, stream)?;
                    pipes.resize_with(pipes.len().max(stream + 1), || None);
                    pipes[stream] = Some(pipe);
                    open += 1;
                }
            } else if let Some(pipe) = &mut pipes[stream] {
                match pipe.read(&mut chunk)? {
                    0 => {
                        // A rank that is just starting may hold a copy, which closing leaves listed.
                        poller.remove(&*pipe)?;
                        pipes[stream] = None;
                        open -= 1;
                        merger.handle_end(stream);
                    }
                    len => merger.handle_input(stream, &chunk[..len], now),
                }
            }
        }
        merger.write_ready(now)?;
    }
    (0..pipes.len()).for_each(|stream| merger.handle_end(stream));
    merger.write_ready(now)
}

/// Unbuffered, and patient even if another process has made the descriptor nonblocking.
struct Destination(BorrowedFd<'static>);

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match rustix::io::write(self.0, bytes) {
                Err(Errno::AGAIN) => _ = wait_for(self.0, PollFlags::OUT, None),
                other => return Ok(other?),
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
