//! The socket that a process inherits from its launcher.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::net::UnixStream;

use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{self, RecvFlags, SendFlags, SocketType, sockopt};

/// Never closed: while the number stays taken, no other socket of this process can pass for
/// `PMI_FD` in a child.
#[derive(Debug)]
pub struct Socket(BorrowedFd<'static>);

impl From<UnixStream> for Socket {
    fn from(stream: UnixStream) -> Socket {
        Socket(UnixStream::as_fd(Box::leak(stream.into())))
    }
}

impl Socket {
    /// Descriptor `fd`, if it is a stream socket that came through `exec` and is not yet claimed.
    pub fn inherited(fd: RawFd) -> Option<Socket> {
        // SAFETY: F_GETFD only reads a flag, and fails if `fd` is not open.
        if unsafe { libc::fcntl(fd, libc::F_GETFD) } != 0 {
            return None;
        }
        // SAFETY: `fd` is open. It is only queried until the caller has found it to be the
        // launcher's, which nothing else in the process owns or closes.
        let fd = unsafe { BorrowedFd::borrow_raw(fd) };
        (sockopt::socket_type(fd) == Ok(SocketType::STREAM)).then_some(Socket(fd))
    }

    /// Whether this is one end of a socket pair that another process made, as launchers do.
    pub fn is_foreign_pair(&self) -> bool {
        let peer = net::getpeername(self.0).ok().flatten();
        let unnamed = peer.is_none_or(|name| name.addr_len() as usize <= size_of::<u16>());
        unnamed && self.peer_pid() != Some(std::process::id())
    }

    pub fn fd(&self) -> BorrowedFd<'static> {
        self.0
    }

    /// Keeps the socket from programs that this process starts.
    pub fn claim(&self) -> Result<(), Errno> {
        fcntl_setfd(self.0, FdFlags::CLOEXEC)
    }

    /// The process at the other end, unless it is outside our PID namespace. The kernel then
    /// answers 0, which rustix's `UCred` cannot hold.
    pub fn peer_pid(&self) -> Option<u32> {
        let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
        let mut len = size_of_val(&peer) as libc::socklen_t;
        let (fd, out) = (self.0.as_raw_fd(), (&raw mut peer).cast());
        // SAFETY: `out` is writable for `len` bytes. On failure `peer` stays zero.
        unsafe { libc::getsockopt(fd, libc::SOL_SOCKET, libc::SO_PEERCRED, out, &mut len) };
        u32::try_from(peer.pid).ok().filter(|&pid| pid != 0)
    }

    pub fn send(&self, mut bytes: &[u8]) -> Result<(), Errno> {
        while !bytes.is_empty() {
            bytes = &bytes[retry_on_intr(|| net::send(self.0, bytes, SendFlags::NOSIGNAL))?..];
        }
        Ok(())
    }

    /// Waits for bytes and appends them to `input`.
    pub fn receive(&self, input: &mut Vec<u8>) -> Result<(), Errno> {
        let mut chunk = [0; 1024];
        match retry_on_intr(|| net::recv(self.0, &mut chunk, RecvFlags::empty()))? {
            (0, _) => Err(Errno::CONNRESET),
            (len, _) => {
                input.extend_from_slice(&chunk[..len]);
                Ok(())
            }
        }
    }

    /// Waits up to a second for the launcher to answer or hang up.
    pub fn linger(&self) {
        let second = Some(std::time::Duration::from_secs(1));
        if sockopt::set_socket_timeout(self.0, sockopt::Timeout::Recv, second).is_ok() {
            let _ = net::recv(self.0, &mut [0], RecvFlags::empty());
        }
    }
}
