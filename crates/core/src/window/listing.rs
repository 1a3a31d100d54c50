//! Direct access to a dynamic window.
//!
//! A member lists in its controls the attached regions that are shareable, and a near origin maps
//! each on first use. Whatever is not listed is reached by message.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use flint_os::Segment;

use super::area::{Area, Mapped};
use super::memory::View;

/// The most regions that a member lists.
const LISTED: usize = 20;

/// Its one writer makes `version` odd while it changes an entry.
#[repr(C, align(128))]
pub(super) struct Listing {
    version: AtomicU64,
    /// A region's start, its end, and its offset in the arena's file. An empty one is vacant.
    entries: [[AtomicU64; 3]; LISTED],
}

/// What an origin knows of one member's listing.
#[derive(Default)]
pub(super) struct Known {
    version: u64,
    regions: Vec<Region>,
    /// Set for good once listed memory has been accessed by message, which nothing may overtake.
    is_bypassed: bool,
}

struct Region {
    addresses: Range<usize>,
    offset: u64,
    view: Option<View>,
}

impl Listing {
    /// Lists a region, if there is room.
    pub fn add(&self, addresses: Range<usize>, offset: u64) {
        self.replace(0, [addresses.start as u64, addresses.end as u64, offset]);
    }

    /// Takes a region off the list, if it is there.
    pub fn remove(&self, start: usize) {
        self.replace(start as u64, [0; 3]);
    }

    fn replace(&self, start: u64, words: [u64; 3]) {
        let Some(entry) = self.entries.iter().find(|it| it[0].load(Relaxed) == start) else {
            return;
        };
        self.version.fetch_add(1, Relaxed);
        // Pairs with the fence in `read`.
        fence(Release);
        entry.iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
        self.version.fetch_add(1, Release);
    }

    /// The version and its entries.
    fn read(&self) -> (u64, [[u64; 3]; LISTED]) {
        for attempt in 0.. {
            let version = self.version.load(Acquire);
            let entries =
                self.entries.each_ref().map(|it| it.each_ref().map(|word| word.load(Relaxed)));
            fence(Acquire);
            if version.is_multiple_of(2) && self.version.load(Relaxed) == version {
                return (version, entries);
            }
            flint_os::sync::back_off(attempt);
        }
        unreachable!("the attempts never end")
    }
}

impl Known {
    /// Has `work` use an area that has a span, if it lies in one listed region, and says whether it did.
    #[inline]
    pub fn visit(
        &mut self,
        (listing, segment): (&Listing, &Segment),
        area: Area<'_>,
        work: impl FnOnce(Mapped<'_>),
    ) -> bool {
        if listing.version.load(Acquire) != self.version {
            self.renew(listing);
        }
        let Some(span) = area.span().filter(|_| !self.is_bypassed) else { return false };
        let overlaps =
            |it: &&mut Region| it.addresses.start < span.end && span.start < it.addresses.end;
        let Some(Region { addresses, offset, view }) = self.regions.iter_mut().find(overlaps)
        else {
            return false;
        };
        if view.is_none() {
            *view = View::of(segment, *offset, addresses.len()).ok();
        }
        match view.as_ref().filter(|_| addresses.start <= span.start && span.end <= addresses.end) {
            // SAFETY: the area lies in the region, whose view stays while `self` is borrowed.
            Some(view) => work(unsafe { area.at(view.address().wrapping_sub(addresses.start)) }),
            None => self.is_bypassed = true,
        }
        !self.is_bypassed
    }

    #[cold]
    fn renew(&mut self, listing: &Listing) {
        let (version, entries) = listing.read();
        let mut earlier = std::mem::take(&mut self.regions);
        for [start, end, offset] in entries.into_iter().filter(|it| it[0] < it[1]) {
            let addresses = start as usize..end as usize;
            let same =
                earlier.iter_mut().find(|it| it.addresses == addresses && it.offset == offset);
            self.regions.push(Region {
                addresses,
                offset,
                view: same.and_then(|it| it.view.take()),
            });
        }
        self.version = version;
    }
}
