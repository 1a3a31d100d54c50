//! The ranks that started together: their processes, their sockets and their PMI server.

use std::io::{IoSliceMut, PipeReader};
use std::mem::MaybeUninit;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use flint_pmi::server::{Server, Stage};
use flint_stall::Onlooker;
use flint_stall::report::{self, Detail};
use rustix::event::PollFlags;
use rustix::io::Errno;
use rustix::net::{self, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendFlags};
use rustix::process::{self, Pid, PidfdFlags, Signal, WaitStatus};

use crate::failure::Failure;
use crate::guest::Guest;
use crate::launch::{Launcher, Started};
use crate::poller::{Poller, wait_for};

/// A rank of some world.
#[derive(Clone, Copy)]
pub struct Place {
    /// 0 for the first. No number is used twice.
    pub world: usize,
    pub rank: usize,
}

impl Place {
    /// The poller's key for its socket.
    pub fn key(self) -> usize {
        self.world << 32 | self.rank
    }

    pub fn of_key(key: usize) -> Place {
        Place { world: key >> 32, rank: key as u32 as usize }
    }
}

pub struct Rank {
    pub pid: Pid,
    pub running: bool,
    socket: Option<UnixStream>,
    /// The process that joined the job, if `pid` is only its wrapper.
    pub wrapped: Option<Pid>,
    wrapped_gone: bool,
    /// Whether it has died, and the job has gone on.
    pub is_lost: bool,
}

pub struct World {
    number: usize,
    /// `None` for a guest's.
    launcher: Option<Rc<Launcher>>,
    pub ranks: Vec<Rank>,
    pub server: Server,
    /// The world that spawned this one, while a failure of either ends both.
    pub parent: Option<usize>,
    /// The rank that waits to hear that all here have joined.
    pub spawner: Option<Place>,
    /// Whether it has failed while others go on.
    pub has_failed: bool,
    pub kill_at: Option<Instant>,
}

/// What a read from a rank's socket found.
pub enum Input {
    /// Bytes from this process, which the server now has.
    From(Option<Pid>),
    Nothing,
    End,
}

impl World {
    /// A world with no rank yet.
    pub fn new(number: usize, launcher: Option<Rc<Launcher>>, universe: usize) -> Result<World> {
        let name = format!("flint_{:016x}", flint_os::process::random_word()?);
        let appnums = launcher.as_ref().map_or(&[0][..], |launcher| &launcher.appnums);
        let universe = universe.max(appnums.len()) as u32;
        Ok(World {
            number,
            server: Server::new(name, appnums.iter().map(|&appnum| appnum as u32), universe),
            launcher,
            ranks: Vec::new(),
            parent: None,
            spawner: None,
            has_failed: false,
            kill_at: None,
        })
    }

    /// Starts the ranks, and returns their output. After an error, some may be running.
    pub fn start(&mut self, input: Stdio, poller: &Poller) -> Result<Vec<[PipeReader; 2]>> {
        let launcher = self.launcher.clone().expect("a guest has started itself");
        let mut input = Some(input);
        let start = |rank| {
            let started = launcher.start(rank, input.take().unwrap_or(Stdio::null()));
            let Started { pid, socket, output } =
                started.with_context(|| format!("rank {rank}"))?;
            self.add(pid, socket, poller).map(|()| output)
        };
        (0..launcher.appnums.len()).map(start).collect()
    }

    pub fn add_guest(&mut self, guest: &Guest, poller: &Poller) -> Result<()> {
        self.add(guest.pid, guest.socket()?, poller)
    }

    fn add(&mut self, pid: Pid, socket: UnixStream, poller: &Poller) -> Result<()> {
        let added = poller.add(&socket, Place { world: self.number, rank: self.ranks.len() }.key());
        let socket = Some(socket);
        let (wrapped, wrapped_gone, is_lost) = (None, false, false);
        self.ranks.push(Rank { pid, running: true, socket, wrapped, wrapped_gone, is_lost });
        Ok(added?)
    }

    pub fn is_guest(&self) -> bool {
        self.launcher.is_none()
    }

    /// A guest that has finalised only waits for the others.
    pub fn is_running(&self) -> bool {
        let is_waiting = self.is_guest() && self.server.stage(0) == Stage::Finalized;
        self.ranks.iter().any(|rank| rank.running) && !is_waiting
    }

    pub fn all_have_joined(&self) -> bool {
        (0..self.ranks.len()).rev().all(|rank| self.server.stage(rank) != Stage::Started)
    }

    /// What its ranks are doing, if they have started MPI.
    pub fn whereabouts(&self) -> Option<String> {
        let running = self.ranks.iter().filter(|rank| rank.running);
        let processes = running.map(|rank| rank.wrapped.unwrap_or(rank.pid).as_raw_pid() as u32);
        // Pretended hosts have an arena each.
        let hosts = Onlooker::of_processes(processes);
        let statements = Vec::from_iter(hosts.iter().flat_map(Onlooker::ask));
        let ranks = report::describe(&statements, hosts.first()?.job_size(), Detail::Short);
        Some(if self.number == 0 {
            ranks
        } else {
            format!("in spawned job {}:\n{ranks}", self.number)
        })
    }

    pub fn who(&self, rank: usize) -> String {
        let pid = self.ranks[rank].pid.as_raw_pid();
        let Some(launcher) = &self.launcher else { return format!("the program (pid {pid})") };
        let kind = if self.number == 0 { "rank" } else { "spawned rank" };
        format!("{kind} {rank} ({}, pid {pid})", launcher.name(rank).display())
    }

    /// Reads from `rank`'s socket once.
    pub fn read(&mut self, rank: usize) -> Input {
        let Some(socket) = &self.ranks[rank].socket else { return Input::Nothing };
        let mut bytes = [0; 16 << 10];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmCredentials(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let slices = &mut [IoSliceMut::new(&mut bytes)];
        match net::recvmsg(socket, slices, &mut control, RecvFlags::DONTWAIT) {
            Err(Errno::AGAIN) => return Input::Nothing,
            Ok(received) if received.bytes > 0 => {
                self.server.handle_input(rank, &bytes[..received.bytes]);
            }
            _ => {
                self.ranks[rank].socket = None;
                return Input::End;
            }
        }
        Input::From(control.drain().find_map(|message| match message {
            RecvAncillaryMessage::ScmCredentials(sender) => Some(sender.pid),
            _ => None,
        }))
    }

    /// Says whether there was room for the line.
    pub fn reply(&self, rank: usize, line: &str) -> bool {
        let flags = SendFlags::DONTWAIT | SendFlags::NOSIGNAL;
        let sent = self.ranks[rank].socket.as_ref().map(|it| net::send(it, line.as_bytes(), flags));
        sent != Some(Err(Errno::AGAIN))
    }

    /// Notes which process has joined as `rank`, and says whether it lies below a wrapper.
    pub fn note_joining(&mut self, rank: usize, sender: Option<Pid>) -> bool {
        let state = &mut self.ranks[rank];
        (state.wrapped, state.wrapped_gone) = (sender.filter(|&pid| pid != state.pid), false);
        state.wrapped.is_some()
    }

    /// The exit code of a rank that was free to exit.
    pub fn judge_exit(
        &self,
        rank: usize,
        status: WaitStatus,
        output_is_closed: bool,
    ) -> Result<u8, Failure> {
        let (who, code) = (self.who(rank), status.exit_status().unwrap_or(0) as u8);
        let exited = format!("{who} exited with code {code}");
        let goal = self.launcher.as_ref().and_then(|launcher| launcher.options.goal);
        let goal = goal.or(self.spawner.map(|_| "MPI_Init"));
        Err(match (status.terminating_signal(), self.server.stage(rank), goal) {
            // As in `mpiexec ... | head`.
            (Some(libc::SIGPIPE), ..) if output_is_closed => {
                Failure { message: None, ..Failure::killed(&who, libc::SIGPIPE) }
            }
            (Some(signal), ..) => Failure::killed(&who, signal),
            (None, Stage::Joined, _) => Failure::new(
                code.max(1),
                exited + " without calling MPI_Finalize or MPI_Session_finalize",
            ),
            (None, Stage::Started, Some(goal)) => {
                Failure::new(code.max(1), format!("{exited} without reaching {goal}"))
            }
            (None, Stage::Started, _) if code != 0 => {
                Failure { ordinary: true, ..Failure::new(code, exited) }
            }
            (None, ..) => return Ok(code),
        })
    }

    /// Whether an MPI program below a wrapper needs watching. It takes two checks to fail its rank:
    /// a wrapper that exits between them tells the cause.
    pub fn check_wrapped(&mut self, rank: usize) -> Result<bool, Failure> {
        let joined = self.server.stage(rank) == Stage::Joined;
        let state = &mut self.ranks[rank];
        let Some(pid) = state.wrapped.filter(|_| joined) else { return Ok(false) };
        if !std::mem::replace(&mut state.wrapped_gone, has_ended(pid)) {
            return Ok(true);
        }
        let (who, pid) = (self.who(rank), pid.as_raw_pid());
        let what =
            format!("ran an MPI program (pid {pid}) that ended without calling MPI_Finalize");
        Err(Failure::new(1, format!("{who} {what}")))
    }

    /// The ranks that are running, but for a guest.
    fn own_ranks(&self) -> impl Iterator<Item = (usize, &Rank)> {
        self.ranks.iter().enumerate().filter(|(_, rank)| rank.running && !self.is_guest())
    }

    /// Signals the ranks that have moved to a process group of their own, as `timeout` does.
    pub fn signal_own_groups(&self, signal: Signal) {
        for (_, rank) in self.own_ranks() {
            if process::getpgid(Some(rank.pid)) == Ok(rank.pid) {
                let _ = process::kill_process_group(rank.pid, signal);
            }
        }
    }

    /// Kills the ranks, and the MPI programs that they wrap.
    pub fn kill(&self) {
        self.signal_own_groups(Signal::KILL);
        for (index, rank) in self.own_ranks() {
            // The number of a program that has ended may be another's by now.
            let is_live = self.server.stage(index) == Stage::Joined && !rank.wrapped_gone;
            for pid in rank.wrapped.filter(|_| is_live).into_iter().chain([rank.pid]) {
                let _ = process::kill_process(pid, Signal::KILL);
            }
        }
    }
}

/// True also of a process that its parent has yet to reap.
fn has_ended(pid: Pid) -> bool {
    match process::pidfd_open(pid, PidfdFlags::empty()) {
        Ok(fd) => wait_for(fd.as_fd(), PollFlags::IN, Some(Duration::ZERO)),
        Err(_) => process::test_kill_process(pid) == Err(Errno::SRCH),
    }
}
