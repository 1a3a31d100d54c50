//! Names one call of `launch`, so that another run of this program can find it again.
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::panic::Location;
use std::sync::{LazyLock, OnceLock};
use std::thread::{self, ThreadId};

pub(super) struct Site {
    /// The name of the `#[test]` function.
    pub test: Option<String>,
    /// How many calls the test or the program has made before.
    pub number: usize,
    pub place: String,
}

impl Site {
    #[track_caller]
    pub fn next(location: &Location) -> Self {
        thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });
        static HAS_HARNESS: LazyLock<bool> = LazyLock::new(|| has_harness().unwrap_or(false));
        static CALLER: OnceLock<ThreadId> = OnceLock::new();

        // The standard harness runs each test on a thread of that name.
        let thread = thread::current();
        let test = (thread.name() != Some("main") && *HAS_HARNESS).then_some(thread.name());
        assert!(test != Some(None), "call `launch` on the test's own thread");
        assert!(
            test.is_some() || *CALLER.get_or_init(|| thread.id()) == thread.id(),
            "a program must make all its calls of `launch` on one thread"
        );
        Self {
            test: test.flatten().map(str::to_owned),
            number: CALLS.replace(CALLS.get() + 1),
            place: location.to_string(),
        }
    }
}

/// Whether the standard test harness is linked in. No call tells, but the harness reads a variable
/// whose name then lies in the executable. It is spelled backwards here, so as not to find itself.
fn has_harness() -> io::Result<bool> {
    const CHUNK: u64 = 1 << 16;
    let name: Vec<u8> = std::hint::black_box("ERUTPACON_TSET_TSUR").bytes().rev().collect();
    let finder = memchr::memmem::Finder::new(&name);
    let (file, mut bytes) = (File::open("/proc/self/exe")?, Vec::new());
    while (&file).take(CHUNK).read_to_end(&mut bytes)? > 0 {
        if finder.find(&bytes).is_some() {
            return Ok(true);
        }
        bytes.drain(..bytes.len().saturating_sub(name.len()));
    }
    Ok(false)
}
