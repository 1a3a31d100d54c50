//! Nonblocking packet sockets that connect only processes of one user.
#![forbid(unsafe_code)]

use std::os::fd::OwnedFd;

use flint_os::limits::allow_more_files;
use flint_os::process::is_same_user;
use rustix::io::{Errno, Result};
use rustix::net::{self, AddressFamily, SocketAddrUnix, SocketFlags, SocketType};

const FLAGS: SocketFlags = SocketFlags::CLOEXEC.union(SocketFlags::NONBLOCK);
/// Room for several frames on their way. The kernel may grant less.
const SEND_BUFFER: usize = 512 << 10;

pub fn listen(name: u64) -> Result<OwnedFd> {
    let socket = new()?;
    net::bind(&socket, &address(name)?)?;
    net::listen(&socket, i32::MAX).map(|()| socket)
}

/// `None` if the listener's queue is full.
pub fn connect(name: u64) -> Result<Option<OwnedFd>> {
    let socket = new()?;
    net::sockopt::set_socket_send_buffer_size(&socket, SEND_BUFFER)?;
    match net::connect(&socket, &address(name)?) {
        Err(Errno::AGAIN | Errno::INTR) => Ok(None),
        // Anyone may take the name of a process that has ended.
        Ok(()) if !is_same_user(&socket).unwrap_or(false) => Err(Errno::ACCESS),
        connected => connected.map(|()| Some(socket)),
    }
}

/// The next connection that waits. Other users' are dropped.
pub fn accept(listener: &OwnedFd) -> Result<Option<OwnedFd>> {
    loop {
        match with_room(|| net::accept_with(listener, FLAGS)) {
            Ok(socket) if is_same_user(&socket).unwrap_or(false) => return Ok(Some(socket)),
            Ok(_) | Err(Errno::INTR | Errno::CONNABORTED) => {}
            Err(Errno::AGAIN) => return Ok(None),
            Err(cause) => return Err(cause),
        }
    }
}

fn new() -> Result<OwnedFd> {
    with_room(|| net::socket_with(AddressFamily::UNIX, SocketType::SEQPACKET, FLAGS, None))
}

fn address(name: u64) -> Result<SocketAddrUnix> {
    SocketAddrUnix::new_abstract_name(format!("flint-frames-{name:016x}").as_bytes())
}

/// Each peer costs two descriptors, so the usual soft limit would stop a job at 500 workers.
fn with_room(open: impl Fn() -> Result<OwnedFd>) -> Result<OwnedFd> {
    open().or_else(|cause| {
        if cause == Errno::MFILE && allow_more_files(u64::MAX) { open() } else { Err(cause) }
    })
}
