//! The buffers for buffered sends, of the process, of a session and of a communicator.
#![forbid(unsafe_code)]

use flint_core::{Attachment, Result, SendBuffer};

use crate::abi::Abi;
use crate::args::{Address, Handle, Out, OutCount, OutHandle, Size};
use crate::entry::Pointer;
use crate::object::{Comm, Request, Session};
use crate::state::runtime;

fn attach<A: Abi>(to: &SendBuffer, buffer: Address, size: Size) -> Result<()> {
    if buffer.is(A::BUFFER_AUTOMATIC) {
        return to.attach(Attachment::Automatic);
    }
    let bytes = size.get()?;
    buffer.check::<A>(0, bytes)?;
    to.attach(Attachment::Sized { address: buffer.pointer.expose_provenance(), bytes })
}

fn detach<A: Abi>(from: &SendBuffer, buffer: Out<Pointer>, size: OutCount) -> Result<()> {
    let (address, bytes) = match from.detach(runtime()) {
        Some(Attachment::Sized { address, bytes }) => (address, bytes),
        Some(Attachment::Automatic) => (A::BUFFER_AUTOMATIC as usize, 0),
        None => (0, 0),
    };
    buffer.set(std::ptr::with_exposed_provenance_mut(address))?;
    size.set::<A>(bytes)
}

pub fn buffer_attach<A: Abi>(buffer: Address, size: Size) -> Result<()> {
    attach::<A>(runtime().send_buffer(), buffer, size)
}

pub fn buffer_detach<A: Abi>(buffer: Out<Pointer>, size: OutCount) -> Result<()> {
    detach::<A>(runtime().send_buffer(), buffer, size)
}

pub fn buffer_flush() -> Result<()> {
    runtime().send_buffer().flush(runtime());
    Ok(())
}

pub fn buffer_iflush<A: Abi>(request: OutHandle<A, Request>) -> Result<()> {
    request.set_request(runtime().send_buffer().iflush(Comm::alone())?)
}

pub fn comm_attach_buffer<A: Abi>(
    comm: Handle<A, Comm>,
    buffer: Address,
    size: Size,
) -> Result<()> {
    attach::<A>(comm.get()?.send_buffer(), buffer, size)
}

pub fn comm_detach_buffer<A: Abi>(
    comm: Handle<A, Comm>,
    buffer: Out<Pointer>,
    size: OutCount,
) -> Result<()> {
    detach::<A>(comm.get()?.send_buffer(), buffer, size)
}

pub fn comm_flush_buffer<A: Abi>(comm: Handle<A, Comm>) -> Result<()> {
    comm.get().map(|comm| comm.send_buffer().flush(runtime()))
}

pub fn comm_iflush_buffer<A: Abi>(
    comm: Handle<A, Comm>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    let comm = comm.get()?;
    request.set_request(comm.send_buffer().iflush(comm)?)
}

pub fn session_attach_buffer<A: Abi>(
    session: Handle<A, Session>,
    buffer: Address,
    size: Size,
) -> Result<()> {
    attach::<A>(session.get()?.send_buffer(), buffer, size)
}

pub fn session_detach_buffer<A: Abi>(
    session: Handle<A, Session>,
    buffer: Out<Pointer>,
    size: OutCount,
) -> Result<()> {
    detach::<A>(session.get()?.send_buffer(), buffer, size)
}

pub fn session_flush_buffer<A: Abi>(session: Handle<A, Session>) -> Result<()> {
    session.get().map(|session| session.send_buffer().flush(runtime()))
}

pub fn session_iflush_buffer<A: Abi>(
    session: Handle<A, Session>,
    request: OutHandle<A, Request>,
) -> Result<()> {
    request.set_request(session.get()?.send_buffer().iflush(Comm::alone())?)
}
