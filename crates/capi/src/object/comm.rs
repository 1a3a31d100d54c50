//! Communicators, with what only C knows about them.

use std::ops::Deref;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use flint_core::{self as core, Result, Runtime};

use super::{Attributes, Errhandler, Stored, StreamHold, stored};
use crate::abi::Abi;
use crate::calls::tools::Event;

static WORLD: OnceLock<Comm> = OnceLock::new();
static SELF: OnceLock<Comm> = OnceLock::new();

/// A communicator. It dereferences to core's.
pub struct Comm {
    core: core::Comm,
    /// Also held by core, which hands it back with the errors of requests.
    pub face: Arc<CommFace>,
    /// What the application has cached on it.
    pub attributes: Attributes<Self>,
    /// By index, and empty if none is a stream.
    streams: Vec<Option<Arc<StreamHold>>>,
}

/// The part of a communicator that outlives its handle while requests are pending.
#[derive(Default)]
pub struct CommFace {
    handle: AtomicU32,
    /// Empty until one is set, which acts as the initial handler.
    pub errhandler: Mutex<Option<Errhandler>>,
    /// What `MPI_Comm_set_name` was given.
    pub name: Mutex<Vec<u8>>,
}

impl Comm {
    /// Makes `MPI_COMM_WORLD` valid.
    pub fn predefine_world<A: Abi>(runtime: &'static Runtime) {
        WORLD.get_or_init(|| {
            Self::named(core::Comm::world(runtime), A::COMM_WORLD, "MPI_COMM_WORLD")
        });
    }

    /// `MPI_COMM_WORLD`, once it is valid.
    pub fn world() -> Option<&'static Self> {
        WORLD.get()
    }

    /// Makes `MPI_COMM_SELF` valid, which sessions need too.
    pub fn predefine_self<A: Abi>(runtime: &'static Runtime) {
        core::name_communicators_with(|face| {
            let name = face.downcast_ref::<CommFace>()?.name.try_lock().ok()?;
            (!name.is_empty()).then(|| String::from_utf8_lossy(&name).into_owned())
        });
        SELF.get_or_init(|| Self::named(core::Comm::alone(runtime), A::COMM_SELF, "MPI_COMM_SELF"));
    }

    fn named(core: core::Comm, handle: u32, name: &str) -> Self {
        let name = Mutex::new(name.into());
        Self::new(core, CommFace { handle: handle.into(), name, ..CommFace::default() })
    }

    /// Deletes the attributes of `MPI_COMM_SELF`, then those of `MPI_COMM_WORLD`. This is the first
    /// step of `MPI_Finalize`, so the callbacks may still use all of MPI.
    pub fn clear_predefined<A: Abi>() -> Result<()> {
        let mut both = [&SELF, &WORLD].into_iter().flat_map(OnceLock::get);
        both.try_for_each(|comm| comm.attributes.clear::<A>(comm.face.handle()))
    }

    /// `MPI_COMM_SELF`, for requests that belong to no other communicator.
    pub fn alone() -> &'static Self {
        SELF.get().expect("opening MPI has made it")
    }

    /// Wraps a communicator that was made from this one, and so inherits its error handler.
    pub fn child(&self, core: core::Comm) -> Self {
        Self::with_errhandler(core, self.face.errhandler())
    }

    /// Wraps a communicator that has no parent.
    pub fn with_errhandler(core: core::Comm, errhandler: Option<Errhandler>) -> Self {
        Self::new(core, CommFace { errhandler: errhandler.into(), ..CommFace::default() })
    }

    fn new(core: core::Comm, face: CommFace) -> Self {
        let face = Arc::new(face);
        core.set_face(&(face.clone() as core::Face));
        let mut streams = Vec::new();
        if core.streams().any(|stream| stream.is_some()) {
            streams.extend(core.streams().map(|stream| StreamHold::of(stream?)));
        }
        Self { core, face, attributes: Attributes::new(), streams }
    }

    pub(crate) fn tell_tools<A: Abi>(&self, event: Event) {
        event.raise::<A>(|| {
            let remote_size = if self.is_inter() { self.size() } else { 0 };
            let elements =
                [self.face.handle(), self.rank(), self.local_group().size(), remote_size];
            elements.map(u32::cast_signed).into()
        });
    }

    /// The handle of the stream at `index`.
    pub fn stream_handle(&self, index: usize) -> Option<u32> {
        Some(self.streams.get(index)?.as_ref()?.handle)
    }

    /// Who hears of errors that belong to no communicator: `MPI_COMM_SELF`, or `MPI_COMM_WORLD` if
    /// only its handler was set, as programs from before MPI 4.0 do.
    pub fn for_process_errors() -> Option<&'static Self> {
        [&SELF, &WORLD]
            .into_iter()
            .flat_map(OnceLock::get)
            .find(|it| it.face.errhandler().is_some())
    }
}

impl CommFace {
    /// The handle that the communicator has, or had.
    pub fn handle(&self) -> u32 {
        self.handle.load(Relaxed)
    }

    /// The handler, if one was set or inherited.
    pub fn errhandler(&self) -> Option<Errhandler> {
        self.errhandler.lock().unwrap().clone()
    }
}

impl Deref for Comm {
    type Target = core::Comm;

    #[inline(always)]
    fn deref(&self) -> &core::Comm {
        &self.core
    }
}

impl Stored for Comm {
    stored!(Comm, 1);

    #[inline(always)]
    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        if bits == A::COMM_WORLD.into() {
            WORLD.get()
        } else if bits == A::COMM_SELF.into() {
            SELF.get()
        } else {
            None
        }
    }

    fn learn_handle(&self, bits: u32) {
        self.face.handle.store(bits, Relaxed);
    }

    fn announce<A: Abi>(&self) {
        self.tell_tools::<A>(Event::CommunicatorCreated);
    }
}
