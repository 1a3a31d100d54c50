//! Receives and probes.
#![forbid(unsafe_code)]

use flint_core::{self as core, Buffer, Result};

use crate::abi::Abi;
use crate::args::{Data, Handle, Out, OutHandle, OutStatus, RecvTag, Source};
use crate::object::{Comm, Message, Request};

#[inline(always)]
pub fn recv<A: Abi>(
    data: Data<A>,
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let (source, tag) = (source.get(comm)?, tag.get()?);
    status.report(comm.recv(data.buffer()?, source, tag))
}

#[inline(always)]
pub fn irecv<A: Abi>(
    data: Data<A>,
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    let (source, tag) = (source.get(comm)?, tag.get()?);
    request.set_request(comm.irecv(data.buffer()?, source, tag)?)
}

pub fn recv_init<A: Abi>(
    data: Data<A>,
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    request.set_request(comm.recv_init(data.buffer()?, source.get(comm)?, tag.get()?)?)
}

pub fn probe<A: Abi>(
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    status.set(comm.probe(source.get(comm)?, tag.get()?)?)
}

pub fn iprobe<A: Abi>(
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    flag: Out<i32>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let found = comm.iprobe(source.get(comm)?, tag.get()?)?;
    flag.set(found.is_some())?;
    found.map_or(Ok(()), |found| status.set(found))
}

pub fn mprobe<A: Abi>(
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    message: OutHandle<A, Message>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let (taken, found) = comm.mprobe(source.get(comm)?, tag.get()?)?;
    message.set_message(taken).and(status.set(found))
}

pub fn improbe<A: Abi>(
    source: Source<A>,
    tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    flag: Out<i32>,
    message: OutHandle<A, Message>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let claim = comm.improbe(source.get(comm)?, tag.get()?)?;
    flag.set(claim.is_some())?;
    let Some((taken, found)) = claim else { return message.set_null() };
    message.set_message(taken).and(status.set(found))
}

pub fn mrecv<A: Abi>(
    data: Data<A>,
    message: OutHandle<A, Message>,
    status: OutStatus<A>,
) -> Result<()> {
    status.report(start_receiving(data.buffer()?, message)?.wait().outcome)
}

pub fn imrecv<A: Abi>(
    data: Data<A>,
    message: OutHandle<A, Message>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    request.set_request(start_receiving(data.buffer()?, message)?)
}

fn start_receiving<A: Abi>(buffer: Buffer, message: OutHandle<A, Message>) -> Result<Request> {
    let handle = message.handle();
    let request = match handle.message()? {
        Some(taken) => taken.irecv(buffer).map_err(|error| handle.explain(error)),
        None => Comm::alone().irecv(buffer, core::Rank::NULL, core::Tag::ANY),
    }?;
    message.set_null().map(|()| request)
}
