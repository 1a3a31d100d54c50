//! This process among others: its identity, its helper threads, and reading a peer's memory.

use std::cell::Cell;
use std::ffi::{CStr, OsStr};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::OnceLock;

use rustix::process::{PTracer, Pid};

/// Eight bytes from the kernel's generator.
pub fn random_word() -> io::Result<u64> {
    let mut bytes = [0; 8];
    rustix::io::retry_on_intr(|| {
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())
    })?;
    Ok(u64::from_ne_bytes(bytes))
}

/// What another process needs to read this one's memory.
///
/// A process id means someone else in another PID namespace, so each read also fetches a random
/// word from a known address and compares it.
#[derive(Clone, Copy, Debug)]
pub struct Identity {
    /// The process id, as that process sees it.
    pub pid: u64,
    /// Where the process keeps `token`.
    pub token_address: u64,
    /// A random word.
    pub token: u64,
}

impl Identity {
    /// The identity of this process.
    pub fn own() -> io::Result<Self> {
        static TOKEN: OnceLock<u64> = OnceLock::new();
        let fresh = random_word()?;
        let token = TOKEN.get_or_init(|| fresh);
        let token_address = std::ptr::from_ref(token).expose_provenance() as u64;
        Ok(Self { pid: std::process::id().into(), token_address, token: *token })
    }

    /// Fills `out` from `address` in that process. After an error `out` holds anything.
    pub fn read(&self, address: u64, out: &mut [MaybeUninit<u8>]) -> io::Result<()> {
        let span = |base: u64, iov_len| libc::iovec { iov_base: base as *mut _, iov_len };
        let mut token = 0u64;
        let local = [span(&raw mut token as u64, 8), span(out.as_mut_ptr() as u64, out.len())];
        let remote = [span(self.token_address, 8), span(address, out.len())];
        // SAFETY: the local spans are exclusively ours, and the kernel checks the remote ones.
        let read = unsafe {
            libc::process_vm_readv(self.pid as i32, local.as_ptr(), 2, remote.as_ptr(), 2, 0)
        };
        match usize::try_from(read) {
            Err(_) => Err(io::Error::last_os_error()),
            Ok(read) if read == 8 + out.len() && token == self.token => Ok(()),
            Ok(_) => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

/// Whether the process at the other end has this one's user id.
pub fn is_same_user(socket: &impl AsRawFd) -> io::Result<bool> {
    // Not through rustix, which refuses the process id 0 of a peer in another PID namespace.
    let mut peer = libc::ucred { pid: 0, uid: !0, gid: !0 };
    let (out, mut len) = ((&raw mut peer).cast(), size_of_val(&peer) as libc::socklen_t);
    // SAFETY: `out` has room for the `len` bytes that the kernel writes.
    match unsafe {
        libc::getsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, out, &mut len)
    } {
        0 => Ok(peer.uid == rustix::process::geteuid().as_raw()),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Lets the descendants of `launcher` read this process where Yama would forbid it.
pub fn admit_readers(launcher: u32) {
    if let Some(pid) = Pid::from_raw(launcher as i32) {
        // Fails on kernels without Yama, where nothing needs allowing.
        let _ = rustix::process::set_ptracer(PTracer::ProcessID(pid));
    }
}

/// The monotonic clock, which the processes of a host share.
pub fn monotonic_nanos() -> i64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable, and Linux always has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut now) };
    now.tv_sec * 1_000_000_000 + now.tv_nsec
}

thread_local!(static IS_LIBRARY_THREAD: Cell<bool> = const { Cell::new(false) });

/// Whether [`spawn_without_signals`] has started the calling thread.
pub fn is_library_thread() -> bool {
    IS_LIBRARY_THREAD.get()
}

/// Ignores `SIGUSR1`, unless the application has a handler for it.
pub fn survive_user_signal() {
    // SAFETY: zero is a valid `sigaction`, and no handler is installed.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGUSR1, std::ptr::null(), &mut action);
        if action.sa_sigaction == libc::SIG_DFL {
            libc::signal(libc::SIGUSR1, libc::SIG_IGN);
        }
    }
}

/// Starts a thread that never handles the application's signals.
pub fn spawn_without_signals(
    name: &str,
    body: impl FnOnce() + Send + 'static,
) -> io::Result<std::thread::JoinHandle<()>> {
    /// The application's callbacks may run there, and expect what its own threads get.
    const STACK: usize = 8 << 20;
    let own_name = name.to_owned();
    let body = || {
        IS_LIBRARY_THREAD.set(true);
        let _enrolment = crate::threads::Enrolment::new(own_name);
        body();
    };
    let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: `sigfillset` initialises `all`, and the first `pthread_sigmask` initialises `before`.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
        let thread = std::thread::Builder::new().name(name.into()).stack_size(STACK).spawn(body);
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), std::ptr::null_mut());
        thread
            .map_err(|cause| io::Error::other(format!("{cause}; {}", crate::limits::on_threads())))
    }
}

unsafe extern "C" {
    static mut stdout: *mut libc::FILE;
}

/// Makes C's standard output line-buffered, as it is on a terminal.
pub fn buffer_stdout_by_line() {
    // SAFETY: the C library's own stream, for which it is asked to keep its own buffer.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0) };
}

/// Writes out what the application has printed through C's streams, before an abort.
pub fn flush_c_streams() {
    // SAFETY: the C library's own stream.
    unsafe { libc::fflush(stdout) };
    // Flushing all of them takes each one's lock, which a thread that is reading may hold for ever.
    let (flushed, news) = std::sync::mpsc::channel::<()>();
    let _ = spawn_without_signals("flint-flush", move || {
        // SAFETY: a null stream means all of them.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        drop(flushed);
    });
    let _ = news.recv_timeout(std::time::Duration::from_millis(200));
}

/// The library or program that holds this code, as the loader found it.
pub fn own_file() -> Option<PathBuf> {
    let mut place = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: on success `dladdr` fills `place`, whose name lives as long as this code is loaded.
    let name = unsafe {
        let is_found = libc::dladdr(own_file as *const _, place.as_mut_ptr()) != 0;
        is_found.then(|| CStr::from_ptr(place.assume_init().dli_fname))?
    };
    Some(OsStr::from_bytes(name.to_bytes()).into())
}

/// Has `handler` run when the process exits, or the library is unloaded.
pub fn at_exit(handler: extern "C" fn()) {
    // SAFETY: `atexit` has no preconditions. It fails only for want of memory.
    unsafe { libc::atexit(handler) };
}

/// Has `handler` run in the child of every later `fork`.
pub fn after_fork_in_child(handler: unsafe extern "C" fn()) {
    // SAFETY: `pthread_atfork` has no preconditions. It fails only for want of memory.
    unsafe { libc::pthread_atfork(None, None, Some(handler)) };
}

/// Ends the process without running exit handlers, which might call MPI.
pub fn exit_at_once(code: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code) }
}

#[cfg(all(test, not(loom)))]
mod tests {
    use super::*;

    #[test]
    fn a_read_from_the_wrong_process_fails() {
        let source = [7u8; 100];
        let (address, mut out) = (source.as_ptr() as u64, [MaybeUninit::uninit(); 100]);
        let own = Identity::own().unwrap();
        let impostor = Identity { token: !own.token, ..own };
        assert!(impostor.read(address, &mut out).is_err());
        assert!(own.read(8, &mut out).is_err());
    }
}
