//! What a plan is made of.

/// The most that a slot holds.
pub const SLOT_BYTES: usize = 32 << 10;
/// A rank's slot of one round is used again this many rounds later.
pub const SLOT_DEPTH: u32 = 16;

/// A stream of packed bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    /// A block of the send buffer, which is only read. Only [listed](crate::Sizes::Listed) blocks
    /// are areas of their own; any other buffer is all in block 0.
    Input(u32),
    /// Likewise of the receive buffer, or of a broadcast's only buffer.
    Output(u32),
    /// This rank's own memory. It keeps its contents from one window to the next.
    Scratch,
    /// Memory that a host shares. Its rank uses it between [`Step::Claim`] and [`Step::Post`], and never after.
    /// Others read it between [`Step::Await`] and [`Step::Release`].
    Slot {
        /// The writer.
        rank: u32,
        /// Counts from the start of the window.
        round: u16,
    },
}

/// The bytes that a step reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Span {
    pub area: Area,
    pub offset: usize,
    pub len: usize,
}

impl Span {
    /// The data of a signal.
    pub const EMPTY: Self = Self { area: Area::Scratch, offset: 0, len: 0 };

    /// What this span has of `range`, which counts from its start.
    pub fn part(self, range: std::ops::Range<usize>) -> Self {
        let (start, end) = (range.start.min(self.len), range.end.min(self.len));
        Self { offset: self.offset + start, len: end - start, ..self }
    }

    pub(crate) fn is_just_before(self, next: Self) -> bool {
        self.area == next.area && self.offset + self.len == next.offset
    }
}

/// Counts this rank's finished transfers of one kind in a window, in the order of their starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counter {
    /// Raised when a send's data may be overwritten.
    Sent,
    /// Raised when a receive's data has arrived.
    Received,
    /// Raised by a peer's signal that it is ready to receive.
    Ready,
    /// Raised by a peer's signal that it has this rank's data.
    Acknowledged,
}

impl Counter {
    /// How many there are.
    pub const COUNT: usize = 4;
}

/// Steps start in order. Sends and receives finish later, and all others before the next starts.
///
/// Messages between two ranks, signals included, match in order, and never use slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Step {
    /// Starts a send, which raises [`Counter::Sent`]. Without data it is a signal.
    Send { to: u32, data: Span },
    /// Starts a receive, which raises `counter`.
    Receive { from: u32, data: Span, counter: Counter },
    /// Holds back the later steps until `counter` reaches `threshold`.
    Gate { counter: Counter, threshold: u32 },
    /// Copies between spans of one length that do not overlap.
    Copy { from: Span, to: Span },
    /// Sets `out` to `left op right`. `out` is one of the operands, or overlaps neither. The spans
    /// have one length, and hold whole [units](crate::Call::unit) of the operands.
    Reduce { left: Span, right: Span, out: Span },
    /// Holds back the later steps until the readers of what this rank's slot held before have
    /// released it, and makes room for `len` bytes. Claims come in the order of their rounds.
    ///
    /// `reader` is the one rank that awaits the slot, and must. Without one, any other of the host
    /// may, and on a host of two the other must. The slot is then free when all of them have released it.
    Claim { round: u16, len: usize, reader: Option<u32> },
    /// Raises this rank's counter of a claimed round, which hands the slot to its readers.
    Post { round: u16 },
    /// Holds back the later steps until `rank` has posted `round`, with `len` bytes. At most once
    /// for each slot.
    Await { rank: u32, round: u16, len: usize },
    /// Raises this rank's acknowledgement counter: it is done with all slots of the first `rounds`.
    Release { rounds: u16 },
}
