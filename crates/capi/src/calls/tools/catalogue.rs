//! The types of event, the names of their elements, and their source.

use std::sync::LazyLock;
use std::time::Instant;

use flint_core::Result;

use super::{Tools, as_pointer, datatype, entry, set_count, set_index, unknown_handle};
use crate::abi::Abi;
use crate::args::{Array, HandleArray, Maybe, Out, OutHandle, Text};
use crate::entry::Pointer;
use crate::object::{Datatype, Info};

/// What can happen. The number is its index in [`EVENTS`].
#[derive(Clone, Copy)]
pub(crate) enum Event {
    CommunicatorCreated,
    CommunicatorFreed,
    ErrorRaised,
}

pub(super) struct EventType {
    name: &'static str,
    pub category: &'static str,
    description: &'static str,
    /// Their names are an enumeration, whose handle is the event's index plus 1.
    elements: &'static [&'static str],
}

const OF_COMMUNICATOR: &[&str] = &["handle", "rank", "size", "remote_size"];

pub(super) const EVENTS: &[EventType] = &[
    EventType {
        name: "communicator_created",
        category: "resources",
        description: "a call has made a communicator, whose handle MPI_Comm_fromint gives",
        elements: OF_COMMUNICATOR,
    },
    EventType {
        name: "communicator_freed",
        category: "resources",
        description: "a communicator is about to lose its handle",
        elements: OF_COMMUNICATOR,
    },
    EventType {
        name: "error_raised",
        category: "errors",
        description: "a call has failed, and its error handler is about to run",
        elements: &["code", "class"],
    },
];

/// Each one's name and description.
const SOURCES: &[(&str, &str)] =
    &[("calls", "the application's calls, timed by a monotonic clock")];

pub(super) fn now() -> i64 {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed().as_nanos() as i64
}

fn enumeration<A: Abi>(handle: Pointer) -> Result<&'static EventType> {
    drop(Tools::lock::<A>()?);
    EVENTS.get(handle.addr().wrapping_sub(1)).ok_or_else(|| unknown_handle::<A>(handle))
}

/// No hint is used, so none is kept.
pub(super) fn set_no_hints<A: Abi>(info: Option<OutHandle<A, Info>>) -> Result<()> {
    info.map_or(Ok(()), |info| info.set(Info::default()))
}

pub fn t_enum_get_info<A: Abi>(
    handle: Pointer,
    count: Maybe<i32>,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
) -> Result<()> {
    let event = enumeration::<A>(handle)?;
    count.set(event.elements.len() as i32);
    name.set_text(&format!("{}_elements", event.name), &name_len)
}

pub fn t_enum_get_item<A: Abi>(
    handle: Pointer,
    index: i32,
    value: Maybe<i32>,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
) -> Result<()> {
    let item = entry::<A, _>(enumeration::<A>(handle)?.elements, index)?;
    value.set(index);
    name.set_text(item, &name_len)
}

pub fn t_source_get_num<A: Abi>(count: Out<i32>) -> Result<()> {
    set_count::<A, _>(SOURCES, count)
}

pub fn t_source_get_info<A: Abi>(
    index: i32,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
    description: Maybe<u8>,
    description_len: Maybe<i32>,
    ordering: Maybe<i32>,
    ticks_per_second: Maybe<i64>,
    max_ticks: Maybe<i64>,
    info: Maybe<A::Handle>,
) -> Result<()> {
    let source = entry::<A, _>(SOURCES, index)?;
    // Threads deliver their events independently.
    ordering.set(A::T_SOURCE_UNORDERED as i32);
    ticks_per_second.set(1_000_000_000);
    max_ticks.set(i64::MAX);
    name.set_text(source.0, &name_len)?;
    description.set_text(source.1, &description_len)?;
    set_no_hints::<A>(info.handle())
}

pub fn t_source_get_timestamp<A: Abi>(index: i32, timestamp: Out<i64>) -> Result<()> {
    entry::<A, _>(SOURCES, index)?;
    timestamp.set(now())
}

pub fn t_event_get_num<A: Abi>(count: Out<i32>) -> Result<()> {
    set_count::<A, _>(EVENTS, count)
}

pub fn t_event_get_index<A: Abi>(name: Text, index: Out<i32>) -> Result<()> {
    set_index::<A>(EVENTS.iter().map(|event| Some(event.name)), name, index)
}

pub fn t_event_get_info<A: Abi>(
    index: i32,
    name: Maybe<u8>,
    name_len: Maybe<i32>,
    verbosity: Maybe<i32>,
    datatypes: HandleArray<A, Datatype>,
    displacements: Array<i64>,
    count: Maybe<i32>,
    enumeration: Maybe<Pointer>,
    info: Maybe<A::Handle>,
    description: Maybe<u8>,
    description_len: Maybe<i32>,
    bind: Maybe<i32>,
) -> Result<()> {
    let event = entry::<A, _>(EVENTS, index)?;
    let room =
        count.wanted().map_or(0, |room| room.get().max(0) as usize).min(event.elements.len());
    // SAFETY: each array is null, which declines it, or has the length that the caller has stated.
    let (datatypes, displacements) = unsafe { (datatypes.sized(room), displacements.sized(room)) };
    for at in 0..room {
        datatypes.iter().for_each(|array| _ = array.at(at).set_bits(datatype::<A>("MPI_INT")));
        displacements.iter().for_each(|array| array.set(at, (at * size_of::<i32>()) as i64));
    }
    count.set(event.elements.len() as i32);
    verbosity.set(A::T_VERBOSITY_USER_BASIC);
    enumeration.set(as_pointer(index as usize + 1));
    bind.set(A::T_BIND_NO_OBJECT);
    name.set_text(event.name, &name_len)?;
    description.set_text(event.description, &description_len)?;
    set_no_hints::<A>(info.handle())
}
