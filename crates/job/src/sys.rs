//! The system calls that have no safe form elsewhere: signals, `fork`, and a new rank's set-up.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{FdFlags, fcntl_dupfd_cloexec, fcntl_setfd, retry_on_intr};
use rustix::process::{Pid, Resource, Rlimit, Signal, set_parent_process_death_signal, setrlimit};
use rustix::thread::{CpuSet, sched_setaffinity};

/// Descriptors that ranks inherit lie above those that shell scripts redirect.
pub const FIRST_INHERITED_FD: RawFd = 20;

/// `F_SETSIG` of `<fcntl.h>`, which the libc crate lacks.
const F_SETSIG: i32 = 10;

fn check(result: i32) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}

fn signal_set(signals: &[Signal]) -> libc::sigset_t {
    let mut set = MaybeUninit::zeroed();
    // SAFETY: all zeros is a valid, empty set, and `sigaddset` writes only within it.
    unsafe {
        signals.iter().for_each(|signal| _ = libc::sigaddset(set.as_mut_ptr(), signal.as_raw()));
        set.assume_init()
    }
}

fn change_mask(how: i32, signals: &[Signal]) {
    // SAFETY: the set is valid, and the old mask is not asked for.
    unsafe { libc::pthread_sigmask(how, &signal_set(signals), std::ptr::null_mut()) };
}

/// Blocks `signals` in this thread and those that it starts.
pub fn block(signals: &[Signal]) {
    change_mask(libc::SIG_BLOCK, signals);
}

pub fn unblock(signals: &[Signal]) {
    change_mask(libc::SIG_UNBLOCK, signals);
}

/// Gives every signal its default action, and returns whether `SIGHUP` was ignored.
pub fn reset_signal_actions() -> bool {
    // SAFETY: the default action runs no code of ours. Signals that cannot be changed fail alone.
    let reset = |signal| unsafe { libc::signal(signal, libc::SIG_DFL) };
    let ignored_hangup = reset(libc::SIGHUP) == libc::SIG_IGN;
    (1..=libc::SIGRTMAX()).for_each(|signal| _ = reset(signal));
    ignored_hangup
}

/// Blocked signals, read from a descriptor.
pub struct Signals(OwnedFd);

impl Signals {
    pub fn new(signals: &[Signal], wait: bool) -> io::Result<Signals> {
        let flags = libc::SFD_CLOEXEC | if wait { 0 } else { libc::SFD_NONBLOCK };
        // SAFETY: the set is valid, and the descriptor is new, so nothing else owns it.
        unsafe {
            let fd = check(libc::signalfd(-1, &signal_set(signals), flags))?;
            Ok(Signals(OwnedFd::from_raw_fd(fd)))
        }
    }

    /// The next signal that some other process, or the kernel, has sent.
    pub fn next(&self) -> Option<Signal> {
        use libc::signalfd_siginfo as Info;
        loop {
            let mut info = [0; size_of::<Info>()];
            retry_on_intr(|| rustix::io::read(&self.0, &mut info)).ok()?;
            let field = |at: usize| u32::from_ne_bytes(std::array::from_fn(|i| info[at + i]));
            if field(std::mem::offset_of!(Info, ssi_pid)) != std::process::id() {
                return Signal::from_named_raw(field(std::mem::offset_of!(Info, ssi_signo)) as i32);
            }
        }
    }
}

impl AsFd for Signals {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Returns the child's id in the parent and `None` in the child. It is called once, by the front,
/// before that starts any thread.
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: the process has one thread, so the child inherits no lock that another holds.
    check(unsafe { libc::fork() }).map(Pid::from_raw)
}

/// Makes the kernel kill a process group when both launcher processes are gone.
///
/// It is a pipe whose writing end only they hold. The ranks inherit the reading end, which is set
/// to report its hang-up to the group, with `SIGKILL` in place of `SIGIO`.
pub struct Lifeline {
    reader: OwnedFd,
    _writer: io::PipeWriter,
}

impl Lifeline {
    pub fn new() -> io::Result<Lifeline> {
        let (reader, writer) = io::pipe()?;
        let reader = fcntl_dupfd_cloexec(reader, FIRST_INHERITED_FD)?;
        fcntl_setfd(&reader, FdFlags::empty())?;
        Ok(Lifeline { reader, _writer: writer })
    }

    /// Aims at the process group that this process leads.
    pub fn arm(&self) -> io::Result<()> {
        let (fd, group) = (self.reader.as_raw_fd(), rustix::process::getpid().as_raw_pid());
        // SAFETY: both commands take an integer, and `fd` is open.
        unsafe {
            check(libc::fcntl(fd, libc::F_SETOWN, -group))?;
            check(libc::fcntl(fd, F_SETSIG, libc::SIGKILL))?;
        }
        Ok(fcntl_setfl(&self.reader, OFlags::ASYNC)?)
    }

    pub fn disarm(&self) {
        let _ = fcntl_setfl(&self.reader, OFlags::empty());
    }
}

/// Sets `command` up to become the front of a job that dies with the calling thread.
pub fn prepare_front(command: &mut Command) {
    let caller = rustix::process::getpid();
    let set_up = move || {
        // A library may start threads as it is loaded, and they must not swallow this signal.
        block(&[Signal::CHILD]);
        set_parent_process_death_signal(Some(Signal::KILL))?;
        let is_orphan = rustix::process::getppid() != Some(caller);
        if is_orphan { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    };
    // SAFETY: `set_up` makes only system calls: it neither allocates nor locks.
    unsafe { command.pre_exec(set_up) };
}

/// What a rank does between `fork` and `exec`.
pub struct RankSetup {
    pub cpus: Option<CpuSet>,
    pub open_files: Rlimit,
    /// The rank's PMI socket, and the number by which it will know it.
    pub socket: RawFd,
    pub socket_slot: RawFd,
}

impl RankSetup {
    pub fn attach(self, command: &mut Command) {
        let set_up = move || {
            // SAFETY: the slot holds a placeholder that this copy of the process never uses.
            check(unsafe { libc::dup2(self.socket, self.socket_slot) })?;
            if let Some(cpus) = &self.cpus {
                sched_setaffinity(None, cpus)?;
            }
            setrlimit(Resource::Nofile, self.open_files)?;
            set_parent_process_death_signal(Some(Signal::KILL))?;
            change_mask(libc::SIG_SETMASK, &[]);
            Ok(())
        };
        // SAFETY: `set_up` makes only system calls: it neither allocates nor locks.
        unsafe { command.pre_exec(set_up) };
    }
}
