//! Atomics, fences and futexes. Under `--cfg loom`, `sync_model.rs` stands in for this file.

use std::num::NonZeroU32;
use std::sync::OnceLock;
pub use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering, fence};
use std::time::Duration;

use rustix::thread::{MembarrierCommand, futex, membarrier};

/// The frequent half of a store-load fence. It is one only against a [`heavy_fence`].
#[inline(always)]
pub fn light_fence() {
    std::sync::atomic::compiler_fence(Ordering::SeqCst);
}

/// Whether the kernel grants [`heavy_fence`]. The first call is quick only while the process
/// has one thread.
pub fn has_heavy_fence() -> bool {
    static GRANTED: OnceLock<bool> = OnceLock::new();
    *GRANTED.get_or_init(|| membarrier(MembarrierCommand::RegisterPrivateExpedited).is_ok())
}

/// Runs a full fence on every thread of this process. Needs [`has_heavy_fence`].
pub fn heavy_fence() {
    membarrier(MembarrierCommand::PrivateExpedited).expect("membarrier was granted earlier");
}

/// A multiple of 16 that no other live thread has, found without a thread-local look-up.
#[inline(always)]
pub fn thread_id() -> usize {
    let pointer: usize;
    // SAFETY: each reads the thread pointer, which the platform ABI keeps valid and constant.
    unsafe {
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, pure, nomem));
        #[cfg(target_arch = "aarch64")]
        std::arch::asm!("mrs {}, tpidr_el0", out(reg) pointer, options(nostack, pure, nomem));
        #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
        {
            pointer = libc::pthread_self() as usize;
        }
    }
    pointer & !15
}

/// Spins, then yields, then naps, as the `attempt`s to get something from another thread go by.
pub fn back_off(attempt: u32) {
    match attempt {
        0..64 => std::hint::spin_loop(),
        64..1024 => std::thread::yield_now(),
        _ => std::thread::sleep(Duration::from_micros(50)),
    }
}

/// Sleeps while `word` holds `value`, for at most `limit`. May return early.
pub fn futex_wait(word: &AtomicU32, value: u32, limit: Duration) {
    let limit = futex::Timespec::try_from(limit).ok();
    // A changed word, a signal and the time limit all mean the same to callers: look again.
    let _ = futex::wait(word, futex::Flags::empty(), value, limit.as_ref());
}

/// Wakes every thread, of any process, that sleeps on `word`.
pub fn futex_wake(word: &AtomicU32) {
    futex::wake(word, futex::Flags::empty(), i32::MAX as u32).expect("the word is mapped");
}

/// Like [`futex_wait`], for the wake-ups that have a bit of `mask`.
pub fn futex_wait_for(word: &AtomicU32, value: u32, mask: u32, limit: Duration) {
    let limit = futex::Timespec::try_from(limit).ok();
    let end = limit.and_then(|limit| now().checked_add(limit));
    let mask = NonZeroU32::new(mask).expect("a sleeper listens to something");
    let _ = futex::wait_bitset(word, futex::Flags::empty(), value, end.as_ref(), mask);
}

/// Wakes at `most` so many of the threads that sleep on `word` for a bit of `mask`.
pub fn futex_wake_some(word: &AtomicU32, mask: u32, most: u32) {
    let mask = NonZeroU32::new(mask).expect("a wake-up is for someone");
    futex::wake_bitset(word, futex::Flags::empty(), most.min(i32::MAX as u32), mask)
        .expect("the word is mapped");
}

fn now() -> futex::Timespec {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable, and Linux always has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &raw mut now) };
    futex::Timespec { tv_sec: now.tv_sec, tv_nsec: now.tv_nsec }
}
