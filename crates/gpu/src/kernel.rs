//! Loading and launching kernels.

use std::ffi::CStr;

use crate::table::Handle;
use crate::{Current, Result, Stream};

/// The PTX of one source file. Keep it in a `static`: its address is its identity.
pub struct Module(&'static CStr);

impl Module {
    /// A module whose text ends with a zero byte.
    pub const fn new(ptx: &'static str) -> Self {
        match CStr::from_bytes_with_nul(ptx.as_bytes()) {
            Ok(text) => Self(text),
            Err(_) => panic!("PTX ends with its only zero byte"),
        }
    }
}

/// A kernel that is loaded in one context.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Handle);

/// How many threads run a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// The blocks.
    pub blocks: u32,
    /// The threads of each.
    pub threads: u32,
}

#[derive(Default)]
pub(crate) struct Loaded {
    modules: Vec<(&'static Module, Handle)>,
    kernels: Vec<(&'static CStr, Kernel)>,
}

impl Current {
    /// A kernel, by its name, which is unique among all modules. The first call for each may wait
    /// for the device, so make it before any stream waits for this thread.
    pub fn kernel(&self, module: &'static Module, name: &'static CStr) -> Result<Kernel> {
        let loaded = || self.context.loaded.lock().unwrap();
        if let Some(&(_, kernel)) = loaded().kernels.iter().find(|it| it.0 == name) {
            return Ok(kernel);
        }
        // No lock is held while the driver works. Threads that race load a module twice.
        let known = loaded().modules.iter().find(|it| std::ptr::eq(it.0, module)).map(|it| it.1);
        let (mut handle, mut function) = (known.unwrap_or(0), 0);
        if known.is_none() {
            // SAFETY: the text ends with a zero byte.
            unsafe { self.table().load_module(&mut handle, module.0.as_ptr()) }?;
            loaded().modules.push((module, handle));
        }
        // SAFETY: modules are never unloaded.
        unsafe { self.table().function(&mut function, handle, name.as_ptr()) }?;
        loaded().kernels.push((name, Kernel(function)));
        Ok(Kernel(function))
    }

    /// A grid for a kernel that strides over `items`: a few waves of threads that fill the device.
    pub fn grid_for(&self, items: usize) -> Grid {
        const THREADS: u32 = 256;
        const BLOCKS_PER_MULTIPROCESSOR: u32 = 24;
        let most = self.context.limits().multiprocessors.max(1) * BLOCKS_PER_MULTIPROCESSOR;
        let blocks = items.div_ceil(THREADS as usize).clamp(1, most as usize) as u32;
        Grid { blocks, threads: THREADS }
    }

    /// Enqueues a kernel, with a copy of its one parameter.
    ///
    /// # Safety
    /// The stream and the kernel belong to this context, and `T` has the parameter's layout. The
    /// memory that the kernel uses stays valid, and is the kernel's, until the stream has passed it.
    pub unsafe fn launch<T: Copy>(
        &self,
        stream: Stream,
        kernel: Kernel,
        Grid { blocks, threads }: Grid,
        mut parameter: T,
    ) -> Result<()> {
        let mut parameters = [(&raw mut parameter).cast()];
        let (parameters, extra) = (parameters.as_mut_ptr(), std::ptr::null_mut());
        // SAFETY: by the contract.
        unsafe {
            self.table().launch(kernel.0, blocks, 1, 1, threads, 1, 1, 0, stream, parameters, extra)
        }
    }
}
