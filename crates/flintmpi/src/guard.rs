//! Keeps a panic from unwinding past transfers that are under way.
#![forbid(unsafe_code)]

use flint_core::Runtime;

/// Runs `work`, which calls core. Unwinding from there would release buffers that peers may still
/// use, so it ends the job instead, whatever the panic hook does.
#[inline(always)]
pub(crate) fn guarded<T>(work: impl FnOnce() -> T) -> T {
    struct Guard;

    impl Drop for Guard {
        #[cold]
        fn drop(&mut self) {
            let rank = Runtime::get().map_or(0, Runtime::process);
            Runtime::abort(101, &format!("rank {rank} panicked inside a communication call"));
        }
    }

    let guard = Guard;
    let result = work();
    std::mem::forget(guard);
    result
}
