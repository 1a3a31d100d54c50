//! Merges streams into one destination, with lines whole. Time is an argument.
//!
//! Whole lines go out at once. An unfinished line waits a moment for its end; if that does not
//! come, or the line is long, it goes out as it is and its stream *has the floor*. The others
//! are then held until the line ends, or until they have waited too long.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::time::Duration;

/// After this long, an unfinished line is taken for a prompt.
pub const PROMPT_DELAY: Duration = Duration::from_millis(20);
/// At this size, an unfinished line is passed on in pieces.
pub const LONG_LINE: usize = 64 << 10;
/// With this much held behind an unfinished line, the other ranks are made to wait.
pub const HELD_LIMIT: usize = 16 << 20;
/// How long others wait for an unfinished line: usually, and when a person or a rank is waiting.
pub const PATIENCE: Duration = Duration::from_secs(5);
pub const SHORT_PATIENCE: Duration = Duration::from_secs(1);
/// C's stdio flushes multiples of this when its buffer fills, wherever the line stands.
const STDIO_BLOCK: usize = 4096;

#[derive(Default)]
struct Stream {
    tag: String,
    held: Vec<u8>,
    /// How much of `held` is whole lines.
    whole: usize,
    /// When the unfinished line becomes a prompt.
    prompt_at: Option<Duration>,
    /// It has shown a zero byte, so it has no lines to keep apart.
    binary: bool,
    ended: bool,
}

pub struct Merger<W> {
    destination: W,
    is_terminal: bool,
    streams: Vec<Stream>,
    /// The streams that hold something, oldest first.
    queue: VecDeque<usize>,
    held: usize,
    /// The stream whose unfinished line is the last thing written.
    floor: Option<usize>,
    /// Since when another stream has been ready to write.
    blocked_since: Option<Duration>,
}

impl<W: Write> Merger<W> {
    pub fn new(destination: W, is_terminal: bool) -> Merger<W> {
        Merger {
            destination,
            is_terminal,
            streams: Vec::new(),
            queue: VecDeque::new(),
            held: 0,
            floor: None,
            blocked_since: None,
        }
    }

    /// Makes one more stream, in the place of one that is over if there is any, and returns its index.
    pub fn add_stream(&mut self, tag: String) -> usize {
        let is_over = |&index: &usize| {
            let Stream { ended, held, .. } = &self.streams[index];
            *ended && held.is_empty() && self.floor != Some(index)
        };
        let index = (0..self.streams.len()).find(is_over).unwrap_or_else(|| {
            self.streams.push(Stream::default());
            self.streams.len() - 1
        });
        self.streams[index] = Stream { tag, ..Stream::default() };
        index
    }

    /// `bytes` is one read from the stream, and not empty.
    pub fn handle_input(&mut self, index: usize, bytes: &[u8], now: Duration) {
        let stream = &mut self.streams[index];
        if stream.held.is_empty() {
            self.queue.push_back(index);
        }
        if let Some(last) = memchr::memrchr(b'\n', bytes) {
            stream.whole = stream.held.len() + last + 1;
            stream.prompt_at = None;
        }
        stream.held.extend_from_slice(bytes);
        self.held += bytes.len();
        stream.binary = stream.binary || memchr::memchr(0, bytes).is_some();
        let may_be_prompt = stream.binary || !bytes.len().is_multiple_of(STDIO_BLOCK);
        let unfinished = stream.whole < stream.held.len();
        let at = stream.prompt_at.unwrap_or(now + PROMPT_DELAY);
        stream.prompt_at = (unfinished && may_be_prompt).then_some(at);
    }

    pub fn handle_end(&mut self, index: usize) {
        self.streams[index].ended = true;
    }

    /// When `write_ready` has work even without input.
    pub fn deadline(&self) -> Option<Duration> {
        match self.blocked_since {
            Some(since) if self.is_terminal || self.is_full() => Some(since + SHORT_PATIENCE),
            Some(since) => Some(since + PATIENCE),
            None => self.queue.iter().filter_map(|&index| self.streams[index].prompt_at).min(),
        }
    }

    /// The only stream to read from, while there is no room for the others.
    pub fn only_wants(&self) -> Option<usize> {
        self.floor.filter(|_| self.blocked_since.is_some() && self.is_full())
    }

    /// Writes all that need not wait.
    pub fn write_ready(&mut self, now: Duration) -> io::Result<()> {
        loop {
            let ready = |&index: &usize| Some((index, self.ready_len(index, now)?));
            let speaker = self.floor.as_ref().and_then(ready);
            let Some((index, len)) = speaker.or_else(|| self.queue.iter().find_map(ready)) else {
                self.blocked_since = None;
                return Ok(());
            };
            if self.floor.is_some_and(|floor| floor != index && !self.streams[floor].ended) {
                self.blocked_since.get_or_insert(now);
                if self.deadline() > Some(now) {
                    return Ok(());
                }
            }
            self.write(index, len)?;
        }
    }

    /// Writes a line of the launcher's own, after all streams have ended.
    pub fn append_line(&mut self, text: &str) -> io::Result<()> {
        let start = if self.floor.take().is_some() { "\n" } else { "" };
        self.destination.write_all(format!("{start}{text}\n").as_bytes())
    }

    fn is_full(&self) -> bool {
        self.held >= HELD_LIMIT
    }

    fn ready_len(&self, index: usize, now: Duration) -> Option<usize> {
        let Stream { held, whole, prompt_at, ended, .. } = &self.streams[index];
        let is_due = *ended || held.len() >= LONG_LINE || prompt_at.is_some_and(|at| at <= now);
        let len =
            if *whole == 0 && (is_due || self.floor == Some(index)) { held.len() } else { *whole };
        (len > 0).then_some(len)
    }

    fn write(&mut self, index: usize, len: usize) -> io::Result<()> {
        let continues = self.floor == Some(index);
        if !continues && self.floor.is_some_and(|floor| !self.streams[floor].binary) {
            self.destination.write_all(b"\n")?;
        }
        let stream = &mut self.streams[index];
        let rest = stream.held.split_off(len);
        let bytes = std::mem::replace(&mut stream.held, rest);
        if stream.tag.is_empty() {
            self.destination.write_all(&bytes)?;
        } else {
            let mut tagged = io::BufWriter::with_capacity(LONG_LINE, &mut self.destination);
            for (number, line) in bytes.split_inclusive(|&byte| byte == b'\n').enumerate() {
                if number > 0 || !continues {
                    tagged.write_all(stream.tag.as_bytes())?;
                }
                tagged.write_all(line)?;
            }
            tagged.flush()?;
        }

        self.held -= len;
        self.floor = (stream.whole == 0).then_some(index);
        if !continues || self.floor.is_none() {
            self.blocked_since = None;
        }
        stream.whole = 0;
        self.queue.retain(|&queued| queued != index);
        if stream.held.is_empty() {
            stream.prompt_at = None;
        } else {
            self.queue.push_back(index);
        }
        Ok(())
    }

    #[cfg(test)]
    pub fn destination(&self) -> &W {
        &self.destination
    }
}
