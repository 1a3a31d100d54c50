//! Sends, and the calls that send and receive at once.
#![forbid(unsafe_code)]

use flint_core::{Result, SendMode};

use crate::abi::Abi;
use crate::args::{Data, Handle, OutHandle, OutStatus, Rank, RecvTag, Source, Tag};
use crate::object::{Comm, Request};

#[inline(always)]
pub fn blocking_send<A: Abi>(
    mode: SendMode,
    data: Data<A>,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    let (dest, tag) = (dest.get(comm)?, tag.get()?);
    comm.send(data.buffer()?, dest, tag, mode)
}

#[inline(always)]
pub fn nonblocking_send<A: Abi>(
    mode: SendMode,
    data: Data<A>,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    let (dest, tag) = (dest.get(comm)?, tag.get()?);
    request.set_request(comm.isend(data.buffer()?, dest, tag, mode)?)
}

pub fn persistent_send<A: Abi>(
    mode: SendMode,
    data: Data<A>,
    dest: Rank<A>,
    tag: Tag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    request.set_request(comm.send_init(data.buffer()?, dest.get(comm)?, tag.get()?, mode)?)
}

#[inline(always)]
pub fn sendrecv<A: Abi>(
    outgoing: Data<A>,
    dest: Rank<A>,
    send_tag: Tag<A>,
    incoming: Data<A>,
    source: Source<A>,
    receive_tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let send = (outgoing.buffer()?, dest.get(comm)?, send_tag.get()?);
    let receive = (incoming.buffer()?, source.get(comm)?, receive_tag.get()?);
    status.report(comm.sendrecv(send, receive))
}

pub fn sendrecv_replace<A: Abi>(
    data: Data<A>,
    dest: Rank<A>,
    send_tag: Tag<A>,
    source: Source<A>,
    receive_tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    status: OutStatus<A>,
) -> Result<()> {
    let comm = comm.get()?;
    let (to, from) = ((dest.get(comm)?, send_tag.get()?), (source.get(comm)?, receive_tag.get()?));
    status.report(comm.sendrecv_replace(data.buffer()?, to, from))
}

pub fn isendrecv<A: Abi>(
    outgoing: Data<A>,
    dest: Rank<A>,
    send_tag: Tag<A>,
    incoming: Data<A>,
    source: Source<A>,
    receive_tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    let send = (outgoing.buffer()?, dest.get(comm)?, send_tag.get()?);
    let receive = (incoming.buffer()?, source.get(comm)?, receive_tag.get()?);
    request.set_request(comm.isendrecv(send, receive)?)
}

pub fn isendrecv_replace<A: Abi>(
    data: Data<A>,
    dest: Rank<A>,
    send_tag: Tag<A>,
    source: Source<A>,
    receive_tag: RecvTag<A>,
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    let (to, from) = ((dest.get(comm)?, send_tag.get()?), (source.get(comm)?, receive_tag.get()?));
    request.set_request(comm.isendrecv_replace(data.buffer()?, to, from)?)
}
