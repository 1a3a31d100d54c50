//! One-sided communication.
//!
//! An origin reaches each target of a [`Window`] in one of two ways. If the target's memory is mapped
//! here, an access is **direct**: a copy, or an [`update`]. Otherwise it travels by message, through
//! the [`exchange`], and the target does the same on its behalf. Locks and counters lie in a
//! [`control`] block that the members on one host share, so both ways contend for the same words.

mod access;
mod active;
mod area;
mod attached;
mod control;
mod create;
mod exchange;
mod hints;
mod listing;
mod memory;
mod passive;
mod run;
mod update;

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU32, fence};

use flint_os::{BiasedLock, Block};

pub use self::access::Target;
use self::attached::Attached;
use self::control::Controls;
pub use self::control::LockKind;
pub use self::create::Memory;
pub(crate) use self::exchange::Exchange;
use self::hints::Hints;
pub use self::hints::alignment;
pub use self::memory::{allocate_shareable, free_shareable};
pub use self::run::Run;
use crate::{Arguments, Blocks, Collective, Comm, Error, ErrorClass, Group, Rank, Result};

/// How a window came by its memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Flavor {
    Created,
    Allocated,
    Shared,
    Dynamic,
}

/// Memory that the members of a group have opened to each other.
///
/// Every member calls [`close`](Self::close) before it drops the window.
pub struct Window {
    members: Box<[Member]>,
    /// The [`Epoch`] that covers all targets.
    epoch: AtomicU8,
    /// What the exchange calls this window, if any access needs messages.
    number: Option<u32>,
    /// Counts the synchronisations that needed no poll, and wraps.
    quick_calls: AtomicU8,
    site: Arc<Site>,
    epochs: BiasedLock<Epochs>,
    is_closed: AtomicBool,
    flavor: Flavor,
    hints: Hints,
    /// Of the members' own shareable memory.
    _views: Vec<memory::View>,
    /// In a dynamic window, what each near member has listed, by its seat.
    listings: BiasedLock<Vec<listing::Known>>,
}

/// What the exchange needs of a window to serve it. It is never dropped with a lane locked.
struct Site {
    comm: Comm,
    /// Also holds the memory that the window has allocated.
    controls: Controls,
    /// Present on the host's first member.
    block: Option<Block<'static>>,
    own: Part,
    /// Present in a dynamic window.
    attached: Option<Attached>,
}

/// One member's memory. That of a dynamic window is the whole address space.
#[derive(Clone, Copy, Debug)]
pub struct Part {
    /// Where it starts in this process, if it is mapped here, and else 0.
    pub address: usize,
    /// Its bytes.
    pub size: usize,
    /// The bytes in a step of a displacement.
    pub unit: usize,
}

struct Member {
    part: Part,
    is_direct: bool,
    /// The [`Epoch`] that covers this target alone.
    epoch: AtomicU8,
    /// Its place among the controls, if it is near.
    seat: Option<u32>,
    /// What its exchange calls the window.
    number: u32,
    /// How many of its posts this process has used.
    starts: AtomicU32,
}

/// Why an origin may access a target.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
enum Epoch {
    None,
    Fence,
    Started,
    /// A lock that the application has said it need not take.
    Unchecked,
    Shared,
    Exclusive,
}

/// What decides whether an epoch may begin or end. Nobody waits with this locked.
#[derive(Default)]
struct Epochs {
    /// How many single targets are locked.
    locks: usize,
    is_started: bool,
    /// The targets of the start.
    targets: Vec<u32>,
    is_posted: bool,
    /// How many completions all posts so far call for.
    completions: u32,
}

impl Epoch {
    const ALL: [Self; 6] =
        [Self::None, Self::Fence, Self::Started, Self::Unchecked, Self::Shared, Self::Exclusive];

    #[inline(always)]
    fn of(word: &AtomicU8) -> Self {
        Self::ALL[usize::from(word.load(Relaxed)).min(Self::ALL.len() - 1)]
    }

    #[inline(always)]
    fn enter(self, word: &AtomicU8) {
        word.store(self as u8, Relaxed);
    }

    #[inline(always)]
    fn is_passive(word: &AtomicU8) -> bool {
        word.load(Relaxed) >= Self::Unchecked as u8
    }

    fn lock_kind(self) -> Option<LockKind> {
        match self {
            Self::Shared => Some(LockKind::Shared),
            Self::Exclusive => Some(LockKind::Exclusive),
            _ => None,
        }
    }
}

impl Window {
    /// The members.
    pub fn group(&self) -> &Group {
        self.site.comm.group()
    }

    /// The window's own context, whose id names it on all members.
    pub fn context(&self) -> &crate::Context {
        &self.site.comm
    }

    /// This process's rank.
    pub fn rank(&self) -> u32 {
        self.site.comm.rank()
    }

    /// The number of members.
    #[inline(always)]
    pub fn size(&self) -> u32 {
        self.members.len() as u32
    }

    /// How the window came by its memory.
    pub fn flavor(&self) -> Flavor {
        self.flavor
    }

    /// This process's memory. A dynamic window has none of its own.
    pub fn own_part(&self) -> Part {
        let size = if self.flavor == Flavor::Dynamic { 0 } else { self.site.own.size };
        Part { size, ..self.site.own }
    }

    /// How much memory a member has opened, wherever that is.
    pub fn part(&self, rank: u32) -> Result<Part> {
        self.member(Rank(rank as i32)).map(|member| member.part)
    }

    /// The memory of a member that this process can load and store, which may be none of it.
    /// [`Rank::NULL`] stands for the first member that has opened any.
    pub fn shared_part(&self, rank: Rank) -> Result<Part> {
        if self.flavor == Flavor::Dynamic {
            return Err(Error::new(ErrorClass::RmaFlavor, "the window is dynamic"));
        }
        let visible = |it: &Member| Part {
            size: if it.part.address != 0 { it.part.size } else { 0 },
            ..it.part
        };
        if rank != Rank::NULL {
            return self.member(rank).map(visible);
        }
        let first = self.members.iter().find(|it| it.part.size > 0);
        Ok(visible(first.unwrap_or(&self.members[0])))
    }

    /// Orders this process's loads and stores of window memory against other accesses.
    #[inline]
    pub fn sync(&self) {
        fence(SeqCst);
        if self.number.is_some() { self.serve_once() } else { self.serve_now_and_then() }
    }

    /// Fails if an epoch other than a fence's is open, unless a death has ended the window.
    pub fn require_no_epoch(&self) -> Result<()> {
        self.check_epochs().or_else(|error| self.require_living().map_or(Ok(()), |()| Err(error)))
    }

    fn check_epochs(&self) -> Result<()> {
        let epochs = self.epochs.lock();
        self.require_no_access(&epochs)?;
        if epochs.is_posted {
            return Err(out_of_order("the window is exposed by a post that has had no wait"));
        }
        Ok(())
    }

    /// Returns once no member can access this one any more. Every member calls this, and later calls
    /// do nothing. After a member's death it waits for nobody.
    pub fn close(&self) -> Result<()> {
        self.require_no_epoch()?;
        let outcome = if self.is_closed.swap(true, Relaxed) { Ok(()) } else { self.fence(false) };
        self.await_transfers();
        outcome.or_else(|it| if it.class() == ErrorClass::ProcFailed { Ok(()) } else { Err(it) })
    }

    #[inline(always)]
    fn require_no_access(&self, epochs: &Epochs) -> Result<()> {
        if epochs.locks > 0 {
            return Err(out_of_order("a target of the window is locked"));
        }
        self.require_no_wide_access(epochs)
    }

    #[inline(always)]
    fn require_no_wide_access(&self, epochs: &Epochs) -> Result<()> {
        if Epoch::is_passive(&self.epoch) {
            return Err(out_of_order("all targets of the window are locked"));
        }
        if epochs.is_started {
            return Err(out_of_order("the window has had a start and no complete"));
        }
        Ok(())
    }

    #[inline(always)]
    fn member(&self, rank: Rank) -> Result<&Member> {
        self.members.get(rank.0 as u32 as usize).ok_or_else(|| self.no_such_rank(rank))
    }

    #[cold]
    fn no_such_rank(&self, Rank(rank): Rank) -> Error {
        let message = format!("rank is {rank}, but the window has ranks 0 to {}", self.size() - 1);
        Error::new(ErrorClass::Rank, message)
    }

    fn barrier(&self) -> Result<()> {
        self.site.comm.collective(Arguments::of(Collective::Barrier, Blocks::NONE, Blocks::NONE))
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.await_transfers();
        self.number.into_iter().for_each(|number| exchange::leave(&self.site, number));
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // After a death no barrier has shown that the others are done with their parts of the block.
        if crate::fault::dead().iter().any(|&process| self.comm.group().contains(process)) {
            std::mem::forget(self.block.take());
        }
    }
}

#[cold]
#[inline(never)]
fn out_of_order(message: impl Into<String>) -> Error {
    Error::new(ErrorClass::RmaSync, message)
}
