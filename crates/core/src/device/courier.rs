//! Gives a transit's jobs to the driver, and notes their ends. No lane may be locked meanwhile.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flint_gpu::{Block, Context, Current, Direction, Engine, Event, Mapping, Place, Stream};

use super::DeviceData;
use super::enqueue::maps_buffers;
use super::transit::{Job, Room, is_full};
use crate::{Error, ErrorClass, Result, Runtime};

/// A wait for the device that takes longer than this also advances the lanes.
const SHORT_WAIT: Duration = Duration::from_micros(200);

#[derive(Default)]
pub(super) struct Courier {
    /// One for each of the transit's taken ranges.
    flights: VecDeque<Flight>,
    /// The allocations to which the application's synchronous copies always precede ours.
    ordered: Vec<u64>,
}

/// A job that the driver has, with what it uses until the event.
#[derive(Default)]
struct Flight {
    end: Option<(&'static Context, Event)>,
    fetched: Option<Block>,
    _source: Option<Block>,
    _mapping: Option<Arc<Mapping>>,
}

impl DeviceData {
    /// Starts the wanted copies and ends the finished ones. Says whether there were any.
    pub fn advance(&self) -> bool {
        let Ok(mut courier) = self.courier.try_lock() else { return false };
        let mut moved = false;
        loop {
            let mut transit = self.transit();
            // While the device is busy, the last piece may as well grow.
            let is_due = transit.taken.is_empty() || transit.wanted.len() > 1;
            let Some((range, job)) = transit.wanted.pop_front_if(|it| is_due || is_full(it)) else {
                break;
            };
            transit.taken.push_back(range.clone());
            let has_failed = transit.has_failed();
            drop(transit);
            let flight = if has_failed {
                Ok(Flight::default())
            } else {
                self.launch(&mut courier, range, job)
            };
            courier.flights.push_back(self.unless_failed(flight).unwrap_or_default());
            moved = true;
        }
        while let Some(flight) = courier.flights.front() {
            let has_passed = flight
                .end
                .as_ref()
                .map_or(Ok(true), |(context, event)| Ok(context.enter()?.has_passed(event)?));
            let outcome = self.unless_failed(has_passed);
            if outcome == Some(false) {
                break;
            }
            let fetched =
                courier.flights.pop_front().and_then(|it| it.fetched).filter(|_| outcome.is_some());
            let mut transit = self.transit();
            let range = transit.taken.pop_front().expect("a flight has its range");
            transit.fetched.extend(fetched.map(|block| (range, block)));
            moved = true;
        }
        moved
    }

    fn unless_failed<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| _ = self.transit().failure.get_or_insert(error)).ok()
    }

    /// Blocks until the transit is quiet.
    pub fn wait_until_quiet(&self) {
        wait_until(|| {
            self.advance();
            self.transit().is_quiet()
        });
    }

    /// Like [`wait_until_quiet`](Self::wait_until_quiet) for a transit that no operation has.
    pub fn finish_copies(&self) -> Result<()> {
        self.wait_until_quiet();
        self.transit().failure.take().map_or(Ok(()), Err)
    }

    /// A sibling that holds the first `bytes` in host memory. This waits for the device.
    pub fn snapshot(&self, bytes: usize) -> Result<Self> {
        let copy = self.sibling();
        copy.transit().wanted.push_back((0..bytes, Job::Fetch));
        copy.transit().is_snapshot = true;
        copy.finish_copies().map(|()| copy)
    }

    fn launch(&self, courier: &mut Courier, range: Range<usize>, job: Job) -> Result<Flight> {
        let other = if let Job::Move(it) = &job { Some(it.data.clone()) } else { None };
        let data = other.as_deref().unwrap_or(self);
        let gpu = data.context.enter()?;
        let (allocation, id) = (&data.allocation, data.allocation.id);
        let is_known = allocation.synchronises || courier.ordered.contains(&id);
        let is_new = !is_known && self.transit().followed.insert(id);
        if is_new && gpu.follow_synchronous_copies(allocation) {
            courier.ordered.push(id);
        }
        let (mut flight, mut engine) = (Flight::default(), data.engine(&gpu)?);
        let (direction, range, packed) = match job {
            Job::Fetch => {
                let block = flight.fetched.insert(gpu.allocate(Place::Pinned, range.len())?);
                (Direction::Pack, range, block.address())
            }
            Job::Store(room) => {
                (Direction::Unpack, range, flight._source.insert(pinned(&gpu, room)?).address())
            }
            Job::Move(it) => (it.direction, it.start..it.start + it.bytes, it.packed),
            Job::Import(None, export) => {
                // It may lie on a device that this one's kernels do not reach.
                engine = Engine::Copies;
                (Direction::Unpack, range, export.address)
            }
            Job::Import(Some(owner), export) => {
                let mapping = if maps_buffers()? { gpu.map(owner.into(), &export) } else { None };
                let Some(mapping) = mapping else {
                    self.transit().is_refused = true;
                    return Ok(flight);
                };
                (Direction::Unpack, range, flight._mapping.insert(mapping).address_of(&export))
            }
            Job::Export => {
                let export = || gpu.export(&self.allocation, self.items.address).ok();
                let export = maps_buffers()?.then(export).flatten();
                self.transit().export = Some(export);
                return Ok(flight);
            }
        };
        let is_outbound = direction == Direction::Pack;
        let stream = if is_outbound { gpu.outbound_stream() } else { gpu.inbound_stream() }?;
        // SAFETY: the stream is the context's. The buffer is the operation's until the transit is
        // quiet, and the flight or the transit's images hold the packed memory that long.
        let enqueued =
            unsafe { gpu.copy_items((stream, engine), direction, (&data.items, range), packed) };
        flight.end = Some((data.context, end_of(&gpu, stream, enqueued)?));
        Ok(flight)
    }
}

/// The event after work on one of Flint's streams. After a failure, none of it is left running.
pub(super) fn end_of(
    gpu: &Current,
    stream: Stream,
    enqueued: flint_gpu::Result<()>,
) -> Result<Event> {
    // SAFETY: Flint's streams stay valid, and are never captured.
    unsafe {
        let event = enqueued.and_then(|()| gpu.record(stream));
        Ok(event.inspect_err(|_| drop(gpu.synchronize(stream)))?)
    }
}

fn pinned(gpu: &Current, room: Room) -> Result<Block> {
    let heap = match room {
        Room::Pinned(block) => return Ok(block),
        Room::Heap(heap) => heap,
    };
    let block = gpu.allocate(Place::Pinned, heap.capacity())?;
    // SAFETY: the block is ours, and large enough.
    unsafe { block.as_ptr().copy_from_nonoverlapping(heap.as_ptr(), heap.len()) };
    Ok(block)
}

/// Blocks until the device has done something, for which no doorbell rings.
pub(super) fn wait_until(mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        let runtime = Runtime::get().filter(|_| start.elapsed() > SHORT_WAIT);
        if !runtime.is_some_and(Runtime::poll_without_callbacks) {
            std::thread::yield_now();
        }
    }
}

impl Runtime {
    fn poll_without_callbacks(&'static self) -> bool {
        self.lanes().fold(false, |moved, lane| moved | lane.visit().is_some_and(|mut it| it.poll()))
    }
}

impl Error {
    /// The class and the message.
    pub(crate) fn copy(&self) -> Self {
        Self::new(self.class(), self.message())
    }

    /// For a receive whose sender has given up.
    pub(crate) fn of_unread_device(sender: crate::Rank) -> Self {
        let message = format!("rank {} could not read the message from its GPU", sender.0);
        Self::new(ErrorClass::Other, message)
    }
}
