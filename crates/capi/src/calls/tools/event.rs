//! Events. Each is a few `int`s, and its callbacks run in the call that causes it, with no lock held.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use flint_core::{self as core, Result};

use super::catalogue::{EVENTS, Event, now, set_no_hints};
use super::{TOOLS, Tools, as_pointer, entry, place, refuse, unknown_handle};
use crate::abi::Abi;
use crate::args::{Address, Array, Callback, Handle, Out, OutHandle};
use crate::entry::Pointer;
use crate::object::Info;

type EventFn = unsafe extern "C" fn(Pointer, Pointer, i32, Pointer);
type DroppedFn = unsafe extern "C" fn(i64, Pointer, i32, i32, Pointer);
type FreeFn = unsafe extern "C" fn(Pointer, i32, Pointer);

static HAS_LISTENERS: AtomicBool = AtomicBool::new(false);

pub(super) struct Registration {
    event: usize,
    /// By level of safety, from the lowest, each with its data.
    callbacks: [Option<(EventFn, usize)>; 4],
    on_drop: Option<DroppedFn>,
    /// Events that found no callback of their level, since the last report.
    dropped: i64,
    /// Each running callback holds this too, and the last holder tells the tool that all is over.
    farewell: Arc<OnceLock<Farewell>>,
}

struct Farewell {
    function: FreeFn,
    handle: usize,
    safety: i32,
    data: usize,
}

impl Drop for Farewell {
    fn drop(&mut self) {
        // SAFETY: the tool gave this function for this purpose.
        unsafe { (self.function)(as_pointer(self.handle), self.safety, from_number(self.data)) }
    }
}

#[derive(Clone)]
pub(super) struct Instance {
    elements: Vec<i32>,
    time: i64,
}

fn from_number(data: usize) -> Pointer {
    std::ptr::with_exposed_provenance_mut(data)
}

fn safety_levels<A: Abi>() -> [i32; 4] {
    let restricted = A::T_CB_REQUIRE_MPI_RESTRICTED;
    [
        A::T_CB_REQUIRE_NONE,
        restricted,
        A::T_CB_REQUIRE_THREAD_SAFE,
        A::T_CB_REQUIRE_ASYNC_SIGNAL_SAFE,
    ]
    .map(|level| level as i32)
}

/// Where callbacks must be in [`safety_levels`], at least.
fn needed_level() -> usize {
    if core::tools::is_threaded() { 2 } else { 0 }
}

fn level_of<A: Abi>(safety: i32) -> Result<usize> {
    let level = safety_levels::<A>().iter().position(|&level| level == safety);
    level.ok_or_else(|| {
        refuse(A::T_ERR_INVALID, format!("cb_safety is {safety}, which is no level"))
    })
}

impl Tools {
    pub(super) fn note_listeners(&self) {
        HAS_LISTENERS.store(!self.registrations.is_empty(), Relaxed);
    }

    fn registration<A: Abi>(&mut self, handle: Pointer) -> Result<&mut Registration> {
        self.registrations.get_mut(&handle.addr()).ok_or_else(|| unknown_handle::<A>(handle))
    }
}

impl Registration {
    /// What tells the tool of dropped events, if there are any, once the lock is released.
    fn report_of_drops(
        &mut self,
        handle: usize,
        safety: i32,
        data: usize,
    ) -> impl FnOnce() + use<> {
        let (function, count) = (self.on_drop, std::mem::take(&mut self.dropped));
        move || {
            if let Some(function) = function.filter(|_| count > 0) {
                // SAFETY: the tool gave this function for this purpose.
                unsafe { function(count, as_pointer(handle), 0, safety, from_number(data)) }
            }
        }
    }
}

impl Event {
    /// Tells the tools that listen. The caller holds no lock.
    #[inline]
    pub(crate) fn raise<A: Abi>(self, elements: impl FnOnce() -> Vec<i32>) {
        if HAS_LISTENERS.load(Relaxed) {
            self.deliver::<A>(Instance { elements: elements(), time: now() });
        }
    }

    #[cold]
    fn deliver<A: Abi>(self, instance: Instance) {
        let (mut tools, level) = (TOOLS.lock().unwrap(), needed_level());
        let (name, safety, mut calls) =
            (tools.new_handle(), safety_levels::<A>()[level], Vec::new());
        tools.instances.insert(name, instance);
        for (&handle, it) in tools.registrations.iter_mut().filter(|it| it.1.event == self as usize)
        {
            match it.callbacks[level..].iter().flatten().next() {
                Some(&(function, data)) => {
                    let report = it.report_of_drops(handle, safety, data);
                    calls.push((report, function, handle, data, it.farewell.clone()));
                }
                None => it.dropped += i64::from(it.callbacks.iter().any(Option::is_some)),
            }
        }
        drop(tools);
        for (report_drops, function, handle, data, _farewell) in calls {
            report_drops();
            // SAFETY: the tool gave this function for this purpose.
            unsafe { function(as_pointer(name), as_pointer(handle), safety, from_number(data)) }
        }
        TOOLS.lock().unwrap().instances.remove(&name);
    }
}

fn instance<A: Abi>(handle: Pointer) -> Result<Instance> {
    let found = Tools::lock::<A>()?.instances.get(&handle.addr()).cloned();
    found.ok_or_else(|| unknown_handle::<A>(handle))
}

pub fn t_event_handle_alloc<A: Abi>(
    index: i32,
    _object: Address,
    info: Handle<A, Info>,
    handle: Out<Pointer>,
) -> Result<()> {
    entry::<A, _>(EVENTS, index).and(info.hints())?;
    let mut tools = Tools::lock::<A>()?;
    let (new, event, farewell) = (tools.new_handle(), index as usize, Arc::default());
    let registration =
        Registration { event, callbacks: [None; 4], on_drop: None, dropped: 0, farewell };
    tools.registrations.insert(new, registration);
    tools.note_listeners();
    handle.set(as_pointer(new))
}

pub fn t_event_handle_free<A: Abi>(
    handle: Pointer,
    data: Address,
    callback: Callback,
) -> Result<()> {
    let mut tools = Tools::lock::<A>()?;
    let removed = tools.registrations.remove(&handle.addr());
    tools.note_listeners();
    drop(tools);
    let mut registration = removed.ok_or_else(|| unknown_handle::<A>(handle))?;
    let (handle, safety) = (handle.addr(), safety_levels::<A>()[needed_level()]);
    let callback_data = registration.callbacks.iter().flatten().last().map_or(0, |it| it.1);
    registration.report_of_drops(handle, safety, callback_data)();
    // SAFETY: that is the parameter's type.
    if let Ok(function) = unsafe { callback.get() } {
        let data = data.pointer.expose_provenance();
        registration.farewell.get_or_init(|| Farewell { function, handle, safety, data });
    }
    Ok(())
}

pub fn t_event_register_callback<A: Abi>(
    handle: Pointer,
    safety: i32,
    info: Handle<A, Info>,
    data: Address,
    callback: Callback,
) -> Result<()> {
    t_event_callback_set_info(handle, safety, info)?;
    // SAFETY: that is the parameter's type.
    let function = unsafe { callback.get() }.ok();
    Tools::lock::<A>()?.registration::<A>(handle)?.callbacks[level_of::<A>(safety)?] =
        function.map(|function| (function, data.pointer.expose_provenance()));
    Ok(())
}

pub fn t_event_set_dropped_handler<A: Abi>(handle: Pointer, callback: Callback) -> Result<()> {
    // SAFETY: that is the parameter's type.
    Tools::lock::<A>()?.registration::<A>(handle)?.on_drop = unsafe { callback.get() }.ok();
    Ok(())
}

pub fn t_event_handle_set_info<A: Abi>(handle: Pointer, info: Handle<A, Info>) -> Result<()> {
    Tools::lock::<A>()?.registration::<A>(handle)?;
    info.hints().map(drop)
}

pub fn t_event_handle_get_info<A: Abi>(handle: Pointer, info: OutHandle<A, Info>) -> Result<()> {
    Tools::lock::<A>()?.registration::<A>(handle)?;
    set_no_hints(Some(info))
}

pub fn t_event_callback_set_info<A: Abi>(
    handle: Pointer,
    safety: i32,
    info: Handle<A, Info>,
) -> Result<()> {
    t_event_handle_set_info(handle, info).and(level_of::<A>(safety).map(drop))
}

pub fn t_event_callback_get_info<A: Abi>(
    handle: Pointer,
    safety: i32,
    info: OutHandle<A, Info>,
) -> Result<()> {
    Tools::lock::<A>()?.registration::<A>(handle).and(level_of::<A>(safety))?;
    set_no_hints(Some(info))
}

pub fn t_event_read<A: Abi>(handle: Pointer, index: i32, buffer: Address) -> Result<()> {
    let Instance { elements, .. } = instance::<A>(handle)?;
    let absent = || refuse(A::T_ERR_INVALID_INDEX, format!("the event has no element {index}"));
    place::<i32>(buffer)?.set(*elements.get(index as usize).ok_or_else(absent)?)
}

pub fn t_event_copy<A: Abi>(handle: Pointer, buffer: Address) -> Result<()> {
    let Instance { elements, .. } = instance::<A>(handle)?;
    // SAFETY: MPI has the caller give room for all elements.
    let room = unsafe { Array::new(buffer.name, buffer.pointer.cast()).sized(elements.len()) }?;
    elements.into_iter().enumerate().for_each(|(at, element)| room.set(at, element));
    Ok(())
}

pub fn t_event_get_timestamp<A: Abi>(handle: Pointer, timestamp: Out<i64>) -> Result<()> {
    timestamp.set(instance::<A>(handle)?.time)
}

pub fn t_event_get_source<A: Abi>(handle: Pointer, source: Out<i32>) -> Result<()> {
    instance::<A>(handle).and_then(|_| source.set(0))
}
