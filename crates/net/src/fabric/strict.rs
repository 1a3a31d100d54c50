//! An endpoint that demands all that any hardware demands, and ends the process at a breach.
//!
//! It lies between the carrier and the real provider. It also takes every liberty that a provider
//! has: it refuses operations for no reason, writes in contexts, and completes in any order.

mod regions;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};
use std::ptr::NonNull;

use rustc_hash::{FxBuildHasher, FxHashMap};

use self::regions::Regions;
use super::abi::*;
use super::nic::{Nic, Reaped, Region, Rules, Taken, Transfer};
use crate::{Error, Location, Rest};

const RULES: Rules = Rules {
    registration: super::NEEDS.registration,
    key_size: 4,
    longest: 100_003,
    inject_size: 56,
    transmits: 6,
    receives: 4,
};
/// So many reads of the completion queue pass before a peer counts as connected.
const CONNECTING: u64 = 3;
/// So many refusals in a row, with no read of the completion queue, are a loop that cannot end.
const FUTILE: u32 = 100_000;
const SCRIBBLE: [usize; 8] = [0x5c5c_5c5c_5c5c_5c5c; 8];

/// Ends the process, since panics abort in the libraries.
macro_rules! demand {
    ($condition:expr, $rule:expr, $($breach:tt)+) => {
        assert!($condition, "FLINT_FABRIC_STRICT: {} is broken: {}", $rule, format_args!($($breach)+))
    };
}
use demand;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Send,
    Receive,
    Read,
}

struct Operation {
    kind: Kind,
    outer: Transfer,
    /// Of the bytes of a send.
    checksum: u64,
    /// What the real provider has in the place of the caller's context.
    inner: Box<fi_context2>,
}

pub struct Strict<N: Nic> {
    inner: N,
    rules: Rules,
    regions: Regions,
    /// By the address of the inner context.
    operations: FxHashMap<usize, Operation>,
    /// Inner contexts and outcomes that the caller has not seen yet.
    held: Vec<(usize, Result<usize, Error>)>,
    /// For each peer that has been used, from which reap on it is connected.
    peers: FxHashMap<u64, Option<u64>>,
    reaps: u64,
    /// How many operations were refused since the last reap.
    refusals: u32,
    dice: Dice,
}

struct Dice(RandomState, u64);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.1 += 1;
        self.0.hash_one(self.1) % limit
    }
}

fn checksum(bytes: NonNull<[u8]>) -> u64 {
    // SAFETY: a send's bytes are valid until it completes.
    FxBuildHasher.hash_one(unsafe { bytes.as_ref() })
}

impl<N: Nic> Strict<N> {
    /// Virtual addresses are demanded only if `inner` goes by them.
    pub fn new(inner: N) -> Self {
        let real = inner.rules();
        Self {
            inner,
            rules: Rules {
                registration: RULES.registration & (real.registration | !FI_MR_VIRT_ADDR),
                longest: RULES.longest.min(real.longest),
                inject_size: RULES.inject_size.min(real.inject_size),
                ..RULES
            },
            regions: Regions::default(),
            operations: FxHashMap::default(),
            held: Vec::new(),
            peers: FxHashMap::default(),
            reaps: 0,
            refusals: 0,
            dice: Dice(RandomState::new(), 0),
        }
    }

    /// Whether to answer `FI_EAGAIN`. Once it does, it goes on until completions are read.
    fn refuses(&mut self, peer: Option<u64>) -> bool {
        let connected_at = peer.map_or(0, |peer| {
            let known = self.peers.get_mut(&peer);
            demand!(known.is_some(), "the address vector", "peer {peer} was never inserted");
            *known.unwrap().get_or_insert(self.reaps + CONNECTING)
        });
        if self.refusals > 0 || self.reaps < connected_at || self.dice.below(8) == 0 {
            self.refusals += 1;
        }
        demand!(self.refusals < FUTILE, "FI_PROGRESS_MANUAL", "retries never read completions");
        self.refusals > 0
    }

    /// Checks an operation, and hands it to the real provider through `post`.
    fn post(
        &mut self,
        kind: Kind,
        peer: Option<u64>,
        outer: Transfer,
        post: impl FnOnce(&mut N, Transfer) -> Taken,
    ) -> Taken {
        let len = outer.bytes.len();
        demand!(len <= self.rules.longest, "max_msg_size", "an operation has {len} bytes");
        let (access, depth) = match kind {
            Kind::Send => (FI_SEND, self.rules.transmits),
            Kind::Read => (FI_READ, self.rules.transmits),
            Kind::Receive => (FI_RECV, self.rules.receives),
        };
        let descriptor = self.inner.descriptor(self.regions.check_use(outer, access));
        let alike = |other: &&Operation| (other.kind == Kind::Receive) == (kind == Kind::Receive);
        let queued = self.operations.values().filter(alike).count();
        demand!(queued < depth, "the queue's size", "{queued} operations are under way already");
        demand!(!outer.context.is_null(), "FI_CONTEXT2", "an operation has no context");
        let apart = |other: &Operation| {
            other.outer.context.addr().abs_diff(outer.context.addr()) >= size_of::<fi_context2>()
        };
        demand!(self.operations.values().all(apart), "FI_CONTEXT2", "two operations share one");
        if self.refuses(peer) {
            return Ok(false);
        }
        let checksum = if kind == Kind::Send { checksum(outer.bytes) } else { 0 };
        let mut inner = Box::new(fi_context2 { internal: [0; 8] });
        let context = &raw mut *inner;
        let taken = post(&mut self.inner, Transfer { descriptor, context, ..outer })?;
        if taken {
            // SAFETY: the context is the provider's now.
            unsafe { (*outer.context).internal = SCRIBBLE };
            self.operations.insert(context.addr(), Operation { kind, outer, checksum, inner });
        }
        Ok(taken)
    }

    /// Checks a completed operation, and gives its context back.
    fn end(&mut self, inner: usize) -> *mut fi_context2 {
        let Some(operation) = self.operations.remove(&inner) else { return std::ptr::null_mut() };
        let Operation { kind, outer, checksum: before, inner: _context } = operation;
        self.regions.check_use(outer, 0);
        // SAFETY: the context is still the provider's.
        let is_untouched = unsafe { (*outer.context).internal } == SCRIBBLE;
        demand!(is_untouched, "FI_CONTEXT2", "a context changed before its completion");
        let is_same = kind != Kind::Send || checksum(outer.bytes) == before;
        demand!(
            is_same,
            "the ownership of buffers",
            "a send's bytes changed before its completion"
        );
        outer.context
    }
}

impl<N: Nic> Nic for Strict<N> {
    fn rules(&self) -> Rules {
        self.rules
    }

    fn insert(&mut self, name: &[u8]) -> Result<u64, Error> {
        self.inner.insert(name).inspect(|&peer| _ = self.peers.entry(peer).or_default())
    }

    unsafe fn register(
        &mut self,
        bytes: NonNull<[u8]>,
        access: u64,
        key: u64,
    ) -> Result<Region, Error> {
        demand!(key >> 32 == 0, "mr_key_size", "the key {key:#x} is longer than 4 bytes");
        regions::check_mapped(bytes, "FI_MR_ALLOCATED");
        // As under `FI_MR_PROV_KEY`, the key is not the one that was asked for.
        // SAFETY: the caller's promise.
        let inner = unsafe { self.inner.register(bytes, access, key ^ 0xa5a5_a5a5) }?;
        Ok(self.regions.add(inner, bytes, access))
    }

    fn bind(&mut self, region: &Region) -> Result<(), Error> {
        let inner = self.regions.bind(region);
        if self.inner.rules().demands(FI_MR_ENDPOINT) { self.inner.bind(inner) } else { Ok(()) }
    }

    fn enable(&mut self, region: &Region) -> Result<(), Error> {
        let inner = self.regions.enable(region);
        if self.inner.rules().demands(FI_MR_ENDPOINT) { self.inner.enable(inner) } else { Ok(()) }
    }

    fn key(&self, region: &Region) -> u64 {
        self.inner.key(self.regions.enabled(region))
    }

    fn descriptor(&self, region: &Region) -> Any {
        self.regions.enabled(region);
        region.0
    }

    fn deregister(&mut self, region: Region) {
        let is_idle = self.operations.values().all(|other| other.outer.descriptor != region.0);
        demand!(is_idle, "FI_MR_LOCAL", "a region is closed under an operation");
        self.inner.deregister(self.regions.remove(region));
    }

    fn inject(&mut self, to: u64, bytes: &[u8]) -> Taken {
        let len = bytes.len();
        demand!(len <= self.rules.inject_size, "inject_size", "{len} bytes are injected");
        if self.refuses(Some(to)) { Ok(false) } else { self.inner.inject(to, bytes) }
    }

    unsafe fn send(&mut self, to: u64, transfer: Transfer) -> Taken {
        // SAFETY: the caller's promise.
        self.post(Kind::Send, Some(to), transfer, |nic, it| unsafe { nic.send(to, it) })
    }

    unsafe fn receive(&mut self, transfer: Transfer) -> Taken {
        // SAFETY: the caller's promise.
        self.post(Kind::Receive, None, transfer, |nic, it| unsafe { nic.receive(it) })
    }

    unsafe fn read(&mut self, from: u64, source: Location, transfer: Transfer) -> Taken {
        // SAFETY: the caller's promise.
        self.post(Kind::Read, Some(from), transfer, |nic, it| unsafe { nic.read(from, source, it) })
    }

    fn reap(&mut self, entries: &mut [fi_cq_msg_entry]) -> Reaped {
        self.reaps += 1;
        self.refusals = 0;
        self.regions.patrol();
        match self.inner.reap(entries) {
            Reaped::Done(count) => {
                let done = entries[..count].iter().map(|it| (it.op_context.addr(), Ok(it.len)));
                self.held.extend(done);
            }
            Reaped::Failed(context, error) => self.held.push((context.addr(), Err(error))),
        }
        if self.held.is_empty() || self.dice.below(3) == 0 {
            return Reaped::Done(0);
        }
        let place = self.dice.below(self.held.len() as u64) as usize;
        let (inner, outcome) = self.held.swap_remove(place);
        let is_receive = self.operations.get(&inner).is_some_and(|it| it.kind == Kind::Receive);
        let op_context = self.end(inner);
        match outcome {
            Ok(len) => {
                // Only a receive has a length.
                let len = if is_receive { len } else { usize::MAX };
                entries[0] = fi_cq_msg_entry { op_context, flags: 0, len };
                Reaped::Done(1)
            }
            Err(error) => Reaped::Failed(op_context, error),
        }
    }

    fn rest(&mut self) -> Rest {
        if self.held.is_empty() { self.inner.rest() } else { Rest::NotYet }
    }

    fn halt(&mut self) {
        self.inner.halt();
        self.operations.values_mut().for_each(|it| it.outer.descriptor = std::ptr::null_mut());
    }
}

impl<N: Nic> Drop for Strict<N> {
    fn drop(&mut self) {
        let left = self.regions.len();
        let is_clean = left == 0 || std::thread::panicking();
        demand!(is_clean, "the life of a registration", "{left} outlive their endpoint");
    }
}
