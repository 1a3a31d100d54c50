//! Tells the application's threads from those that work for the library.
//!
//! Every doubt counts a thread as the application's.
#![forbid(unsafe_code)]

use std::fs;
use std::sync::{Mutex, MutexGuard, PoisonError};

static KNOWN: Mutex<Known> = Mutex::new(Known { names: Vec::new(), adopted: Vec::new() });

struct Known {
    /// One for each of the library's own threads, which is alive as long as its name is here.
    names: Vec<String>,
    /// The threads of the libraries that it has loaded. Their start times tell them from later ones.
    adopted: Vec<(String, u64)>,
}

/// The threads of this process at one moment.
pub struct Census {
    /// How many are the application's.
    pub application: usize,
    /// The names of the library's own.
    pub library: Vec<String>,
    /// Whether a debugger or another tracer is attached.
    pub is_traced: bool,
}

/// Lists the calling thread as the library's until it is dropped.
pub(crate) struct Enrolment(String);

fn known() -> MutexGuard<'static, Known> {
    KNOWN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Enrolment {
    pub fn new(name: String) -> Self {
        known().names.push(name.clone());
        Self(name)
    }
}

impl Drop for Enrolment {
    fn drop(&mut self) {
        let names = &mut known().names;
        names.iter().position(|name| *name == self.0).map(|place| names.swap_remove(place));
    }
}

/// Counts the threads, if `/proc` is there.
pub fn census() -> Option<Census> {
    let known = known();
    // The kernel's count is of one moment, which a listing is not. An adopted thread that is still
    // there afterwards was there at that moment.
    let status = fs::read("/proc/self/status").ok()?;
    let status = String::from_utf8_lossy(&status);
    let field = |name| status.lines().find_map(|it| it.strip_prefix(name)?.trim().parse().ok());
    let (all, tracer): (usize, usize) = (field("Threads:")?, field("TracerPid:")?);
    let adopted = known.adopted.iter().filter(|(id, start)| start_time(id) == Some(*start));
    Some(Census {
        application: all.checked_sub(known.names.len() + adopted.count())?,
        library: known.names.clone(),
        is_traced: tracer != 0,
    })
}

/// Runs `start`, which only calls another library, and counts the threads that it leaves behind as
/// this one's. If the application has other threads, the new ones might be theirs, and do not count.
pub fn adopting<T>(start: impl FnOnce() -> T) -> T {
    let before = census().filter(|census| census.application == 1).and_then(|_| listing());
    let value = start();
    if let Some((before, mut after)) = before.and_then(|before| Some((before, listing()?))) {
        after.retain(|thread| !before.contains(thread) && !is_own(&thread.0));
        known().adopted.extend(after);
    }
    value
}

/// Whether a thread may be one of the library's own, which must not count twice.
fn is_own(id: &str) -> bool {
    fs::read(format!("/proc/self/task/{id}/comm")).map_or(true, |name| name.starts_with(b"flint-"))
}

/// The threads, with their start times.
fn listing() -> Option<Vec<(String, u64)>> {
    let ids = fs::read_dir("/proc/self/task").ok()?.flatten();
    let ids = ids.filter_map(|entry| entry.file_name().into_string().ok());
    Some(ids.filter_map(|id| start_time(&id).map(|start| (id, start))).collect())
}

fn start_time(id: &str) -> Option<u64> {
    let stat = fs::read(format!("/proc/self/task/{id}/stat")).ok()?;
    // The second field is a name in brackets, which may hold anything.
    let rest = stat.rsplit(|&byte| byte == b')').next()?;
    String::from_utf8_lossy(rest).split_ascii_whitespace().nth(19)?.parse().ok()
}
