//! Messages from one endpoint to another that were matched once, and need no envelope.
//!
//! A pipe is a board of two at which one posts. The writer's cells are the arrival counter, and
//! the reader's released rounds are the writer's credit.

use std::mem::MaybeUninit;

use flint_os::memory::Store;
use flint_os::sync::AtomicUsize;

use crate::arena::Arena;
use crate::board::{CELL_BYTES, Seat};
use crate::pool::Pool;
use crate::registry::BoardKey;
use crate::stock::{CHUNK, SMALL_CHUNK};

const WRITER: u32 = 0;
const READER: u32 = 1;

/// One end of a pipe. [`close`](Self::close) it.
pub struct Pipe {
    seat: Seat,
    /// One more than the last round whose data lay in a chunk.
    chunks_until: u64,
}

impl Pipe {
    /// Opens one end of the pipe between two processes. Both ends fail, or neither does.
    pub fn open(arena: &'static Arena, key: BoardKey, ends: [u32; 2], reads: bool) -> Option<Self> {
        let mut seat =
            Seat::take(arena, key, ends.into_iter(), if reads { READER } else { WRITER })?;
        seat.reserve(reads.into());
        Some(Self { seat, chunks_until: 0 })
    }

    /// Sends the next piece, of at most `longest` bytes, of a message of which `rest` are left.
    /// Gives the piece's length, unless there is no room.
    #[inline]
    pub fn try_send(
        &mut self,
        pool: &mut Pool,
        (longest, rest): (usize, usize),
        fill: impl FnOnce(&mut [MaybeUninit<u8>], Store),
    ) -> Option<usize> {
        if !self.seat.is_free(0) {
            return None;
        }
        let (credit, round) = (self.seat.released_counter(READER), self.seat.round());
        let mut lend = |len: usize| match len {
            ..=CELL_BYTES => Some((len, None)),
            _ => Some((len, Some(pool.lend(len, credit, round as usize)?))),
        };
        let (len, chunk) = match lend(rest.min(longest).min(CHUNK)) {
            Some(lent) => lent,
            None if !self.seat.is_released(READER, self.chunks_until) => return None,
            // Smaller pieces are slower. They are for when other peers sit on all the chunks.
            None => lend(rest.min(SMALL_CHUNK)).unwrap_or((CELL_BYTES, None)),
        };
        if chunk.is_some() {
            self.chunks_until = round + 1;
        }
        let room = self.seat.occupy(0, len, READER, chunk.map(|(chunk, _)| chunk));
        let store = chunk.map_or(Store::Cached, |(_, store)| store);
        // SAFETY: the slot has `len` bytes, and is this end's until it is posted.
        fill(unsafe { std::slice::from_raw_parts_mut(room.cast(), len) }, store);
        self.seat.post(0, u32::from(len == rest));
        self.seat.advance(1);
        Some(len)
    }

    /// Gives the next piece to `take`, if it has come, and says whether it ends its message.
    #[inline]
    pub fn try_receive(&mut self, pool: &mut Pool, take: impl FnOnce(&[u8])) -> Option<bool> {
        let (data, post) = self.seat.read(WRITER, 0)?;
        // SAFETY: the writer leaves the slot alone until it is released, and the arena's bytes are
        // always initialised.
        take(unsafe { std::slice::from_raw_parts(data, post.len) });
        self.seat.release(1, pool);
        self.seat.advance(1);
        Some(post.signature != 0)
    }

    /// As [`Seat::watch`].
    pub fn watch(&self) {
        self.seat.watch();
    }

    /// Ends this end. What it has sent still arrives.
    pub fn close(self, pool: &mut Pool) {
        pool.retire(self);
    }

    /// The counter that this end's chunks waited for, once the reader has them all.
    pub(crate) fn settled_credit(&mut self) -> Option<&'static AtomicUsize> {
        let is_settled = self.seat.is_released(READER, self.chunks_until);
        is_settled.then(|| self.seat.released_counter(READER))
    }
}
