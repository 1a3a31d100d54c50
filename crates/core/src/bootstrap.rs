//! Finding the other ranks: rank 0 makes the arena, and the launcher tells the rest where to ask.
#![forbid(unsafe_code)]

use std::error::Error;
use std::os::fd::AsFd;

use flint_os::handover::{self, Giver};
use flint_pmi::Client;
use flint_transport::Arena;

const ARENA_KEY: &str = "flint-arena";

pub(crate) fn meet(launcher: Option<&mut Client>) -> Result<Arena, Box<dyn Error>> {
    let Some(launcher) = launcher.filter(|launcher| launcher.size() > 1) else {
        return Ok(Arena::create(1)?.0);
    };
    let (rank, size) = (launcher.rank(), launcher.size());
    if let Some(pid) = launcher.launcher_pid() {
        flint_os::process::admit_readers(pid);
    }
    if rank == 0 {
        let (arena, file) = Arena::create(size)?;
        let giver = Giver::listen()?;
        launcher.put(ARENA_KEY, giver.name())?;
        launcher.barrier()?;
        giver.give(file.as_fd(), size as usize - 1)?;
        return Ok(arena);
    }
    launcher.barrier()?;
    let file = handover::take(&launcher.get(ARENA_KEY)?).map_err(|error| {
        format!(
            "rank {rank} cannot reach rank 0 ({error}); \
             all ranks must run as one user on one host, in one network namespace"
        )
    })?;
    Ok(Arena::join(file.as_fd(), rank, size)?)
}
