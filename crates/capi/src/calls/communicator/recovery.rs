//! Fault tolerance: revoking, agreeing, shrinking and acknowledging.

use flint_core::Result;

use crate::abi::Abi;
use crate::args::{Handle, Length, Out, OutHandle};
use crate::object::{Comm, Group, Request};

/// An output of a nonblocking call, which whichever thread makes progress writes.
struct Later<T>(T);

// SAFETY: MPI has the caller keep such an output valid, and untouched, until the request is complete.
unsafe impl<T> Send for Later<T> {}

impl<T> Later<T> {
    fn get(&self) -> &T {
        &self.0
    }
}

pub fn comm_revoke<A: Abi>(comm: Handle<A, Comm>) -> Result<()> {
    comm.get()?.revoke();
    Ok(())
}

pub fn comm_is_revoked<A: Abi>(comm: Handle<A, Comm>, flag: Out<i32>) -> Result<()> {
    flag.set(comm.get()?.is_revoked())
}

pub fn comm_get_failed<A: Abi>(comm: Handle<A, Comm>, group: OutHandle<A, Group>) -> Result<()> {
    group.set(comm.get()?.failed())
}

pub fn comm_ack_failed<A: Abi>(comm: Handle<A, Comm>, most: Length, count: Out<i32>) -> Result<()> {
    count.set(comm.get()?.acknowledge(most.get()?) as i32)
}

pub fn comm_failure_ack<A: Abi>(comm: Handle<A, Comm>) -> Result<()> {
    let comm = comm.get()?;
    comm.acknowledge(comm.failed().size() as usize);
    Ok(())
}

pub fn comm_failure_get_acked<A: Abi>(
    comm: Handle<A, Comm>,
    group: OutHandle<A, Group>,
) -> Result<()> {
    group.set(comm.get()?.acknowledged())
}

pub fn comm_agree<A: Abi>(comm: Handle<A, Comm>, flag: Out<i32>) -> Result<()> {
    let agreed = comm.get()?.agree(flag.get().cast_unsigned());
    flag.set(agreed.flag.cast_signed()).and(agreed.outcome)
}

pub fn comm_iagree<A: Abi>(
    comm: Handle<A, Comm>,
    flag: Out<i32>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let (own, flag) = (flag.get().cast_unsigned(), Later(flag));
    request.set_request(comm.get()?.iagree(own, move |it| _ = flag.get().set(it.cast_signed()))?)
}

pub fn comm_shrink<A: Abi>(comm: Handle<A, Comm>, new: OutHandle<A, Comm>) -> Result<()> {
    let comm = comm.get()?;
    new.set(comm.child(comm.shrink()?))
}

/// The new handle is null until the request is complete, and stays so if no handle is left.
pub fn comm_ishrink<A: Abi>(
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    new.set_null()?;
    let (errhandler, new) = (comm.face.errhandler(), Later(new));
    let deliver = move |made| _ = new.get().set(Comm::with_errhandler(made, errhandler));
    request.set_request(comm.ishrink(deliver)?)
}
