//! The parent of the ranks: it serves PMI, passes on signals, and ends the job when a rank fails.

mod requests;

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Stdio;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use flint_pmi::server::Names;
use rustix::process::{self, Pid, Signal, WaitOptions, WaitStatus};

use crate::descendants;
use crate::failure::{Failure, signal_exit_code};
use crate::guest::Guest;
use crate::launch::Launcher;
use crate::output::Output;
use crate::poller::Poller;
use crate::sys::{self, Signals};
use crate::world::{Place, World};

/// The signals that pass through to the ranks.
pub const FORWARDED: [Signal; 7] = [
    Signal::HUP,
    Signal::INT,
    Signal::QUIT,
    Signal::TERM,
    Signal::USR1,
    Signal::USR2,
    Signal::ALARM,
];
/// What the kernel sends here when the front dies.
const FRONT_DIED: Signal = Signal::POWER;
/// The poller's keys besides those of the ranks' sockets.
const SIGNALS: usize = usize::MAX;
const GUEST_DIED: usize = usize::MAX - 1;

/// The time from `SIGTERM` to `SIGKILL`. With a failure's grace, it stays under a second.
const TERM_GRACE: Duration = Duration::from_millis(400);
/// An interrupt that comes sooner than this after the first is an echo, as `timeout` sends.
const SECOND_INTERRUPT: Duration = Duration::from_millis(100);
/// How often MPI programs below wrappers are checked. Their exit raises no signal here, and
/// a descriptor for each would lower the limit on ranks.
const WRAPPED_CHECK: Duration = Duration::from_millis(150);

struct Job {
    /// Of the first world.
    launcher: Rc<Launcher>,
    /// Those that are running, by number.
    worlds: BTreeMap<usize, World>,
    spawns: usize,
    names: Names,
    output: Output,
    poller: Poller,
    /// Why all worlds are ending.
    failure: Option<Failure>,
    /// Whether some world or rank has failed alone.
    has_had_a_loss: bool,
    ends_guest: bool,
    /// The first non-zero code of a rank that exited after `MPI_Finalize`, or of such a world.
    exit_code: u8,
    first_interrupt: Option<Instant>,
    timeout_at: Option<Instant>,
    check_wrapped_at: Option<Instant>,
    terminate_at: Option<Instant>,
    kill_at: Option<Instant>,
}

/// Runs the job to its end and returns its exit code. `input` is for rank 0.
pub fn run(launcher: Launcher, front: Pid, input: Stdio, guest: Option<Guest>) -> Result<u8> {
    // Under another name, `pkill mpiexec` signals the job once, and leaves someone to clean up.
    rustix::thread::set_name(c"flint-job")?;
    sys::block(&[FRONT_DIED]);
    process::set_parent_process_death_signal(Some(FRONT_DIED))?;
    if process::getppid() != Some(front) {
        return Ok(1);
    }
    process::set_child_subreaper(Some(process::getpid()))?;
    flint_pmi::disown_identity();
    supervise(launcher.into(), input, guest).inspect_err(|_| descendants::kill_all(&[]))
}

fn supervise(launcher: Rc<Launcher>, input: Stdio, guest: Option<Guest>) -> Result<u8> {
    let others = [Signal::CHILD, Signal::TTIN, Signal::TTOU, FRONT_DIED];
    let signals = Signals::new(&[&FORWARDED[..], &others].concat(), false)?;
    let mut job = Job::start(launcher.clone(), input, guest.as_ref())?;
    job.poller.add(&signals, SIGNALS)?;
    while job.worlds.values().any(World::is_running) {
        let timers = [job.timeout_at, job.check_wrapped_at, job.terminate_at, job.kill_at];
        let timers = timers.into_iter().chain(job.worlds.values().map(|world| world.kill_at));
        let now = Instant::now();
        let ready = job.poller.wait(timers.flatten().min().map(|at| at - now))?;
        // Deaths come first: other ranks' requests may be their consequence.
        if ready.contains(&SIGNALS) {
            while let Some(signal) = signals.next() {
                job.handle_signal(signal);
            }
        }
        for key in ready {
            match key {
                SIGNALS => {}
                GUEST_DIED => job.handle_guest_death(),
                _ => _ = job.serve(Place::of_key(key)),
            }
        }
        job.handle_timers();
        job.worlds.retain(|_, world| world.ranks.iter().any(|rank| rank.running));
    }
    if job.failure.is_some() || job.has_had_a_loss {
        descendants::kill_all(&[]);
    }
    // Only output is left. Its reader may be slow, so signals now end this process itself.
    while signals.next().is_some() {}
    sys::unblock(&[&FORWARDED[..], &[FRONT_DIED]].concat());
    let voice = launcher.options.voice;
    let (exit_code, message) = match job.failure {
        Some(failure) => (failure.exit_code, failure.report(voice)),
        None => (job.exit_code, None),
    };
    // The time limit also holds for background processes that keep printing.
    let (finished, overdue) = descendants::kill_at(job.timeout_at, || job.output.finish(message))?;
    // Last, so that the cause has been shown when its caller goes on.
    guest.filter(|_| job.ends_guest).inspect(|guest| guest.end(TERM_GRACE));
    finished?;
    if overdue {
        let failure = Failure::timed_out(launcher.time_limit.unwrap_or_default());
        let _ = writeln!(std::io::stderr(), "{}", failure.report(voice).unwrap_or_default());
        return Ok(failure.exit_code);
    }
    Ok(exit_code)
}

impl Job {
    fn start(launcher: Rc<Launcher>, input: Stdio, guest: Option<&Guest>) -> Result<Job> {
        let timeout_at = launcher.time_limit.map(|limit| Instant::now() + limit);
        let (poller, mut pipes) = (Poller::new()?, Vec::new());
        let mut world =
            World::new(0, guest.is_none().then(|| launcher.clone()), launcher.universe)?;
        if let Some(guest) = guest {
            world.add_guest(guest, &poller)?;
            guest.exit.iter().try_for_each(|exit| poller.add(exit, GUEST_DIED))?;
        } else {
            pipes = world.start(input, &poller)?;
        }
        let output = Output::start()?;
        output.add(pipes, &launcher.options.tag, 0);
        Ok(Job {
            launcher,
            worlds: [(0, world)].into(),
            spawns: 0,
            names: Names::default(),
            output,
            poller,
            failure: None,
            has_had_a_loss: false,
            ends_guest: false,
            exit_code: 0,
            first_interrupt: None,
            timeout_at,
            check_wrapped_at: None,
            terminate_at: None,
            kill_at: None,
        })
    }

    fn world(&mut self, number: usize) -> &mut World {
        self.worlds.get_mut(&number).expect("worlds are dropped between turns")
    }

    /// Begins to end all worlds. Only the first failure counts: the rest follow from it.
    fn fail(&mut self, failure: Failure) {
        if self.failure.is_none() {
            self.terminate_at = Some(Instant::now() + failure.grace());
            self.failure = Some(failure);
            if let Some(guest) = self.worlds.get_mut(&0).filter(|world| world.is_guest()) {
                self.ends_guest = guest.is_running();
                guest.ranks[0].running = false;
            }
        }
    }

    /// Ends a world, and those that share its fate. If it has yet to start, its spawn fails instead.
    fn fail_world(&mut self, number: usize, failure: Failure) {
        if self.failure.is_some() || self.world(number).has_failed {
            return;
        }
        let spawner = self.world(number).spawner;
        let doomed = if spawner.is_some() { vec![number] } else { self.kin_of(number) };
        let goes_on = |(number, world): (&usize, &World)| {
            !doomed.contains(number) && world.is_running() && !world.has_failed
        };
        let dooms_guest = self.launcher.options.has_guest && doomed.contains(&0);
        if dooms_guest || !self.worlds.iter().any(goes_on) {
            return self.fail(failure);
        }
        for &number in &doomed {
            let world = self.world(number);
            (world.has_failed, world.kill_at) = (true, Some(Instant::now() + failure.grace()));
        }
        if spawner.is_some() {
            return self.answer_spawner(number, Err(failure.message.unwrap_or_default()));
        }
        self.has_had_a_loss = true;
        self.note_exit_code(failure.exit_code);
        failure.report(self.launcher.options.voice).inspect(|line| _ = self.output.say(line));
    }

    /// Ends a dead rank's world, unless that is fault tolerant and has a survivor.
    fn lose_rank(&mut self, place: Place, failure: Failure) {
        let is_ending = self.failure.is_some();
        let world = self.world(place.world);
        if std::mem::replace(&mut world.ranks[place.rank].is_lost, true) {
            return;
        }
        let goes_on = world.server.is_dispensable(place.rank)
            && world.ranks.iter().any(|rank| !rank.is_lost)
            && !(is_ending || world.has_failed);
        match &failure.message {
            Some(message) if goes_on => {
                self.has_had_a_loss = true;
                if self.launcher.options.counts_lost_ranks {
                    self.note_exit_code(failure.exit_code);
                }
                let voice = self.launcher.options.voice;
                _ = self.output.say(&voice.say(format_args!("{message}; the job goes on")));
            }
            _ => self.fail_world(place.world, failure),
        }
    }

    /// The worlds that are joined to this one by spawns that no disconnect has followed.
    fn kin_of(&self, number: usize) -> Vec<usize> {
        let parent_of = |number: &usize| {
            self.worlds[number].parent.filter(|parent| self.worlds.contains_key(parent))
        };
        let eldest = |number: usize| std::iter::successors(Some(number), parent_of).last();
        self.worlds.keys().copied().filter(|&other| eldest(other) == eldest(number)).collect()
    }

    fn note_exit_code(&mut self, code: u8) {
        if self.exit_code == 0 {
            self.exit_code = code;
        }
    }

    fn handle_signal(&mut self, signal: Signal) {
        match signal {
            Signal::CHILD => {
                while let Ok(Some((pid, status))) = process::wait(WaitOptions::NOHANG) {
                    let found = self.worlds.iter().find_map(|(&world, World { ranks, .. })| {
                        let rank = ranks.iter().position(|it| it.running && it.pid == pid)?;
                        Some(Place { world, rank })
                    });
                    found.inspect(|&place| self.handle_exit(place, status));
                }
            }
            FRONT_DIED => {
                self.kill_ranks();
                std::process::exit(1);
            }
            // The kernel has stopped all ranks, and nothing would wake them.
            Signal::TTIN | Signal::TTOU => self.fail(Failure::new(
                1,
                "a rank tried to use the terminal directly; read standard input instead",
            )),
            Signal::INT => {
                let first = self.first_interrupt.get_or_insert_with(Instant::now);
                if first.elapsed() > SECOND_INTERRUPT {
                    let exit_code = signal_exit_code(signal.as_raw());
                    self.fail(Failure::new(exit_code, "interrupted twice; ended the job"));
                }
                self.signal_ranks(signal);
            }
            _ => self.signal_ranks(signal),
        }
    }

    fn handle_exit(&mut self, place: Place, status: WaitStatus) {
        // Its last request may be an abort, which explains the exit.
        while self.serve(place) {}
        let output_is_closed = self.output.is_closed();
        let world = self.world(place.world);
        world.ranks[place.rank].running = false;
        match world.judge_exit(place.rank, status, output_is_closed) {
            Ok(code) => self.note_exit_code(code),
            Err(failure) => self.lose_rank(place, failure),
        }
        self.world(place.world).server.handle_exit(place.rank);
        self.handle_events(place.world, None);
    }

    fn handle_guest_death(&mut self) {
        self.fail(Failure { message: None, ..Failure::new(1, "") });
        self.ends_guest = false;
        self.kill_ranks();
    }

    fn handle_timers(&mut self) {
        let now = Instant::now();
        let is_due = |timer: &mut Option<Instant>| timer.take_if(|at| *at <= now).is_some();
        if is_due(&mut self.timeout_at) && self.failure.is_none() {
            let failure = Failure::timed_out(self.launcher.time_limit.unwrap_or_default());
            self.fail(failure.with_details(self.worlds.values().flat_map(World::whereabouts)));
        }
        if is_due(&mut self.check_wrapped_at) {
            self.check_wrapped();
        }
        for world in self.worlds.values_mut() {
            if is_due(&mut world.kill_at) {
                world.kill();
            }
        }
        if is_due(&mut self.terminate_at) && self.worlds.values().any(World::is_running) {
            self.failure.iter_mut().for_each(|failure| failure.ordinary = false);
            self.signal_ranks(Signal::TERM);
            self.kill_at = Some(now + TERM_GRACE);
        }
        if is_due(&mut self.kill_at) {
            self.kill_ranks();
        }
    }

    fn check_wrapped(&mut self) {
        for number in Vec::from_iter(self.worlds.keys().copied()) {
            for rank in 0..self.world(number).ranks.len() {
                match self.world(number).check_wrapped(rank) {
                    Ok(true) => self.check_wrapped_at = Some(Instant::now() + WRAPPED_CHECK),
                    Ok(false) => {}
                    Err(failure) => self.lose_rank(Place { world: number, rank }, failure),
                }
            }
        }
    }

    fn signal_ranks(&self, signal: Signal) {
        let _ = process::kill_current_process_group(signal);
        self.worlds.values().for_each(|world| world.signal_own_groups(signal));
    }

    fn kill_ranks(&mut self) {
        for world in self.worlds.values_mut() {
            world.kill();
            world.ranks.iter_mut().for_each(|rank| rank.running = false);
        }
        descendants::kill_all(&[]);
    }
}
