//! This process's place in the job.
#![forbid(unsafe_code)]

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use flint_os::{Doorbell, process};
use flint_pmi::Client;
use flint_transport::{Arena, LANES};

use crate::lane::{Lane, LaneState};
use crate::service::Service;
use crate::{Error, ErrorClass, Result, SendBuffer, bootstrap, settings};

static RUNTIME: OnceLock<Runtime> = OnceLock::new();
static LAUNCHER: Mutex<Option<Client>> = Mutex::new(None);

/// How the application uses threads. Every level is safe; it only guides the use of lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the standard defines them")]
pub enum ThreadLevel {
    Single,
    Funneled,
    Serialized,
    Multiple,
}

/// Everything that a process shares among its communicators. It lives until the process ends.
pub struct Runtime {
    pub(crate) arena: Arena,
    lanes: [OnceLock<Box<Lane>>; LANES],
    /// No lane from here on is open.
    lanes_in_reach: AtomicUsize,
    pub(crate) service: Service,
    /// Falls for good when the kernel refuses.
    pub(crate) may_read_peers: AtomicBool,
    level: ThreadLevel,
    appnum: Option<u32>,
    universe_size: Option<u32>,
    send_buffer: SendBuffer,
}

impl Runtime {
    /// Joins the job, or makes a job of one where there is no launcher. Later calls only return it.
    pub fn start(level: ThreadLevel) -> Result<&'static Self> {
        let mut launcher = locked(&LAUNCHER);
        if let Some(runtime) = Self::get() {
            return Ok(runtime);
        }
        *launcher = Client::from_environment().map_err(other_error)?;
        if launcher.is_some() {
            // The launcher's pipe would hold back what a rank prints, and a crash would lose it.
            process::buffer_stdout_by_line();
        }
        let runtime = Self {
            may_read_peers: settings::CROSS_PROCESS_COPY.is_on()?.into(),
            arena: bootstrap::meet(launcher.as_mut()).map_err(other_error)?,
            lanes: Default::default(),
            lanes_in_reach: AtomicUsize::new(0),
            service: Service::default(),
            level,
            appnum: launcher.as_ref().and_then(Client::appnum),
            universe_size: launcher.as_ref().and_then(Client::universe_size),
            send_buffer: SendBuffer::default(),
        };
        crate::topology::Place::publish(&runtime.arena)?;
        Ok(RUNTIME.get_or_init(|| runtime))
    }

    /// The runtime, once it has started.
    #[inline]
    pub fn get() -> Option<&'static Self> {
        RUNTIME.get()
    }

    /// Serves the other ranks until all have called this, then leaves the job. Call it once.
    pub fn finalize(&'static self) -> Result<()> {
        // Freed requests may be under way. First all envelopes leave, then all that they matched ends.
        let steps = [LaneState::has_sent_all_envelopes, LaneState::has_received_all];
        for (step, is_done) in (1..).zip(steps) {
            self.wait_until(|| self.lanes().all(|lane| is_done(&mut lane.lock())).then_some(()));
            self.arena.start_leaving();
            self.wait_until(|| self.arena.all_are_leaving(step).then_some(()));
        }
        locked(&LAUNCHER).as_mut().map_or(Ok(()), Client::finalize).map_err(other_error)
    }

    /// Ends the whole job, and has `message` shown once. Works before [`start`](Self::start) too.
    pub fn abort(code: i32, message: &str) -> ! {
        process::flush_c_streams();
        // The lock may be this very thread's, after a panic.
        match LAUNCHER.try_lock().as_deref_mut() {
            Ok(Some(launcher)) => launcher.abort(code, message),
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

    /// The level given to [`start`](Self::start).
    pub fn thread_level(&self) -> ThreadLevel {
        self.level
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
        self.lanes[index].get_or_init(|| {
            self.lanes_in_reach.fetch_max(index + 1, Relaxed);
            Box::new(Lane::open(self, index))
        })
    }

    /// The open lanes.
    pub(crate) fn lanes(&'static self) -> impl Iterator<Item = &'static Lane> {
        self.lanes[..self.lanes_in_reach.load(Relaxed)]
            .iter()
            .filter_map(|lane| lane.get().map(Box::as_ref))
    }

    /// The bell on which this process's threads sleep.
    pub(crate) fn doorbell(&self) -> &Doorbell {
        self.arena.doorbell(self.process())
    }
}

/// Locks a mutex whose data stays consistent whatever panics.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn other_error(cause: impl ToString) -> Error {
    Error::new(ErrorClass::Other, cause.to_string())
}
