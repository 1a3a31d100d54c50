//! A word in shared memory on which a sender and a receiver settle who does what with an offer.
//!
//! ```text
//! void <--void-- offered --withdraw--> (over)
//!                   | take
//!                 taken <--> copying, by either side, which moves the cursor on
//! ```
//! The word holds a serial number beside the state. It rises when the sender retires the ticket, so
//! whatever the receiver tries after that fails.

use flint_os::Shared;
use flint_os::sync::AtomicU64;
use flint_os::sync::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::arena::Arena;

const OFFERED: u64 = 0;
const TAKEN: u64 = 1;
const COPYING: u64 = 2;
/// Copying, and the other side has asked for a turn.
const CONTESTED: u64 = 3;
/// The offer keeps its place among the messages, but no data will come.
const VOID: u64 = 4;
const NEXT_SERIAL: u64 = 8;

const TICKETS_PER_BATCH: usize = 256;

#[repr(C)]
struct Words {
    state: AtomicU64,
    /// Bytes copied so far. Guarded by the copying state.
    cursor: AtomicU64,
}

// SAFETY: `repr(C)` atomics only.
unsafe impl Shared for Words {}

/// One use of a ticket.
#[derive(Clone, Copy)]
pub struct Ticket {
    words: &'static Words,
    serial: u64,
}

/// The tickets that an endpoint can issue.
pub struct Tickets {
    free: Vec<usize>,
    arena: &'static Arena,
}

impl Tickets {
    pub(crate) fn new(arena: &'static Arena) -> Self {
        Self { free: Vec::new(), arena }
    }

    /// A ticket in the offered state.
    pub fn issue(&mut self) -> Ticket {
        let offset = self.free.pop().unwrap_or_else(|| {
            let first = self.arena.allocate(TICKETS_PER_BATCH * size_of::<Words>());
            self.free
                .extend((1..TICKETS_PER_BATCH).map(|index| first + index * size_of::<Words>()));
            first
        });
        let words: &Words = self.arena.get(offset);
        Ticket { words, serial: words.state.load(Relaxed) }
    }

    /// Ends a ticket that is withdrawn, or whose data has all been copied.
    pub fn retire(&mut self, ticket: Ticket) {
        ticket.words.state.store(ticket.serial + NEXT_SERIAL, Release);
        ticket.words.cursor.store(0, Relaxed);
        self.free.push(self.arena.offset_of(ticket.words));
    }

    /// What to send to the receiver. The first word is never zero.
    pub fn name(&self, ticket: Ticket) -> [u64; 2] {
        [self.arena.offset_of(ticket.words) as u64, ticket.serial]
    }

    /// A peer's ticket, from its [`name`](Self::name).
    pub fn find(&self, [offset, serial]: [u64; 2]) -> Ticket {
        Ticket { words: self.arena.get(offset as usize), serial }
    }
}

impl Ticket {
    /// For the receiver: whether the offer still stands.
    pub fn is_offered(self) -> bool {
        self.words.state.load(Relaxed) == self.serial + OFFERED || self.is_void()
    }

    /// For the receiver: takes the offer, unless it has been withdrawn. A void one stays void.
    pub fn take(self) -> bool {
        self.change(OFFERED, TAKEN) || self.is_void()
    }

    /// For the receiver: whether the sender has given the offer up.
    pub fn is_void(self) -> bool {
        self.words.state.load(Relaxed) == self.serial + VOID
    }

    /// For the sender: gives the offer up, unless it has been taken. The receiver may look at any
    /// later time, so a void ticket is never retired.
    pub fn void(self) -> bool {
        self.change(OFFERED, VOID)
    }

    /// For the sender: withdraws the offer, unless it has been taken.
    pub fn withdraw(self) -> bool {
        self.change(OFFERED, NEXT_SERIAL)
    }

    /// Starts a turn at copying, and returns the cursor. Fails during the other side's turn.
    pub fn start_turn(self) -> Option<usize> {
        if self.change(TAKEN, COPYING) {
            return Some(self.words.cursor.load(Relaxed) as usize);
        }
        if self.words.state.load(Relaxed) == self.serial + COPYING {
            self.change(COPYING, CONTESTED);
        }
        None
    }

    /// Ends a turn, and says whether the other side asked for one meanwhile.
    pub fn end_turn(self, cursor: usize) -> bool {
        self.words.cursor.store(cursor as u64, Relaxed);
        self.words.state.swap(self.serial + TAKEN, AcqRel) == self.serial + CONTESTED
    }

    fn change(self, from: u64, to: u64) -> bool {
        let (from, to) = (self.serial + from, self.serial + to);
        self.words.state.compare_exchange(from, to, AcqRel, Acquire).is_ok()
    }
}
