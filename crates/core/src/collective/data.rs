//! The caller's buffers, and how a plan's parts are cut from them.

use std::mem::MaybeUninit;
use std::slice;

use flint_datatype::{Datatype, Predefined};
use flint_plan::Part;
use rustc_hash::FxHashSet;

use super::workspace::Scratch;
use crate::{Buffer, Result};

/// Gives a rank's count, and its displacement in items.
type Listing<'a> = &'a dyn Fn(u32) -> (usize, isize);

/// Consecutive items of a datatype. Making one is the unsafe step; using it is safe.
#[derive(Clone, Copy)]
pub struct Items<'a> {
    address: *const u8,
    count: usize,
    datatype: &'a Datatype,
}

/// A block of items for each rank of a communicator.
#[derive(Clone, Copy)]
pub struct Blocks<'a>(View<'a>);

/// What one area of a plan holds.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub items: Items<'a>,
    cut: Cut<'a>,
}

#[derive(Clone, Copy)]
enum Cut<'a> {
    /// `items` is the first block, and the others follow it.
    Even,
    /// `items` is split among this many ranks.
    Shares(u32),
    Listed(Listing<'a>),
}

impl<'a> Items<'a> {
    /// # Safety
    /// As for [`Buffer::typed`], during each call that is given the result. What a call writes
    /// overlaps none of its other buffers.
    #[inline(always)]
    pub unsafe fn new(address: *const u8, count: usize, datatype: &'a Datatype) -> Self {
        Self { address, count, datatype }
    }

    /// No items.
    #[inline(always)]
    pub fn none() -> Self {
        let datatype = Datatype::predefined(Predefined::Byte);
        Self { address: std::ptr::null(), count: 0, datatype }
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.count
    }

    /// The packed size.
    #[inline(always)]
    pub fn bytes(self) -> usize {
        self.count * self.datatype.size()
    }

    #[inline(always)]
    pub(super) fn datatype(self) -> &'a Datatype {
        self.datatype
    }

    #[inline(always)]
    pub(super) fn buffer(self) -> Buffer {
        // SAFETY: the constructors' contract covers each part that a plan names.
        unsafe { Buffer::typed(self.address, self.count, self.datatype) }
    }

    /// `count` items from item `first`.
    #[inline(always)]
    pub(super) fn part(self, first: isize, count: usize) -> Self {
        let address = self.address.wrapping_offset(first.wrapping_mul(self.datatype.extent()));
        Self { address, count, ..self }
    }

    #[inline(always)]
    pub(super) fn shared_by(self, ranks: u32) -> View<'a> {
        View { items: self, cut: Cut::Shares(ranks) }
    }

    pub(super) fn listed(self, listing: Listing<'a>) -> View<'a> {
        View { items: self, cut: Cut::Listed(listing) }
    }

    /// Bytes `start..start + len` of a dense buffer, or else as much room in `stage`, which must
    /// then be left alone while the result is in use.
    pub(super) fn packed_range(
        buffer: &Buffer,
        start: usize,
        len: usize,
        stage: &mut Scratch,
    ) -> Result<Self> {
        let address = match buffer.dense_address() {
            Some(address) => address.wrapping_add(start),
            None => stage.room(len)?,
        };
        Ok(Self { address, count: len, datatype: Datatype::predefined(Predefined::Byte) })
    }
}

impl<'a> Blocks<'a> {
    /// Blocks like `first`, one after the other.
    ///
    /// # Safety
    /// As for [`Items::new`], of every rank's block.
    #[inline(always)]
    pub unsafe fn even(first: Items<'a>) -> Self {
        Self(first.into())
    }

    /// Blocks whose count, and displacement in items, `listing` gives for each rank.
    ///
    /// # Safety
    /// As for [`Items::new`], of every rank's block.
    pub unsafe fn listed(address: *const u8, datatype: &'a Datatype, listing: Listing<'a>) -> Self {
        Self(Items { address, count: 0, datatype }.listed(listing))
    }

    /// Whether a block here and one of `other` start at the same byte, and so surely overlap.
    #[cold]
    pub fn collides(self, other: Self, ranks: u32) -> bool {
        let starts = |Self(view)| {
            let blocks = (0..ranks).map(move |rank| view.part(Part::Block(rank)));
            let start = |it: Items| it.address.wrapping_offset(it.datatype.true_lower_bound());
            blocks.filter(|block| block.bytes() > 0).map(start)
        };
        let ours: FxHashSet<_> = starts(self).collect();
        starts(other).any(|start| ours.contains(&start))
    }
}

impl<'a> View<'a> {
    /// For an area that the plan does not use.
    #[inline(always)]
    pub fn none() -> Self {
        Items::none().into()
    }

    #[inline(always)]
    pub fn of(buffer: Option<impl Into<Self>>) -> Self {
        buffer.map_or_else(Self::none, Into::into)
    }

    #[inline(always)]
    pub fn part(&self, part: Part) -> Items<'a> {
        let Part::Block(rank) = part else { return self.items };
        let (index, count) = (rank as usize, self.items.count);
        let (len, first) = match self.cut {
            Cut::Even => (count, index.wrapping_mul(count) as isize),
            Cut::Shares(ranks) => {
                let start = |index| count * index / ranks as usize;
                (start(index + 1) - start(index), start(index) as isize)
            }
            Cut::Listed(listing) => listing(rank),
        };
        self.items.part(first, len)
    }
}

impl<'a> From<Items<'a>> for View<'a> {
    #[inline(always)]
    fn from(items: Items<'a>) -> Self {
        Self { items, cut: Cut::Even }
    }
}

impl<'a> From<Blocks<'a>> for View<'a> {
    #[inline(always)]
    fn from(blocks: Blocks<'a>) -> Self {
        blocks.0
    }
}

/// Calls `each` with the start and length of successive windows. A failure does not stop the rest,
/// since other ranks count on them; the first one is returned.
#[inline(always)]
pub(super) fn windows(
    total: usize,
    window: usize,
    mut each: impl FnMut(usize, usize) -> Result<()>,
) -> Result<()> {
    let (mut start, mut outcome) = (0, Ok(()));
    while start < total {
        let len = window.min(total - start);
        outcome = outcome.and(each(start, len));
        start += len;
    }
    outcome
}

/// Copies `len` packed bytes between buffers that do not overlap, each from an offset.
#[inline(always)]
pub(super) fn copy((from, source): (&Buffer, usize), (to, target): (&Buffer, usize), len: usize) {
    assert!(source + len <= from.bytes() && target + len <= to.bytes());
    match (from.dense_address(), to.dense_address()) {
        _ if len == 0 => {}
        // Old programs pass their own block as the send buffer, where `MPI_IN_PLACE` is due.
        (Some(a), Some(b)) if a.wrapping_add(source) == b.wrapping_add(target) => {}
        // SAFETY: the range is inside `from`, which nobody writes meanwhile.
        (Some(at), _) => to.write(target, unsafe { slice::from_raw_parts(at.add(source), len) }),
        (_, Some(at)) => {
            // SAFETY: the range is inside `to`, which nobody else uses meanwhile.
            from.read(source, unsafe { slice::from_raw_parts_mut(at.add(target).cast(), len) });
        }
        (None, None) => copy_in_pieces((from, source), (to, target), len),
    }
}

#[inline(never)]
fn copy_in_pieces((from, source): (&Buffer, usize), (to, target): (&Buffer, usize), len: usize) {
    const PIECE: usize = 4096;
    let mut bounce = [MaybeUninit::uninit(); PIECE];
    for done in (0..len).step_by(PIECE) {
        let piece = &mut bounce[..PIECE.min(len - done)];
        from.read(source + done, piece);
        // SAFETY: `read` has filled it.
        to.write(target + done, unsafe { piece.assume_init_ref() });
    }
}
