//! Makes a route. Any step may wait for the device, and gives `None` if the request must do without.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use flint_gpu::{
    Allocation, Block, Context, Current, Direction, Mapping, Place, Prepared, Reduction,
};

use super::card::{Card, Ring};
use super::counters::Counters;
use super::{Direct, NO_GATE, ROUTES, Route};
use crate::device::DeviceData;
use crate::device::enqueue::uses_ipc;
use crate::runtime::locked;
use crate::{Buffer, Runtime, Status};

/// That of the widest word of a kernel.
const ALIGNMENT: usize = 16;

/// Some of a buffer's packed bytes.
#[derive(Clone)]
pub(super) struct Part<'a>(pub &'a Buffer, pub Range<usize>);

/// What each start and each wait does.
pub(super) struct Work {
    pub ring: Ring,
    /// Into the own ring.
    pub packs: Vec<Prepared>,
    /// Out of a member's.
    pub pulls: Vec<(u32, Ring, Prepared)>,
    /// The left operand, the right one and the result, in this order once all members have started.
    pub folds: Vec<(Reduction, [Ring; 3], usize)>,
    /// Out of scratch memory or a ring, at the end.
    pub result: Option<(Ring, Prepared)>,
    /// Those of the application's buffers.
    pub allocations: Vec<Allocation>,
    memory: Vec<Block>,
    mappings: Vec<Arc<Mapping>>,
}

pub(super) struct Draft {
    runtime: &'static Runtime,
    context: &'static Context,
    pub work: Work,
}

impl<'a> Part<'a> {
    pub fn whole(buffer: &'a Buffer) -> Self {
        Self(buffer, 0..buffer.bytes())
    }

    pub fn len(&self) -> usize {
        self.1.len()
    }
}

impl Draft {
    pub fn new(runtime: &'static Runtime, context: &'static Context) -> Self {
        super::tend();
        let (packs, pulls, folds, result, allocations, memory, mappings) = Default::default();
        let ring = Ring::fixed(0);
        let work = Work { ring, packs, pulls, folds, result, allocations, memory, mappings };
        Self { runtime, context, work }
    }

    pub fn enter(&self) -> Option<Current> {
        self.context.enter().ok()
    }

    /// The address of device memory that lasts as long as the route.
    pub fn allocate(&mut self, bytes: usize) -> Option<usize> {
        self.work.memory.push(self.enter()?.allocate(Place::Device, bytes).ok()?);
        self.work.memory.last().map(Block::address)
    }

    /// The data of a part, if this context's kernels reach it.
    pub fn admit<'a>(&mut self, part: &Part<'a>) -> Option<&'a DeviceData> {
        let data = part.0.device().filter(|data| std::ptr::eq(data.context, self.context))?;
        if self.work.allocations.last().is_none_or(|last| last.id != data.allocation.id) {
            self.work.allocations.push(data.allocation);
        }
        Some(data)
    }

    fn prepare(&mut self, way: Direction, part: &Part<'_>, packed: usize) -> Option<Prepared> {
        let items = (&self.admit(part)?.items, part.1.clone());
        self.enter()?.prepare_copy(way, items, packed).ok()?
    }

    /// Has each start pack parts that have bytes. Gives the ring's card, and their offsets in a slot.
    pub fn publish(&mut self, parts: &[Part<'_>], slots: u64) -> Option<(Card, Vec<usize>)> {
        static SERIAL: AtomicU64 = AtomicU64::new(0);
        let (mut offsets, mut stride, mut export) = (Vec::new(), 0usize, None);
        for part in parts {
            self.admit(part)?;
            offsets.push(stride);
            stride = stride.checked_add(part.len())?.checked_next_multiple_of(ALIGNMENT)?;
        }
        let address =
            if stride > 0 { self.allocate(stride.checked_mul(slots as usize)?)? } else { 0 };
        for (part, offset) in parts.iter().zip(&offsets) {
            let pack = self.prepare(Direction::Pack, part, address + offset)?;
            self.work.packs.push(pack);
        }
        if stride > 0 && uses_ipc().ok()? {
            let allocation = self.context.driver().allocation_at(address)?;
            export = self.enter()?.export(&allocation, address).ok();
        }
        self.work.ring = Ring { address, stride, slots };
        let card = Card {
            process: self.runtime.process(),
            serial: SERIAL.fetch_add(1, Relaxed),
            context: std::ptr::from_ref(self.context).addr(),
            ring: self.work.ring,
            export,
        };
        Some((card, offsets))
    }

    /// Where this context's kernels see a member's ring.
    pub fn reach(&mut self, card: &Card) -> Option<Ring> {
        if card.process == self.runtime.process() {
            return (card.context == std::ptr::from_ref(self.context).addr()).then_some(card.ring);
        }
        let export = card.export.filter(|_| uses_ipc().is_ok_and(|is_on| is_on))?;
        let mapping = self.enter()?.map(card.process.into(), &export)?;
        let address = mapping.address_of(&export);
        self.work.mappings.push(mapping);
        Some(Ring { address, ..card.ring })
    }

    /// Has each wait unpack a part that has bytes, from a place in a member's ring.
    pub fn pull(&mut self, member: u32, from: Ring, part: &Part<'_>) -> Option<()> {
        let copy = self.prepare(Direction::Unpack, part, from.address)?;
        self.work.pulls.push((member, from, copy));
        Some(())
    }

    /// Like [`pull`](Self::pull), after the folds.
    pub fn pull_after_all(&mut self, from: Ring, part: &Part<'_>) -> Option<()> {
        self.work.result = Some((from, self.prepare(Direction::Unpack, part, from.address)?));
        Some(())
    }

    pub fn finish(self, counters: Counters, lead: u64) -> Option<Direct> {
        let gpu = self.enter()?;
        gpu.transfer_kernel().ok()?;
        // SAFETY: the arena stays until the process ends.
        let addresses = counters.all().map(|counter| unsafe { gpu.reach(counter) }.ok());
        let addresses = addresses.collect::<Option<_>>()?;
        let (Self { context, work, .. }, gate, is_ordered) = (self, NO_GATE.into(), false.into());
        let route = Arc::new(Route { context, counters, addresses, lead, work, gate, is_ordered });
        locked(&ROUTES).push(route.clone());
        Some(Direct { route, status: Status::EMPTY, peer: None })
    }
}
