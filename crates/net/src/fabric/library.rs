//! Loading libfabric, and keeping it away from the application's signals.

use std::ffi::{CStr, CString, c_char, c_int};
use std::mem::{transmute_copy, zeroed};
use std::ptr::{null, null_mut};
use std::sync::{Mutex, OnceLock, PoisonError};

use flint_os::limits;

use super::abi::{Any, fi_fabric_attr, fi_info, fid_fabric};
use crate::Error;

const NAME: &str = "libfabric.so.1";
const OLDEST: u32 = 1 << 16 | 11;
/// The version that `abi.rs` follows.
const API: u32 = 1 << 16 | 17;

type Text = *const c_char;

/// The few functions that libfabric exports. All others are reached through its objects.
///
/// These are the default versions of the symbols, so that whatever they allocate has the size
/// that the providers expect.
pub struct Library {
    pub getinfo:
        unsafe extern "C" fn(u32, Text, Text, u64, *const fi_info, *mut *mut fi_info) -> c_int,
    pub dupinfo: unsafe extern "C" fn(*const fi_info) -> *mut fi_info,
    pub freeinfo: unsafe extern "C" fn(*mut fi_info),
    pub fabric: unsafe extern "C" fn(*mut fi_fabric_attr, *mut *mut fid_fabric, Any) -> c_int,
    strerror: extern "C" fn(c_int) -> Text,
    version: u32,
}

static LIBRARY: OnceLock<Result<Library, Error>> = OnceLock::new();

impl Library {
    /// The process's libfabric. The first call decides which file that is.
    pub fn get(path: Option<&str>) -> Result<&'static Self, Error> {
        let path = path.unwrap_or(NAME);
        let advise = |cause| {
            Error(format!(
                "a job on several hosts needs libfabric, which did not load: {cause}. Install it \
                 (libfabric1 on Debian and Ubuntu, libfabric elsewhere), or name its file in \
                 FLINT_FABRIC_LIBRARY"
            ))
        };
        let library = LIBRARY.get_or_init(|| shielded(|| Self::load(path)).map_err(advise));
        library.as_ref().map_err(Error::clone)
    }

    fn load(path: &str) -> Result<Self, String> {
        let name = CString::new(path).map_err(|error| error.to_string())?;
        // SAFETY: the library is never closed, and each symbol gets the type of its prototype.
        unsafe {
            let handle = libc::dlopen(name.as_ptr(), libc::RTLD_LAZY);
            if handle.is_null() {
                return Err(text(libc::dlerror()));
            }
            let version = symbol::<extern "C" fn() -> u32>(handle, c"fi_version")?();
            if version < OLDEST {
                return Err(format!(
                    "it is version {}, before {}",
                    dotted(version),
                    dotted(OLDEST)
                ));
            }
            Ok(Self {
                getinfo: symbol(handle, c"fi_getinfo")?,
                dupinfo: symbol(handle, c"fi_dupinfo")?,
                freeinfo: symbol(handle, c"fi_freeinfo")?,
                fabric: symbol(handle, c"fi_fabric")?,
                strerror: symbol(handle, c"fi_strerror")?,
                version,
            })
        }
    }

    /// The version of the interface to ask for.
    pub fn api(&self) -> u32 {
        self.version.min(API)
    }

    /// Whether it is older than 2.0.
    pub fn is_first_generation(&self) -> bool {
        self.version >> 16 == 1
    }

    /// As in "1.17".
    pub fn version(&self) -> String {
        dotted(self.version)
    }
}

fn dotted(version: u32) -> String {
    format!("{}.{}", version >> 16, version & 0xffff)
}

/// # Safety
/// `handle` is from `dlopen`, and `F` is the type of a pointer to that function.
unsafe fn symbol<F>(handle: Any, name: &CStr) -> Result<F, String> {
    // SAFETY: the caller's promise.
    unsafe {
        let address = libc::dlsym(handle, name.as_ptr());
        if address.is_null() { Err(text(libc::dlerror())) } else { Ok(transmute_copy(&address)) }
    }
}

/// # Safety
/// `string` is null or a C string.
pub unsafe fn text(string: Text) -> String {
    if string.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned()
}

/// Words a code of libfabric's, of either sign.
#[cold]
pub fn failure(call: &str, code: isize) -> Error {
    let code = code.unsigned_abs() as c_int;
    let cause = match LIBRARY.get() {
        // SAFETY: it returns a constant string.
        Some(Ok(library)) => unsafe { text((library.strerror)(code)) },
        _ => format!("error {code}"),
    };
    // Providers report a lack of descriptors under several codes.
    let limit = limits::on_files_if_fewer_left(4).map(|limit| format!("; {limit}"));
    Error(format!("libfabric's {call} failed: {cause}{}", limit.unwrap_or_default()))
}

/// Turns a call's negative result into an error.
pub fn check(call: &str, code: c_int) -> Result<(), Error> {
    if code < 0 { Err(failure(call, code as isize)) } else { Ok(()) }
}

/// Runs code that may install signal handlers, which are taken out again, or start threads, which
/// then take no signals. Calls do not nest.
pub fn shielded<T>(work: impl FnOnce() -> T) -> T {
    // Or one thread could save what libfabric has just installed on another.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    let action = |signal| {
        // SAFETY: plain data, which the call fills in.
        unsafe {
            let mut action: libc::sigaction = zeroed();
            libc::sigaction(signal, null(), &mut action);
            action
        }
    };
    let before: Vec<_> = (1..32).map(|signal| (signal, action(signal))).collect();
    // SAFETY: the masks are plain data, and each action was this process's a moment ago.
    unsafe {
        let (mut all, mut mask) = (zeroed(), zeroed());
        libc::sigfillset(&mut all);
        libc::pthread_sigmask(libc::SIG_SETMASK, &all, &mut mask);
        let result = work();
        for (signal, old) in before {
            if action(signal).sa_sigaction != old.sa_sigaction {
                libc::sigaction(signal, &old, null_mut());
            }
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &mask, null_mut());
        result
    }
}

#[cfg(test)]
mod tests {
    use super::Library;

    #[test]
    fn a_file_that_is_not_libfabric_is_refused_with_the_cause() {
        let cause = |path| Library::load(path).err().unwrap();
        assert!(cause("libabsent.so.1").contains("libabsent.so.1"));
        assert!(cause("libc.so.6").contains("fi_version"));
    }
}
