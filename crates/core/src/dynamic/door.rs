//! The messages by which a connecting root and an accepting one pair up.
//!
//! The connector *knocks*, the acceptor *replies*, and the connector *decides*. A connector that
//! has given up sends its decision at once, so an acceptor that finds its knock later moves on.

use flint_transport::port::PROCESSES;

use crate::comm::FAMILY_LANES;
use crate::{Buffer, Context, ContextId, Group, Rank, Result, Runtime, SendMode, Tag};

/// A kind of message. Each has two words.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Under the port's number: its token, and the number of the connector's attempt.
    Knock,
    /// Under the attempt's number, like the next: yes or no.
    Reply,
    Decision,
}

impl Step {
    /// Of a number, so many values tell messages apart.
    pub const NUMBERS: u64 = 1 << 29;

    fn tag(self, number: u64) -> Tag {
        Tag((self as u64 * Self::NUMBERS + number % Self::NUMBERS) as i32)
    }
}

/// A context of all processes, known or not, in which ranks are process numbers.
pub(super) struct Door(Context);

impl Door {
    pub fn new(runtime: &'static Runtime) -> Self {
        let (everyone, lane) = (Group::consecutive(0, PROCESSES), runtime.lane(FAMILY_LANES.start));
        Self(Context::new(ContextId::MAIL, everyone, runtime.process(), lane))
    }

    pub fn tell(&self, process: u32, step: Step, number: u64, words: [u64; 2]) -> Result<()> {
        // SAFETY: the words are borrowed until the send is complete.
        let buffer = unsafe { Buffer::contiguous(words.as_ptr().cast(), size_of_val(&words)) };
        self.0.send(buffer, Rank(process as i32), step.tag(number), SendMode::Standard)
    }

    /// A message that has come, with its sender. `None` stands for any.
    pub fn take(
        &self,
        from: Option<u32>,
        step: Step,
        number: u64,
    ) -> Result<Option<(u32, [u64; 2])>> {
        let from = from.map_or(Rank::ANY, |process| Rank(process as i32));
        let Some((Some(message), _)) = self.0.improbe(from, step.tag(number))? else {
            return Ok(None);
        };
        let mut words = [0; 2];
        // SAFETY: the words are not used until the receive is complete.
        let buffer = unsafe { Buffer::contiguous(words.as_mut_ptr().cast(), size_of_val(&words)) };
        message.recv(buffer).map(|status| Some((status.source.0 as u32, words)))
    }

    /// Waits for a message, or until `go_on` fails. A sleeper asks that at least twice a second.
    pub fn await_message(
        &self,
        (from, step, number): (Option<u32>, Step, u64),
        mut go_on: impl FnMut() -> Result<()>,
    ) -> Result<(u32, [u64; 2])> {
        self.0.lane.wait_unlocked_until(|| {
            // In this order, so that what was sent before the cause to stop is still taken.
            let stop = go_on().err();
            self.take(from, step, number).transpose().or(stop.map(Err))
        })
    }
}
