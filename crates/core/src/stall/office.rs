//! This process's place in its host's docket, and what the settings ask of it.

use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU64};
use std::time::Duration;

use flint_stall::{Docket, Record, Statement};

use crate::settings::{DEADLOCK, STALL_NOTE};
use crate::{Error, ErrorClass, Result, Runtime};

const EXIT_CODE: i32 = 1;

static OFFICE: OnceLock<Office> = OnceLock::new();

pub(crate) struct Office {
    pub(super) runtime: &'static Runtime,
    pub(super) docket: Docket<'static>,
    pub rank: u32,
    record: &'static Record,
    pub(super) policy: Policy,
    stage: AtomicU8,
}

/// What to do about a stall.
#[derive(Clone, Copy)]
pub(crate) struct Policy {
    is_on: bool,
    ends_job: bool,
    pub(super) note_after: Option<Duration>,
}

/// How far the world model is, in a job on several hosts.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    /// Any rank may exit, and a letter to it would never leave.
    Closed,
    Open,
    /// In the launcher's first barrier of `MPI_Finalize`.
    InBarrier,
}

impl Policy {
    pub fn of_settings() -> Result<Self> {
        let refuse = |name, value, advice| {
            Error::new(ErrorClass::Arg, format!("{name} is {value:?}; use {advice}"))
        };
        let (action, seconds) = (DEADLOCK.value(), STALL_NOTE.value());
        if !["abort", "note", "off"].contains(&&*action) {
            return Err(refuse(DEADLOCK.name, action, "abort, note or off"));
        }
        let Ok(note_after) = seconds.parse().map(Duration::from_secs) else {
            return Err(refuse(STALL_NOTE.name, seconds, "whole seconds, or 0"));
        };
        let note_after = Some(note_after).filter(|it| !it.is_zero());
        Ok(Self { is_on: action != "off", ends_job: action == "abort", note_after })
    }
}

impl Office {
    /// Signs this process in.
    pub fn open(runtime: &'static Runtime, policy: Policy) {
        let (arena, rank) = (&runtime.arena, runtime.process());
        let offset = arena.docket(Docket::len_for(arena.ranks()));
        let docket = Docket::open(arena.segment(), offset, arena.ranks(), arena.job_size());
        docket.sign_in(arena.seat(rank), rank, arena.offset_of(arena.doorbell(rank)));
        let (record, stage) = (docket.record(arena.seat(rank)), (Stage::Closed as u8).into());
        OFFICE.get_or_init(|| Self { runtime, docket, rank, record, policy, stage });
    }

    #[inline]
    pub fn get() -> Option<&'static Self> {
        OFFICE.get()
    }

    #[inline]
    pub fn record(&self) -> &'static Record {
        self.record
    }

    /// The record of a process of this host.
    pub fn record_of(&self, process: u32) -> &'static Record {
        self.docket.record(self.runtime.arena.seat(process))
    }

    /// Where a process of this host explains a signature.
    pub fn call(&self, process: u32, signature: u32) -> &'static [AtomicU64; 2] {
        self.docket.call(self.runtime.arena.seat(process), signature)
    }

    /// Tells the other ranks of this host why a collective has failed here.
    pub fn note_failure(&self, cause: &str) {
        self.docket.note_failure(self.runtime.arena.seat(self.rank), cause);
    }

    /// What one of them has told.
    pub fn failure_of(&self, process: u32) -> String {
        self.docket.failure(self.runtime.arena.seat(process))
    }

    #[inline]
    pub(super) fn is_asked(&self) -> bool {
        self.record.question().is_some()
    }

    pub(super) fn publish(&self, statement: Statement) {
        self.docket.publish(self.runtime.arena.seat(self.rank), statement);
    }

    pub fn enter(stage: Stage) {
        Self::get().inspect(|office| office.stage.store(stage as u8, Relaxed));
    }

    pub(super) fn is_at(&self, stage: Stage) -> bool {
        self.stage.load(Relaxed) == stage as u8
    }

    pub fn is_on(&self) -> bool {
        self.policy.is_on
    }

    /// Ends a job that is proven wrong, unless the settings ask for a note only.
    pub fn condemn(&self, report: &str) {
        if self.policy.ends_job {
            Runtime::abort(EXIT_CODE, &format!("Flint: {report}"));
        }
        self.note(report);
    }

    pub(super) fn note(&self, report: &str) {
        _ = std::io::stderr().write_all(format!("Flint: {report}\n").as_bytes());
    }

    /// Whether this rank answers waves now.
    pub(super) fn takes_part(&self) -> bool {
        let is_one_host = self.runtime.placement.as_ref().is_none_or(|it| it.is_one_host());
        let is_one_host = is_one_host && !self.runtime.spans_hosts();
        self.is_on() && (is_one_host || !self.is_at(Stage::Closed))
    }

    /// The ranks of this host.
    pub(super) fn neighbours(&self) -> impl Iterator<Item = u32> {
        let runtime = self.runtime;
        (runtime.host_of(self.rank)..runtime.job_size()).filter(|&rank| runtime.is_near(rank))
    }

    /// The lowest of them that is still there.
    pub(super) fn clerk(&self) -> u32 {
        self.neighbours().find(|&rank| !self.record_of(rank).has_exited()).unwrap_or(self.rank)
    }
}
