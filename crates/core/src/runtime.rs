//! This process's place in the job.
#![forbid(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use flint_os::{Switchboard, process};
use flint_pmi::Client;
use flint_transport::Arena;
use flint_transport::port::LANES;

use crate::bootstrap::{Duty, Placement};
use crate::lane::{Lane, LaneState};
use crate::membership::{self, MEMBERSHIP, Membership};
use crate::progress::Progress;
use crate::service::Service;
use crate::stall::{Office, Policy, Stage};
use crate::wait::{Patrol, Yielders};
use crate::{Error, ErrorClass, Result, SendBuffer, bootstrap, fault, launch, settings};

static RUNTIME: OnceLock<Runtime> = OnceLock::new();
/// Opened on first use, and never closed. Apart from the runtime, so that start-up touches one page.
static LANE_TABLE: [OnceLock<Box<Lane>>; LANES] = [const { OnceLock::new() }; LANES];

/// How the application uses threads. Every level is safe; it only guides the use of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum ThreadLevel {
    Single,
    Funneled,
    Serialized,
    Multiple,
}

impl ThreadLevel {
    /// The levels, from the lowest.
    pub const ALL: [Self; 4] = [Self::Single, Self::Funneled, Self::Serialized, Self::Multiple];

    /// The standard's name.
    pub fn name(self) -> String {
        format!("MPI_THREAD_{self:?}").to_uppercase()
    }

    pub(crate) fn named(name: &[u8]) -> Result<Self> {
        let is_named = |level: &Self| level.name().as_bytes() == name.trim_ascii();
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            let (name, all) = (name.escape_ascii(), Self::ALL.map(Self::name).join(", "));
            Error::new(ErrorClass::Arg, format!("thread_level is \"{name}\", not one of {all}"))
        })
    }
}

/// Everything that a process shares among its communicators. It lives until the process ends.
pub struct Runtime {
    pub(crate) arena: Arena,
    /// Present if the job has several ranks.
    pub(crate) placement: Option<Placement>,
    /// For each rank the lowest of its host, once the job is known to have several hosts.
    pub(crate) hosts: OnceLock<Box<[u32]>>,
    /// How the meeting of all ranks went, which happens once at most.
    meeting: OnceLock<std::result::Result<(), String>>,
    /// No lane from here on is open.
    lanes_in_reach: AtomicUsize,
    pub(crate) service: Service,
    pub(crate) patrol: Patrol,
    pub(crate) yielders: Yielders,
    pub(crate) progress: Progress,
    /// Falls for good when the kernel refuses.
    pub(crate) may_read_peers: AtomicBool,
    /// Rises for good with the first session, or world model, at [`ThreadLevel::Multiple`].
    is_threaded: AtomicBool,
    /// The ranks of each of the launcher's programs, if it says and there are several.
    pub(crate) programs: Vec<Range<u32>>,
    appnum: Option<u32>,
    universe_size: Option<u32>,
    send_buffer: SendBuffer,
}

impl Runtime {
    /// Opens the world model, once all ranks have called this. Without a launcher the job is this
    /// process alone. Call it once.
    pub fn start(level: ThreadLevel) -> Result<&'static Self> {
        let (runtime, duty) = Self::enter(level)?;
        fault::configure(runtime.job_size())?;
        if runtime.job_size() > 1 {
            runtime.meet_once(duty)?;
        }
        if fault::is_tolerated() {
            runtime.start_vigil()?;
        }
        locked(&MEMBERSHIP).may_meet_all = runtime.spans_hosts();
        runtime.return_to(|_| true);
        Office::enter(Stage::Open);
        Ok(runtime)
    }

    /// Counts one more user until [`close`](Self::close), and on one host waits for no other rank.
    pub(crate) fn open(level: ThreadLevel) -> Result<&'static Self> {
        let (runtime, duty) = Self::enter(level)?;
        duty.map_or(Ok(()), Duty::delegate).map_err(other_error)?;
        if runtime.placement.as_ref().is_some_and(|it| !it.is_one_host()) {
            runtime.meet_once(None)?;
        }
        Ok(runtime)
    }

    fn meet_once(&'static self, duty: Option<Duty>) -> Result<()> {
        let meet = || self.meet_all(duty).map_err(|error| error.to_string());
        self.meeting.get_or_init(meet).as_ref().copied().map_err(other_error)
    }

    fn enter(level: ThreadLevel) -> Result<(&'static Self, Option<Duty>)> {
        let mut membership = locked(&MEMBERSHIP);
        crate::components::configure(level)?;
        let (runtime, duty) = match Self::get() {
            Some(runtime) => (runtime, None),
            None => Self::join(&mut membership)?,
        };
        membership.note_opening().map_err(other_error)?;
        runtime.arena.set_present(true);
        runtime.is_threaded.fetch_or(level == ThreadLevel::Multiple, Relaxed);
        Ok((runtime, duty))
    }

    fn join(membership: &mut Membership) -> Result<(&'static Self, Option<Duty>)> {
        // A second attempt must not lose the launcher, and then pass for a job of one.
        if membership.launcher.is_none() {
            membership.launcher = Client::from_environment().map_err(other_error)?;
        }
        let placement = membership.launcher.as_mut().filter(|it| it.size() > 1).map(Placement::of);
        let (placement, launcher) =
            (placement.transpose().map_err(other_error)?, membership.launcher.as_ref());
        if launcher.is_some() {
            // The launcher's pipe would hold back what a rank prints, and a crash would lose it.
            process::buffer_stdout_by_line();
            process::at_exit(membership::at_exit);
        }
        launch::initial_reaction()?;
        let may_read_peers = settings::CROSS_PROCESS_COPY.is_on()?.into();
        let policy = Policy::of_settings()?;
        let (arena, duty) =
            bootstrap::enter(launcher.zip(placement.as_ref())).map_err(other_error)?;
        let runtime = Self {
            may_read_peers,
            programs: flint_pmi::programs(arena.job_size()),
            arena,
            placement,
            hosts: OnceLock::new(),
            meeting: OnceLock::new(),
            lanes_in_reach: AtomicUsize::new(0),
            service: Service::default(),
            patrol: Patrol::default(),
            yielders: Yielders::default(),
            progress: Progress::default(),
            is_threaded: false.into(),
            appnum: launcher.and_then(Client::appnum),
            universe_size: launcher.and_then(Client::universe_size),
            send_buffer: SendBuffer::default(),
        };
        crate::topology::Place::publish(&runtime.arena)?;
        let runtime = RUNTIME.get_or_init(|| runtime);
        Office::open(runtime, policy);
        Ok((runtime, duty))
    }

    /// The runtime, once it has started.
    #[inline]
    pub fn get() -> Option<&'static Self> {
        RUNTIME.get()
    }

    /// Serves the other ranks until all have called this, then closes the world model. Call it once.
    pub fn finalize(&'static self) -> Result<()> {
        self.finalize_after(|_| ())
    }

    /// Like [`finalize`](Self::finalize). `last_act` may still communicate. It learns whether this is
    /// the process's last user, whose queues and hooks have then ended.
    pub fn finalize_after(&'static self, last_act: impl FnOnce(bool)) -> Result<()> {
        let drained = self.wind_down_if_last();
        let is_last = locked(&MEMBERSHIP).open == 1;
        last_act(is_last);
        // Freed requests may be under way. First all envelopes leave, then all that they matched ends.
        let steps = [LaneState::has_sent_all_envelopes, LaneState::has_received_all];
        for (step, is_done) in (1..).zip(steps) {
            self.wait_until(|| self.lanes().all(|lane| is_done(&mut lane.lock())).then_some(()));
            if fault::is_tolerated() {
                self.meet_survivors(step)?;
            } else if self.spans_hosts() {
                self.meet_across_hosts()?;
            } else {
                self.arena.start_leaving();
                self.wait_until(|| self.arena.all_are_leaving(step).then_some(()));
            }
        }
        // A channel's data may have left since this rank last looked, and now all of it is here.
        self.lanes().for_each(|lane| while lane.lock().poll_thoroughly() {});
        self.audit_collectives();
        if fault::is_tolerated() {
            self.end_vigil()?;
        }
        let mut membership = locked(&MEMBERSHIP);
        self.arena.network().inspect(|network| network.note_meeting(membership.open == 1));
        membership.note_closing().map_err(other_error).and(drained)
    }

    /// Counts one user less. After the last, nothing depends on this process, which may exit.
    pub(crate) fn close(&'static self) -> Result<()> {
        let mut drained = self.wind_down_if_last();
        let has_no_debts = || self.lanes().all(|lane| lane.lock().has_received_all());
        if locked(&MEMBERSHIP).open == 1 {
            self.wait_until(|| has_no_debts().then_some(()));
            drained = drained.and(self.confirm_delivery(|_| true, true));
        }
        let closed = self.wait_until(|| {
            let mut membership = locked(&MEMBERSHIP);
            (membership.open > 1 || has_no_debts()).then(|| membership.note_closing())
        });
        closed.map_err(other_error).and(drained)
    }

    /// Queues and progress threads belong to the process, so only its last user ends them.
    fn wind_down_if_last(&'static self) -> Result<()> {
        if locked(&MEMBERSHIP).open > 1 {
            return Ok(());
        }
        let drained = crate::queue::drain_all();
        self.finish_progress();
        let parted = self.part_from_other_jobs();
        self.arena.set_present(false);
        drained.and(parted)
    }

    /// Ends the whole job, and has `message` shown once. Works before [`start`](Self::start) too.
    pub fn abort(code: i32, message: &str) -> ! {
        process::flush_c_streams();
        let message = &flint_os::limits::name_in(message.into());
        // The lock may be this very thread's, after a panic.
        match MEMBERSHIP.try_lock().as_deref_mut() {
            Ok(Membership { launcher: Some(launcher), .. }) => launcher.abort(code, message),
            _ => {
                _ = std::io::Write::write_all(
                    &mut std::io::stderr(),
                    format!("{message}\n").as_bytes(),
                )
            }
        }
        process::exit_at_once(code)
    }

    /// This process, as [`Group`](crate::Group)s name it.
    pub fn process(&self) -> u32 {
        self.arena.rank()
    }

    /// Whether threads may communicate at the same time, in any session so far.
    pub(crate) fn is_threaded(&self) -> bool {
        self.is_threaded.load(Relaxed)
    }

    /// Which of the launcher's programs this is, if it says.
    pub fn appnum(&self) -> Option<u32> {
        self.appnum
    }

    /// How many processes the launcher has room for, if it says.
    pub fn universe_size(&self) -> Option<u32> {
        self.universe_size
    }

    /// The process's buffer for buffered sends.
    pub fn send_buffer(&self) -> &SendBuffer {
        &self.send_buffer
    }

    pub(crate) fn lane(&'static self, index: usize) -> &'static Lane {
        LANE_TABLE[index].get().map_or_else(|| self.open_lane(index), Box::as_ref)
    }

    #[cold]
    fn open_lane(&'static self, index: usize) -> &'static Lane {
        let dead = fault::dead();
        LANE_TABLE[index].get_or_init(|| {
            self.lanes_in_reach.fetch_max(index + 1, Relaxed);
            Box::new(Lane::open(self, index, &dead))
        })
    }

    pub(crate) fn lane_if_open(&self, index: usize) -> Option<&Lane> {
        LANE_TABLE[index].get().map(Box::as_ref)
    }

    /// No lane from this index on is open.
    #[inline(always)]
    pub(crate) fn lanes_in_reach(&self) -> usize {
        self.lanes_in_reach.load(Relaxed)
    }

    /// The open lanes.
    pub(crate) fn lanes(&'static self) -> impl Iterator<Item = &'static Lane> {
        LANE_TABLE[..self.lanes_in_reach.load(Relaxed)]
            .iter()
            .filter_map(|lane| lane.get().map(Box::as_ref))
    }

    /// The bells on which this process's threads sleep.
    pub(crate) fn doorbell(&self) -> &Switchboard {
        self.arena.doorbell(self.process())
    }
}

/// Locks a mutex whose data stays consistent whatever panics.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn other_error(cause: impl ToString) -> Error {
    Error::new(ErrorClass::Other, cause.to_string())
}
