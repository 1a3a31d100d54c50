//! The thread that watches the next living rank, and tells this process's lanes of each death.
//!
//! The ranks form a ring. Whoever finds its ward dead tells all others, and takes over that one's
//! ward, even if it has heard of the death already. So news that dies with its teller is told again.

use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use flint_os::{life, process};
use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};

use super::consensus::Motion;
use super::dead;
use crate::membership::MEMBERSHIP;
use crate::runtime::{locked, other_error};
use crate::settings::FAULT_TOLERANCE;
use crate::{Context, ContextId, Group, Result, Runtime, lifelines};

/// How long a rank that has finalised stays for its last frames. To leave sooner is like dying.
const LAST_FRAMES: Duration = Duration::from_secs(1);

/// The thread holds this while it works. Once the process may exit, it must keep out of libfabric.
static DUTY: Mutex<()> = Mutex::new(());
static IS_OVER: AtomicBool = AtomicBool::new(false);
static BELL: OnceLock<OwnedFd> = OnceLock::new();

struct Vigil {
    runtime: &'static Runtime,
    bell: &'static OwnedFd,
    /// The rank that is watched, or this one if it is the last.
    ward: u32,
    /// Readable once the ward has ended, if that is near.
    life: Option<OwnedFd>,
    /// How many deaths the lanes have been told of.
    buried: usize,
}

/// Notes that a rank of this job has ended. Any thread may call this, with a lane locked or not.
pub(crate) fn learn_of_death(rank: u32) {
    let mut dead = dead();
    if !IS_OVER.load(Relaxed) && !dead.contains(&rank) {
        dead.push(rank);
        // It fails only if the count is full, which wakes the thread as well.
        BELL.get().inspect(|bell| _ = rustix::io::write(bell, &1u64.to_ne_bytes()));
    }
}

impl Runtime {
    /// Starts the thread, once all ranks have met. From then on the job can do without this rank.
    pub(crate) fn start_vigil(&'static self) -> Result<()> {
        self.start_thread().map_err(|cause| other_error(cause).about(FAULT_TOLERANCE.name))?;
        locked(&MEMBERSHIP).launcher().set_dispensable(true).map_err(other_error)
    }

    fn start_thread(&'static self) -> io::Result<()> {
        let is_hidden = |&rank: &u32| self.is_near(rank) && self.arena.pid_of(rank).is_none();
        if let Some(rank) = (0..self.job_size()).find(is_hidden) {
            let cause = format!("rank {rank} is in another PID namespace, or /proc is missing");
            return Err(io::Error::other(cause));
        }
        // News of deaths comes there.
        self.lane(0);
        let fresh = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let (bell, ward) = (BELL.get_or_init(|| fresh), self.process());
        let mut vigil = Vigil { runtime: self, bell, ward, life: None, buried: 0 };
        vigil.watch_next()?;
        process::spawn_without_signals("flint-vigil", move || vigil.run()).map(drop)
    }

    /// Serves the other ranks until each is here for the `step`th time with all that it has sent,
    /// or has died.
    pub(crate) fn meet_survivors(&'static self, step: u32) -> Result<()> {
        self.confirm_delivery(|process| process < self.job_size(), false)?;
        let everyone = Group::consecutive(0, self.job_size());
        let context = Context::new(ContextId::MEETING, everyone, self.process(), self.lane(0));
        let verdict = context.lane.lock().start_agreement(&context, step.into(), Motion::default());
        self.wait_until(|| verdict.get().map(drop));
        Ok(())
    }

    /// Ends the vigil after the last meeting, when other ranks start to exit in good order.
    pub(crate) fn end_vigil(&'static self) -> Result<()> {
        self.wait_until(|| self.lane(0).lock().has_received_all().then_some(()));
        self.confirm_within(|process| process < self.job_size(), Some(LAST_FRAMES));
        IS_OVER.store(true, Relaxed);
        drop(locked(&DUTY));
        let mut membership = locked(&MEMBERSHIP);
        let has_sessions = membership.open > 1;
        membership.launcher().set_dispensable(!has_sessions).map_err(other_error)
    }
}

impl Vigil {
    fn run(mut self) {
        loop {
            let duty = locked(&DUTY);
            if IS_OVER.load(Relaxed) {
                return;
            }
            if let Err(cause) = self.work() {
                let (own, ward) = (self.runtime.process(), self.ward);
                Runtime::abort(1, &format!("flint: rank {own} cannot watch rank {ward}: {cause}"));
            }
            drop(duty);
            self.wait();
        }
    }

    fn work(&mut self) -> io::Result<()> {
        loop {
            let dead = dead().clone();
            dead[self.buried..].iter().for_each(|&rank| self.bury(rank));
            self.buried = dead.len();
            if !dead.contains(&self.ward) {
                return Ok(());
            }
            self.runtime.lane(0).lock().announce_death(self.ward);
            self.watch_next()?;
        }
    }

    fn bury(&self, rank: u32) {
        let network = self.runtime.arena.network().filter(|_| !self.runtime.is_near(rank));
        network.inspect(|network| network.bury(rank));
        for lane in self.runtime.lanes() {
            lane.lock().bury(rank);
            // The rank may have died between disarming the bell and waking anyone.
            lane.bell.stir();
        }
    }

    fn watch_next(&mut self) -> io::Result<()> {
        let runtime = self.runtime;
        (self.ward, self.life) = ((self.ward + 1) % runtime.job_size(), None);
        if self.ward == runtime.process() || dead().contains(&self.ward) {
            return Ok(());
        }
        if !runtime.is_near(self.ward) {
            return lifelines::watch_closely(self.ward);
        }
        self.life = life::watch(runtime.arena.pid_of(self.ward).expect("start-up has checked"))?;
        if self.life.is_none() {
            learn_of_death(self.ward);
        }
        Ok(())
    }

    fn wait(&self) {
        let files = std::iter::once(self.bell).chain(&self.life);
        let mut watched = Vec::from_iter(files.map(|it| PollFd::new(it, PollFlags::IN)));
        // No signal reaches this thread, and any other failure only ends the wait early.
        _ = poll(&mut watched, None);
        if watched.get(1).is_some_and(|life| !life.revents().is_empty()) {
            learn_of_death(self.ward);
        }
        _ = rustix::io::read(self.bell, &mut [0; 8]);
    }
}
