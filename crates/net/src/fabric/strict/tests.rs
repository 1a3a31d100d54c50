//! Each check of the strict mode, made to fail by a caller that breaks just its rule.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{NonNull, null_mut};
use std::time::{Duration, Instant};

use super::{RULES, Strict};
use crate::Location;
use crate::fabric::abi::*;
use crate::fabric::endpoint::Endpoint;
use crate::fabric::nic::{Nic, Reaped, Region, Transfer};
use crate::fabric::tests::{need_fabric, wishes};
use crate::fabric::{NEEDS, survey};

const LEN: usize = 1 << 20;
const ALL: u64 = FI_SEND | FI_RECV | FI_READ | FI_REMOTE_READ;

/// An endpoint that talks to itself, with memory that is never freed.
struct Bench {
    nic: Strict<Endpoint>,
    me: u64,
    memory: NonNull<u8>,
    deadline: Instant,
}

impl Bench {
    fn new() -> Self {
        let (_, mut offer) = survey::offers(&wishes("tcp", true), &NEEDS).unwrap().remove(0);
        offer.use_virtual_addresses();
        let endpoint = Endpoint::open(offer, 0).unwrap();
        let name = endpoint.name().to_vec();
        let mut nic = Strict::new(endpoint);
        let me = nic.insert(&name).unwrap();
        let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
        // SAFETY: a fresh mapping.
        let memory = unsafe { libc::mmap(null_mut(), LEN, 3, flags, -1, 0) };
        let deadline = Instant::now() + Duration::from_secs(30);
        Self { nic, me, memory: NonNull::new(memory.cast()).unwrap(), deadline }
    }

    fn bytes(&self, offset: usize, len: usize) -> NonNull<[u8]> {
        NonNull::slice_from_raw_parts(self.memory.map_addr(|it| it.saturating_add(offset)), len)
    }

    /// Makes a hole that is too small for the mappings of other tests to fill.
    fn unmap_a_page(&self) {
        // SAFETY: nothing is in that page.
        unsafe { libc::munmap(self.bytes(LEN / 2, 0).as_ptr().cast(), 4096) };
    }

    fn register(&mut self, len: usize, access: u64) -> Region {
        // SAFETY: never freed.
        unsafe { self.nic.register(self.bytes(0, len), access, len as u64) }.unwrap()
    }

    fn ready(&mut self, len: usize, access: u64) -> Region {
        let region = self.register(len, access);
        self.nic.bind(&region).and_then(|()| self.nic.enable(&region)).unwrap();
        region
    }

    fn transfer(&self, region: &Region, offset: usize, len: usize) -> Transfer {
        let context = Box::into_raw(Box::new(fi_context2 { internal: [0; 8] }));
        Transfer { bytes: self.bytes(offset, len), descriptor: region.0, context }
    }

    fn fresh_transfer(&mut self, len: usize) -> Transfer {
        let region = self.ready(LEN, ALL);
        self.transfer(&region, 0, len)
    }

    fn reap(&mut self) -> Option<Result<*mut fi_context2, *mut fi_context2>> {
        assert!(Instant::now() < self.deadline, "stuck");
        let mut entries = [fi_cq_msg_entry { op_context: null_mut(), flags: 0, len: 0 }];
        match self.nic.reap(&mut entries) {
            Reaped::Done(count) => (count > 0).then_some(Ok(entries[0].op_context)),
            Reaped::Failed(context, _) => Some(Err(context)),
        }
    }

    fn complete(&mut self) -> Result<*mut fi_context2, *mut fi_context2> {
        std::iter::repeat_with(|| self.reap()).flatten().next().unwrap()
    }

    /// Posts an operation, and lets the provider progress while it is refused.
    fn post(&mut self, post: impl Fn(&mut Strict<Endpoint>, u64) -> bool) {
        while !post(&mut self.nic, self.me) {
            let held = std::mem::take(&mut self.nic.held);
            let mut entries = [fi_cq_msg_entry { op_context: null_mut(), flags: 0, len: 0 }];
            assert!(matches!(self.nic.inner.reap(&mut entries[..0]), Reaped::Done(0)));
            (self.nic.held, self.nic.refusals) = (held, 0);
            self.nic.reaps += 1;
            assert!(Instant::now() < self.deadline, "stuck");
        }
    }

    fn send(&mut self, transfer: Transfer) {
        // SAFETY: memory and contexts are never freed.
        self.post(|nic, me| unsafe { nic.send(me, transfer) }.unwrap());
    }

    fn receive(&mut self, transfer: Transfer) {
        // SAFETY: memory and contexts are never freed.
        self.post(|nic, _| unsafe { nic.receive(transfer) }.unwrap());
    }
}

fn breaks(rule: &str, breach: impl FnOnce(&mut Bench)) {
    let outcome = catch_unwind(AssertUnwindSafe(|| breach(&mut Bench::new())));
    let payload = outcome.expect_err(rule);
    let message = payload.downcast_ref::<String>().map(String::as_str);
    let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap();
    assert!(message.starts_with("FLINT_FABRIC_STRICT") && message.contains(rule), "{message}");
}

#[test]
fn descriptors_are_checked() {
    need_fabric!();
    breaks("FI_MR_LOCAL is broken: a descriptor is missing", |it| {
        it.send(it.transfer(&Region(null_mut()), 0, 100));
    });
    breaks("FI_MR_LOCAL is broken: a descriptor is missing or closed", |it| {
        let transfer = it.fresh_transfer(100);
        it.nic.deregister(Region(transfer.descriptor));
        it.send(transfer);
    });
    breaks("does not cover", |it| {
        let region = it.ready(100, ALL);
        it.send(it.transfer(&region, 1, 100));
    });
    breaks("lacks access", |it| {
        let region = it.ready(100, FI_SEND);
        it.receive(it.transfer(&region, 0, 100));
    });
    breaks("closed under an operation", |it| {
        let transfer = it.fresh_transfer(100);
        it.receive(transfer);
        it.nic.deregister(Region(transfer.descriptor));
    });
}

#[test]
fn the_making_of_regions_is_checked() {
    need_fabric!();
    breaks("FI_MR_ENDPOINT is broken: a region is bound once", |it| {
        let region = it.register(100, ALL);
        _ = it.nic.enable(&region);
    });
    breaks("FI_MR_ENDPOINT is broken: a region is used", |it| {
        let region = it.register(100, ALL);
        it.nic.bind(&region).unwrap();
        it.nic.key(&region);
    });
    // SAFETY: never freed.
    breaks("mr_key_size", |it| _ = unsafe { it.nic.register(it.bytes(0, 1), ALL, 1 << 32) });
    breaks("FI_MR_ALLOCATED", |it| {
        it.unmap_a_page();
        it.register(LEN, ALL);
    });
}

#[test]
fn no_registration_outlives_its_memory_or_its_endpoint() {
    need_fabric!();
    breaks("the life of a registration is broken: the 1048576 registered bytes", |it| {
        let region = it.ready(LEN, ALL);
        it.unmap_a_page();
        it.nic.deregister(region);
    });
    breaks("are not mapped", |it| {
        it.ready(LEN, FI_REMOTE_READ);
        it.unmap_a_page();
        it.reap();
    });
    breaks("1 outlive their endpoint", |it| _ = it.ready(100, ALL));
}

#[test]
fn contexts_and_buffers_are_the_providers() {
    need_fabric!();
    breaks("has no context", |it| {
        let transfer = it.fresh_transfer(100);
        it.send(Transfer { context: null_mut(), ..transfer });
    });
    breaks("two operations share", |it| {
        let transfer = it.fresh_transfer(100);
        it.receive(transfer);
        it.receive(transfer);
    });
    breaks("a context changed", |it| {
        let transfer = it.fresh_transfer(100);
        it.send(transfer);
        // SAFETY: never freed.
        unsafe { (*transfer.context).internal[7] = 0 };
        _ = it.complete();
    });
    breaks("a send's bytes changed", |it| {
        let transfer = it.fresh_transfer(100);
        it.send(transfer);
        // SAFETY: never freed.
        unsafe { it.memory.write(1) };
        _ = it.complete();
    });
}

#[test]
fn limits_are_checked() {
    need_fabric!();
    breaks("max_msg_size", |it| {
        let transfer = it.fresh_transfer(RULES.longest + 1);
        it.send(transfer);
    });
    breaks("inject_size", |it| _ = it.nic.inject(it.me, &[0; RULES.inject_size + 1]));
    breaks("the queue's size is broken: 4", |it| {
        let region = it.ready(100, ALL);
        (0..=RULES.receives).for_each(|_| it.receive(it.transfer(&region, 0, 100)));
    });
    breaks("the queue's size is broken: 6", |it| {
        let region = it.ready(100, ALL);
        (0..=RULES.transmits).for_each(|_| it.send(it.transfer(&region, 0, 100)));
    });
    breaks("never inserted", |it| _ = it.nic.inject(it.me + 1, &[]));
    breaks("FI_PROGRESS_MANUAL", |it| while !it.nic.inject(it.me, &[]).unwrap() {});
}

#[test]
fn reads_need_the_providers_key_and_a_virtual_address() {
    need_fabric!();
    for (is_asked_key, is_offset) in [(false, false), (true, false), (false, true)] {
        let mut it = Bench::new();
        let region = it.ready(LEN, ALL);
        let key = if is_asked_key { LEN as u64 } else { it.nic.key(&region) };
        let address = if is_offset { 0 } else { it.memory.addr().get() as u64 };
        let transfer = it.transfer(&region, 100, 100);
        // SAFETY: memory and contexts are never freed.
        it.post(|nic, me| unsafe { nic.read(me, Location { address, key }, transfer) }.unwrap());
        assert_eq!(it.complete().is_err(), is_asked_key || is_offset);
        it.nic.deregister(region);
    }
}

#[test]
fn completions_come_in_any_order() {
    need_fabric!();
    let mut it = Bench::new();
    let region = it.ready(100, ALL);
    // Each round is in order one time in a few hundred.
    let is_ever_reordered = (0..8).any(|_| {
        let transfers = [(); RULES.transmits].map(|()| it.transfer(&region, 0, 100));
        transfers.iter().for_each(|&transfer| it.send(transfer));
        transfers.map(|_| it.complete().unwrap()) != transfers.map(|transfer| transfer.context)
    });
    assert!(is_ever_reordered);
    it.nic.deregister(region);
}
