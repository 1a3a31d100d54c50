//! Checks, profiles and traces a program's calls: `FLINT_CHECK`, `FLINT_PROFILE` and `FLINT_TRACE`.
//!
//! A face that has an [`Inspector`] wraps each of the program's calls in a [`Call`], and says what
//! [`Work`] it does. Nothing below knows of this crate, so without an inspector it costs nothing.
//!
//! The checks judge a call while it is made, with the help of notes from its peers. The profile and
//! the trace only keep a log, and the ranks compare their logs when they finish.
#![deny(unsafe_code)]

mod call;
#[allow(unsafe_code, reason = "it reads the stack")]
mod caller;
mod check;
mod clock;
#[allow(unsafe_code, reason = "it lends its own bytes to core")]
mod crew;
mod log;
mod place;
mod requests;
mod wishes;
mod work;

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flint_core::{Comm, Context, Result, Runtime, ThreadLevel};
use rustc_hash::FxHashMap;

pub use self::call::{Call, Handed};
use self::check::Check;
pub use self::check::windows::{Access, Effect, Synchronisation};
use self::clock::Reading;
use self::crew::Crew;
use self::log::Log;
use self::requests::Requests;
use self::wishes::{Kind, Wishes};
pub use self::work::{Form, Items, Party, Route, Traffic, Work};

/// Watches one process.
pub struct Inspector {
    wishes: Wishes,
    runtime: &'static Runtime,
    state: Mutex<State>,
}

/// It is locked before any lane, and never while the program's code runs.
#[derive(Default)]
struct State {
    /// How many calls have been entered.
    calls: u64,
    /// By context id.
    parties: FxHashMap<u64, Arc<Party>>,
    callers: caller::Callers,
    requests: Requests,
    check: Option<Check>,
    log: Option<Log>,
    meeting: Option<Meeting>,
}

/// What the ranks have settled at their start.
struct Meeting {
    crew: Crew,
    clock: Option<Reading>,
    /// Rank 0 has it.
    trace_file: Option<(String, File)>,
}

impl Inspector {
    /// The inspector that the settings ask for, if any.
    pub fn wanted(runtime: &'static Runtime) -> Result<Option<Self>> {
        Ok(Wishes::from_settings()?.map(|wishes| {
            let check = wishes.checks.map(|checks| Check::new(runtime, checks));
            let log = wishes.keeps_log().then(|| Log::new(wishes.limit, wishes.trace.is_some()));
            let state = Mutex::new(State { check, log, ..State::default() });
            Self { wishes, runtime, state }
        }))
    }

    /// Joins the other ranks' inspectors. The thread that opens the world model calls this.
    pub fn start(&self, world: &Comm, level: ThreadLevel, is_spawned: bool) -> Result<()> {
        let crew = Crew::of(world)?;
        let path = self.wishes.trace.as_deref().filter(|_| world.rank() == 0);
        let trace_file = path.map(|path| log::trace::create(path, is_spawned)).transpose()?;
        let clock = self.wishes.keeps_log().then(|| Reading::take(&crew)).transpose()?;
        let mut state = self.state();
        state.meeting = Some(Meeting { crew, clock, trace_file });
        state.check.iter_mut().for_each(|check| check.threads.start(level));
        state.log.iter_mut().for_each(Log::start);
        Ok(())
    }

    /// Whether a standard send should be a synchronous one.
    pub fn forbids_buffering(&self) -> bool {
        self.wishes.checks.is_some_and(|checks| checks.has(Kind::Buffering))
    }

    /// Notes a session, whose threads need not keep to the world model's level.
    pub fn note_session(&self) {
        self.state().check.iter_mut().for_each(|check| check.threads.allow_all());
    }

    /// Says that there will be no profile or trace, if the world model was never opened.
    pub fn note_exit(&self) {
        let lacks_world =
            |state: MutexGuard<'_, State>| state.log.is_some() && state.meeting.is_none();
        if self.runtime.process() == 0 && self.state.try_lock().is_ok_and(lacks_world) {
            print("Flint: no profile or trace was made: they need MPI_Init and MPI_Finalize\n");
        }
    }

    /// Ends the watch, and has rank 0 report. All ranks call this, with `call` as the name of what
    /// they are in. Unless `is_last`, the program may go on with a session.
    pub fn finish(&self, call: &'static str, is_last: bool) {
        let State { requests, check, log, meeting, .. } = std::mem::take(&mut *self.state());
        let Some(Meeting { crew, clock, trace_file }) = meeting else { return };
        let report = || -> Result<()> {
            if let Some((log, clock)) = log.zip(clock) {
                let paired = log.finish(call, &crew, clock)?;
                if self.wishes.profile {
                    log::profile::report(&paired, &crew)?;
                }
                if self.wishes.trace.is_some() {
                    log::trace::write(&paired, &crew, trace_file)?;
                }
            }
            check.map_or(Ok(()), |check| check.finish(call, &crew, is_last.then_some(&requests)))
        };
        if let (Err(error), 0) = (report(), crew.rank()) {
            print(&format!("Flint: the report of this job is incomplete: {}\n", error.message()));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn party(&mut self, inspector: &Inspector, context: &Context, all: &Context) -> Arc<Party> {
        let new = || Party::new(inspector.runtime, context, all).into();
        self.parties.entry(context.id().0).or_insert_with(new).clone()
    }
}

/// Writes to standard error in one piece, after what the program has printed.
fn print(text: &str) {
    flint_os::process::flush_c_streams();
    _ = std::io::stderr().write_all(text.as_bytes());
}
