//! The return address of a function that is running, in nanoseconds.
//!
//! The unwinder takes microseconds. But where a call pushes its return address, that lies at a fixed
//! distance from the function's locals, which one unwinding shows. What is found there later counts
//! only if the unwinder has seen it as this function's return address too.

use std::ffi::{c_int, c_void};

use rustc_hash::{FxHashMap, FxHashSet};

unsafe extern "C" {
    fn _Unwind_Backtrace(
        visit: extern "C" fn(context: *mut c_void, data: *mut c_void) -> c_int,
        data: *mut c_void,
    ) -> c_int;
    fn _Unwind_GetIP(context: *mut c_void) -> usize;
    fn _Unwind_GetCFA(context: *mut c_void) -> usize;
}

#[derive(Default)]
pub struct Callers {
    /// By function.
    distances: FxHashMap<usize, usize>,
    /// Functions, each with a return address.
    seen: FxHashSet<(usize, usize)>,
}

impl Callers {
    /// Where a function returns to, or 0. `function` is any number that no other has.
    ///
    /// # Safety
    /// `local` is in the frame of that function on this thread, and always the same variable.
    pub unsafe fn of(&mut self, function: usize, local: *const u8) -> usize {
        let read = |distance| {
            let slot = std::ptr::with_exposed_provenance::<usize>(local.addr() + distance);
            // SAFETY: this is the top of the function's frame, or if that is realigned, near it.
            unsafe { slot.read_volatile() }
        };
        let found = self.distances.get(&function).copied().map(read);
        if let Some(address) = found.filter(|&it| self.seen.contains(&(function, it))) {
            return address;
        }
        let Some((top, address)) = frame_above(local.addr()) else { return 0 };
        let distance = (top - local.addr()).checked_sub(size_of::<usize>());
        if let Some(distance) = distance.filter(|&it| read(it) == address) {
            self.distances.insert(function, distance);
            self.seen.insert((function, address));
        }
        address
    }
}

/// Where the frame that holds an address ends, and where its function returns to.
fn frame_above(address: usize) -> Option<(usize, usize)> {
    type Search = (usize, Option<(usize, usize)>);
    extern "C" fn visit(context: *mut c_void, data: *mut c_void) -> c_int {
        // SAFETY: `data` is the search below, and `context` is the unwinder's own.
        let ((address, found), frame) = unsafe {
            (&mut *data.cast::<Search>(), (_Unwind_GetCFA(context), _Unwind_GetIP(context)))
        };
        *found = Some(frame).filter(|it| it.0 > *address);
        found.is_some().into()
    }
    let mut search: Search = (address, None);
    // SAFETY: the search outlives the call.
    unsafe { _Unwind_Backtrace(visit, (&raw mut search).cast()) };
    search.1
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives the quick answer and the unwinder's.
    #[inline(never)]
    fn called(callers: &mut Callers) -> [usize; 2] {
        let local = 0_usize;
        let local = std::hint::black_box(&raw const local).cast();
        // SAFETY: it is this function's.
        [unsafe { callers.of(1, local) }, frame_above(local.addr()).unwrap().1]
    }

    #[test]
    fn each_call_of_a_function_has_its_own_address_every_time() {
        let mut callers = Callers::default();
        let rounds = Vec::from_iter((0..3).map(|_| [called(&mut callers), called(&mut callers)]));
        assert!(rounds.iter().flatten().all(|[quick, slow]| quick == slow && *quick != 0));
        assert!(rounds.iter().all(|[first, second]| first != second));
    }
}
