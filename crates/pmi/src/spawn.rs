//! Asking the launcher for more processes, and its service of names.

pub(crate) mod text;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use crate::client::Link;
use crate::wire::{self, field};
use crate::{Client, Error, MAX_VALUE_LEN};

/// What a launcher sets to 1 in spawned processes.
pub const SPAWNED: &str = "PMI_SPAWNED";
/// For Flint's launcher: an info key that may repeat, with a `NAME=VALUE` of the whole environment.
pub const VARIABLE_KEY: &str = "flint_variable";
/// Makes Flint's `mpiexec` serve the program that started it, on standard input.
pub const SERVE_OPTION: &str = "--serve-spawns";
/// The key under which spawned processes find their parents' port, as in MPICH.
pub const PARENT_KEY: &str = "PARENT_ROOT_PORT_NAME";

/// A request for a new job.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Spawn {
    /// In the order of their ranks.
    pub commands: Vec<Command>,
    /// What the new job's store holds from the start.
    pub values: Vec<(String, String)>,
}

/// Consecutive ranks that run the same command.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// How many.
    pub ranks: u32,
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    /// Keys such as `wdir`, `path` and `host`.
    pub info: Vec<(String, OsString)>,
}

impl Command {
    /// The first value of an info key.
    pub fn hint(&self, key: &str) -> Option<&OsStr> {
        self.info.iter().find(|pair| pair.0 == key).map(|pair| &*pair.1)
    }
}

/// Looks on the search path (for a bare name), in the ranks' directory, and in the current one.
pub fn find(
    name: &Path,
    search_path: &[OsString],
    directory: Option<&Path>,
) -> io::Result<PathBuf> {
    let is_bare = !name.as_os_str().as_encoded_bytes().contains(&b'/');
    let searched = search_path.iter().filter(|_| is_bare).flat_map(std::env::split_paths);
    let mut cause = io::Error::new(io::ErrorKind::NotFound, "no such program");
    for place in searched.chain(directory.map(Path::to_owned)).chain([".".into()]) {
        let candidate = place.join(name);
        if candidate.is_file() {
            match access(&candidate, Access::EXEC_OK) {
                Ok(()) => return std::path::absolute(candidate),
                Err(refusal) => cause = refusal.into(),
            }
        }
    }
    Err(cause)
}

impl Client {
    /// Whether [`spawn`](Self::spawn) works.
    pub fn can_spawn(&mut self) -> bool {
        matches!(self.link(), Ok(Link::Pmi1(it)) if it.flint_run.is_some() || !is_slurm())
    }

    /// Starts a job. Flint's launcher answers once all its ranks have joined, or one has failed.
    pub fn spawn(&mut self, request: &Spawn) -> Result<(), Error> {
        let is_flint = self.is_flint();
        let Link::Pmi1(connection) = self.link()? else {
            return Err(Error("this launcher cannot spawn".into()));
        };
        connection.send_bytes(&text::encode(request, is_flint)?)?;
        let reply = connection.next_line()?;
        if wire::is_success(&reply, "spawn_result") {
            return Ok(());
        }
        let cause = field(&reply, wire::ABORT_TEXT).and_then(wire::from_hex);
        Err(Error(cause.unwrap_or_else(|| format!("the launcher answered with `{reply}`"))))
    }

    /// The port of the processes that spawned this job, if any did.
    pub fn parent_port(&mut self) -> Result<Option<String>, Error> {
        let is_spawned = std::env::var_os(SPAWNED).is_some_and(|value| value == "1");
        match self.link()? {
            // Of the programs that a script runs in turn, the first has met the parents.
            Link::Pmi1(it) if is_spawned && it.flint_run.as_ref().is_none_or(|run| run == "1") => {
                it.get(PARENT_KEY).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Tells Flint's launcher that from now on this job and its parents may fail alone.
    pub fn part_from_parents(&mut self) -> Result<(), Error> {
        match self.link()? {
            Link::Pmi1(it) if it.flint_run.is_some() => it.ask(text::PART, text::PART).map(drop),
            _ => Ok(()),
        }
    }

    /// Publishes a name among the launcher's jobs, unless it is taken. `None` if the launcher has no
    /// service of names.
    pub fn publish(&mut self, service: &[u8], port: &[u8]) -> Result<Option<bool>, Error> {
        let fields = format!("service={} port={}", text::escape(service), text::escape(port));
        let reply = self.ask_names("publish_name", &fields)?;
        Ok(reply.map(|reply| wire::is_success(&reply, "publish_result")))
    }

    /// The port that was published under a name.
    pub fn look_up(&mut self, service: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let reply = self.ask_names("lookup_name", &format!("service={}", text::escape(service)))?;
        let reply = reply.filter(|reply| wire::is_success(reply, "lookup_result"));
        Ok(reply.and_then(|reply| text::unescape(field(&reply, "port")?)))
    }

    /// Withdraws a name.
    pub fn unpublish(&mut self, service: &[u8]) -> Result<(), Error> {
        self.ask_names("unpublish_name", &format!("service={}", text::escape(service))).map(drop)
    }

    fn ask_names(&mut self, verb: &str, fields: &str) -> Result<Option<String>, Error> {
        let limit = if self.is_flint() { wire::MAX_LINE_LEN - 64 } else { MAX_VALUE_LEN };
        let Link::Pmi1(connection) = self.link()? else { return Ok(None) };
        if fields.len() > limit {
            return Err(Error(format!("the launcher keeps names of up to {limit} bytes in all")));
        }
        connection.send(&format!("{verb} {fields}"))?;
        connection.next_line().map(Some)
    }
}

/// Slurm starts the processes and never answers. Under Hydra its variables may be there too.
fn is_slurm() -> bool {
    std::env::var_os("SLURM_STEP_ID").is_some() && std::env::var_os("MPI_LOCALNRANKS").is_none()
}
