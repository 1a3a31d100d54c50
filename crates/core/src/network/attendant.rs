//! The thread that does for the network what cannot wait for the application's next call.
//!
//! While the application polls, it only *naps*, since waking for each frame would cost more than the
//! frame. Otherwise it *listens*: it advances the carriers, which rings the bells of sleepers, and
//! polls the lanes that peers depend on. Either way it sends what has waited too long for company.
#![forbid(unsafe_code)]

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use flint_net::Rest;
use flint_os::process;
use flint_transport::{Fault, Network};
use rustix::event::{EventfdFlags, PollFd, PollFlags, eventfd, poll};

use super::jam::Jam;
use crate::Runtime;
use crate::lane::Lane;
use crate::runtime::locked;

/// The application is taken to be elsewhere after one such nap with no poll.
const NAP: Duration = Duration::from_millis(2);
/// While sends gather. They leave after two of these at most.
const TICK: Duration = Duration::from_micros(350);
/// How long the ticks go on after the last gathering, since starting them takes a system call.
const TICKING_FOR: Duration = Duration::from_millis(50);
const LONGEST_LISTEN: Duration = Duration::from_millis(250);
/// Where nothing will tell of news, pauses double from here up to a nap.
const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
/// Time for the launcher to end the job, as it knows better why a rank has gone.
const GRACE: Duration = Duration::from_secs(2);
/// In a job that outlives its ranks, time for news of the death that explains a fault.
const MOURNING: Duration = Duration::from_secs(20);

/// The thread holds this while it works.
static IS_ON_DUTY: Mutex<bool> = Mutex::new(true);
static BELL: OnceLock<OwnedFd> = OnceLock::new();
/// The thread writes each of these two before it reads the flag below it, and others the reverse.
static IS_LISTENING: AtomicBool = AtomicBool::new(false);
static HAS_SLEEPER: AtomicBool = AtomicBool::new(false);
static IS_TICKING: AtomicBool = AtomicBool::new(false);
static HAS_GATHERED: AtomicBool = AtomicBool::new(false);

fn wake() {
    // It fails only if the count is full, which wakes the thread as well.
    BELL.get().inspect(|bell| _ = rustix::io::write(bell, &1u64.to_ne_bytes()));
}

/// Has the thread look at the network again soon.
pub(super) fn summon() {
    if IS_LISTENING.load(SeqCst) && IS_LISTENING.swap(false, SeqCst) {
        wake();
    }
}

/// Call this before a sleep that a frame may have to end.
pub(crate) fn hand_over() {
    if BELL.get().is_some() && !HAS_SLEEPER.swap(true, SeqCst) && !IS_LISTENING.load(SeqCst) {
        wake();
    }
}

/// Call this when a lane's sends start to wait for company.
pub(crate) fn watch_gathering() {
    if !HAS_GATHERED.load(Relaxed) && !HAS_GATHERED.swap(true, SeqCst) && !IS_TICKING.load(SeqCst) {
        wake();
    }
}

/// The thread is off duty while MPI is closed: the process may exit then, which tears libfabric down.
pub(crate) fn set_on_duty(is_on_duty: bool) {
    if BELL.get().is_some() {
        *locked(&IS_ON_DUTY) = is_on_duty;
        wake();
    }
}

/// Starts the thread, unless it runs.
pub(super) fn start(runtime: &'static Runtime, network: &'static Network) -> io::Result<()> {
    static HAS_STARTED: Mutex<bool> = Mutex::new(false);
    let mut has_started = locked(&HAS_STARTED);
    if !*has_started {
        let fresh = eventfd(0, EventfdFlags::CLOEXEC | EventfdFlags::NONBLOCK)?;
        let attendant = Attendant {
            runtime,
            network,
            bell: BELL.get_or_init(|| fresh),
            polls: 0,
            pause: SHORTEST_PAUSE,
            gathered_at: None,
            gatherings: Vec::new(),
            fault_since: None,
            jam: Jam::default(),
        };
        process::spawn_without_signals("flint-net", move || attendant.run())?;
        *has_started = true;
    }
    Ok(())
}

struct Attendant {
    runtime: &'static Runtime,
    network: &'static Network,
    bell: &'static OwnedFd,
    /// The network's count, when this thread last saw it.
    polls: u32,
    pause: Duration,
    gathered_at: Option<Instant>,
    /// By lane: the gathering, and when it was first seen.
    gatherings: Vec<Option<(u32, Instant)>>,
    fault_since: Option<Instant>,
    jam: Jam,
}

impl Attendant {
    fn run(mut self) {
        loop {
            let is_on_duty = locked(&IS_ON_DUTY);
            IS_LISTENING.store(false, SeqCst);
            let (limit, rests) =
                if *is_on_duty { self.work() } else { (Duration::MAX, Vec::new()) };
            drop(is_on_duty);
            // There are rests only after a round that has moved nothing.
            let was_empty = self.wait(limit, &rests);
            let is_waiting = || self.runtime.lanes().any(|lane| lane.attention().has_waiter());
            if let Some(limit) = self.jam.note(was_empty && is_waiting()) {
                let cause = flint_net::Error(format!("a connection cannot come in; {limit}"));
                self.report(Fault { process: None, cause });
            }
        }
    }

    /// Gives the time until it must work again, and what to listen to meanwhile.
    fn work(&mut self) -> (Duration, Vec<Rest>) {
        let is_attended = !HAS_SLEEPER.swap(false, SeqCst) && self.network.polls() != self.polls;
        self.send_overdue();
        let (limit, rests) = if is_attended { (NAP, Vec::new()) } else { self.stand_in() };
        self.polls = self.network.polls();
        self.lasting_fault().into_iter().for_each(|fault| self.report(fault));
        (if self.must_tick() { limit.min(TICK) } else { limit }, rests)
    }

    /// The network's fault, unless a death may yet turn out to be its cause.
    fn lasting_fault(&mut self) -> Option<Fault> {
        let fault = self.network.fault();
        self.fault_since = fault.as_ref().map(|_| self.fault_since.unwrap_or_else(Instant::now));
        let is_of_job = |it: &Fault| it.process.is_none_or(|it| it < self.runtime.job_size());
        let is_fresh = self.fault_since.is_some_and(|since| since.elapsed() < MOURNING);
        fault.filter(|it| !(crate::fault::is_tolerated() && is_of_job(it) && is_fresh))
    }

    fn must_tick(&mut self) -> bool {
        let is_recent = self.gathered_at.is_some_and(|time| time.elapsed() < TICKING_FOR);
        IS_TICKING.store(is_recent, SeqCst);
        if HAS_GATHERED.swap(false, SeqCst) || self.gatherings.iter().any(Option::is_some) {
            self.gathered_at = Some(Instant::now());
            IS_TICKING.store(true, SeqCst);
        }
        IS_TICKING.load(Relaxed)
    }

    fn send_overdue(&mut self) {
        let now = Instant::now();
        for lane in self.runtime.lanes() {
            self.gatherings.resize(self.gatherings.len().max(lane.index + 1), None);
            let seen = &mut self.gatherings[lane.index];
            *seen =
                lane.gathering().map(|it| seen.filter(|seen| seen.0 == it).unwrap_or((it, now)));
            if seen.is_some_and(|(_, since)| now - since >= TICK / 2) {
                lane.visit().map(|mut state| state.poll_aside());
            }
        }
    }

    fn stand_in(&mut self) -> (Duration, Vec<Rest>) {
        let is_needed = |lane: &&Lane| {
            (self.network.has_urgent_mail(lane.index) || lane.awaits_far())
                && !lane.attention().has_waiter()
        };
        let (mut moved, mut was_refused) = (self.network.poll(), false);
        for lane in self.runtime.lanes().filter(is_needed) {
            let polled = lane.visit().map(|mut state| state.poll_thoroughly());
            (moved, was_refused) = (moved | (polled == Some(true)), was_refused | polled.is_none());
        }
        if moved {
            self.pause = SHORTEST_PAUSE;
            return (Duration::ZERO, Vec::new());
        }
        IS_LISTENING.store(true, SeqCst);
        let rests = self.network.rests();
        let limit =
            if rests.contains(&Rest::NotYet) || rests.contains(&Rest::Briefly) || was_refused {
                self.pause = NAP.min(self.pause * 2);
                self.pause / 2
            } else {
                LONGEST_LISTEN
            };
        (limit, rests)
    }

    /// Says whether a carrier has ended the wait.
    fn wait(&self, limit: Duration, rests: &[Rest]) -> bool {
        if limit.is_zero() {
            return false;
        }
        let files = rests.iter().filter_map(Rest::descriptor);
        let files = std::iter::once(self.bell.as_fd()).chain(files);
        let mut watched =
            Vec::from_iter(files.map(|it| PollFd::from_borrowed_fd(it, PollFlags::IN)));
        // No signal reaches this thread, and any other failure only ends the wait early.
        _ = poll(&mut watched, limit.try_into().ok().as_ref());
        if !watched[0].revents().is_empty() {
            _ = rustix::io::read(self.bell, &mut [0; 8]);
        }
        watched[1..].iter().any(|it| !it.revents().is_empty())
    }

    fn report(&self, Fault { process, cause }: Fault) {
        std::thread::sleep(GRACE);
        let lost = match process {
            Some(rank) if rank < self.runtime.job_size() => {
                format!("its connection to rank {rank}")
            }
            Some(_) => "its connection to a process of another job".into(),
            None => "the network".into(),
        };
        Runtime::abort(
            1,
            &format!("flint: rank {} has lost {lost}: {cause}", self.runtime.process()),
        )
    }
}
