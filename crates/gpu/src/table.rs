//! Every call that Flint makes to a driver. Another vendor's driver needs another such table.

use std::ffi::{CStr, c_char, c_void};

use crate::error::Code;
use crate::ipc::IpcHandle;
use crate::stream::{Copy2D, MemoryOp};
use crate::{Error, Result, Stream};

/// A context, event, module or function.
pub(crate) type Handle = usize;

macro_rules! table {
    ($($name:ident($($argument:ident: $type:ty),*) = $symbol:literal;)*) => {
        /// A missing symbol is an error only when it is called.
        pub(crate) struct Table {
            $($name: Option<unsafe extern "C" fn($($type),*) -> Code>,)*
        }

        #[allow(clippy::too_many_arguments, reason = "the driver's prototypes")]
        impl Table {
            /// # Safety
            /// `library` is the driver, from `dlopen`, and is never closed.
            pub unsafe fn of(library: *mut c_void) -> Self {
                Self {
                    // SAFETY: the symbol has this prototype, and a null address is `None`.
                    $($name: unsafe {
                        let symbol = libc::dlsym(library, concat!($symbol, "\0").as_ptr().cast());
                        std::mem::transmute::<*mut c_void, Option<unsafe extern "C" fn($($type),*) -> Code>>(symbol)
                    },)*
                }
            }

            $(pub unsafe fn $name(&self, $($argument: $type),*) -> Result<()> {
                // SAFETY: the caller meets the driver's conditions.
                match self.$name.map(|function| unsafe { function($($argument),*) }) {
                    Some(0) => Ok(()),
                    code => Err(self.failure($symbol, code)),
                }
            })*
        }
    };
}

table! {
    init(flags: u32) = "cuInit";
    error_name(code: Code, name: &mut *const c_char) = "cuGetErrorName";
    device_count(count: &mut i32) = "cuDeviceGetCount";
    device(device: &mut i32, ordinal: i32) = "cuDeviceGet";
    device_attribute(value: &mut i32, attribute: u32, device: i32) = "cuDeviceGetAttribute";
    primary_state(device: i32, flags: &mut u32, active: &mut i32) = "cuDevicePrimaryCtxGetState";
    retain_primary(context: &mut Handle, device: i32) = "cuDevicePrimaryCtxRetain";
    release_primary(device: i32) = "cuDevicePrimaryCtxRelease_v2";
    current_context(context: &mut Handle) = "cuCtxGetCurrent";
    current_device(device: &mut i32) = "cuCtxGetDevice";
    context_id(context: Handle, id: &mut u64) = "cuCtxGetId";
    push_context(context: Handle) = "cuCtxPushCurrent_v2";
    pop_context(context: &mut Handle) = "cuCtxPopCurrent_v2";
    swap_capture_mode(mode: &mut u32) = "cuThreadExchangeStreamCaptureMode";

    pointer_attributes(count: u32, which: *const u32, values: *mut *mut c_void, at: usize) = "cuPointerGetAttributes";
    set_pointer_attribute(value: &u32, which: u32, at: usize) = "cuPointerSetAttribute";
    allocate_device(address: &mut usize, bytes: usize) = "cuMemAlloc_v2";
    allocate_managed(address: &mut usize, bytes: usize, flags: u32) = "cuMemAllocManaged";
    free_device(address: usize) = "cuMemFree_v2";
    allocate_pinned(address: &mut usize, bytes: usize, flags: u32) = "cuMemHostAlloc";
    free_pinned(address: usize) = "cuMemFreeHost";
    pin(address: usize, bytes: usize, flags: u32) = "cuMemHostRegister_v2";
    pinned_address(seen: &mut usize, address: usize, flags: u32) = "cuMemHostGetDevicePointer_v2";
    export_memory(handle: &mut IpcHandle, base: usize) = "cuIpcGetMemHandle";
    open_memory(base: &mut usize, handle: IpcHandle, flags: u32) = "cuIpcOpenMemHandle_v2";
    close_memory(base: usize) = "cuIpcCloseMemHandle";

    create_stream(stream: &mut Stream, flags: u32) = "cuStreamCreate";
    stream_context(stream: Stream, context: &mut Handle) = "cuStreamGetCtx";
    capture_status(stream: Stream, status: &mut u32) = "cuStreamIsCapturing";
    query_stream(stream: Stream) = "cuStreamQuery";
    synchronize_stream(stream: Stream) = "cuStreamSynchronize";
    copy(to: usize, from: usize, bytes: usize, stream: Stream) = "cuMemcpyAsync";
    copy_2d(copy: &Copy2D, stream: Stream) = "cuMemcpy2DAsync_v2";
    wait_value(stream: Stream, address: usize, value: u64, flags: u32) = "cuStreamWaitValue64_v2";
    write_value(stream: Stream, address: usize, value: u64, flags: u32) = "cuStreamWriteValue64_v2";
    batch(stream: Stream, count: u32, operations: *mut MemoryOp, flags: u32) = "cuStreamBatchMemOp_v2";
    launch_host(stream: Stream, function: unsafe extern "C" fn(*mut c_void), state: *mut c_void) = "cuLaunchHostFunc";

    create_event(event: &mut Handle, flags: u32) = "cuEventCreate";
    record_event(event: Handle, stream: Stream) = "cuEventRecord";
    query_event(event: Handle) = "cuEventQuery";
    wait_event(stream: Stream, event: Handle, flags: u32) = "cuStreamWaitEvent";

    load_module(module: &mut Handle, image: *const c_char) = "cuModuleLoadData";
    function(function: &mut Handle, module: Handle, name: *const c_char) = "cuModuleGetFunction";
    launch(
        function: Handle, blocks_x: u32, blocks_y: u32, blocks_z: u32,
        threads_x: u32, threads_y: u32, threads_z: u32, shared_bytes: u32,
        stream: Stream, parameters: *mut *mut c_void, extra: *mut *mut c_void
    ) = "cuLaunchKernel";
}

impl Table {
    #[cold]
    fn failure(&self, symbol: &str, code: Option<Code>) -> Error {
        let Some(code) = code else {
            return Error::new(format!("the CUDA driver lacks {symbol}; Flint needs CUDA 12"));
        };
        // Polls get this all the time, and never show it.
        if code == crate::error::NOT_READY {
            return Error { code: Some(code), message: "".into() };
        }
        let mut name = std::ptr::null();
        // SAFETY: the driver gives a static string, or null for a code that it does not know.
        let name = unsafe {
            if symbol == "cuGetErrorName" || self.error_name(code, &mut name).is_err() {
                name = c"an unknown error".as_ptr();
            }
            CStr::from_ptr(name).to_string_lossy()
        };
        Error { code: Some(code), message: format!("{symbol} failed with {name} ({code})").into() }
    }
}

/// Turns the result of a query into whether the work is done.
pub(crate) fn is_ready(result: Result<()>) -> Result<bool> {
    match result {
        Err(Error { code: Some(crate::error::NOT_READY), .. }) => Ok(false),
        other => other.map(|()| true),
    }
}
