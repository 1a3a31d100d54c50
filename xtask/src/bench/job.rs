//! A running benchmark job, which takes a sample whenever it is asked and sleeps in between.
//! `bench/harness.h` has the protocol.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::library::{Library, Programs};
use super::machine::Site;
use super::process::{PATIENCE, Process};
use super::rows::Setting;

/// What a job answers.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    /// The largest of the ranks' figures.
    pub figure: f64,
    /// The seconds of a cache line's round trip between the CPUs, before and after.
    pub trips: Option<[f64; 2]>,
}

pub struct Job {
    pub library: Library,
    // Fields drop in this order: hang up, end the launcher, then remove files.
    ranks: Vec<BufReader<UnixStream>>,
    launcher: Process,
    segments: Segments,
    folder: TempDir,
}

impl Job {
    pub fn start(
        programs: &Programs,
        library: Library,
        setting: Setting,
        site: &Site,
    ) -> Result<Self> {
        let folder = TempDir::new()?;
        let socket = folder.path().join("socket");
        let listener = UnixListener::bind(&socket)?;
        listener.set_nonblocking(true)?;
        let mut command = match (setting, &site.hosts) {
            (Setting::TwoHosts(each), Some(hosts)) => programs.launcher_on(hosts, library, each)?,
            _ => programs.launcher(library, setting)?,
        };
        command.arg(socket).arg(folder.path().join("lines"));
        command.args(site.cpus.map(|cpu| cpu.to_string()));
        if library != Library::Bare {
            command.args(setting.thread_level());
        }
        let segments = Segments::new();
        let launcher = Process::spawn(&mut command)?;
        let mut job = Self { library, ranks: Vec::new(), launcher, segments, folder };

        let mut ranks = Vec::new();
        for _ in 0..setting.ranks() {
            ranks.push(job.greet(&listener)?);
        }
        ranks.sort_by_key(|(rank, _)| *rank);
        let complete = ranks.iter().map(|(rank, _)| *rank).eq(0..setting.ranks());
        ensure!(complete, "the processes do not form one job of {} ranks", setting.ranks());
        job.ranks.extend(ranks.into_iter().map(|(_, connection)| connection));
        Ok(job)
    }

    fn greet(&mut self, listener: &UnixListener) -> Result<(usize, BufReader<UnixStream>)> {
        let deadline = Instant::now() + PATIENCE;
        let stream = loop {
            match listener.accept() {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let ended = self.launcher.ends_within(Duration::from_millis(2))?;
                    ensure!(!ended, "the job ended before all its ranks had started");
                    ensure!(Instant::now() < deadline, "no rank started within {PATIENCE:?}");
                }
                accepted => break accepted?.0,
            }
        };
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut connection = BufReader::new(stream);
        let [rank, pid, version] = read_fields(&mut connection)?;
        self.segments.note_those_of(pid.parse()?)?;
        self.library.confirm(&version)?;
        Ok((rank.parse()?, connection))
    }

    /// Runs `warm_up` operations, then `count` that are measured.
    pub fn ask(
        &mut self,
        workload: &str,
        size: usize,
        warm_up: u64,
        count: u64,
    ) -> Result<Reading> {
        let command = format!("{workload} {size} {warm_up} {count}\n");
        for rank in &mut self.ranks {
            rank.get_mut().write_all(command.as_bytes()).context("a rank has ended")?;
        }
        let mut answers: Vec<[f64; 3]> = Vec::new();
        for rank in &mut self.ranks {
            let [figure, before, after] = read_fields(rank)?;
            answers.push([figure.parse()?, before.parse()?, after.parse()?]);
        }
        let [_, before, after] = answers[0];
        let figure = answers.iter().map(|[figure, ..]| *figure).fold(0.0, f64::max);
        Ok(Reading { figure, trips: (before > 0.0).then_some([before, after]) })
    }

    /// Lets the ranks finalize, and fails unless the job ends well.
    pub fn finish(mut self) -> Result<()> {
        self.ranks.clear();
        self.launcher.finish()?;
        Ok(self.folder.close()?)
    }
}

/// Times a job that only starts and ends.
pub fn time_launch(programs: &Programs, library: Library, setting: Setting) -> Result<Reading> {
    let mut command = programs.launcher(library, setting)?;
    let start = Instant::now();
    let printed = Process::spawn(command.stdout(Stdio::piped()))?.finish()?;
    let figure = start.elapsed().as_secs_f64();
    let version = printed.strip_prefix(&format!("{} ", setting.ranks()));
    library.confirm(version.with_context(|| format!("the job printed {printed:?}"))?)?;
    Ok(Reading { figure, trips: None })
}

fn read_fields(connection: &mut impl BufRead) -> Result<[String; 3]> {
    let mut line = String::new();
    match connection.read_line(&mut line) {
        Err(error) if error.kind() == ErrorKind::WouldBlock => {
            bail!("a rank did not answer within {PATIENCE:?}")
        }
        read => ensure!(read? > 0, "a rank has ended"),
    }
    let fields: Vec<_> = line.trim_end().splitn(3, ' ').map(String::from).collect();
    fields.try_into().ok().with_context(|| format!("a rank answered {line:?}"))
}

/// The files that a job made in `/dev/shm`, where the peers leave them if they are killed.
struct Segments {
    earlier: BTreeSet<PathBuf>,
    own: BTreeSet<PathBuf>,
}

impl Segments {
    fn new() -> Self {
        let entries = fs::read_dir("/dev/shm").into_iter().flatten().flatten();
        Self { earlier: entries.map(|entry| entry.path()).collect(), own: BTreeSet::new() }
    }

    fn note_those_of(&mut self, pid: u32) -> Result<()> {
        let maps = fs::read_to_string(format!("/proc/{pid}/maps"))?;
        let mapped = maps.lines().filter_map(|line| Some(&line[line.find(" /dev/shm/")? + 1..]));
        self.own.extend(mapped.map(PathBuf::from).filter(|path| !self.earlier.contains(path)));
        Ok(())
    }
}

impl Drop for Segments {
    fn drop(&mut self) {
        for path in &self.own {
            // A job that ended well has removed it.
            let _ = fs::remove_file(path);
        }
    }
}
