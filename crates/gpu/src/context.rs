//! Borrowing the application's contexts.

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::{Mutex, OnceLock};

use crate::event::Retired;
use crate::ipc::Mappings;
use crate::kernel::Loaded;
use crate::pool::Pool;
use crate::table::{Handle, Table};
use crate::{Driver, Error, Result, Stream};

/// One of the application's contexts, with what Flint keeps in it.
///
/// A context that is destroyed or reset takes those things with it. Its successor has another id,
/// and so another `Context`, even if the handle is the same.
pub struct Context {
    driver: &'static Driver,
    handle: Handle,
    id: u64,
    device: i32,
    limits: Limits,
    pub(crate) own_streams: [OnceLock<Stream>; 2],
    pub(crate) pools: [Pool; 2],
    pub(crate) idle_events: Mutex<Vec<Handle>>,
    pub(crate) retired: Retired,
    pub(crate) loaded: Mutex<Loaded>,
    pub(crate) mappings: Mappings,
}

/// What a device can do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// Whether [`Current::memory_ops`] works.
    pub has_memory_ops: bool,
    /// The widest distance between the rows of [`Current::copy_rows`].
    pub max_pitch: usize,
    /// How many multiprocessors it has.
    pub multiprocessors: u32,
}

/// A context while it is the calling thread's. Dropping this restores the thread as it was.
///
/// Meanwhile the thread's capture mode is relaxed, so that an allocation or a query of ours does
/// not invalidate a graph that the application is capturing.
pub struct Current {
    pub(crate) context: &'static Context,
    capture_mode: u32,
    this_thread: PhantomData<*const ()>,
}

thread_local!(static IS_ALLOWED: Cell<bool> = const { Cell::new(true) });

/// Marks the calling thread, for good, as one that makes no call to the driver.
pub fn forbid_on_this_thread() {
    IS_ALLOWED.set(false);
}

/// Whether the calling thread may call the driver.
pub fn is_allowed_on_this_thread() -> bool {
    IS_ALLOWED.get()
}

impl Context {
    pub(crate) fn of(driver: &'static Driver, handle: Handle) -> Result<&'static Self> {
        let (table, mut id) = (&driver.table, 0);
        // SAFETY: the driver has just given this handle.
        unsafe { table.context_id(handle, &mut id) }?;
        let find = |all: &[&'static Self]| all.iter().rev().copied().find(|it| it.id == id);
        if let Some(known) = find(&driver.contexts.read().unwrap()) {
            return Ok(known);
        }
        let mut device = 0;
        // SAFETY: likewise.
        unsafe {
            table.push_context(handle)?;
            table.current_device(&mut device).and(table.pop_context(&mut 0))?;
        }
        let limits = Limits::of(table, device)?;
        let mut all = driver.contexts.write().unwrap();
        Ok(find(&all).unwrap_or_else(|| {
            let (own_streams, pools, idle_events, retired, loaded, mappings) = Default::default();
            let new = Self {
                driver,
                handle,
                id,
                device,
                limits,
                own_streams,
                pools,
                idle_events,
                retired,
                loaded,
                mappings,
            };
            let new = &*Box::leak(Box::new(new));
            all.push(new);
            new
        }))
    }

    /// The driver.
    pub fn driver(&self) -> &'static Driver {
        self.driver
    }

    /// The ordinal of the device.
    pub fn device(&self) -> i32 {
        self.device
    }

    /// What the device can do.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Makes this the calling thread's context for a while.
    pub fn enter(&'static self) -> Result<Current> {
        const RELAXED: u32 = 2;
        if !is_allowed_on_this_thread() {
            return Err(Error::new("a thread that GPU streams wait for cannot call CUDA"));
        }
        let (table, mut capture_mode) = (&self.driver.table, RELAXED);
        // SAFETY: the application keeps a context alive while Flint uses its buffers or streams.
        unsafe {
            table.push_context(self.handle)?;
            table
                .swap_capture_mode(&mut capture_mode)
                .inspect_err(|_| drop(table.pop_context(&mut 0)))?;
        }
        Ok(Current { context: self, capture_mode, this_thread: PhantomData })
    }
}

impl Limits {
    fn of(table: &Table, device: i32) -> Result<Self> {
        let attribute = |which| {
            let mut value = 0;
            // SAFETY: no conditions.
            unsafe { table.device_attribute(&mut value, which, device) }.map(|()| value)
        };
        Ok(Self {
            has_memory_ops: attribute(122).is_ok_and(|value| value != 0),
            max_pitch: attribute(11)? as usize,
            multiprocessors: attribute(16)? as u32,
        })
    }
}

impl Current {
    /// The context.
    pub fn context(&self) -> &'static Context {
        self.context
    }

    pub(crate) fn table(&self) -> &'static Table {
        &self.context.driver.table
    }
}

impl Drop for Current {
    fn drop(&mut self) {
        // SAFETY: this undoes `enter`. It fails only once the driver has shut down.
        unsafe {
            drop(self.table().swap_capture_mode(&mut self.capture_mode));
            drop(self.table().pop_context(&mut 0));
        }
    }
}
