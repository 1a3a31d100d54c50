//! Numbers a communicator's collectives, and keeps any rank from running far ahead in them.
//!
//! In a loop of reductions or broadcasts some ranks only send, and their messages would pile up at
//! a slower rank. So every [`PERIOD`]th collective is a checkpoint, whose messages are acknowledged.
//! A sender waits for that only at the next checkpoint, so a short run never synchronises.
#![forbid(unsafe_code)]

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use flint_plan::Step;

use crate::runtime::locked;
use crate::{Buffer, Context, Rank, Request, Result, SendMode, Tag};

/// A prime, so that the checkpoints fall on each collective of a loop in turn.
const PERIOD: u32 = 1021;
/// No collective has this tag.
const ACKNOWLEDGEMENT: Tag = Tag(i32::MAX);

#[derive(Default)]
pub(crate) struct Pace {
    /// The last collective's number. The application calls them one at a time.
    sequence: AtomicU32,
    /// The receives for the last checkpoint's acknowledgements.
    awaited: Mutex<Vec<Request>>,
}

impl Pace {
    /// The tag of the next collective, which is the same on every rank.
    #[inline(always)]
    pub(super) fn next_tag(&self) -> Tag {
        let sequence = (self.sequence.load(Relaxed) + 1) % (1 << 30);
        self.sequence.store(sequence, Relaxed);
        Tag(sequence as i32)
    }

    /// Follows each run of a plan.
    #[inline(always)]
    pub(super) fn keep(&self, context: &Context, Tag(tag): Tag, steps: &[Step]) -> Result<()> {
        if (tag as u32).is_multiple_of(PERIOD) { self.checkpoint(context, steps) } else { Ok(()) }
    }

    #[cold]
    fn checkpoint(&self, context: &Context, steps: &[Step]) -> Result<()> {
        let mut awaited = locked(&self.awaited);
        let earlier = awaited.len();
        for step in steps {
            match *step {
                Step::Receive { from, .. } => {
                    context.send(
                        Buffer::EMPTY,
                        Rank(from as i32),
                        ACKNOWLEDGEMENT,
                        SendMode::Standard,
                    )?;
                }
                Step::Send { to, .. } => {
                    awaited.push(context.irecv(Buffer::EMPTY, Rank(to as i32), ACKNOWLEDGEMENT)?);
                }
                _ => {}
            }
        }
        awaited.drain(..earlier).try_for_each(|request| request.wait().outcome.map(drop))
    }
}

impl Drop for Pace {
    fn drop(&mut self) {
        locked(&self.awaited).drain(..).for_each(|request| _ = request.free());
    }
}
