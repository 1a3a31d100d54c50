//! A work as libfabric takes it.

use std::cell::UnsafeCell;
use std::ffi::c_int;
use std::mem::zeroed;
use std::ops::Range;
use std::ptr::{NonNull, null_mut};

use super::program::{Action, Arithmetic};
use crate::Location;
use crate::fabric::abi::*;

/// What the works of one flight refer to.
pub struct Setting<'a> {
    pub ep: *mut fid_ep,
    /// The provider's number for each route.
    pub peers: &'a [u64],
    pub me: u64,
    pub block: NonNull<[u8]>,
    /// Of the block, if a work writes to it as if from afar.
    pub location: Option<Location>,
    pub tag: u64,
}

/// The request and all that it points to. It must not move until its work is over.
#[repr(C)]
struct Parts {
    work: fi_deferred_work,
    tagged: fi_op_tagged,
    rma: fi_op_rma,
    atomic: fi_op_atomic,
    counter: fi_op_cntr,
    /// Their counts are elements for an atomic, and otherwise bytes.
    local: fi_ioc,
    remote: fi_rma_ioc,
    descriptor: Any,
}

pub struct Deferred(UnsafeCell<Parts>);

impl Deferred {
    pub fn blank() -> Self {
        // SAFETY: numbers and raw pointers.
        Self(UnsafeCell::new(unsafe { zeroed() }))
    }

    /// Fills in the request, and gives the argument of `FI_QUEUE_WORK`.
    ///
    /// # Safety
    /// The provider does not have it yet.
    pub unsafe fn fill(
        &self,
        action: &Action,
        (trigger, threshold): (*mut fid_cntr, u64),
        raises: *mut fid_cntr,
        setting: &Setting<'_>,
    ) -> Any {
        // SAFETY: the caller's promise.
        let parts = unsafe { &mut *self.0.get() };
        let work = &mut parts.work;
        (work.triggering_cntr, work.threshold, work.completion_cntr) = (trigger, threshold, raises);
        let peer = |route: &crate::Route| setting.peers[route.0 as usize];
        (parts.work.op_type, parts.work.op) = match action {
            Action::Send { to, number, data } => {
                (FI_OP_TSEND, parts.message(peer(to), *number, data, setting))
            }
            Action::Receive { from, number, data } => {
                (FI_OP_TRECV, parts.message(peer(from), *number, data, setting))
            }
            Action::Copy { from, to } => (FI_OP_WRITE, parts.copy(from, *to, setting)),
            Action::Combine { from, to, arithmetic } => {
                (FI_OP_ATOMIC, parts.combine(from, *to, *arithmetic, setting))
            }
            Action::Nothing => {
                parts.work.completion_cntr = null_mut();
                parts.counter = fi_op_cntr { cntr: raises, value: 1 };
                (FI_OP_CNTR_ADD, (&raw mut parts.counter).cast())
            }
        };
        self.0.get().cast()
    }
}

impl Parts {
    fn aim_locally(&mut self, data: &Range<usize>, unit: usize, setting: &Setting<'_>) {
        assert!(data.end <= setting.block.len());
        let addr = setting.block.as_ptr().cast::<u8>().wrapping_add(data.start).cast();
        self.local = fi_ioc { addr, count: data.len() / unit };
    }

    fn aim(&mut self, from: &Range<usize>, to: usize, unit: usize, setting: &Setting<'_>) {
        assert!(to + from.len() <= setting.block.len());
        self.aim_locally(from, unit, setting);
        let Location { address, key } = setting.location.expect("the block is registered");
        self.remote = fi_rma_ioc { addr: address + to as u64, count: self.local.count, key };
    }

    fn message(
        &mut self,
        addr: u64,
        number: u8,
        data: &Range<usize>,
        setting: &Setting<'_>,
    ) -> Any {
        self.aim_locally(data, 1, setting);
        let msg = fi_msg_tagged {
            msg_iov: &self.local,
            desc: &mut self.descriptor,
            iov_count: 1,
            addr,
            tag: setting.tag << u8::BITS | u64::from(number),
            ignore: 0,
            context: &mut self.work.context,
            data: 0,
        };
        self.tagged = fi_op_tagged { ep: setting.ep, msg, flags: 0 };
        (&raw mut self.tagged).cast()
    }

    fn copy(&mut self, from: &Range<usize>, to: usize, setting: &Setting<'_>) -> Any {
        self.aim(from, to, 1, setting);
        let msg = fi_msg_rma {
            msg_iov: &self.local,
            desc: &mut self.descriptor,
            iov_count: 1,
            addr: setting.me,
            rma_iov: &self.remote,
            rma_iov_count: 1,
            context: &mut self.work.context,
            data: 0,
        };
        self.rma = fi_op_rma { ep: setting.ep, msg, flags: FI_DELIVERY_COMPLETE };
        (&raw mut self.rma).cast()
    }

    fn combine(
        &mut self,
        from: &Range<usize>,
        to: usize,
        Arithmetic(operator, element): Arithmetic,
        setting: &Setting<'_>,
    ) -> Any {
        self.aim(from, to, element.size(), setting);
        let msg = fi_msg_atomic {
            msg_iov: &self.local,
            desc: &mut self.descriptor,
            iov_count: 1,
            addr: setting.me,
            rma_iov: &self.remote,
            rma_iov_count: 1,
            datatype: element as c_int,
            op: operator as c_int,
            context: &mut self.work.context,
            data: 0,
        };
        self.atomic = fi_op_atomic { ep: setting.ep, msg, flags: FI_DELIVERY_COMPLETE };
        (&raw mut self.atomic).cast()
    }
}
