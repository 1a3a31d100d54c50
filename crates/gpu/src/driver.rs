//! Finding the driver, and what it knows of addresses, streams and devices.

use std::ffi::{CStr, c_int, c_void};
use std::sync::{OnceLock, RwLock};

use crate::table::{Handle, Table};
use crate::{Context, Error, Result, Stream, watch};

/// The process's GPU driver.
pub struct Driver {
    pub(crate) table: Table,
    pub(crate) contexts: RwLock<Vec<&'static Context>>,
}

/// What the driver has made an address range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Host memory that devices reach too.
    Pinned,
    /// Memory that migrates between the host and devices.
    Managed,
    /// Memory that only devices reach.
    Device,
}

/// The allocation around an address.
#[derive(Clone, Copy, Debug)]
pub struct Allocation {
    /// Who reaches it.
    pub kind: Kind,
    /// Its first address.
    pub base: usize,
    /// Its size.
    pub bytes: usize,
    /// A number that no other allocation of this process ever has.
    pub id: u64,
    /// Whether [`Current::export`](crate::Current::export) works for it.
    pub is_exportable: bool,
    /// Whether the application's synchronous copies to it return only when they are over.
    pub synchronises: bool,
    /// Null for memory from a pool or from the virtual memory calls.
    context: Handle,
    ordinal: i32,
}

static DRIVER: OnceLock<Driver> = OnceLock::new();

impl Driver {
    /// The driver, if this process has loaded it. It may not be initialised.
    #[inline(always)]
    pub fn loaded() -> Option<&'static Self> {
        if watch::may_be_loaded() { Self::find() } else { None }
    }

    #[cold]
    fn find() -> Option<&'static Self> {
        DRIVER.get().or_else(|| Self::open(&watch::find_driver()?, libc::RTLD_NOLOAD).ok())
    }

    /// Loads and initialises the driver. That creates no context.
    pub fn load() -> Result<&'static Self> {
        let driver = Self::loaded().map_or_else(|| Self::open(c"libcuda.so.1", 0), Ok)?;
        // SAFETY: no conditions.
        unsafe { driver.table.init(0) }.map(|()| driver)
    }

    fn open(name: &CStr, flags: c_int) -> Result<&'static Self> {
        // SAFETY: a library of this name is the driver, and we never close it.
        let table = unsafe {
            let library = libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | flags);
            if library.is_null() {
                let cause = libc::dlerror().as_ref().map(|text| CStr::from_ptr(text));
                let cause = cause.unwrap_or(name).to_string_lossy();
                return Err(Error::new(format!("the CUDA driver cannot be loaded: {cause}")));
            }
            Table::of(library)
        };
        Ok(DRIVER.get_or_init(|| Self { table, contexts: RwLock::default() }))
    }

    /// How many devices there are.
    pub fn device_count(&self) -> Result<u32> {
        let mut count = 0;
        // SAFETY: no conditions.
        unsafe { self.table.device_count(&mut count) }.map(|()| count as u32)
    }

    /// The allocation around an address. There is none for ordinary host memory, nor while the
    /// driver is not initialised. This needs no current context and never waits for a device.
    pub fn allocation_at(&self, address: usize) -> Option<Allocation> {
        // Context, memory type, synchronises copies, buffer id, is managed, ordinal, is exportable, start and size.
        const WHICH: [u32; 9] = [1, 2, 6, 7, 8, 9, 10, 11, 12];
        // Narrower values fill the low bytes.
        const { assert!(cfg!(target_endian = "little")) };
        let mut values = [0usize; WHICH.len()];
        let mut places = values.each_mut().map(|value| std::ptr::from_mut(value).cast::<c_void>());
        let count = WHICH.len() as u32;
        // SAFETY: each place holds the widest value.
        unsafe {
            self.table.pointer_attributes(count, WHICH.as_ptr(), places.as_mut_ptr(), address)
        }
        .ok()?;
        let [context, memory, synchronises, id, is_managed, ordinal, is_exportable, base, bytes] =
            values;
        let kind = match memory {
            0 => return None,
            _ if is_managed != 0 => Kind::Managed,
            1 => Kind::Pinned,
            _ => Kind::Device,
        };
        let (id, ordinal, is_exportable) = (id as u64, ordinal as i32, is_exportable != 0);
        Some(Allocation {
            kind,
            base,
            bytes,
            id,
            is_exportable,
            synchronises: synchronises != 0,
            context,
            ordinal,
        })
    }

    /// A context that reaches an allocation: its own, or else one that the application has on its
    /// device, or else the current one.
    pub fn context_for(&'static self, allocation: &Allocation) -> Result<&'static Context> {
        if allocation.context != 0 {
            return Context::of(self, allocation.context);
        }
        match self.current_context()? {
            Some(current) if current.device() == allocation.ordinal => Ok(current),
            current => self.primary_context(allocation.ordinal)?.or(current).ok_or_else(|| {
                let device = allocation.ordinal;
                Error::new(format!("the buffer is on device {device}, which has no CUDA context"))
            }),
        }
    }

    /// The context of a stream. That of the null stream is the current one.
    ///
    /// # Safety
    /// The stream is valid.
    pub unsafe fn context_of(&'static self, stream: Stream) -> Result<&'static Context> {
        let mut context = 0;
        // SAFETY: by the contract.
        unsafe { self.table.stream_context(stream, &mut context) }?;
        Context::of(self, context)
    }

    /// The calling thread's context.
    pub fn current_context(&'static self) -> Result<Option<&'static Context>> {
        let mut context = 0;
        // SAFETY: no conditions.
        unsafe { self.table.current_context(&mut context) }?;
        (context != 0).then(|| Context::of(self, context)).transpose()
    }

    /// The primary context of a device, if the application uses it.
    pub fn primary_context(&'static self, ordinal: i32) -> Result<Option<&'static Context>> {
        let (mut device, mut flags, mut is_active, mut context) = (0, 0, 0, 0);
        // SAFETY: no conditions. The application's own reference keeps the context alive.
        unsafe {
            self.table.device(&mut device, ordinal)?;
            self.table.primary_state(device, &mut flags, &mut is_active)?;
            if is_active == 0 {
                return Ok(None);
            }
            self.table.retain_primary(&mut context, device)?;
            self.table.release_primary(device)?;
        }
        Context::of(self, context).map(Some)
    }

    /// The context that the CUDA runtime would use on this thread: the current one, or else the
    /// first primary one in use. If there is none, this creates that of device 0, so it is only for
    /// an application that asks for device memory or a stream.
    pub fn default_context(&'static self) -> Result<&'static Context> {
        if let Some(current) = self.current_context()? {
            return Ok(current);
        }
        for ordinal in 0..self.device_count()? {
            if let Some(primary) = self.primary_context(ordinal as i32)? {
                return Ok(primary);
            }
        }
        let (mut device, mut context) = (0, 0);
        // SAFETY: no conditions.
        unsafe {
            self.table.device(&mut device, 0)?;
            self.table.retain_primary(&mut context, device)?;
        }
        Context::of(self, context)
    }
}
