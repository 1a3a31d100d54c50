//! Streams: lanes that the application asks for.
#![forbid(unsafe_code)]

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, OnceLock};

use flint_transport::port::{LANES, MOST_POOLED_LANES, pooled_lanes};

use crate::lane::Lane;
use crate::runtime::locked;
use crate::{Error, ErrorClass, Face, Gate, Queue, Result, Runtime};

static VACANCIES: Mutex<Vacancies> =
    Mutex::new(Vacancies { freed: BTreeSet::new(), never_used: 0 });

/// The lanes that no stream has, counted from the first that is not pooled.
struct Vacancies {
    freed: BTreeSet<usize>,
    /// The first that none has had.
    never_used: usize,
}

/// A serial context of communication, which shares no lock, queue or link with any other.
///
/// Clones are the same stream. Communicators and their pending requests hold one, and the last to
/// go leaves the lane to a later stream.
#[derive(Clone)]
pub struct Stream(Arc<Inner>);

/// It may be dropped with any lane locked.
struct Inner {
    lane: &'static Lane,
    face: OnceLock<Face>,
    queue: OnceLock<Queue>,
}

impl Stream {
    /// The most streams that a process has at a time.
    pub const LIMIT: usize = LANES - MOST_POOLED_LANES;

    /// A stream of the CPU.
    pub fn new(runtime: &'static Runtime) -> Result<Self> {
        let index = locked(&VACANCIES).take().ok_or_else(|| {
            let message = format!(
                "{} streams exist, which is the limit (a freed one counts while a communicator or \
                 a request uses it)",
                Self::LIMIT
            );
            Error::new(ErrorClass::NoMem, message)
        })?;
        Ok(Self(Arc::new(Inner {
            lane: runtime.lane(first_lane(runtime) + index),
            face: OnceLock::new(),
            queue: OnceLock::new(),
        })))
    }

    /// A stream whose enqueued calls take effect in the order of a GPU's stream.
    pub fn on_gpu(runtime: &'static Runtime, gate: Gate) -> Result<Self> {
        let stream = Self::new(runtime)?;
        stream.0.queue.get_or_init(|| Queue::on(runtime, Some(stream.0.lane), Some(gate)));
        Ok(stream)
    }

    /// The queue of the calls that are enqueued on this stream.
    pub fn queue(&self) -> &Queue {
        self.0.queue.get_or_init(|| Queue::on(self.0.lane.runtime, Some(self.0.lane), None))
    }

    /// The place for a face's own data.
    pub fn face(&self) -> &OnceLock<Face> {
        &self.0.face
    }

    #[inline(always)]
    pub(crate) fn lane(&self) -> &'static Lane {
        self.0.lane
    }
}

fn first_lane(runtime: &Runtime) -> usize {
    pooled_lanes(runtime.job_size())
}

impl PartialEq for Stream {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Stream {}

impl Vacancies {
    /// The lowest, so that ranks that make their streams in one order get twins.
    fn take(&mut self) -> Option<usize> {
        self.freed.pop_first().or_else(|| {
            let index = Some(self.never_used).filter(|&index| index < Stream::LIMIT)?;
            self.never_used += 1;
            Some(index)
        })
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        locked(&VACANCIES).freed.insert(self.lane.index - first_lane(self.lane.runtime));
    }
}
