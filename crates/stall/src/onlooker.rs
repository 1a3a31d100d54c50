//! Asks a running job what it is doing, from outside.
//!
//! The way in is a rank's descriptor of the arena under `/proc`, which the kernel shows to that
//! process's owner and to root only. A job listens on no socket for this, and runs no thread.
#![forbid(unsafe_code)]

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use flint_os::Segment;

use crate::{Docket, Statement};

/// A rank that is inside MPI answers within this of the one before it, even on a crowded host.
const PATIENCE: Duration = Duration::from_millis(500);
const BETWEEN_LOOKS: Duration = Duration::from_millis(5);

/// The part of one job that runs on this host.
pub struct Onlooker {
    segment: Segment,
    /// By rank, the process ids as this process sees them.
    processes: BTreeMap<u64, u32>,
}

impl Onlooker {
    /// The jobs that have a rank among these processes. It skips those that this user may not look into.
    pub fn of_processes(processes: impl IntoIterator<Item = u32>) -> Vec<Self> {
        let mut jobs = BTreeMap::<u64, (File, Vec<u32>)>::new();
        for pid in processes {
            if let Ok(Some((file, inode))) = arena_of(pid) {
                jobs.entry(inode).or_insert((file, Vec::new())).1.push(pid);
            }
        }
        jobs.into_values().filter_map(|(file, processes)| Self::open(&file, &processes)).collect()
    }

    /// The jobs on this host that this user may look into.
    pub fn all() -> io::Result<Vec<Self>> {
        let names = fs::read_dir("/proc")?.flatten().map(|entry| entry.file_name());
        Ok(Self::of_processes(names.filter_map(|name| name.to_str()?.parse().ok())))
    }

    /// Fails if this user may not look into a process, or there is none.
    pub fn check_access(pid: u32) -> io::Result<()> {
        arena_of(pid).map(drop)
    }

    fn open(file: &File, processes: &[u32]) -> Option<Self> {
        let segment = Segment::map(file.as_fd()).ok()?;
        let docket = Docket::find(&segment)?;
        let records = docket.taken_seats().map(|seat| docket.record(seat));
        let ranks = BTreeMap::from_iter(records.map(|record| (record.pid(), record.rank())));
        // A rank's forks have the descriptor too.
        let rank_of = |pid| {
            let own_id =
                status_of(pid, "NSpid:").and_then(|it| it.rsplit('\t').next()?.parse().ok());
            ranks.get(&own_id.unwrap_or(pid.into())).copied()
        };
        let processes = processes.iter().filter_map(|&pid| Some((rank_of(pid)?, pid)));
        let processes = BTreeMap::from_iter(processes);
        (!processes.is_empty()).then_some(Self { segment, processes })
    }

    fn docket(&self) -> Docket<'_> {
        Docket::find(&self.segment).expect("`open` has found it")
    }

    /// The number of ranks on all hosts.
    pub fn job_size(&self) -> u64 {
        self.docket().job_size()
    }

    /// By rank, the processes that were found.
    pub fn processes(&self) -> &BTreeMap<u64, u32> {
        &self.processes
    }

    /// Whether one of the ranks is this process, or descends from it.
    pub fn is_under(&self, ancestor: u32) -> bool {
        let parent = |&pid: &u32| status_of(pid, "PPid:")?.parse().ok().filter(|&it| it != 0);
        let mut lines =
            self.processes.values().map(|&pid| std::iter::successors(Some(pid), parent));
        lines.any(|mut line| line.any(|pid| pid == ancestor))
    }

    /// A statement for each rank on this host. It takes half a second if one is outside MPI.
    pub fn ask(&self) -> Vec<Statement> {
        let docket = self.docket();
        let mut silent = Vec::from_iter(docket.taken_seats().map(|seat| (seat, docket.ask(seat))));
        let (mut statements, mut last_answer) = (Vec::new(), Instant::now());
        while !silent.is_empty() && last_answer.elapsed() < PATIENCE {
            std::thread::sleep(BETWEEN_LOOKS);
            silent.retain(|&(seat, question)| {
                let answer =
                    docket.record(seat).has_answered(question).then(|| docket.statement(seat));
                let Some(statement) = answer.flatten() else { return true };
                statements.push(statement);
                last_answer = Instant::now();
                false
            });
        }
        for record in silent.into_iter().map(|(seat, _)| docket.record(seat)) {
            let state = self.processes.get(&record.rank()).and_then(|&it| status_of(it, "State:"));
            let absence = match state.and_then(|state| state.chars().next()) {
                None | Some('Z' | 'X') => "exited",
                Some('T' | 't') => "stopped by a signal or a debugger",
                _ if record.is_closed() => "finished with MPI",
                Some('R') => "computing outside MPI",
                Some(_) => "asleep outside MPI",
            };
            statements.push(Statement::of_absent(record.rank(), absence));
        }
        statements
    }
}

/// A process's arena and its inode, if it is a rank.
fn arena_of(pid: u32) -> io::Result<Option<(File, u64)>> {
    let is_arena = |target: PathBuf| target.as_os_str() == "/memfd:flint (deleted)";
    for entry in fs::read_dir(format!("/proc/{pid}/fd"))? {
        let path = entry?.path();
        if fs::read_link(&path).is_ok_and(is_arena) {
            let file = File::options().read(true).write(true).open(path)?;
            let inode = file.metadata()?.ino();
            return Ok(Some((file, inode)));
        }
    }
    Ok(None)
}

fn status_of(pid: u32, field: &str) -> Option<String> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    String::from_utf8_lossy(&status)
        .lines()
        .find_map(|it| Some(it.strip_prefix(field)?.trim().into()))
}
