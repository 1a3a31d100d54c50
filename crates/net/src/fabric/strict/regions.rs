//! The strict mode's account of registrations.

use std::collections::BTreeMap;
use std::ptr::{NonNull, without_provenance_mut};

use super::demand;
use crate::fabric::nic::{Region, Transfer};

const LIFE: &str = "the life of a registration";

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Made,
    Bound,
    Enabled,
}

struct Record {
    inner: Region,
    bytes: NonNull<[u8]>,
    access: u64,
    state: State,
}

/// A region and its descriptor are both a number that is never used again.
#[derive(Default)]
pub struct Regions {
    records: BTreeMap<usize, Record>,
    made: usize,
    /// The latest that a patrol looked at.
    patrolled: usize,
}

pub fn check_mapped(bytes: NonNull<[u8]>, rule: &str) {
    // SAFETY: neither call touches memory, and `MADV_NORMAL` is what memory starts with. valgrind
    // would take `msync` for a read.
    let is_mapped = unsafe {
        let before = bytes.addr().get() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
        let page = bytes.as_ptr().cast::<u8>().wrapping_sub(before);
        libc::madvise(page.cast(), before + bytes.len(), libc::MADV_NORMAL) == 0
    };
    demand!(is_mapped, rule, "the {} registered bytes at {bytes:p} are not mapped", bytes.len());
}

impl Regions {
    pub fn len(&self) -> usize {
        self.records.len()
    }

    pub fn add(&mut self, inner: Region, bytes: NonNull<[u8]>, access: u64) -> Region {
        self.made += 1;
        self.records.insert(self.made, Record { inner, bytes, access, state: State::Made });
        Region(without_provenance_mut(self.made))
    }

    pub fn remove(&mut self, region: Region) -> Region {
        let record = self.records.remove(&region.0.addr()).expect("a region is closed once");
        check_mapped(record.bytes, LIFE);
        record.inner
    }

    pub fn bind(&mut self, region: &Region) -> &Region {
        self.advance(region, State::Made, State::Bound)
    }

    pub fn enable(&mut self, region: &Region) -> &Region {
        self.advance(region, State::Bound, State::Enabled)
    }

    fn advance(&mut self, region: &Region, from: State, to: State) -> &Region {
        let record = self.records.get_mut(&region.0.addr()).expect("a region is open");
        demand!(record.state == from, "FI_MR_ENDPOINT", "a region is bound once, then enabled");
        record.state = to;
        &record.inner
    }

    /// The real provider's region, for one that is ready for use.
    pub fn enabled(&self, region: &Region) -> &Region {
        let record = &self.records[&region.0.addr()];
        demand!(record.state == State::Enabled, "FI_MR_ENDPOINT", "a region is used, not enabled");
        &record.inner
    }

    /// The real provider's region, for a transfer that its descriptor allows.
    pub fn check_use(&self, transfer: Transfer, access: u64) -> &Region {
        let record = self.records.get(&transfer.descriptor.addr());
        demand!(record.is_some(), "FI_MR_LOCAL", "a descriptor is missing or closed");
        let (record, bytes) = (record.unwrap(), transfer.bytes);
        let offset = bytes.addr().get().checked_sub(record.bytes.addr().get());
        let is_within = offset.is_some_and(|offset| offset + bytes.len() <= record.bytes.len());
        demand!(is_within, "FI_MR_LOCAL", "a descriptor does not cover its buffer");
        demand!(
            record.access & access == access,
            "FI_MR_LOCAL",
            "a region lacks access {access:#x}"
        );
        check_mapped(record.bytes, LIFE);
        self.enabled(&Region(transfer.descriptor))
    }

    /// Checks the next region in turn.
    pub fn patrol(&mut self) {
        let mut later = self.records.range(self.patrolled + 1..);
        if let Some((&number, record)) = later.next().or(self.records.first_key_value()) {
            self.patrolled = number;
            check_mapped(record.bytes, LIFE);
        }
    }
}
