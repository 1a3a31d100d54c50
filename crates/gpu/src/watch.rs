//! Notices that the application has loaded the driver, at the cost of two loads and a branch.
//!
//! The dynamic loader appends each new object to its list. So while the link after the last object
//! that we have seen stays null, nothing has been loaded. That object must never be unloaded, and
//! pinning one of the application's would break its reloading. It is therefore the loader itself,
//! or one of glibc's empty libraries, which we load for the purpose. When those are used up, each
//! check asks `dl_iterate_phdr` for its count of loads.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, AtomicUsize};

/// The public start of glibc's `link_map`.
#[repr(C)]
struct Object {
    base: usize,
    name: *const c_char,
    dynamic: *const c_void,
    next: AtomicUsize,
}

const MARKERS: [&CStr; 5] =
    [c"libanl.so.1", c"libutil.so.1", c"librt.so.1", c"libdl.so.2", c"libpthread.so.0"];
/// How many slow checks with no new object are worth a marker.
const PATIENCE: u32 = 4096;

static NEVER_NULL: AtomicUsize = AtomicUsize::new(1);
static LINK: AtomicPtr<AtomicUsize> = AtomicPtr::new((&raw const NEVER_NULL).cast_mut());
/// The loader's count of loads when the driver was last found absent.
static LOADS: AtomicU64 = AtomicU64::new(0);
static QUIET_CHECKS: AtomicU32 = AtomicU32::new(0);

/// Whether the driver may be loaded. If not, all memory is the host's.
#[inline(always)]
pub fn may_be_loaded() -> bool {
    // SAFETY: the link is a static's, or that of an object that is never unloaded.
    unsafe { &*LINK.load(Acquire) }.load(Relaxed) != 0
}

/// Answers [`may_be_loaded`] and a question of its owner's with one test.
pub struct Sentry(AtomicPtr<AtomicUsize>);

impl Sentry {
    /// One that is not posted.
    pub const fn withdrawn() -> Self {
        Self(AtomicPtr::new((&raw const NEVER_NULL).cast_mut()))
    }

    /// Whether it is posted, and no driver is loaded. If not, both may still hold.
    #[inline(always)]
    pub fn is_quiet(&self) -> bool {
        // SAFETY: as in `may_be_loaded`.
        unsafe { &*self.0.load(Acquire) }.load(Relaxed) == 0
    }

    /// Posts it, unless the driver may be loaded. Any new library makes that necessary again.
    #[inline]
    pub fn post(&self) {
        if !may_be_loaded() {
            self.0.store(LINK.load(Acquire), Release);
        }
    }

    /// Undoes [`post`](Self::post).
    pub fn withdraw(&self) {
        self.0.store((&raw const NEVER_NULL).cast_mut(), Release);
    }
}

/// The path of the driver, if it is loaded.
pub(crate) fn find_driver() -> Option<CString> {
    let mut loads = 0;
    each_object(|object| {
        loads = object.dlpi_adds;
        false
    });
    let known = LOADS.load(Relaxed);
    let checks = if loads == known { QUIET_CHECKS.load(Relaxed).saturating_add(1) } else { 0 };
    QUIET_CHECKS.store(checks, Relaxed);
    if loads == known && checks != PATIENCE {
        return None;
    }
    // The marker comes first: the search sees what precedes it, and its link what follows.
    let marker = if known == 0 || checks == PATIENCE { last_marker() } else { None };
    let mut path = None;
    each_object(|object| {
        // SAFETY: the loader gives each object a name, which may be empty.
        let name = unsafe { CStr::from_ptr(object.dlpi_name) };
        let file = name.to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default();
        path = file.starts_with(b"libcuda.so").then(|| name.to_owned());
        path.is_none()
    });
    if path.is_none() {
        LOADS.store(loads, Relaxed);
        if let Some(marker) = marker {
            LINK.store((&raw const marker.next).cast_mut(), Release);
        }
    }
    path
}

/// An object that is never unloaded, at the end of the list.
fn last_marker() -> Option<&'static Object> {
    const LINK_MAP: c_int = 2;
    let (mut place, mut loader) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut());
    // SAFETY: these calls take any address and name, and give the loader's own entries.
    // Neither the loader nor an object whose handle we keep is ever unloaded.
    unsafe {
        let base = libc::getauxval(libc::AT_BASE) as *const c_void;
        libc::dladdr1(base, place.as_mut_ptr(), &mut loader, LINK_MAP);
        let markers = MARKERS.iter().map(|name| {
            let (handle, mut object) =
                (libc::dlopen(name.as_ptr(), libc::RTLD_LAZY), std::ptr::null_mut::<c_void>());
            if !handle.is_null() {
                libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut object).cast());
            }
            object
        });
        let objects = std::iter::once(loader).chain(markers);
        objects.filter_map(|it| it.cast::<Object>().as_ref()).find(|it| it.next.load(Relaxed) == 0)
    }
}

/// Visits the loaded objects for as long as `visit` says so.
fn each_object<F: FnMut(&libc::dl_phdr_info) -> bool>(mut visit: F) {
    unsafe extern "C" fn call<F: FnMut(&libc::dl_phdr_info) -> bool>(
        object: *mut libc::dl_phdr_info,
        _: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader passes its entry and our closure.
        c_int::from(!unsafe { (*visit.cast::<F>())(&*object) })
    }
    // SAFETY: the closure outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(call::<F>), (&raw mut visit).cast()) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_object_is_noticed_and_the_check_becomes_quick_again() {
        assert_eq!(find_driver(), None);
        let sentry = Sentry::withdrawn();
        assert!(!may_be_loaded() && !sentry.is_quiet());
        sentry.post();
        assert!(sentry.is_quiet());
        // SAFETY: this part of glibc has no side effects.
        assert!(!unsafe { libc::dlopen(c"libresolv.so.2".as_ptr(), libc::RTLD_LAZY) }.is_null());
        sentry.post();
        assert!(may_be_loaded() && !sentry.is_quiet());
        (0..=PATIENCE).for_each(|_| assert_eq!(find_driver(), None));
        sentry.post();
        assert!(!may_be_loaded() && sentry.is_quiet());
        sentry.withdraw();
        assert!(!sentry.is_quiet());
    }
}
