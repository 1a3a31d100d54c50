//! Published names. Each goes to the launcher, for its jobs on any host, and to this machine, for
//! this user's other jobs. A look-up asks in that order, so a job finds its own name first.
//!
//! On the machine a name is a [`Door`] at which a thread hands out the port. So it needs no daemon
//! and no file, and it ends with its publisher.
#![forbid(unsafe_code)]

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use flint_os::handover::{Door, Entry};
use flint_os::process;
use flint_pmi::Client;
use rustix::fs::{MemfdFlags, memfd_create};

use crate::membership::MEMBERSHIP;
use crate::runtime::locked;
use crate::settings::NAME_SCOPE;
use crate::{Error, ErrorClass, Result, Runtime};

fn enter(service: &[u8]) -> io::Result<Entry> {
    let digest = |seed| {
        #[allow(deprecated, reason = "unlike its successor, it is the same in every build")]
        let mut hasher = std::hash::SipHasher::new_with_keys(seed, 0);
        hasher.write(&[NAME_SCOPE.value().as_bytes(), b"\0", service].concat());
        hasher.finish()
    };
    Door::enter(&format!("name-{:016x}{:016x}", digest(0), digest(1)))
}

/// Says whether the name was free.
fn publish_here(service: &[u8], port: &[u8]) -> io::Result<bool> {
    let Entry::First(doorway) = enter(service)? else { return Ok(false) };
    let mut file = File::from(memfd_create("flint-port", MemfdFlags::CLOEXEC)?);
    file.write_all(port)?;
    let door = doorway.offer(file.into());
    process::spawn_without_signals("flint-name", move || _ = door.keep(None)).map(|_| true)
}

fn look_up_here(service: &[u8]) -> io::Result<Option<(Door, Vec<u8>)>> {
    let Entry::Later(door) = enter(service)? else { return Ok(None) };
    let file = File::from(door.file().try_clone_to_owned()?);
    let mut port = vec![0; file.metadata()?.len() as usize];
    file.read_exact_at(&mut port, 0).map(|()| Some((door, port)))
}

/// Without a launcher that still listens, the answer is `T`'s default.
fn ask_launcher<T: Default>(
    ask: impl FnOnce(&mut Client) -> Result<T, flint_pmi::Error>,
) -> io::Result<T> {
    let mut membership = locked(&MEMBERSHIP);
    let launcher = membership.launcher.as_mut().filter(|launcher| !launcher.has_left());
    launcher.map_or(Ok(T::default()), ask).map_err(io::Error::other)
}

/// Gives an outcome's failure, or its `None`, the class and the name.
fn conclude<T>(
    outcome: io::Result<Option<T>>,
    class: ErrorClass,
    service: &[u8],
    lack: &str,
) -> Result<T> {
    let cause = match outcome {
        Ok(Some(value)) => return Ok(value),
        Ok(None) => lack.to_owned(),
        Err(cause) => format!("but {cause}"),
    };
    let shown = service[..service.len().min(64)].escape_ascii();
    Err(Error::new(class, format!("service_name is \"{shown}\", {cause}")))
}

impl Runtime {
    /// Publishes a port under a name that the launcher's jobs do not use yet. If another job of this
    /// machine uses it, only the launcher's jobs find this port.
    pub fn publish(&self, service: &[u8], port: &[u8]) -> Result<()> {
        let outcome =
            ask_launcher(|launcher| launcher.publish(service, port)).and_then(|is_free| {
                Ok((is_free != Some(false) && (publish_here(service, port)? || is_free.is_some()))
                    .then_some(()))
            });
        conclude(outcome, ErrorClass::Service, service, "which is published already")
    }

    /// The port that is published under a name.
    pub fn look_up(&self, service: &[u8]) -> Result<Vec<u8>> {
        let outcome =
            ask_launcher(|launcher| launcher.look_up(service)).and_then(|port| match port {
                Some(port) => Ok(Some(port)),
                None => Ok(look_up_here(service)?.map(|(_, port)| port)),
            });
        conclude(outcome, ErrorClass::Name, service, "which is not published")
    }

    /// Withdraws a name that stands for this port.
    pub fn unpublish(&self, service: &[u8], port: &[u8]) -> Result<()> {
        let withdraw = |launcher: &mut Client| {
            let is_there = launcher.look_up(service)?.is_some_and(|found| found == port);
            if is_there { launcher.unpublish(service).map(|()| true) } else { Ok(false) }
        };
        let outcome = ask_launcher(withdraw).and_then(|was_there| {
            let here = look_up_here(service)?.filter(|(_, found)| found == port);
            Ok(here.map(|(door, _)| door.shut()).or(was_there.then_some(())))
        });
        conclude(outcome, ErrorClass::Service, service, "which is not published with this port")
    }
}
