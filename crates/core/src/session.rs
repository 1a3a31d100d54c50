//! Sessions: independent users of one runtime.
//!
//! A [`Group`] knows the session that it came from, and so does every communicator of that group.
#![forbid(unsafe_code)]

use std::fmt;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, LazyLock, OnceLock};

use crate::settings::MEMORY_ALLOC_KINDS;
use crate::{Face, Group, Info, Result, Runtime, SendBuffer, ThreadLevel};

const THREAD_LEVEL: &str = "thread_level";
pub(crate) const MEMORY_KINDS: &str = "mpi_memory_alloc_kinds";
const USUAL_KINDS: &str = "mpi,system";

/// A session. Clones are the same session.
#[derive(Clone)]
pub struct Session(Arc<Shared>);

struct Shared {
    runtime: &'static Runtime,
    level: ThreadLevel,
    memory_kinds: String,
    send_buffer: SendBuffer,
    unfinished: AtomicUsize,
    face: OnceLock<Face>,
}

/// Keeps [`Session::finalize`] waiting for an operation that nobody else will wait for.
pub(crate) struct Unfinished(Session);

impl Session {
    /// Opens a session, which waits for no other process. The default thread level is the highest.
    pub fn open(hints: &Info) -> Result<Self> {
        let level =
            hints.get(THREAD_LEVEL).map_or(Ok(ThreadLevel::Multiple), ThreadLevel::named)?;
        Ok(Self(Arc::new(Shared {
            runtime: Runtime::open(level)?,
            level,
            memory_kinds: hints
                .text(MEMORY_KINDS)
                .map_or_else(|| memory_kinds(None).into(), supported_kinds),
            send_buffer: SendBuffer::default(),
            unfinished: AtomicUsize::new(0),
            face: OnceLock::new(),
        })))
    }

    /// Waits for the session's buffered sends and freed requests, and ends it. Call it once.
    pub fn finalize(&self) -> Result<()> {
        let Shared { runtime, unfinished, .. } = &*self.0;
        // Pairs with the release in `Unfinished::drop`.
        runtime.wait_until(|| (unfinished.load(Acquire) == 0).then_some(()));
        runtime.close()
    }

    /// The hints in force.
    pub fn info(&self) -> Info {
        Info::default()
            .with(THREAD_LEVEL, self.0.level.name())
            .with(MEMORY_KINDS, &self.0.memory_kinds)
    }

    /// The names of the process sets, each with its members.
    pub fn process_sets(&self) -> Vec<(String, Group)> {
        let runtime = self.0.runtime;
        let mut sets = vec![
            ("mpi://WORLD".into(), Group::consecutive(0, runtime.job_size())),
            ("mpi://SELF".into(), Group::consecutive(runtime.process(), 1)),
        ];
        sets.extend(runtime.programs.iter().enumerate().map(|(number, ranks)| {
            (format!("flint://APP/{number}"), Group::consecutive(ranks.start, ranks.len() as u32))
        }));
        sets
    }

    /// A group of this session with the members of a process set. Case does not matter in `name`.
    pub fn group_of(&self, name: &[u8]) -> Option<Group> {
        let mut sets = self.process_sets().into_iter();
        let (_, group) = sets.find(|set| set.0.as_bytes().eq_ignore_ascii_case(name))?;
        Some(group.in_session(Some(self)))
    }

    /// The buffer for buffered sends that takes precedence over the process's.
    pub fn send_buffer(&self) -> &SendBuffer {
        &self.0.send_buffer
    }

    /// The place for a face's own data.
    pub fn face(&self) -> &OnceLock<Face> {
        &self.0.face
    }

    pub(crate) fn note_unfinished(&self) -> Unfinished {
        self.0.unfinished.fetch_add(1, Relaxed);
        Unfinished(self.clone())
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let Shared { runtime, unfinished, .. } = &*self.0.0;
        if unfinished.fetch_sub(1, Release) == 1 {
            runtime.doorbell().ring();
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Session").field("level", &self.0.level).finish_non_exhaustive()
    }
}

/// The kinds of memory that a session, or else the world model, was promised.
pub(crate) fn memory_kinds(session: Option<&Session>) -> &str {
    static AT_LAUNCH: LazyLock<String> =
        LazyLock::new(|| supported_kinds(&MEMORY_ALLOC_KINDS.value()));
    session.map_or_else(|| &*AT_LAUNCH, |session| &session.0.memory_kinds)
}

/// The kinds of memory that always work, then those of `wanted` that do, as they were spelled.
fn supported_kinds(wanted: &str) -> String {
    let mut kinds: Vec<_> = USUAL_KINDS.split(',').collect();
    for kind in wanted.split(',').map(str::trim) {
        if is_supported_kind(kind) && !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    kinds.join(",")
}

/// Whether buffers may be of a kind, with its restrictors.
pub(crate) fn is_supported_kind(kind: &str) -> bool {
    let mut parts = kind.split(':');
    match parts.next() {
        Some("system") => parts.next().is_none(),
        Some("mpi") => {
            parts.all(|it| ["alloc_mem", "win_allocate", "win_allocate_shared"].contains(&it))
        }
        Some("cuda") => {
            parts.all(|it| ["host", "device", "managed"].contains(&it)) && crate::supports_cuda()
        }
        _ => false,
    }
}
