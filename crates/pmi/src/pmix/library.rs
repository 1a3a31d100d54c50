//! libpmix, loaded at run time. The calls and layouts used here are the same in versions 4 to 6.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ptr::{null, null_mut};

/// 0 is success.
pub type Status = c_int;
/// The rank under which the facts about a whole job are kept.
pub const WHOLE_JOB: u32 = u32::MAX - 1;

const DONE_AT_ONCE: Status = -157;
const GLOBAL_SCOPE: u8 = 3;
const BOOL: u16 = 1;
const STRING: u16 = 3;
const INT: u16 = 6;
const UINT32: u16 = 14;
const BYTES: u16 = 27;

#[repr(C)]
#[derive(Clone, Debug)]
pub struct Process {
    namespace: [u8; 256],
    pub rank: u32,
}

impl Process {
    pub fn namespace(&self) -> String {
        CStr::from_bytes_until_nul(&self.namespace).unwrap_or_default().to_string_lossy().into()
    }
}

#[repr(C)]
struct Value {
    kind: u16,
    data: Data,
}

#[repr(C)]
union Data {
    flag: bool,
    number: u32,
    string: *const c_char,
    bytes: Bytes,
    whole: [u64; 3],
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Bytes {
    start: *const u8,
    len: usize,
}

impl Value {
    fn new(kind: u16, fill: impl FnOnce(&mut Data)) -> Value {
        let mut data = Data { whole: [0; 3] };
        fill(&mut data);
        Value { kind, data }
    }
}

/// An option of a call.
#[repr(C)]
pub struct Info {
    key: [u8; 512],
    flags: u32,
    value: Value,
}

const _: () = assert!(size_of::<Process>() == 260 && size_of::<Info>() == 552);

impl Info {
    pub fn flag(key: &str) -> Info {
        Info::new(key, Value::new(BOOL, |data| data.flag = true))
    }

    pub fn int(key: &str, number: u32) -> Info {
        Info::new(key, Value::new(INT, |data| data.number = number))
    }

    fn new(name: &str, value: Value) -> Info {
        let mut key = [0; 512];
        key[..name.len()].copy_from_slice(name.as_bytes());
        Info { key, flags: 0, value }
    }
}

/// A copy of a stored value.
pub enum Found {
    Number(u32),
    Text(String),
    Bytes(Vec<u8>),
    Other,
}

type Callback = extern "C" fn(Status, *mut c_void);
type Get = unsafe extern "C" fn(
    *const Process,
    *const c_char,
    *const Info,
    usize,
    *mut *mut Value,
) -> Status;
type Fence = unsafe extern "C" fn(
    *const Process,
    usize,
    *const Info,
    usize,
    Callback,
    *mut c_void,
) -> Status;

/// Every call is thread-safe, and fails with a status before `init` and after `finalize`.
#[derive(Debug)]
pub struct Library {
    init: unsafe extern "C" fn(*mut Process, *const Info, usize) -> Status,
    finalize: unsafe extern "C" fn(*const Info, usize) -> Status,
    abort: unsafe extern "C" fn(c_int, *const c_char, *const Process, usize) -> Status,
    put: unsafe extern "C" fn(u8, *const c_char, *mut Value) -> Status,
    commit: unsafe extern "C" fn() -> Status,
    get: Get,
    fence: Fence,
    destruct: unsafe extern "C" fn(*mut Value),
    error_string: unsafe extern "C" fn(Status) -> *const c_char,
}

impl Library {
    /// Loads `file` for good. The error is the loader's message.
    #[allow(clippy::missing_transmute_annotations, reason = "each field gives its type")]
    pub fn load(file: &CStr) -> Result<Library, String> {
        // SAFETY: the names are C strings, and each symbol has its field's type in PMIx 4 to 6.
        // Earlier versions lack `PMIx_Value_destruct`. `dlerror` has a message after a failure.
        unsafe {
            let found = |address: *mut c_void| match address.is_null() {
                true => Err(text(libc::dlerror())),
                false => Ok(address),
            };
            let handle = found(libc::dlopen(file.as_ptr(), libc::RTLD_LAZY))?;
            let symbol = |name: &CStr| found(libc::dlsym(handle, name.as_ptr()));
            Ok(Library {
                init: std::mem::transmute(symbol(c"PMIx_Init")?),
                finalize: std::mem::transmute(symbol(c"PMIx_Finalize")?),
                abort: std::mem::transmute(symbol(c"PMIx_Abort")?),
                put: std::mem::transmute(symbol(c"PMIx_Put")?),
                commit: std::mem::transmute(symbol(c"PMIx_Commit")?),
                get: std::mem::transmute(symbol(c"PMIx_Get")?),
                fence: std::mem::transmute(symbol(c"PMIx_Fence_nb")?),
                destruct: std::mem::transmute(symbol(c"PMIx_Value_destruct")?),
                error_string: std::mem::transmute(symbol(c"PMIx_Error_string")?),
            })
        }
    }

    /// Turns a failure into PMIx's name for it.
    pub fn check(&self, status: Status) -> Result<(), String> {
        // SAFETY: it answers any status with a constant string.
        if status == 0 { Ok(()) } else { Err(unsafe { text((self.error_string)(status)) }) }
    }

    /// Connects to the server. The thread that this starts takes none of the application's signals.
    pub fn init(&self) -> Result<Process, String> {
        let mut own = Process { namespace: [0; 256], rank: 0 };
        let (mut all, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
        // SAFETY: `sigfillset` initialises `all`, and the first `pthread_sigmask` `before`.
        let status = unsafe {
            libc::sigfillset(all.as_mut_ptr());
            libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
            let status = (self.init)(&mut own, null(), 0);
            libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
            status
        };
        self.check(status).map(|()| own)
    }

    pub fn finalize(&self) -> Result<(), String> {
        // SAFETY: no options are passed.
        self.check(unsafe { (self.finalize)(null(), 0) })
    }

    /// Asks for the end of the whole job, and waits for the server's answer.
    pub fn abort(&self, code: i32) {
        // SAFETY: the message is a C string, and no list of processes means all.
        unsafe { (self.abort)(code, c"MPI job aborted".as_ptr(), null(), 0) };
    }

    pub fn put(&self, key: &str, bytes: &[u8]) -> Result<(), String> {
        let key = CString::new(key).map_err(|error| error.to_string())?;
        let bytes = Bytes { start: bytes.as_ptr(), len: bytes.len() };
        let mut value = Value::new(BYTES, |data| data.bytes = bytes);
        // SAFETY: it copies the key and the bytes before it returns, and changes neither.
        self.check(unsafe { (self.put)(GLOBAL_SCOPE, key.as_ptr(), &mut value) })
    }

    pub fn commit(&self) -> Result<(), String> {
        // SAFETY: it has no arguments.
        self.check(unsafe { (self.commit)() })
    }

    /// The value of `key` for `rank` in the job of `own`.
    pub fn get(&self, own: &Process, rank: u32, key: &str, how: &[Info]) -> Result<Found, String> {
        let key = CString::new(key).map_err(|error| error.to_string())?;
        let (process, mut value) = (Process { rank, ..own.clone() }, null_mut());
        // SAFETY: the arguments outlive the call. After a success `value` is null or ours, from
        // `malloc`, and its kind says which member of the union is set.
        unsafe {
            self.check((self.get)(&process, key.as_ptr(), how.as_ptr(), how.len(), &mut value))?;
            let Some(Value { kind, data }) = value.as_ref() else { return Ok(Found::Other) };
            let found = match *kind {
                UINT32 => Found::Number(data.number),
                STRING => Found::Text(text(data.string)),
                BYTES if data.bytes.start.is_null() => Found::Bytes(Vec::new()),
                BYTES => Found::Bytes(
                    std::slice::from_raw_parts(data.bytes.start, data.bytes.len).into(),
                ),
                _ => Found::Other,
            };
            (self.destruct)(value);
            libc::free(value.cast());
            Ok(found)
        }
    }

    /// Enters a barrier of the whole job, which may bring all values to each host. Some thread calls
    /// `done` at its end.
    pub fn fence(&self, collects: bool, done: Callback) {
        let collect = Info::flag("pmix.collect");
        let (how, count) = if collects { (&raw const collect, 1) } else { (null(), 0) };
        // SAFETY: no list of processes means all. It packs the option into its request before it
        // returns, and `done` gets a null argument.
        match unsafe { (self.fence)(null(), 0, how, count, done, null_mut()) } {
            0 => {}
            DONE_AT_ONCE => done(0, null_mut()),
            failure => done(failure, null_mut()),
        }
    }
}

/// # Safety
/// `string` is null or a C string.
unsafe fn text(string: *const c_char) -> String {
    // SAFETY: the caller's promise.
    let string = (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) });
    string.unwrap_or_default().to_string_lossy().into_owned()
}
