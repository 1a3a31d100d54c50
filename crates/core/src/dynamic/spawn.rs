//! Spawning: the root opens a port and has the launcher start a job, which connects in `MPI_Init`.
#![forbid(unsafe_code)]

use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use flint_pmi::spawn::{Command, PARENT_KEY, Spawn, VARIABLE_KEY, find};

use super::launcher;
use super::port::Port;
use crate::membership::MEMBERSHIP;
use crate::runtime::{locked, other_error};
use crate::session::MEMORY_KINDS;
use crate::settings::{INITIAL_ERRHANDLER, MEMORY_ALLOC_KINDS};
use crate::{Comm, Error, ErrorClass, Info, Result, Runtime};

/// The hints that say where processes go.
const HOST_KEYS: [&str; 3] = ["host", "hosts", "hostfile"];

/// Processes to spawn that run the same command.
pub struct Program {
    /// The name, then the arguments.
    pub command: Vec<OsString>,
    /// How many, unless the hint `soft` allows fewer.
    pub processes: u32,
    /// `wdir`, `path`, `host`, `soft` and others.
    pub hints: Info,
}

/// What became of a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tally {
    /// How many processes were asked for.
    pub asked: u32,
    /// How many run.
    pub started: u32,
}

fn spawn_error(cause: impl ToString) -> Error {
    Error::new(ErrorClass::Spawn, cause.to_string())
}

impl Program {
    fn hint(&self, key: &str) -> Option<&OsStr> {
        self.hints.get(key).map(|value| OsStr::from_bytes(value.trim_ascii()))
    }

    fn count(&self) -> Result<u32> {
        let Some(soft) = self.hint("soft").map(OsStr::to_string_lossy) else {
            return Ok(self.processes);
        };
        let complaint = |what| spawn_error(format!("the hint soft is \"{soft}\", which {what}"));
        let largest =
            largest_soft(&soft, self.processes).ok_or_else(|| complaint("is malformed".into()))?;
        largest.ok_or_else(|| complaint(format!("allows no count up to {}", self.processes)))
    }

    /// The processes get this one's directory, and from Flint's launcher its variables too.
    fn request(&self, is_foreign: bool) -> Result<Command> {
        let here =
            env::current_dir().map_err(|it| spawn_error(it).about("the current directory"))?;
        let directory = self.hint("wdir").map_or(here.clone(), |wdir| here.join(wdir));
        let folders = self.hint("path").into_iter().flat_map(env::split_paths);
        let path = env::join_paths(folders.map(|folder| here.join(folder))).map_err(spawn_error)?;
        let hosts =
            HOST_KEYS.into_iter().filter_map(|key| Some((key.into(), self.hint(key)?.into())));
        let mut command =
            Command { ranks: self.count()?, words: self.command.clone(), info: hosts.collect() };

        // Another launcher ends the whole job over a program that it cannot start.
        if command.ranks > 0 && (command.info.is_empty() || !is_foreign) {
            let cannot_run =
                |cause| spawn_error(format!("cannot run `{}`: {cause}", self.command[0].display()));
            if !directory.is_dir() {
                return Err(cannot_run(format!("{} is no directory", directory.display())));
            }
            let search_path = [self.hint("path").map(|_| path), env::var_os("PATH")];
            let search_path: Vec<_> = search_path.into_iter().flatten().collect();
            let found = find(Path::new(&self.command[0]), &search_path, Some(&directory));
            command.words[0] = found.map_err(|cause| cannot_run(cause.to_string()))?.into();
        } else if !path.is_empty() {
            command.info.push(("path".into(), path));
        }
        command.info.push(("wdir".into(), directory.into()));

        let settings =
            [("mpi_initial_errhandler", INITIAL_ERRHANDLER), (MEMORY_KINDS, MEMORY_ALLOC_KINDS)];
        let settings =
            settings.map(|(key, setting)| Some((setting.name.into(), self.hint(key)?.into())));
        // Left to itself, a child might choose one that some of the parents' hosts lack.
        let provider = crate::bootstrap::agreed_provider()
            .map(|it| (crate::settings::FABRIC_PROVIDER.name.into(), it.into()));
        let settings = settings.into_iter().flatten().chain(provider);
        for (name, value) in env::vars_os().chain(settings).filter(|_| !is_foreign) {
            command.info.push((VARIABLE_KEY.into(), [name, value].join(OsStr::new("="))));
        }
        Ok(command)
    }
}

/// The largest count up to `most` in a list of `a`, `a:b` and `a:b:step`. `None` if it is malformed.
fn largest_soft(list: &str, most: u32) -> Option<Option<u32>> {
    let largest_in = |triplet: &str| {
        let numbers =
            triplet.split(':').map(|number| number.trim().parse::<i32>().ok().map(i64::from));
        let (low, high, step) = match numbers.collect::<Option<Vec<_>>>()?[..] {
            [only] => (only, only, 1),
            [first, last] => (first, last, 1),
            [first, last, step] if step > 0 => (first, last, step),
            [first, last, step] if step < 0 => {
                (first + (first - last).div_euclid(-step) * step, first, -step)
            }
            _ => return None,
        };
        let largest = low + (high.min(most.into()) - low).div_euclid(step) * step;
        Some(u32::try_from(largest).ok().filter(|_| largest >= low))
    };
    list.split(',').try_fold(None, |best, triplet| Some(best.max(largest_in(triplet)?)))
}

/// Starts the programs, and returns the port to which they will connect.
fn launch(runtime: &'static Runtime, programs: &[Program], tallies: &mut [Tally]) -> Result<Port> {
    let is_foreign = launcher::is_foreign();
    let mut commands =
        programs.iter().map(|it| it.request(is_foreign)).collect::<Result<Vec<_>>>()?;
    let counts: Vec<_> = commands.iter().map(|command| command.ranks).collect();
    if counts.iter().all(|&count| count == 0) {
        return Err(spawn_error("no process was asked for"));
    }
    if is_foreign {
        commands.retain(|command| command.ranks > 0);
        // It does not say whether it will use other hosts. Those that need this will tell.
        _ = runtime.offer_fabric();
    }
    let port = Port::open(runtime)?;
    if let Err(cause) =
        launcher::spawn(&Spawn { commands, values: vec![(PARENT_KEY.into(), port.name())] })
    {
        return port.close(runtime).and(Err(spawn_error(cause)));
    }
    tallies.iter_mut().zip(counts).for_each(|(tally, count)| tally.started = count);
    Ok(port)
}

impl Comm {
    /// An intercommunicator with a new job. Every member calls this, and only the root runs
    /// `programs`. All get a tally for each program, whether or not the call fails.
    pub fn spawn(
        &self,
        root: u32,
        programs: impl FnOnce() -> Result<Vec<Program>>,
    ) -> (Result<Self>, Vec<Tally>) {
        let (runtime, mut tallies) = (self.lane.runtime, Vec::new());
        let made = self.link_roots(root, ErrorClass::Spawn, || {
            let programs = programs()?;
            tallies.extend(programs.iter().map(|it| Tally { asked: it.processes, started: 0 }));
            let port = launch(runtime, &programs, &mut tallies)?;
            let peer = port.accept(runtime);
            port.close(runtime).and(peer)
        });
        let words = tallies.iter().map(|it| u64::from(it.asked) << 32 | u64::from(it.started));
        let words = self.share(root, words.collect()).unwrap_or_default();
        let tally = |word: u64| Tally {
            asked: (word >> 32) as u32,
            started: if made.is_ok() { word as u32 } else { 0 },
        };
        let tallies = words.into_iter().map(tally).collect();
        (made, tallies)
    }

    /// The intercommunicator with the processes that spawned this job, if any did. All ranks call
    /// this once, on the world.
    pub fn meet_parents(&self) -> Result<Option<Self>> {
        let port = locked(&MEMBERSHIP).launcher.as_mut().map(|launcher| launcher.parent_port());
        let Some(port) = port.transpose().map_err(other_error)?.flatten() else { return Ok(None) };
        let parent = self.connect(0, || Ok((port.into(), Info::default().with("timeout", 0))));
        let parent = parent.map_err(|error| error.about("cannot reach the parent processes"))?;
        parent.mark_as_parent();
        Ok(Some(parent))
    }
}

#[cfg(test)]
mod tests {
    use super::largest_soft;

    #[test]
    fn soft_allows_the_largest_count_in_its_triplets() {
        for (list, most, largest) in [
            ("2:10:2,7", 7, Some(7)),
            ("2:10:2,7", 9, Some(8)),
            ("2:10:2,7", 1, None),
            ("10:1:-4", 9, Some(6)),
            ("10:3:-4", 5, None),
            ("-3:0", 4, Some(0)),
            ("0:100", 4, Some(4)),
            ("5:2", 9, None),
        ] {
            assert_eq!(largest_soft(list, most), Some(largest), "{list} up to {most}");
        }
        assert!(["", "a", "1:2:0", "1:2:3:4"].iter().all(|list| largest_soft(list, 4).is_none()));
    }
}
