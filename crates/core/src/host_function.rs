//! A C function and its argument, which a queue holds without allocating.

/// A call that any thread may make, once.
pub struct HostFunction {
    function: unsafe extern "C" fn(*mut u8),
    argument: *mut u8,
}

// SAFETY: by the contract of `new`.
unsafe impl Send for HostFunction {}

impl HostFunction {
    /// # Safety
    /// Any thread may call `function` with `argument`, at any later time.
    #[inline(always)]
    pub unsafe fn new(function: unsafe extern "C" fn(*mut u8), argument: *mut u8) -> Self {
        Self { function, argument }
    }

    #[inline(always)]
    pub(crate) fn call(self) {
        // SAFETY: by the contract of `new`.
        unsafe { (self.function)(self.argument) }
    }
}
