//! How this process was started, which is known before it joins its job.
#![forbid(unsafe_code)]

use std::env;
use std::os::unix::ffi::OsStringExt;
use std::sync::LazyLock;

use crate::membership::MEMBERSHIP;
use crate::runtime::locked;
use crate::session::MEMORY_KINDS;
use crate::settings::{INITIAL_ERRHANDLER, MEMORY_ALLOC_KINDS, Setting};
use crate::{Error, ErrorClass, Info, Result, Runtime};

/// The longest value that C can be given.
const VALUE_LIMIT: usize = 1023;

/// What the predefined error handlers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum Reaction {
    Fatal,
    Abort,
    Return,
}

/// The initial error handler.
pub fn initial_reaction() -> Result<Reaction> {
    static VALUE: LazyLock<String> = LazyLock::new(|| INITIAL_ERRHANDLER.value().to_lowercase());
    match VALUE.as_str() {
        "mpi_errors_are_fatal" => Ok(Reaction::Fatal),
        "mpi_errors_abort" => Ok(Reaction::Abort),
        "mpi_errors_return" => Ok(Reaction::Return),
        other => {
            let Setting { name, description, .. } = INITIAL_ERRHANDLER;
            Err(Error::new(ErrorClass::Arg, format!("{name} is {other:?}; it is {description}")))
        }
    }
}

/// The size of this process's job, joined or not, if a launcher started it.
pub fn launched_size() -> Result<Option<u32>> {
    match &locked(&MEMBERSHIP).launcher {
        Some(launcher) => Ok(Some(launcher.size())),
        None => {
            flint_pmi::offered_size().map_err(|it| Error::new(ErrorClass::Other, it.to_string()))
        }
    }
}

/// The contents of `MPI_INFO_ENV`, for this command line or else the process's own.
pub fn describe(command_line: Option<Vec<Vec<u8>>>) -> Info {
    let words = command_line.unwrap_or_else(|| env::args_os().map(OsStringExt::into_vec).collect());
    let joined = Runtime::get().map(|runtime| (runtime.process(), runtime.job_size()));
    let (rank, size) = joined.unwrap_or_else(flint_pmi::offered_place);
    let program = flint_pmi::programs(size).into_iter().find(|ranks| ranks.contains(&rank));
    let size = program.unwrap_or(0..size).len();
    let system = rustix::system::uname();
    let pairs = [
        ("command", words.first().cloned()),
        ("argv", words.get(1..).map(|arguments| arguments.join(&b' '))),
        ("maxprocs", Some(size.to_string().into())),
        ("host", Some(system.nodename().to_bytes().into())),
        ("arch", Some(system.machine().to_bytes().into())),
        ("wdir", env::current_dir().ok().map(|path| path.into_os_string().into_vec())),
        ("mpi_initial_errhandler", Some(INITIAL_ERRHANDLER.value().to_lowercase().into())),
        (MEMORY_KINDS, Some(MEMORY_ALLOC_KINDS.value().into())),
    ];
    let mut info = Info::default();
    for (key, value) in pairs {
        if let Some(value) = value.filter(|value| (1..=VALUE_LIMIT).contains(&value.len())) {
            info.set(key, value);
        }
    }
    info
}
