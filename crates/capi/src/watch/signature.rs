//! What a function and its parameters mean to the inspector. `xtask/src/generate/meanings.rs` works
//! that out from the API table.
#![forbid(unsafe_code)]

use flint_core::Collective;
use flint_inspect::Form;

/// What a function does.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "most are named after their functions")]
pub enum Role {
    Other,
    /// Any thread may call it, at any level.
    Unrestricted,
    Finalize,
    Progress,
    Make(Object),
    Free(Object),
    /// A send, a receive or both.
    Messages(Form),
    /// It makes a partitioned or an `MPIS_` request.
    Channel,
    Probe,
    MatchedProbe,
    MatchedReceive,
    Collective(Collective, Form),
    Start,
    /// A wait or a test.
    Complete,
    /// It gets statuses, and leaves the requests as they are.
    Peek,
    Cancel,
    FreeRequests,
    EnqueueWait,
    EnqueueHost,
    EnqueueStart,
    EnqueueWaitAll,
    QueueFence,
    /// It reads or writes a file.
    File,
    /// A put, a get or an atomic access.
    Access,
    WinFence,
    /// A flush or an unlock.
    WinFlush,
    WinFlushLocal,
    WinStart,
    WinComplete,
    WinPost,
    /// A wait or a test.
    WinWait,
}

/// A kind of object that a program should free.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Object {
    Comm,
    Datatype,
    File,
    Group,
    Op,
    Queue,
    Stream,
    Win,
}

/// What a parameter is. A count or a type with no prefix is that of every buffer.
#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Meaning {
    Input,
    Output,
    /// A buffer that is read and written.
    Both,
    Count,
    InputCount,
    InputCounts,
    OutputCount,
    OutputCounts,
    TargetCount,
    Type,
    InputType,
    InputTypes,
    OutputType,
    OutputTypes,
    TargetType,
    Partitions,
    Dest,
    SendTag,
    Source,
    ReceiveTag,
    SourceStream,
    DestStream,
    Root,
    Target,
    Displacement,
    Comm,
    Group,
    Op,
    Queue,
    Stream,
    Win,
    /// It points to the handle of what is made or freed.
    Object,
    Message,
    NewRequest,
    NewQueued,
    Request,
    /// It points to one, or to as many as `Length` says.
    Requests,
    /// The same, of `MPIS_Request`s.
    Queued,
    Length,
    Flag,
    Index,
    /// How many `Indices` there are.
    Done,
    Indices,
    Statuses,
    Other,
}

/// A function's role, and where it has each meaning. It holds no pointer, so loading the library
/// does not touch it.
pub struct Signature {
    pub(super) role: Role,
    places: [u8; Meaning::Other as usize + 1],
}

impl Signature {
    /// From the meanings of the leading parameters.
    pub const fn new(role: Role, meanings: &[Meaning]) -> Self {
        let (mut places, mut place) = ([u8::MAX; _], meanings.len());
        // Backwards, so that the first of several wins.
        while place > 0 {
            place -= 1;
            places[meanings[place] as usize] = place as u8;
        }
        Self { role, places }
    }

    /// The index of a parameter, or one beyond all.
    pub(super) fn place(&self, meaning: Meaning) -> usize {
        self.places[meaning as usize].into()
    }
}

impl Object {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Comm => "communicator",
            Self::Datatype => "datatype",
            Self::File => "file",
            Self::Group => "group",
            Self::Op => "operation",
            Self::Queue => "queue",
            Self::Stream => "stream",
            Self::Win => "window",
        }
    }
}

/// An argument as 64 bits. A signed one keeps its value.
#[allow(missing_docs, reason = "each undoes the other")]
pub trait Word {
    fn into_word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Word for $number {
            #[inline(always)]
            fn into_word(self) -> u64 {
                self as _
            }

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                word as _
            }
        }
    )*};
}

numbers!(i32 u32 i64 u64);

impl<T> Word for *mut T {
    #[inline(always)]
    fn into_word(self) -> u64 {
        self.expose_provenance() as u64
    }

    #[inline(always)]
    fn from_word(word: u64) -> Self {
        std::ptr::with_exposed_provenance_mut(word as usize)
    }
}
