//! Communicators: what they are, and how to make more.

mod collectives;
mod messages;
mod recovery;
mod reductions;
#[cfg(feature = "serde")]
mod serialized;
mod topology;
mod vectors;

use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::OnceLock;

use flint_core::{self as core, PeerLeader, Runtime};

pub use self::recovery::Agreement;
pub use self::topology::{Axis, Grid};
use crate::address::checked_rank;
use crate::guard::guarded;
use crate::{Error, ErrorClass, Group, Result, Tag, Tags};

/// A group of processes, and a space of messages among them that no other communicator shares.
///
/// All its ranks make its collective calls, those that make communicators included, in the same
/// order. Dropping it leaves pending calls to finish.
///
/// ```
/// flintmpi::launch(4, |world| {
///     let pair = world.split(world.rank() / 2, 0)?;
///     assert_eq!((pair.rank(), pair.size()), (world.rank() % 2, 2));
///     Ok(())
/// });
/// ```
pub struct Comm<U = Shared> {
    pub(crate) core: core::Comm,
    users: PhantomData<U>,
}

/// Marks a [`Comm`] that any number of threads may use at once.
pub struct Shared(());

/// Marks the [`Comm`] of a [stream](Comm::stream), which one thread uses at a time. It can move to
/// another thread, but not be shared, and has no calls that the library's threads would carry on:
/// no owned requests, and no channels. Communicators that are made from it have no stream.
pub struct Serial(PhantomData<Cell<()>>);

impl Comm {
    /// The communicator of this process alone.
    ///
    /// ```
    /// flintmpi::launch(2, |world| assert_eq!(world.alone().size(), 1));
    /// ```
    pub fn alone(&self) -> &'static Self {
        static ALONE: OnceLock<Comm> = OnceLock::new();
        ALONE.get_or_init(|| Self::new(core::Comm::alone(runtime())))
    }

    /// A communicator of the same processes and topology, whose messages are apart from this one's.
    ///
    /// ```
    /// let world = flintmpi::init()?;
    /// let private = world.duplicate()?;
    /// private.send(&1, 0, 0)?;
    /// assert_eq!(world.try_probe::<i32>(0, 0)?, None);
    /// # Ok::<(), flintmpi::Error>(())
    /// ```
    pub fn duplicate(&self) -> Result<Self> {
        Ok(Self::new(guarded(|| self.core.dup())?))
    }

    /// Like [`duplicate`](Self::duplicate), on a new stream: a serial context that shares no lock,
    /// queue or link with any other communicator. Give one to each thread that communicates.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    ///     let threads = [world.stream()?, world.stream()?].map(|stream| {
    ///         std::thread::spawn(move || stream.all_gather_value(stream.rank()))
    ///     });
    ///     for thread in threads {
    ///         assert_eq!(thread.join().unwrap()?, [0, 1]);
    ///     }
    ///     Ok(())
    /// });
    /// ```
    pub fn stream(&self) -> Result<Comm<Serial>> {
        // A rank that has no stream left still takes part, so that the others do not wait for it.
        let stream = core::Stream::new(runtime());
        let made = guarded(|| self.core.with_stream(stream.as_ref().ok()))?;
        Ok(stream.map(|_| Comm::new(made))?)
    }
}

/// The runtime, for a caller that has been given a communicator.
pub(crate) fn runtime() -> &'static Runtime {
    Runtime::get().expect("`init` has started it")
}

impl<U> Comm<U> {
    pub(crate) fn new(core: core::Comm) -> Self {
        Self { core, users: PhantomData }
    }

    /// This process's number, from 0.
    #[inline]
    pub fn rank(&self) -> usize {
        self.core.rank() as usize
    }

    /// The number of processes, or in an intercommunicator those of this process's group.
    #[inline]
    pub fn size(&self) -> usize {
        self.core.local_group().size() as usize
    }

    /// The processes that [`size`](Self::size) counts.
    pub fn group(&self) -> Group {
        Group(self.core.local_group().clone())
    }

    /// Ends the whole job with this exit status, and has `message` shown once.
    ///
    /// ```should_panic
    /// flintmpi::init().unwrap().abort(2, "the mesh has no cells");
    /// ```
    pub fn abort(&self, status: i32, message: &str) -> ! {
        _ = std::io::Write::flush(&mut std::io::stdout());
        Runtime::abort(status, message)
    }

    /// The communicator of the ranks that pass this `colour`, which is below `u32::MAX`, in the
    /// order of their keys and then of their old ranks.
    pub fn split(&self, colour: usize, key: i32) -> Result<Comm> {
        let checked = u32::try_from(colour).ok().filter(|&colour| colour < u32::MAX);
        // A rank with a bad colour still takes part, so that the others do not wait for it.
        let part = guarded(|| self.core.split(checked, key))?;
        part.map(Comm::new).ok_or_else(|| {
            let message = match checked {
                None => format!("colour is {colour}, but must be below {}", u32::MAX),
                Some(_) => format!("no rank of the remote group passed colour {colour}"),
            };
            Error::new(ErrorClass::Arg, message)
        })
    }

    /// The communicator of the ranks on this host, in their old order.
    ///
    /// ```
    /// flintmpi::launch(2, |world| {
    /// #   let ranks_here = if std::env::var_os("FLINT_PRETEND_HOSTS").is_some() { 1 } else { 2 };
    ///     assert_eq!(world.split_by_host().unwrap().size(), ranks_here);
    /// });
    /// ```
    pub fn split_by_host(&self) -> Result<Comm> {
        self.core.require_intra()?;
        let part = guarded(|| self.core.split_shared(0))?.map(Comm::new);
        part.ok_or_else(|| Error::new(ErrorClass::Other, "this rank's host is not known"))
    }

    /// The communicator of `group`, or `None` for a rank outside it. All ranks call this, with equal
    /// or disjoint groups. [`Group`] has an example.
    pub fn create(&self, group: &Group) -> Result<Option<Comm>> {
        Ok(guarded(|| self.core.create(&group.0))?.map(Comm::new))
    }

    /// Like [`create`](Self::create), but only the members of `group` need call it. Calls that run
    /// at the same time pass different tags.
    pub fn create_among(&self, group: &Group, tag: Tag) -> Result<Option<Comm>> {
        let tag = tag.tag()?;
        Ok(guarded(|| self.core.create_group(&group.0, tag))?.map(Comm::new))
    }

    /// An intercommunicator between this communicator's ranks and another's, which make the same
    /// call. Rank 0 of each finds the other as `remote_leader` in `common`, under `tag`.
    ///
    /// There, sources, destinations and the blocks of collectives count through the remote group.
    ///
    /// ```
    /// use flintmpi::op::Sum;
    ///
    /// flintmpi::launch(3, |world| {
    ///     let is_server = world.rank() == 0;
    ///     let side = world.split(is_server.into(), 0)?;
    ///     let both = side.link(world, if is_server { 1 } else { 0 }, 0)?;
    ///     let remote = both.remote_group().unwrap().size();
    ///     assert_eq!(both.all_reduce_value(1, Sum)?, remote);
    ///     assert_eq!(both.merge(!is_server)?.rank(), world.rank());
    ///     Ok(())
    /// });
    /// ```
    pub fn link(&self, common: &Comm, remote_leader: usize, tag: Tag) -> Result<Comm> {
        let rank = checked_rank("remote_leader", remote_leader, common.core.size())?;
        let leader = PeerLeader { comm: &common.core, rank, tag: tag.tag()? };
        Ok(Comm::new(guarded(|| self.core.link(0, || Ok(leader)))?))
    }

    /// The other group, if this is an intercommunicator.
    pub fn remote_group(&self) -> Option<Group> {
        self.core.is_inter().then(|| Group(self.core.group().clone()))
    }

    /// One communicator of both groups of an intercommunicator. The group that passes `true` is last.
    pub fn merge(&self, is_last: bool) -> Result<Comm> {
        Ok(Comm::new(guarded(|| self.core.merge(is_last))?))
    }
}

impl<U> std::fmt::Debug for Comm<U> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Comm").field("rank", &self.rank()).field("size", &self.size()).finish()
    }
}
