//! Dynamic processes. What matters only at the root is only looked at there.

use std::ffi::{OsStr, OsString};
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use flint_core::{self as core, ErrorClass, Program, Result};

use crate::abi::Abi;
use crate::args::{Address, Array, Handle, HandleArray, Length, OutHandle, OutText, Text, invalid};
use crate::entry::Pointer;
use crate::object::{Comm, Info};
use crate::state::runtime;

/// The handle of the communicator with the parents, or 0.
static PARENT: AtomicU32 = AtomicU32::new(0);

/// Part of `MPI_Init`. Says whether there are any.
pub(crate) fn meet_parents<A: Abi>() -> Result<bool> {
    // SAFETY: the world is never freed.
    let world = unsafe { Handle::<A, Comm>::new("world", A::COMM_WORLD.into()) }.get()?;
    let Some(parent) = world.meet_parents()? else { return Ok(false) };
    let (parent, mut handle) = (Comm::with_errhandler(parent, None), A::COMM_NULL.into());
    *parent.face.name.lock().unwrap() = "MPI_COMM_PARENT".into();
    // SAFETY: `handle` outlives the call.
    unsafe { OutHandle::<A, Comm>::new("parent", &raw mut handle) }?.set(parent)?;
    PARENT.store(handle.into() as u32, Relaxed);
    Ok(true)
}

/// Call this for each communicator that loses its handle.
pub(crate) fn forget(handle: u32) {
    if PARENT.load(Relaxed) == handle {
        PARENT.store(0, Relaxed);
    }
}

pub fn comm_get_parent<A: Abi>(parent: OutHandle<A, Comm>) -> Result<()> {
    match PARENT.load(Relaxed) {
        0 => parent.set_null(),
        handle => parent.set_bits(handle),
    }
}

fn text_at(address: Address) -> Result<Vec<u8>> {
    // SAFETY: at the root the argument is a string.
    Ok(unsafe { Text::new(address.name, address.pointer) }?.bytes().into())
}

/// Stores an intercommunicator that `comm` has made, or the null handle if that has failed.
fn set_link<A: Abi>(comm: &Comm, made: Result<core::Comm>, new: OutHandle<A, Comm>) -> Result<()> {
    new.set_null()?;
    new.set(comm.child(made?))
}

pub fn open_port<A: Abi>(info: Handle<A, Info>, name: OutText) -> Result<()> {
    info.hints()?;
    name.store(runtime().open_port()?.as_bytes(), A::MAX_PORT_NAME as usize);
    Ok(())
}

pub fn close_port(name: Text) -> Result<()> {
    runtime().close_port(name.bytes())
}

pub fn comm_accept<A: Abi>(
    name: Address,
    info: Handle<A, Info>,
    root: i32,
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    set_link(comm, comm.accept(root as u32, || info.hints().and(text_at(name))), new)
}

pub fn comm_connect<A: Abi>(
    name: Address,
    info: Handle<A, Info>,
    root: i32,
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    set_link(comm, comm.connect(root as u32, || Ok((text_at(name)?, info.hints()?))), new)
}

pub fn comm_join<A: Abi>(fd: i32, new: OutHandle<A, Comm>) -> Result<()> {
    if fd < 0 {
        return Err(invalid(ErrorClass::Arg, "fd", fd, "but must be a connected socket"));
    }
    // SAFETY: the caller keeps the socket open. A closed descriptor only makes system calls fail.
    let made = Comm::alone().join_over(unsafe { BorrowedFd::borrow_raw(fd) })?;
    made.map_or_else(|| new.set_null(), |made| new.set(Comm::alone().child(made)))
}

/// `argv` is null, or a list of strings that ends in null.
fn program<A: Abi>(
    command: Address,
    mut argv: *mut Pointer,
    maxprocs: i32,
    info: Handle<A, Info>,
) -> Result<Program> {
    let word = |address| text_at(address).map(|bytes| OsString::from(OsStr::from_bytes(&bytes)));
    let mut words = vec![word(command)?];
    // SAFETY: as the comment above says.
    while let Some(&argument) = unsafe { argv.as_ref() }.filter(|argument| !argument.is_null()) {
        words.push(word(Address::new("argv", argument))?);
        argv = argv.wrapping_add(1);
    }
    let processes = Length::new("maxprocs", maxprocs).get()? as u32;
    Ok(Program { command: words, processes, hints: info.hints()? })
}

fn spawn<A: Abi>(
    root: i32,
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
    errcodes: Array<i32>,
    programs: impl FnOnce() -> Result<Vec<Program>>,
) -> Result<()> {
    let comm = comm.get()?;
    let (made, tallies) = comm.spawn(root as u32, programs);
    if !errcodes.is(A::ERRCODES_IGNORE) {
        // SAFETY: the array has an element for each process that was asked for.
        let errcodes = unsafe { errcodes.sized(tallies.iter().map(|it| it.asked as usize).sum()) }?;
        let runs = tallies.iter().flat_map(|it| (0..it.asked).map(|index| index < it.started));
        for (at, runs) in runs.enumerate() {
            errcodes.set(at, if runs { A::SUCCESS } else { A::ERR_SPAWN });
        }
    }
    set_link(comm, made, new)
}

pub fn comm_spawn<A: Abi>(
    command: Address,
    argv: Array<Pointer>,
    maxprocs: i32,
    info: Handle<A, Info>,
    root: i32,
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
    errcodes: Array<i32>,
) -> Result<()> {
    spawn(root, comm, new, errcodes, || {
        // SAFETY: a list has at least its end, and null is `MPI_ARGV_NULL`.
        let argv = unsafe { argv.sized(1) }.map_or(std::ptr::null_mut(), |list| list.at(0));
        Ok(vec![program(command, argv, maxprocs, info)?])
    })
}

pub fn comm_spawn_multiple<A: Abi>(
    count: Length,
    commands: Array<Pointer>,
    argvs: Array<Pointer>,
    maxprocs: Array<i32>,
    infos: HandleArray<A, Info>,
    root: i32,
    comm: Handle<A, Comm>,
    new: OutHandle<A, Comm>,
    errcodes: Array<i32>,
) -> Result<()> {
    spawn(root, comm, new, errcodes, || {
        let count = count.get()?;
        // SAFETY: at the root each array has `count` elements, or is `MPI_ARGVS_NULL`.
        let (commands, argvs, maxprocs, infos) = unsafe {
            (
                commands.sized(count)?,
                argvs.sized(count).ok(),
                maxprocs.sized(count)?,
                infos.sized(count)?,
            )
        };
        let nth = |at| {
            let argv = argvs.as_ref().map_or(std::ptr::null_mut(), |all| all.get(at).cast());
            program(
                Address::new(commands.name, commands.get(at)),
                argv,
                maxprocs.get(at),
                infos.at(at).handle(),
            )
        };
        (0..count).map(nth).collect()
    })
}

pub fn publish_name<A: Abi>(service: Text, info: Handle<A, Info>, port: Text) -> Result<()> {
    info.hints()?;
    runtime().publish(service.bytes(), port.at_most(A::MAX_PORT_NAME - 1, ErrorClass::Port)?)
}

pub fn unpublish_name<A: Abi>(service: Text, info: Handle<A, Info>, port: Text) -> Result<()> {
    info.hints()?;
    runtime().unpublish(service.bytes(), port.bytes())
}

pub fn lookup_name<A: Abi>(service: Text, info: Handle<A, Info>, port: OutText) -> Result<()> {
    info.hints()?;
    port.store(&runtime().look_up(service.bytes())?, A::MAX_PORT_NAME as usize);
    Ok(())
}
