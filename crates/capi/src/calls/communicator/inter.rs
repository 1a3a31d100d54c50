//! Intercommunicators.
#![forbid(unsafe_code)]

use flint_core::{self as core, PeerLeader, Result};

use super::create::set_orphan;
use crate::abi::Abi;
use crate::args::{Handle, Out, OutHandle, Tag, Text};
use crate::object::{Comm, Errhandler, Group, Info};
use crate::state::runtime;

pub fn intercomm_create<A: Abi>(
    local: Handle<A, Comm>,
    local_leader: i32,
    peer: Handle<A, Comm>,
    remote_leader: i32,
    tag: Tag<A>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let local = local.get()?;
    let find_peer =
        || Ok(PeerLeader { comm: peer.get()?, rank: remote_leader as u32, tag: tag.get()? });
    new.set(local.child(local.link(local_leader as u32, find_peer)?))
}

pub fn intercomm_create_from_groups<A: Abi>(
    local: Handle<A, Group>,
    local_leader: i32,
    remote: Handle<A, Group>,
    remote_leader: i32,
    tag: Text,
    info: Handle<A, Info>,
    errhandler: Handle<A, Errhandler>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let (local, remote) =
        ((local.get()?, local_leader as u32), (remote.get()?, remote_leader as u32));
    set_orphan(tag, info, errhandler, new, |tag| {
        core::Comm::from_groups(runtime(), local, remote, tag)
    })
}

pub fn intercomm_merge<A: Abi>(
    comm: Handle<A, Comm>,
    high: i32,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    new.set(comm.child(comm.merge(high != 0)?))
}

pub fn comm_test_inter<A: Abi>(comm: Handle<A, Comm>, flag: Out<i32>) -> Result<()> {
    flag.set(comm.get()?.is_inter())
}

pub fn comm_remote_size<A: Abi>(comm: Handle<A, Comm>, size: Out<i32>) -> Result<()> {
    size.set(comm.get()?.require_inter()?.remote.len() as i32)
}

pub fn comm_remote_group<A: Abi>(comm: Handle<A, Comm>, group: OutHandle<A, Group>) -> Result<()> {
    let comm = comm.get()?;
    comm.require_inter()?;
    group.set(comm.group().clone())
}
