//! Decides whether a process is a rank, a program on its own, or misled by its environment.
//!
//! A rank's children inherit its variables but not its socket. So does a rank whose wrapper closed
//! the socket, and that must be an error. Removing the variables cannot tell the two apart: it is
//! unsafe among threads, and interpreters pass on their own copy. Instead, the process that takes
//! an identity leaves a mark that all its descendants inherit: a digest of the variables, kept as
//! the soft `RLIMIT_LOCKS`, which Linux has not enforced since 2.4.25.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::socket::Socket;
use crate::{Error, PROGRAM_SIZES, pmix};

/// A launcher that is started by a rank changes at least one of these, or offers a new socket.
const IDENTITY_VARIABLES: [&str; 9] = [
    "PMI_FD",
    "PMI_RANK",
    "PMI_SIZE",
    "PMI_PORT",
    "PMIX_NAMESPACE",
    "PMIX_RANK",
    "OMPI_COMM_WORLD_SIZE",
    "SLURM_STEP_ID",
    "SLURM_STEP_NUM_TASKS",
];

pub enum Offer {
    Pmi1(Socket),
    /// Only the server knows the job's size, so this is connected already.
    Pmix(&'static pmix::Connection),
}

pub struct Identity {
    pub offer: Offer,
    pub rank: u32,
    pub size: u32,
}

/// Takes the identity that a launcher offers. `None` is a job of one.
pub fn claim() -> Result<Option<Identity>, Error> {
    let Some(identity) = offer()? else { return Ok(None) };
    if let Offer::Pmi1(socket) = &identity.offer {
        socket.claim().map_err(|cause| Error(format!("cannot take over PMI_FD: {cause}")))?;
    }
    // If the mark is refused, children get an error from `check_alone`, never a wrong identity.
    let mark = Rlimit { current: Some(digest_of_variables()), ..getrlimit(Resource::Locks) };
    let _ = setrlimit(Resource::Locks, mark);
    Ok(Some(identity))
}

/// This process's rank and the size of the job that it has yet to join.
pub fn offered_place() -> (u32, u32) {
    offer().ok().flatten().map_or((0, 1), |identity| (identity.rank, identity.size))
}

/// The size of the job that this process has yet to join, if a launcher started it.
pub fn offered_size() -> Result<Option<u32>, Error> {
    Ok(offer()?.map(|identity| identity.size))
}

/// The ranks of each program in this job of `size`, if the launcher says and there are several.
pub fn programs(size: u32) -> Vec<Range<u32>> {
    let list = std::env::var(PROGRAM_SIZES).unwrap_or_default();
    let mut end = 0u32;
    let ranks = |count: &str| {
        let start = end;
        end = end.checked_add(count.parse().ok()?)?;
        Some(start..end)
    };
    let programs: Option<Vec<_>> = list.split(',').map(ranks).collect();
    // A rank's child inherits the variable, and is a job of one.
    programs.filter(|programs| programs.len() > 1 && end == size).unwrap_or_default()
}

/// Whether the launcher's variables say that fewer than `size` ranks are on this host.
pub fn spans_hosts(size: u32) -> bool {
    match number("MPI_LOCALNRANKS") {
        Some(here) => here < size,
        None => number("SLURM_STEP_NUM_NODES").is_some_and(|hosts| hosts > 1),
    }
}

/// Whether the launcher's variables say that all `size` ranks are on this host.
pub fn all_are_here(size: u32) -> bool {
    match number("MPI_LOCALNRANKS") {
        Some(here) => here == size,
        None => number("SLURM_STEP_NUM_NODES") == Some(1),
    }
}

fn offer() -> Result<Option<Identity>, Error> {
    let descends_from_rank = getrlimit(Resource::Locks).current == Some(digest_of_variables());
    let socket = number("PMI_FD").and_then(|fd| Socket::inherited(fd.try_into().ok()?));
    let Some(socket) = socket.filter(|it| !descends_from_rank || it.is_foreign_pair()) else {
        return if descends_from_rank { Ok(None) } else { offer_without_socket() };
    };
    let place = number("PMI_RANK").zip(number("PMI_SIZE")).filter(|(rank, size)| rank < size);
    let Some((rank, size)) = place else {
        return Err(Error("PMI_FD is set, but PMI_RANK and PMI_SIZE do not name a rank".into()));
    };
    Ok(Some(Identity { offer: Offer::Pmi1(socket), rank, size }))
}

fn offer_without_socket() -> Result<Option<Identity>, Error> {
    // Beside PMI_FD, PMIx's variables are those of what started the launcher, as srun starts Hydra.
    if is_set("PMI_FD") || !pmix::is_offered() {
        return check_alone().map(|()| None);
    }
    let server = pmix::connection()?;
    Ok(Some(Identity { offer: Offer::Pmix(server), rank: server.rank(), size: server.size }))
}

/// For launchers: the processes started from now on do not count as children of a rank.
pub fn disown_identity() {
    let limit = getrlimit(Resource::Locks);
    let _ = setrlimit(Resource::Locks, Rlimit { current: limit.maximum, ..limit });
}

fn digest_of_variables() -> u64 {
    let mut hasher = DefaultHasher::new();
    IDENTITY_VARIABLES.map(std::env::var_os).hash(&mut hasher);
    // Large and positive, to any program that reads it as a limit.
    hasher.finish() >> 2 | 1 << 61
}

fn number(name: &str) -> Option<u32> {
    std::env::var(name).ok()?.parse().ok()
}

fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some()
}

/// Refuses to run as a job of one where a launcher has started, or may have started, several.
fn check_alone() -> Result<(), Error> {
    const USE_OURS: &str = "start the program with Flint's mpiexec, MPICH's, prterun, \
                            `srun --mpi=pmi2` or `srun --mpi=pmix`";
    const KEEP_FD: &str = "a wrapper between the launcher and the program must leave that \
                           descriptor open (in Python, pass close_fds=False)";
    let refuse = |finding: String, advice: &str| Err(Error(format!("{finding}; {advice}")));

    // Slurm sets the step's size for `srun` alone, and `srun --pty` runs a single shell.
    let slurm = (!is_set("SLURM_PTY_PORT")).then_some("SLURM_STEP_NUM_TASKS");
    let mut sizes = ["PMI_SIZE", "OMPI_COMM_WORLD_SIZE"].into_iter().chain(slurm);
    let mut stated = false;
    if let Some((name, size)) = sizes.find_map(|name| {
        let size = number(name)?;
        stated = true;
        (size > 1).then_some((name, size))
    }) {
        let finding = format!("{name} says that this is one of {size} ranks, but");
        return if name == "PMI_SIZE" && is_set("PMI_FD") {
            refuse(format!("{finding} PMI_FD is not an open connection to the launcher"), KEEP_FD)
        } else {
            refuse(format!("{finding} the launcher offers no PMI-1 or PMIx"), USE_OURS)
        };
    }
    match ["PMI_PORT", "PMIX_RANK", "PMI_RANK"].into_iter().find(|name| is_set(name)) {
        Some(name) if !stated && slurm.is_some() => {
            refuse(format!("{name} is set, but the launcher offers no PMI-1 or PMIx"), USE_OURS)
        }
        _ => Ok(()),
    }
}
