//! The buffers of operations that are under way: they must not overlap, nor change.

use std::collections::BTreeMap;
use std::hash::Hasher;

use flint_core::MemoryKind;
use rustc_hash::FxHasher;

use super::finding::Judge;
use super::shapes::Shapes;
use crate::place::Place;
use crate::wishes::Kind;
use crate::{Items, Work};

/// A checksum covers this many pieces, which in a larger buffer are spread evenly.
const PIECES: usize = 256;
const PIECE: usize = 4096;
/// An output of more runs is not searched for bytes that it has twice.
const MOST_OWN_RUNS: usize = 4096;
/// From this size on, `free` may give memory back to the kernel.
const UNMAPPED_FROM: usize = 64 << 10;

/// Whether it is written, the logarithm of its span, its lowest address, and its number. So a search
/// need look back only as far as the spans of one class reach.
type Key = (bool, u32, isize, u64);

/// A buffer that an operation has.
pub struct Lease {
    key: Option<Key>,
    seal: Option<Seal>,
}

/// What a buffer held when a call began to read it.
pub struct Seal {
    place: Place,
    items: Items,
    checksum: u64,
}

#[derive(Default)]
pub struct Buffers {
    leased: BTreeMap<Key, (Place, Items)>,
    leases: u64,
    pub shapes: Shapes,
    piece: Vec<u8>,
}

fn sides(work: &Work) -> [Option<(&Items, bool)>; 2] {
    [work.input.as_ref().map(|it| (it, false)), work.output.as_ref().map(|it| (it, true))]
}

impl Buffers {
    /// Looks for bytes that the work shares with itself or with an operation under way.
    pub fn examine(&mut self, place: Place, work: &Work, judge: &mut Judge) {
        if !judge.wants(Kind::Overlap) {
            return;
        }
        self.shapes.tidy();
        let mut report = |what: String, places: &[Place]| {
            judge.report_own(Kind::Overlap, &format!("overlapping buffers: {what}"), places);
        };
        if let Some(output) = work.output.as_ref().filter(|it| !it.is_dense())
            && let Some(shape) = self.shapes.of(&output.datatype, output.count, MOST_OWN_RUNS)
            && shape.overlaps_itself
        {
            report("the datatype of a receive buffer has some bytes twice".into(), &[place]);
        }
        if let Some((input, output)) = work.input.as_ref().zip(work.output.as_ref())
            && let Some(byte) = self.shapes.common_byte(input, output)
        {
            report(
                format!("one call sends from and receives into the byte at {byte:#x}"),
                &[place],
            );
        }
        let verb = |is_written| if is_written { "receives into" } else { "sends from" };
        for (items, writes) in sides(work).into_iter().flatten() {
            for is_written in [true, false].into_iter().filter(|&it| it || writes) {
                if let Some((earlier, byte)) = self.find(items, is_written) {
                    let (now, before) = (verb(writes), verb(is_written));
                    let what = format!(
                        "a call {now} the byte at {byte:#x}, which an unfinished operation {before}"
                    );
                    report(what, &[earlier, place]);
                }
            }
        }
    }

    fn find(&mut self, items: &Items, is_written: bool) -> Option<(Place, isize)> {
        let (bounds, mut class) = (items.bounds()?, 0);
        loop {
            let mut classes = self.leased.range((is_written, class, isize::MIN, 0)..);
            class = classes.next().filter(|it| it.0.0 == is_written)?.0.1;
            let earliest = bounds.start.saturating_sub_unsigned(2 << class);
            let near = (is_written, class, earliest, 0)..(is_written, class, bounds.end, 0);
            for (place, other) in self.leased.range(near).map(|it| it.1) {
                if let Some(byte) = self.shapes.common_byte(other, items) {
                    return Some((*place, byte));
                }
            }
            class += 1;
        }
    }

    pub fn lease(&mut self, place: Place, work: &Work, judge: &Judge) -> [Option<Lease>; 2] {
        sides(work).map(|side| {
            let (items, is_written) = side?;
            let bounds = items.bounds().filter(|_| judge.wants(Kind::Overlap));
            self.leases += 1;
            let key = bounds.map(|it| (is_written, it.len().ilog2(), it.start, self.leases));
            self.leased.extend(key.map(|key| (key, (place, items.clone()))));
            let seal = (!is_written).then(|| self.seal(place, items, judge)).flatten();
            Some(Lease { key, seal })
        })
    }

    /// Ends a lease. `completion` is the call that has found the operation complete.
    pub fn end(&mut self, lease: Lease, completion: Option<Place>, judge: &mut Judge) {
        lease.key.map(|key| self.leased.remove(&key));
        if let Some((seal, completion)) = lease.seal.zip(completion) {
            self.unseal(&seal, completion, judge);
        }
    }

    pub fn seal(&mut self, place: Place, items: &Items, judge: &Judge) -> Option<Seal> {
        let is_wanted = judge.wants(Kind::Changes) && items.buffer.kind() == MemoryKind::Host;
        is_wanted.then(|| Seal { place, items: items.clone(), checksum: self.checksum(items) })
    }

    pub fn unseal(&mut self, seal: &Seal, completion: Place, judge: &mut Judge) {
        let fate = match &seal.items {
            items if is_unmapped(items) => "freed",
            items if self.checksum(items) != seal.checksum => "changed",
            _ => return,
        };
        let (bytes, address) = (seal.items.buffer.bytes(), seal.items.address);
        let what = format!(
            "send buffer changed in flight: the {bytes} bytes at {address:#x} were {fate} between \
             the call that sends them and the call that completes it"
        );
        judge.report_own(Kind::Changes, &what, &[seal.place, completion]);
    }

    fn checksum(&mut self, items: &Items) -> u64 {
        let (bytes, mut hasher) = (items.buffer.bytes(), FxHasher::default());
        let step = PIECE.max(bytes.saturating_sub(PIECE) / (PIECES - 1));
        let starts = (0..bytes).step_by(step).take(PIECES - 1);
        let last = (bytes > (PIECES - 1) * PIECE).then(|| bytes - PIECE);
        self.piece.resize(PIECE, 0);
        for start in starts.chain(last) {
            let piece = &mut self.piece[..PIECE.min(bytes - start)];
            items.buffer.read_over(start, piece);
            hasher.write(piece);
        }
        hasher.finish()
    }
}

#[allow(unsafe_code, reason = "one system call")]
fn is_unmapped(items: &Items) -> bool {
    let bounds = items.bounds().filter(|it| it.len() >= UNMAPPED_FROM && items.is_dense());
    bounds.is_some_and(|bounds| {
        let start = bounds.start as usize & !(flint_os::page_size() - 1);
        let (pages, len) = (std::ptr::without_provenance_mut(start), bounds.end as usize - start);
        // SAFETY: with this flag, Linux only looks whether the pages are mapped.
        let synced = unsafe { rustix::mm::msync(pages, len, rustix::mm::MsyncFlags::ASYNC) };
        synced == Err(rustix::io::Errno::NOMEM)
    })
}
