//! Keeps a panic or an exit from releasing the buffers of transfers that are under way.
#![forbid(unsafe_code)]

use std::cell::Cell;

use flint_core::Runtime;

thread_local! {
    /// It has no destructor, so an exit handler can read it.
    static LOANS: Cell<usize> = const { Cell::new(0) };
}

/// Marks a time in which this thread runs the program's code while calls may borrow its buffers.
///
/// `exit` drops the thread's locals, borrowed or not, so those calls must not go on after one.
pub(crate) struct Loan(());

impl Loan {
    #[inline(always)]
    pub fn begin() -> Self {
        LOANS.with(|loans| loans.set(loans.get() + 1));
        Self(())
    }

    pub fn is_open() -> bool {
        LOANS.get() > 0
    }
}

impl Drop for Loan {
    #[inline(always)]
    fn drop(&mut self) {
        LOANS.with(|loans| loans.set(loans.get() - 1));
    }
}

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
