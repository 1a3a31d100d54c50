//! The parent of the ranks: it serves PMI, passes on signals, and ends the job when a rank fails.

use std::io::{IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use flint_pmi::server::{Event, Server, Stage};
use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitOptions, WaitStatus};

use crate::descendants;
use crate::failure::{Failure, signal_exit_code};
use crate::launch::{Launcher, Started};
use crate::output::Output;
use crate::poller::{Poller, wait_for};
use crate::sys::{self, Signals};

/// The signals that pass through to the ranks.
pub const FORWARDED: [Signal; 7] = [
    Signal::HUP,
    Signal::INT,
    Signal::QUIT,
    Signal::TERM,
    Signal::USR1,
    Signal::USR2,
    Signal::ALARM,
];
/// What the kernel sends here when the front dies.
const FRONT_DIED: Signal = Signal::POWER;
/// The poller's key for signals; a socket's key is its rank.
const SIGNALS: usize = usize::MAX;

/// The time from `SIGTERM` to `SIGKILL`. With a failure's grace, it stays under a second.
const TERM_GRACE: Duration = Duration::from_millis(400);
/// An interrupt that comes sooner than this after the first is an echo, as `timeout` sends.
const SECOND_INTERRUPT: Duration = Duration::from_millis(100);
/// How often MPI programs below wrappers are checked. Their exit raises no signal here, and
/// a descriptor for each would lower the limit on ranks.
const WRAPPED_CHECK: Duration = Duration::from_millis(150);

struct Rank {
    pid: Pid,
    running: bool,
    socket: Option<UnixStream>,
    /// The process that joined the job, if `pid` is only its wrapper.
    wrapped: Option<Pid>,
    wrapped_gone: bool,
}

struct Job<'a> {
    launcher: &'a Launcher,
    ranks: Vec<Rank>,
    server: Server,
    output: Output,
    poller: Poller,
    failure: Option<Failure>,
    /// The first non-zero code with which a rank exited after `MPI_Finalize`.
    exit_code: u8,
    first_interrupt: Option<Instant>,
    timeout_at: Option<Instant>,
    check_wrapped_at: Option<Instant>,
    terminate_at: Option<Instant>,
    kill_at: Option<Instant>,
}

/// Runs the job to its end and returns its exit code. `input` is for rank 0.
pub fn run(launcher: Launcher, front: Pid, input: Stdio) -> Result<u8> {
    // Under another name, `pkill mpiexec` signals the job once, and leaves someone to clean up.
    rustix::thread::set_name(c"flint-job")?;
    sys::block(&[FRONT_DIED]);
    process::set_parent_process_death_signal(Some(FRONT_DIED))?;
    if process::getppid() != Some(front) {
        return Ok(1);
    }
    process::set_child_subreaper(Some(process::getpid()))?;
    flint_pmi::disown_identity();
    supervise(&launcher, input).inspect_err(|_| descendants::kill_all(&[]))
}

fn supervise(launcher: &Launcher, input: Stdio) -> Result<u8> {
    let others = [Signal::CHILD, Signal::TTIN, Signal::TTOU, FRONT_DIED];
    let signals = Signals::new(&[&FORWARDED[..], &others].concat(), false)?;
    let mut job = Job::start(launcher, input)?;
    job.poller.add(&signals, SIGNALS)?;
    while job.ranks.iter().any(|rank| rank.running) {
        let timers = [job.timeout_at, job.check_wrapped_at, job.terminate_at, job.kill_at];
        let now = Instant::now();
        let ready = job.poller.wait(timers.into_iter().flatten().min().map(|at| at - now))?;
        // Deaths come first: other ranks' requests may be their consequence.
        if ready.contains(&SIGNALS) {
            while let Some(signal) = signals.next() {
                job.handle_signal(signal);
            }
        }
        ready.into_iter().filter(|&key| key != SIGNALS).for_each(|rank| _ = job.serve(rank));
        job.handle_timers();
    }
    if job.failure.is_some() {
        descendants::kill_all(&[]);
    }
    // Only output is left. Its reader may be slow, so signals now end this process itself.
    while signals.next().is_some() {}
    sys::unblock(&[&FORWARDED[..], &[FRONT_DIED]].concat());
    let voice = launcher.options.voice;
    let (exit_code, message) = match job.failure {
        Some(failure) => (failure.exit_code, failure.report(voice)),
        None => (job.exit_code, None),
    };
    // The time limit also holds for background processes that keep printing.
    let (finished, overdue) = descendants::kill_at(job.timeout_at, || job.output.finish(message))?;
    finished?;
    if overdue {
        let failure = Failure::timed_out(launcher.time_limit.unwrap_or_default());
        let _ = writeln!(std::io::stderr(), "{}", failure.report(voice).unwrap_or_default());
        return Ok(failure.exit_code);
    }
    Ok(exit_code)
}

impl Job<'_> {
    fn start(launcher: &Launcher, input: Stdio) -> Result<Job<'_>> {
        let size = launcher.appnums.len();
        let timeout_at = launcher.time_limit.map(|limit| Instant::now() + limit);
        let (poller, mut input) = (Poller::new()?, Some(input));
        let (mut ranks, mut pipes) = (Vec::new(), Vec::new());
        for rank in 0..size {
            let started = launcher.start(rank, input.take().unwrap_or(Stdio::null()));
            let Started { pid, socket, output } =
                started.with_context(|| format!("rank {rank}"))?;
            poller.add(&socket, rank)?;
            let socket = Some(socket);
            ranks.push(Rank { pid, running: true, socket, wrapped: None, wrapped_gone: false });
            pipes.push(output);
        }
        let name = format!("flint_{:016x}", flint_os::process::random_word()?);
        let appnums = launcher.appnums.iter().map(|&appnum| appnum as u32);
        Ok(Job {
            launcher,
            ranks,
            server: Server::new(name, appnums, size.max(launcher.allowed_cpus) as u32),
            output: Output::start(pipes, &launcher.options.tag)?,
            poller,
            failure: None,
            exit_code: 0,
            first_interrupt: None,
            timeout_at,
            check_wrapped_at: None,
            terminate_at: None,
            kill_at: None,
        })
    }

    fn who(&self, rank: usize) -> String {
        let pid = self.ranks[rank].pid.as_raw_pid();
        format!("rank {rank} ({}, pid {pid})", self.launcher.name(rank).display())
    }

    /// Begins to end the job. Only the first failure counts: the rest follow from it.
    fn fail(&mut self, failure: Failure) {
        if self.failure.is_none() {
            self.terminate_at = Some(Instant::now() + failure.grace());
            self.failure = Some(failure);
        }
    }

    fn fail_rank(&mut self, rank: usize, exit_code: u8, what: &str) {
        self.fail(Failure::new(exit_code, format!("{} {what}", self.who(rank))));
    }

    /// Reads from `rank`'s socket once, and returns whether there may be more.
    fn serve(&mut self, rank: usize) -> bool {
        let Some(socket) = &self.ranks[rank].socket else { return false };
        let mut bytes = [0; 4096];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmCredentials(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let slices = &mut [IoSliceMut::new(&mut bytes)];
        match net::recvmsg(socket, slices, &mut control, RecvFlags::DONTWAIT) {
            Err(Errno::AGAIN) => return false,
            Ok(received) if received.bytes > 0 => {
                self.server.handle_input(rank, &bytes[..received.bytes]);
            }
            // Whether that is a failure shows when the rank exits.
            _ => {
                self.ranks[rank].socket = None;
                return false;
            }
        }
        self.handle_events(control.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmCredentials(sender) => Some(sender.pid),
            _ => None,
        }));
        true
    }

    fn handle_events(&mut self, sender: Option<Pid>) {
        while let Some((rank, event)) = self.server.poll_event() {
            let state = &mut self.ranks[rank];
            match event {
                Event::Reply(line) => {
                    let flags = SendFlags::DONTWAIT | SendFlags::NOSIGNAL;
                    let sent =
                        state.socket.as_ref().map(|it| net::send(it, line.as_bytes(), flags));
                    if sent == Some(Err(Errno::AGAIN)) {
                        self.fail_rank(rank, 1, "does not read its PMI replies");
                    }
                }
                Event::Joined => {
                    state.wrapped = sender.filter(|&pid| pid != state.pid);
                    state.wrapped_gone = false;
                    if state.wrapped.is_some() {
                        self.check_wrapped_at.get_or_insert(Instant::now() + WRAPPED_CHECK);
                    }
                }
                Event::Aborted { code, message } => {
                    self.fail(Failure::aborted(&self.who(rank), code, message));
                }
                Event::Missed => {
                    let what = match self.server.stage(rank) {
                        Stage::Started => {
                            "exited without calling MPI_Init, while others wait for it"
                        }
                        _ => "has exited, while other ranks wait for it",
                    };
                    self.fail_rank(rank, self.exit_code.max(1), what);
                }
                Event::Misbehaved(what) => self.fail_rank(rank, 1, &what),
            }
        }
    }

    fn handle_signal(&mut self, signal: Signal) {
        match signal {
            Signal::CHILD => {
                while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
                    let found = self.ranks.iter().position(|it| it.running && it.pid == pid);
                    if let Some(rank) = found {
                        self.handle_exit(rank, status);
                    }
                }
            }
            FRONT_DIED => {
                self.kill_ranks();
                std::process::exit(1);
            }
            // The kernel has stopped all ranks, and nothing would wake them.
            Signal::TTIN | Signal::TTOU => self.fail(Failure::new(
                1,
                "a rank tried to use the terminal directly; read standard input instead",
            )),
            Signal::INT => {
                let first = self.first_interrupt.get_or_insert_with(Instant::now);
                if first.elapsed() > SECOND_INTERRUPT {
                    let exit_code = signal_exit_code(signal.as_raw());
                    self.fail(Failure::new(exit_code, "interrupted twice; ended the job"));
                }
                self.signal_ranks(signal);
            }
            _ => self.signal_ranks(signal),
        }
    }

    fn handle_exit(&mut self, rank: usize, status: WaitStatus) {
        // Its last request may be an abort, which explains the exit.
        while self.serve(rank) {}
        self.ranks[rank].running = false;
        let (who, code) = (self.who(rank), status.exit_status().unwrap_or(0) as u8);
        let exited = format!("{who} exited with code {code}");
        let goal = self.launcher.options.goal;
        match (status.terminating_signal(), self.server.stage(rank)) {
            // As in `mpiexec ... | head`.
            (Some(libc::SIGPIPE), _) if self.output.is_closed() => {
                self.fail(Failure { message: None, ..Failure::killed(&who, libc::SIGPIPE) });
            }
            (Some(signal), _) => self.fail(Failure::killed(&who, signal)),
            (None, Stage::Joined) => {
                self.fail(Failure::new(
                    code.max(1),
                    exited + " without calling MPI_Finalize or MPI_Session_finalize",
                ));
            }
            (None, Stage::Started) if goal.is_some() => {
                let goal = goal.unwrap_or_default();
                self.fail(Failure::new(code.max(1), format!("{exited} without reaching {goal}")));
            }
            (None, Stage::Started) if code != 0 => {
                self.fail(Failure { ordinary: true, ..Failure::new(code, exited) });
            }
            (None, _) if self.exit_code == 0 => self.exit_code = code,
            (None, _) => {}
        }
        self.server.handle_exit(rank);
        self.handle_events(None);
    }

    fn handle_timers(&mut self) {
        let now = Instant::now();
        let is_due = |timer: &mut Option<Instant>| timer.take_if(|at| *at <= now).is_some();
        if is_due(&mut self.timeout_at) {
            self.fail(Failure::timed_out(self.launcher.time_limit.unwrap_or_default()));
        }
        if is_due(&mut self.check_wrapped_at) {
            (0..self.ranks.len()).for_each(|rank| self.check_wrapped(rank));
        }
        if is_due(&mut self.terminate_at) && self.ranks.iter().any(|rank| rank.running) {
            self.failure.iter_mut().for_each(|failure| failure.ordinary = false);
            self.signal_ranks(Signal::TERM);
            self.kill_at = Some(now + TERM_GRACE);
        }
        if is_due(&mut self.kill_at) {
            self.kill_ranks();
        }
    }

    /// It takes two checks to fail a rank: a wrapper that exits between them tells the cause.
    fn check_wrapped(&mut self, rank: usize) {
        let joined = self.server.stage(rank) == Stage::Joined;
        let state = &mut self.ranks[rank];
        let Some(pid) = state.wrapped.filter(|_| joined) else { return };
        if state.wrapped_gone {
            let pid = pid.as_raw_pid();
            let what =
                format!("ran an MPI program (pid {pid}) that ended without calling MPI_Finalize");
            return self.fail_rank(rank, 1, &what);
        }
        state.wrapped_gone = has_ended(pid);
        self.check_wrapped_at = Some(Instant::now() + WRAPPED_CHECK);
    }

    fn signal_ranks(&self, signal: Signal) {
        let _ = process::kill_current_process_group(signal);
        // A wrapper such as `timeout` moves to a process group of its own.
        for rank in self.ranks.iter().filter(|rank| rank.running) {
            if process::getpgid(Some(rank.pid)) == Ok(rank.pid) {
                let _ = process::kill_process_group(rank.pid, signal);
            }
        }
    }

    fn kill_ranks(&mut self) {
        for rank in self.ranks.iter_mut().filter(|rank| rank.running) {
            let _ = process::kill_process(rank.pid, Signal::KILL);
            rank.running = false;
        }
        descendants::kill_all(&[]);
    }
}

/// True also of a process that its parent has yet to reap.
fn has_ended(pid: Pid) -> bool {
    match process::pidfd_open(pid, PidfdFlags::empty()) {
        Ok(fd) => wait_for(fd.as_fd(), PollFlags::IN, Some(Duration::ZERO)),
        Err(_) => process::test_kill_process(pid) == Err(Errno::SRCH),
    }
}
