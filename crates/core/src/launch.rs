//! How this process was started, which is known before it joins its job.
#![forbid(unsafe_code)]

use std::env;
use std::os::unix::ffi::OsStringExt;

use crate::{Info, Runtime};

/// The longest value that C can be given.
const VALUE_LIMIT: usize = 1023;

/// The contents of `MPI_INFO_ENV`, for this command line or else the process's own.
pub fn describe(command_line: Option<Vec<Vec<u8>>>) -> Info {
    let words = command_line.unwrap_or_else(|| env::args_os().map(OsStringExt::into_vec).collect());
    let size = Runtime::get().map_or_else(flint_pmi::offered_size, |it| it.arena.ranks());
    let system = rustix::system::uname();
    let pairs = [
        ("command", words.first().cloned()),
        ("argv", words.get(1..).map(|arguments| arguments.join(&b' '))),
        ("maxprocs", Some(size.to_string().into())),
        ("host", Some(system.nodename().to_bytes().into())),
        ("arch", Some(system.machine().to_bytes().into())),
        ("wdir", env::current_dir().ok().map(|path| path.into_os_string().into_vec())),
    ];
    let mut info = Info::default();
    for (key, value) in pairs {
        if let Some(value) = value.filter(|value| (1..=VALUE_LIMIT).contains(&value.len())) {
            info.set(key, value);
        }
    }
    info
}
