//! The order in which samples are taken.
//!
//! A round starts one job per library. For each row the jobs then take turns, a few milliseconds
//! each, so that whatever changes in the machine meets all libraries alike.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::job::{self, Job, Reading};
use super::library::{Library, Programs};
use super::machine::Site;
use super::results::FEWEST_SAMPLES;
use super::rows::{Quantity, Row, Setting};

/// The length of a sample. Threads that share a CPU need several of the scheduler's time slices.
const SAMPLE_SECONDS: f64 = 0.004;
const CROWDED_SAMPLE_SECONDS: f64 = 0.02;

/// The samples per row, library and round, unless they take longer than [`ROW_BUDGET`] in all.
const TURNS: usize = 6;
const ROW_BUDGET: Duration = Duration::from_millis(600);

/// A peer's tries at one row in one round. Open MPI often crashes in `MPI_Win_create`.
const PEER_TRIES: usize = 10;

/// The readings by the row's name and the library.
pub type Samples = BTreeMap<(String, Library), Vec<Reading>>;

pub fn run(
    programs: &Programs,
    libraries: &[Library],
    rows: &[Row],
    rounds: u32,
) -> Result<Samples> {
    let site = Site::take(rows.iter().any(|row| row.setting.spans_hosts()))?;
    let mut run = Run { programs, libraries, site, samples: Samples::new() };
    let settings: BTreeSet<_> = rows.iter().map(|row| row.setting).collect();
    for round in 0..rounds {
        eprintln!("Round {} of {rounds}", round + 1);
        // Memory, counts and idle CPU time hardly vary, and are slow to measure.
        let due = |row: &&Row| match row.quantity {
            Quantity::Operation => true,
            Quantity::CpuShare | Quantity::Bytes | Quantity::Count => round == 0,
            Quantity::Launch => false,
        };
        for &setting in &settings {
            let rows: Vec<_> =
                rows.iter().filter(|row| row.setting == setting).filter(due).collect();
            run.jobs(setting, &rows)?;
        }
        for row in rows.iter().filter(|row| row.quantity == Quantity::Launch) {
            run.launches(row)?;
        }
    }
    Ok(run.samples)
}

struct Run<'a> {
    programs: &'a Programs,
    libraries: &'a [Library],
    site: Site,
    samples: Samples,
}

impl Run<'_> {
    fn record(&mut self, row: &Row, library: Library, reading: Reading) {
        self.samples.entry((row.name.clone(), library)).or_default().push(reading);
    }

    fn launches(&mut self, row: &Row) -> Result<()> {
        for &library in self.libraries.iter().filter(|library| library.workload(row).is_some()) {
            let reading = job::time_launch(self.programs, library, row.setting);
            self.record(row, library, reading.with_context(|| failed(row, library))?);
        }
        Ok(())
    }

    fn start(&self, library: Library, setting: Setting) -> Result<Job> {
        Job::start(self.programs, library, setting, &self.site)
            .with_context(|| format!("cannot start a job for {}", library.name()))
    }

    /// A job for each library that takes part in any of the rows.
    fn start_all(&self, setting: Setting, rows: &[&Row]) -> Result<Vec<Job>> {
        let needed = |library: &&Library| rows.iter().any(|row| library.workload(row).is_some());
        self.libraries.iter().filter(needed).map(|&it| self.start(it, setting)).collect()
    }

    /// One round of the rows of one setting.
    fn jobs(&mut self, setting: Setting, rows: &[&Row]) -> Result<()> {
        let mut jobs = self.start_all(setting, rows)?;
        let twin_jobs = setting.twin().map(|twin| self.start_all(twin, rows));
        let mut twin_jobs = twin_jobs.transpose()?.unwrap_or_default();
        // Crowded ranks would disturb their own measurement of the distance.
        let gauge = setting.is_crowded().then(|| self.start(Library::Bare, Setting::Pair));
        let mut gauge = gauge.transpose()?;

        for row in rows {
            let mut failures = Vec::new();
            while let Err(error) =
                self.row(row, &failures, &mut jobs, &mut twin_jobs, gauge.as_mut())
            {
                let peer = failed_peer(error)?;
                failures.push(peer);
                for (jobs, setting) in
                    [(&mut jobs, Some(setting)), (&mut twin_jobs, setting.twin())]
                {
                    if let Some((job, setting)) =
                        jobs.iter_mut().find(|it| it.library == peer).zip(setting)
                    {
                        *job = self.start(peer, setting)?;
                    }
                }
            }
        }
        jobs.into_iter().chain(twin_jobs).chain(gauge).try_for_each(|job| {
            let name = job.library.name();
            job.finish().with_context(|| format!("the job for {name} did not end well"))
        })
    }

    /// Samples the row on the jobs whose libraries have tries left after `failures`.
    fn row(
        &mut self,
        row: &Row,
        failures: &[Library],
        jobs: &mut [Job],
        twin_jobs: &mut [Job],
        gauge: Option<&mut Job>,
    ) -> Result<()> {
        let twin = row.twin();
        let twins = twin_jobs.iter_mut().filter_map(|job| Sampler::new(job, twin.as_ref()?));
        let samplers = jobs.iter_mut().filter_map(|job| Sampler::new(job, row)).chain(twins);
        let samplers = samplers.filter(|sampler| {
            failures.iter().filter(|&&it| it == sampler.job.library).count() < PEER_TRIES
        });
        if row.quantity == Quantity::Operation {
            return self.take_turns(samplers.collect(), gauge);
        }
        for mut sampler in samplers {
            let reading = Reading { trips: None, ..sampler.ask(0, 1)? };
            self.record(row, sampler.job.library, reading);
        }
        Ok(())
    }

    fn take_turns(
        &mut self,
        mut samplers: Vec<Sampler>,
        mut gauge: Option<&mut Job>,
    ) -> Result<()> {
        samplers.iter_mut().try_for_each(Sampler::calibrate)?;
        samplers.retain(Sampler::is_able);
        let mut gauge_trips = || match &mut gauge {
            Some(job) => job.ask("pingpong", 0, 0, 1).map(|reading| reading.trips),
            None => Ok(None),
        };
        let start = Instant::now();
        for turn in 0..TURNS {
            if turn >= FEWEST_SAMPLES && start.elapsed() > ROW_BUDGET {
                break;
            }
            for sampler in &mut samplers {
                let before = gauge_trips()?;
                let mut reading = sampler.sample()?;
                if let (Some([_, before]), Some([after, _])) = (before, gauge_trips()?) {
                    reading.trips = Some([before, after]);
                }
                self.record(sampler.row, sampler.job.library, reading);
            }
        }
        Ok(())
    }
}

/// One library at work on one row.
struct Sampler<'a> {
    job: &'a mut Job,
    row: &'a Row,
    workload: &'static str,
    /// The fewest seconds per operation so far: a stall must not shorten the later samples.
    fastest: Option<f64>,
}

impl<'a> Sampler<'a> {
    fn new(job: &'a mut Job, row: &'a Row) -> Option<Self> {
        Some(Self { workload: job.library.workload(row)?, job, row, fastest: None })
    }

    fn ask(&mut self, warm_up: u64, count: u64) -> Result<Reading> {
        let reading = self.job.ask(self.workload, self.row.size, warm_up, count);
        reading.with_context(|| failed(self.row, self.job.library))
    }

    /// The operations that fill a sample.
    fn count(&self) -> u64 {
        let crowded = self.row.setting.threads() > 2;
        let seconds = if crowded { CROWDED_SAMPLE_SECONDS } else { SAMPLE_SECONDS };
        self.fastest.map_or(1, |fastest| (seconds / fastest).ceil() as u64)
    }

    fn sample(&mut self) -> Result<Reading> {
        let count = self.count();
        // The other libraries have had the caches since this one's last turn.
        let reading = self.ask(count.div_ceil(4), count)?;
        self.fastest = Some(self.fastest.map_or(reading.figure, |it| it.min(reading.figure)));
        Ok(reading)
    }

    /// A workload that the library cannot run answers 0.
    fn is_able(&self) -> bool {
        self.fastest != Some(0.0)
    }

    /// Takes samples that do not count, until their length has settled.
    fn calibrate(&mut self) -> Result<()> {
        loop {
            let count = self.count();
            self.sample()?;
            if !self.is_able() || self.count() <= 2 * count {
                return Ok(());
            }
        }
    }
}

/// A row's name, and the library on which it has failed.
#[derive(Debug)]
struct Failed(String, Library);

impl fmt::Display for Failed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} failed on {}", self.0, self.1.name())
    }
}

fn failed(row: &Row, library: Library) -> Failed {
    Failed(row.name.clone(), library)
}

/// The peer whose job has failed. Any other failure ends the run.
fn failed_peer(error: anyhow::Error) -> Result<Library> {
    match error.downcast_ref() {
        Some(&Failed(_, peer @ Library::Peer(_))) => {
            eprintln!("{error:#}; starting its job again");
            Ok(peer)
        }
        _ => Err(error),
    }
}
