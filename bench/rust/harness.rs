//! A safe face on `harness.h` and `payload.h`.

use std::ffi::{CStr, CString, c_char, c_int, c_long};
use std::{env, ptr, slice};

/// Does at least `count` operations of `size`, and returns the seconds of each.
pub type Run = extern "C" fn(size: usize, count: c_long) -> f64;

#[repr(C)]
struct Workload(*const c_char, Option<Run>);

mod c {
    use super::{Workload, c_char, c_int};

    #[repr(C)]
    pub struct Buffers(pub *mut u8, pub *mut u8);

    unsafe extern "C" {
        pub static mut rank: c_int;
        pub static mut ranks: c_int;
        pub fn serve(arguments: *const *const c_char, version: *const c_char, all: *const Workload);
        pub fn buffers(size: usize) -> Buffers;
        pub fn take_stamps(count: u64) -> u64;
        pub fn fill(message: *mut u8, size: usize, stamp: u64);
        pub fn check(message: *const u8, size: usize, stamp: u64);
        pub fn fill_terms(terms: *mut f64, count: c_int, first: f64);
        pub fn check_sums(sums: *const f64, count: c_int, first: f64, addends: c_int);
    }
}

/// Runs workloads, one at a time on this thread, until the driver hangs up.
pub fn serve(rank: usize, ranks: usize, version: &str, workloads: &[(&CStr, Run)]) {
    let c_string = |text: &str| CString::new(text.trim_end_matches('\0')).expect("it has no NUL");
    let arguments: Vec<_> = env::args().skip(1).map(|argument| c_string(&argument)).collect();
    assert_eq!(arguments.len(), 4, "run this through `cargo xtask bench`");
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
    let workloads = workloads.iter().map(|&(name, run)| Workload(name.as_ptr(), Some(run)));
    let workloads: Vec<_> = workloads.chain([Workload(ptr::null(), None)]).collect();
    // SAFETY: there are four arguments, the table ends in an empty entry, and all strings outlive
    // the call. No other thread uses the harness.
    unsafe {
        (c::rank, c::ranks) = (rank as c_int, ranks as c_int);
        c::serve(arguments.as_ptr(), c_string(version).as_ptr(), workloads.as_ptr());
    }
}

/// What a buffer may hold: any bits are a value, and `malloc` aligns it.
pub trait Item: Default + Copy {}
impl Item for u8 {}
impl Item for f64 {}

/// The harness's send and receive buffers, so that data lies where it does in C.
///
/// # Safety
/// The buffers from an earlier call must no longer be in use.
pub unsafe fn buffers<T: Item>(length: usize) -> [&'static mut [T]; 2] {
    // SAFETY: they are two allocations of that size, which stay until the next call.
    unsafe {
        let c::Buffers(send, receive) = c::buffers(length * size_of::<T>());
        [send, receive].map(|first| {
            first.write_bytes(0, length * size_of::<T>());
            slice::from_raw_parts_mut(first.cast(), length)
        })
    }
}

pub fn take_stamps(count: u64) -> u64 {
    // SAFETY: only the thread in `serve` runs workloads.
    unsafe { c::take_stamps(count) }
}

pub fn fill(message: &mut [u8], stamp: u64) {
    // SAFETY: it writes that many bytes.
    unsafe { c::fill(message.as_mut_ptr(), message.len(), stamp) }
}

pub fn check(message: &[u8], stamp: u64) {
    // SAFETY: it reads that many bytes.
    unsafe { c::check(message.as_ptr(), message.len(), stamp) }
}

pub fn fill_terms(terms: &mut [f64], first: f64) {
    // SAFETY: it writes at most that many terms.
    unsafe { c::fill_terms(terms.as_mut_ptr(), terms.len() as c_int, first) }
}

pub fn check_sums(sums: &[f64], first: f64, addends: usize) {
    // SAFETY: it reads at most that many sums.
    unsafe { c::check_sums(sums.as_ptr(), sums.len() as c_int, first, addends as c_int) }
}
