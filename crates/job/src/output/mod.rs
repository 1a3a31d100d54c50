//! Relays the ranks' output. Each destination has a thread, so a slow reader holds up only the
//! ranks that write to it, and never the supervisor.

mod merger;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal, PipeReader, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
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
/// The poller's key for the end of the job; a pipe's key is its stream.
const JOB_ENDED: usize = usize::MAX;

/// What begins each line.
#[derive(Default)]
pub enum Tag {
    /// Nothing.
    #[default]
    None,
    /// `%r` stands for the rank.
    Pattern(String),
    /// As in `[1,3]<stdout>: `.
    RankAndStream,
}

impl Tag {
    fn text(&self, rank: usize, stream: &str) -> String {
        match self {
            Tag::None => String::new(),
            Tag::Pattern(pattern) => pattern.replace("%r", &rank.to_string()),
            Tag::RankAndStream => format!("[1,{rank}]<{stream}>: "),
        }
    }
}

pub struct Output {
    /// Standard error's relay is the last.
    relays: Vec<JoinHandle<io::Result<Merger<Destination>>>>,
    /// Closing it tells the relays that the job has ended.
    job_alive: io::PipeWriter,
    closed: Arc<AtomicBool>,
}

impl Output {
    /// `pipes` holds each rank's standard output and standard error.
    pub fn start(pipes: Vec<[PipeReader; 2]>, tag: &Tag) -> Result<Output> {
        // Two writers to one file could cut each other's lines.
        let identity = |fd| rustix::fs::fstat(fd).map(|stat| (stat.st_dev, stat.st_ino));
        let shared = identity(stdout()) == identity(stderr());
        let (mut to_stdout, mut to_stderr) = (Vec::new(), Vec::new());
        for (rank, [out, err]) in pipes.into_iter().enumerate() {
            let group = if shared { &mut to_stderr } else { &mut to_stdout };
            group.push((Some(out), tag.text(rank, "stdout")));
            to_stderr.push((Some(err), tag.text(rank, "stderr")));
        }

        let (job_ended, job_alive) = io::pipe()?;
        let mut output = Output { relays: Vec::new(), job_alive, closed: Arc::default() };
        let groups = [(stdout(), to_stdout), (stderr(), to_stderr)];
        for (fd, streams) in groups.into_iter().filter(|(_, streams)| !streams.is_empty()) {
            let (mut pipes, tags): (Vec<_>, Vec<_>) = streams.into_iter().unzip();
            let mut merger = Merger::new(Destination(fd), tags, fd.is_terminal());
            let (job_ended, closed) = (job_ended.try_clone()?, output.closed.clone());
            let work = move || {
                let outcome = relay(&mut pipes, &job_ended, &mut merger);
                // The pipes close after this, and ranks that write on get SIGPIPE.
                closed.fetch_or(outcome.is_err(), Ordering::SeqCst);
                outcome.map(|()| merger)
            };
            output
                .relays
                .push(std::thread::Builder::new().spawn(work).context("cannot start a thread")?);
        }
        Ok(output)
    }

    /// Whether a destination has stopped taking output.
    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    /// Delivers the rest of the output, with `message` at the end of standard error.
    pub fn finish(self, mut message: Option<String>) -> Result<()> {
        drop(self.job_alive);
        let mut result = Ok(());
        // Standard error comes first, since standard output's reader may be slow.
        for relay in self.relays.into_iter().rev() {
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
    pipes: &mut [Option<PipeReader>],
    job_ended: &PipeReader,
    merger: &mut Merger<Destination>,
) -> io::Result<()> {
    let poller = Poller::new()?;
    poller.add(job_ended, JOB_ENDED)?;
    for (stream, pipe) in pipes.iter().flatten().enumerate() {
        poller.add(pipe, stream)?;
    }
    let mut chunk = vec![0; 64 << 10];
    let mut open = pipes.len();
    // Only time spent waiting for the ranks counts, so a slow reader never cuts a line.
    let mut now = Duration::ZERO;
    let mut give_up_at = None;
    while open > 0 && give_up_at.is_none_or(|at| now < at) {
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
            if stream == JOB_ENDED {
                poller.remove(job_ended)?;
                give_up_at = Some(now + LINGER);
            } else if let Some(pipe) = &mut pipes[stream] {
                match pipe.read(&mut chunk)? {
                    0 => {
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
