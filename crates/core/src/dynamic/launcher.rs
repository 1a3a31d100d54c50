//! Who starts spawned processes: the job's launcher, or else an `mpiexec` that this process starts
//! for itself, whose *guest* it is.
#![forbid(unsafe_code)]

use std::error::Error;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::{Mutex, Once};

use flint_os::process;
use flint_pmi::Client;
use flint_pmi::spawn::{SERVE_OPTION, Spawn};

use crate::membership::MEMBERSHIP;
use crate::runtime::locked;

static HOST: Mutex<Option<(Client, Child)>> = Mutex::new(None);

/// Whether spawns go to a launcher that is not Flint's.
pub(super) fn is_foreign() -> bool {
    let mut membership = locked(&MEMBERSHIP);
    membership
        .launcher
        .as_mut()
        .is_some_and(|launcher| launcher.can_spawn() && !launcher.is_flint())
}

pub(super) fn spawn(request: &Spawn) -> Result<(), Box<dyn Error>> {
    if let Some(launcher) = locked(&MEMBERSHIP).launcher.as_mut()
        && launcher.can_spawn()
    {
        return Ok(launcher.spawn(request)?);
    }
    let mut host = locked(&HOST);
    let (client, _) = match &mut *host {
        Some(started) => started,
        None => host.insert(start_host()?),
    };
    Ok(client.spawn(request)?)
}

fn start_host() -> Result<(Client, Child), Box<dyn Error>> {
    static AT_EXIT: Once = Once::new();
    let (socket, far_end) = UnixStream::pair()?;
    // In its own group, an interrupt that a notebook sends to its kernel does not end the children.
    let child = Command::new(mpiexec()?)
        .arg(SERVE_OPTION)
        .stdin(OwnedFd::from(far_end))
        .process_group(0)
        .spawn()?;
    let client = Client::of_guest(socket)?;
    AT_EXIT.call_once(|| process::at_exit(await_children));
    Ok((client, child))
}

/// The one that was installed with this library, or a link to it.
fn mpiexec() -> Result<PathBuf, String> {
    let library = process::own_file().unwrap_or_default();
    let places = [library.canonicalize().ok(), Some(library.clone())].into_iter().flatten();
    let mut found = places.filter_map(|it| Some(it.parent()?.parent()?.join("bin/mpiexec")));
    found.find(|path| path.is_file()).ok_or_else(|| {
        format!(
            "no launcher that can spawn is running, and {} has no ../bin/mpiexec",
            library.display()
        )
    })
}

/// A process that has closed MPI waits for what it has spawned, as its launcher would. Any other
/// end of this process ends them.
extern "C" fn await_children() {
    // In a fork, the locks may belong to threads that are gone, and `finalize` fails.
    if MEMBERSHIP.try_lock().is_ok_and(|membership| membership.open == 0)
        && let Ok(Some((client, child))) = HOST.try_lock().as_deref_mut()
        && client.finalize().is_ok()
    {
        _ = child.wait();
    }
}
