//! The pieces of a device buffer that are in host memory, and the copies that are still to be made.

use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use flint_gpu::{Block, Context, Export, Place};

use super::images::Move;
use super::{DeviceReduction, Images};
use crate::{Error, Result};

/// The most that one copy of a message moves.
pub(crate) const PIECE: usize = 512 << 10;
/// How many pieces a send fetches ahead of its link.
const WINDOW: usize = 4;
/// A piece for data that arrives has room for this many times its first bytes.
const GROWTH: usize = 16;

/// Work for the driver.
pub(super) enum Job {
    /// Packs a range into a new piece.
    Fetch,
    /// Unpacks a range that has arrived.
    Store(Room),
    /// Unpacks a range straight from a sender's device. It is `None` if that is this process.
    Import(Option<u32>, Export),
    Export,
    Move(Move),
}

pub(super) enum Room {
    Pinned(Block),
    /// For when the pool has no block, which only the courier may add.
    Heap(Vec<u8>),
}

/// What an operation goes on with once its copies are done.
#[derive(Default)]
pub(crate) enum Sequel {
    #[default]
    Nothing,
    Complete,
    /// Answers the offer whose data it has tried to import.
    Answer(u32, Box<crate::lane::Offer>),
    StartCollective,
}

#[derive(Default)]
pub(crate) struct Transit {
    pub(super) wanted: VecDeque<(Range<usize>, Job)>,
    /// The ranges of the jobs that the courier has taken, in order.
    pub(super) taken: VecDeque<Range<usize>>,
    pub(super) fetched: Vec<(Range<usize>, Block)>,
    /// The last range that the application has let a send have.
    offered: Range<usize>,
    /// The allocations whose synchronous copies have been awaited since the application last had them.
    pub(super) followed: BTreeSet<u64>,
    /// Present once the driver has been asked.
    pub(super) export: Option<Option<Export>>,
    pub(super) failure: Option<Error>,
    /// The failure of the last operation that completed.
    reported: Option<Error>,
    /// Whether the sender's memory could not be mapped.
    pub is_refused: bool,
    /// Whether this holds all of a buffer's bytes, and is only read.
    pub is_snapshot: bool,
    /// Whether its lane attends to it. Until that ends, its operation is not complete.
    pub is_listed: bool,
    pub sequel: Sequel,
    has_landed: bool,
    /// When a send began to wait for its data.
    pub since: Option<Instant>,
    /// Of a collective.
    pub images: Option<Images>,
    /// Of a persistent collective. A start on a GPU's queue leaves the transit alone, and so this off.
    pub reduction: Option<Arc<DeviceReduction>>,
}

impl Transit {
    /// Whether no copy is wanted or under way.
    pub fn is_quiet(&self) -> bool {
        self.wanted.is_empty() && self.taken.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    fn pending(&self) -> impl Iterator<Item = &Range<usize>> {
        self.taken.iter().chain(self.wanted.iter().map(|(range, _)| range))
    }

    fn piece_at(&self, offset: usize) -> Option<&(Range<usize>, Block)> {
        self.fetched.iter().find(|(range, _)| range.contains(&offset))
    }

    /// How far from `start` on the bytes have been fetched.
    pub fn readable_end(&self, mut start: usize) -> usize {
        while let Some((range, _)) = self.piece_at(start) {
            start = range.end;
        }
        start
    }

    /// Drops the pieces outside a range that is to be sent, and asks for its first ones.
    pub fn fetch_ahead(&mut self, range: Range<usize>) {
        self.fetched.retain(|(piece, _)| overlap(piece, &range));
        if range.start < self.offered.start || self.offered.end < range.end {
            self.offered = range.clone();
            self.followed.clear();
        }
        let mut at = range.start;
        for _ in 0..WINDOW {
            if at >= range.end || self.has_failed() {
                return;
            }
            let mut known = self.fetched.iter().map(|(piece, _)| piece).chain(self.pending());
            let end = known.find(|piece| piece.contains(&at)).map(|piece| piece.end);
            drop(known);
            at = end.unwrap_or_else(|| {
                let end = range.end.min(at + PIECE);
                self.wanted.push_back((at..end, Job::Fetch));
                end
            });
        }
    }

    /// Copies fetched bytes.
    ///
    /// # Safety
    /// `out` is writable for `len` bytes.
    pub unsafe fn read(&self, offset: usize, out: *mut u8, len: usize) {
        let mut done = 0;
        while done < len {
            let (range, block) =
                self.piece_at(offset + done).expect("a send fetches what it reads");
            let (skip, more) =
                (offset + done - range.start, range.end.min(offset + len) - offset - done);
            // SAFETY: the block holds its range, and its copy is over.
            unsafe { out.add(done).copy_from_nonoverlapping(block.as_ptr().add(skip), more) };
            done += more;
        }
    }

    /// Keeps bytes that have arrived for a buffer of `bytes`, and asks that they be stored.
    pub fn write(
        &mut self,
        context: &'static Context,
        bytes: usize,
        mut offset: usize,
        mut input: &[u8],
    ) {
        while !input.is_empty() {
            let last = self.wanted.back_mut().filter(|(range, _)| range.end == offset);
            let Some((range, Job::Store(room))) = last.filter(|it| !is_full(it)) else {
                let size = PIECE.min(bytes - offset).min(input.len().saturating_mul(GROWTH));
                let room = context.reuse(Place::Pinned, size).map(Room::Pinned);
                let room = room.unwrap_or_else(|| Room::Heap(Vec::with_capacity(size)));
                self.wanted.push_back((offset..offset, Job::Store(room)));
                continue;
            };
            let (now, later) = input.split_at(input.len().min(room.size() - range.len()));
            match room {
                // SAFETY: the block has room, and no stream has it yet.
                Room::Pinned(block) => unsafe {
                    block
                        .as_ptr()
                        .add(range.len())
                        .copy_from_nonoverlapping(now.as_ptr(), now.len());
                },
                Room::Heap(heap) => heap.extend_from_slice(now),
            }
            range.end += now.len();
            (offset, input) = (range.end, later);
        }
    }

    pub(super) fn has_stored(&self, range: &Range<usize>) -> Result<bool> {
        match self.failure.as_ref().or(self.reported.as_ref()) {
            Some(error) => Err(error.copy()),
            None => Ok(!self.pending().any(|piece| overlap(piece, range))),
        }
    }

    /// The name of the buffer for other processes, once it is known. If it is not, this asks.
    pub fn seek_export(&mut self) -> Option<Option<Export>> {
        if self.export.is_none() && self.is_quiet() {
            self.wanted.push_back((0..0, Job::Export));
        }
        self.export
    }

    pub fn known_export(&self) -> Option<Export> {
        self.export.flatten()
    }

    /// Asks for the first `bytes` of another buffer, whose `owner` is absent if it is this process.
    pub fn import(&mut self, owner: Option<u32>, export: Export, bytes: usize) {
        self.is_refused = false;
        self.wanted.push_back((0..bytes, Job::Import(owner, export)));
    }

    /// Asks for the copies that a collective starts with.
    pub fn load_images(&mut self) {
        self.reduction.iter().for_each(|it| it.allow_launches(true));
        let moves = self.images.iter().flat_map(|images| &images.loads);
        self.wanted.extend(moves.map(|it| (0..0, Job::Move(it.clone()))));
    }

    /// Asks for those that it ends with.
    pub fn store_images(&mut self) {
        let moves = self.images.iter().flat_map(|images| &images.stores);
        self.wanted.extend(moves.map(|it| (0..0, Job::Move(it.clone()))));
    }

    /// The operation is over but for its copies. Says whether it is complete; if it is not, its
    /// sequel is to [`land`](Self::land) and ask again.
    pub fn wind_up(&mut self) -> bool {
        if !std::mem::take(&mut self.has_landed) {
            if !self.has_failed() {
                self.store_images();
            }
            if !self.is_quiet() || self.is_listed || self.has_failed() {
                self.sequel = Sequel::Complete;
                return false;
            }
        }
        self.fetched.clear();
        self.followed.clear();
        self.offered = 0..0;
        self.reduction.iter().for_each(|it| it.allow_launches(false));
        (self.reported, self.since) = (self.failure.take(), None);
        true
    }

    /// Notes that the last copies are done.
    pub fn land(&mut self) {
        self.has_landed = true;
    }

    /// Why the last operation failed, if a copy did.
    pub fn reported(&self) -> Option<Error> {
        self.reported.as_ref().map(Error::copy)
    }
}

impl Room {
    fn size(&self) -> usize {
        match self {
            Self::Pinned(block) => block.size(),
            Self::Heap(heap) => heap.capacity(),
        }
    }
}

/// Whether a job cannot grow any more.
pub(super) fn is_full((range, job): &(Range<usize>, Job)) -> bool {
    !matches!(job, Job::Store(room) if range.len() < room.size())
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
