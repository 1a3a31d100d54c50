//! Finding the other ranks, without waiting for any of them.
//!
//! The ranks know one socket name from their launcher. The first to come binds it and makes the
//! arena. Each later one connects, and is given the arena and the listening socket itself: the
//! **door**. So whoever is there can let the next one in, whichever ranks have left or never come.
//! If all have left, the next one starts afresh, which loses no message: a communicator exists only
//! once all its members have come. A job that [spans hosts](span) does wait for all its ranks.
#![forbid(unsafe_code)]

mod fabric;
mod placement;
mod span;

use std::error::Error;
use std::time::Duration;

use flint_os::handover::{Door, Entry};
use flint_os::process;
use flint_pmi::Client;
use flint_transport::{Arena, Roster};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;

pub(crate) use self::fabric::{agreed_provider, reachable_ip};
pub(crate) use self::placement::Placement;
use crate::Runtime;
use crate::membership::MEMBERSHIP;
use crate::runtime::locked;

const TOKEN_KEY: &str = "flint-token";
/// Between looks for what rings no doorbell.
const NAP: Duration = Duration::from_millis(1);

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// This process's duty to let in the ranks that come after it.
pub(crate) struct Duty {
    door: Door,
    is_first: bool,
}

pub(crate) fn enter(launcher: Option<(&Client, &Placement)>) -> Result<(Arena, Option<Duty>)> {
    let Some((launcher, placement)) = launcher else {
        return Ok((Arena::create(0, 1)?.0, None));
    };
    let (rank, host) = (launcher.rank(), placement.hosts[launcher.rank() as usize]);
    let roster = Roster::from_iter(placement.hosts.iter().map(|&it| it == host));
    if let Some(pid) = launcher.launcher_pid() {
        process::admit_readers(pid);
    }
    let entry = Door::enter(&format!("{}-{host}", launcher.job_name()))
        .map_err(|error| format!("rank {rank} cannot reach the others on its host: {error}"))?;
    let (arena, door, is_first) = match entry {
        Entry::First(doorway) => {
            let (arena, file) = Arena::create(rank, roster)?;
            (arena, doorway.offer(file), true)
        }
        Entry::Later(door) => (Arena::join(door.file(), rank, roster)?, door, false),
    };
    if arena.all_have_joined() {
        door.shut();
        return Ok((arena, None));
    }
    Ok((arena, Some(Duty { door, is_first })))
}

impl Duty {
    /// Keeps the door on a thread, which ends when the last rank is in.
    pub fn delegate(self) -> Result<()> {
        // If it fails, the door closes with this process, and late ranks then meet the others.
        process::spawn_without_signals("flint-door", move || _ = self.door.keep(None))?;
        Ok(())
    }
}

impl Runtime {
    /// Waits for all ranks in the launcher's barrier, where the launcher notices one that never
    /// comes. Opens the network if they do not all share the arena.
    pub(crate) fn meet_all(&'static self, duty: Option<Duty>) -> Result<()> {
        let (rank, placement) =
            (self.process(), self.placement.as_ref().expect("it has a launcher"));
        let first = placement.hosts[rank as usize];
        let token_key = format!("{TOKEN_KEY}-{first}");
        let token = || self.arena.identity(first).token.to_ne_bytes();
        let socket = with_launcher(|launcher| {
            if rank == first && !launcher.is_flint() {
                launcher.put_bytes(&token_key, &token())?;
            }
            launcher.enter_barrier()
        })?;
        // The first rank stays until the barrier ends, so the others need not keep the door.
        if let Some(duty) = duty.filter(|duty| duty.is_first) {
            duty.door.keep(Some(socket))?;
        }
        // Another rank may have to finish a transfer of an earlier session before it comes.
        let nap = self.lanes().next().map(|_| NAP.try_into()).transpose()?;
        let mut watched = [PollFd::from_borrowed_fd(socket, PollFlags::IN)];
        while retry_on_intr(|| poll(&mut watched, nap.as_ref()))? == 0 {
            while self.poll_thoroughly() {}
        }
        with_launcher(|launcher| {
            launcher.leave_barrier()?;
            let is_whole = self.arena.all_have_joined();
            // Another launcher's name for the job may not be unique among containers.
            if is_whole && !launcher.is_flint() && launcher.get_bytes(&token_key, first)? != token()
            {
                return Err(format!("rank {rank} has met another job of the same name").into());
            }
            if is_whole && placement.is_one_host() { Ok(()) } else { self.span_hosts(launcher) }
        })
    }
}

fn with_launcher<T>(action: impl FnOnce(&mut Client) -> T) -> T {
    action(locked(&MEMBERSHIP).launcher())
}
