//! Communicators.
#![forbid(unsafe_code)]

use std::ops::Deref;
use std::sync::Arc;

use crate::collective::Pace;
use crate::lane::Lane;
use crate::{Context, ContextId, Group, Runtime, Topology};

/// A communicator. It dereferences to the [`Context`] of the application's own messages.
///
/// Dropping it leaves pending operations to finish.
pub struct Comm {
    open: Context,
    hidden: Context,
    pub(crate) pace: Pace,
    pub(crate) topology: Option<Arc<Topology>>,
}

impl Comm {
    /// A communicator of `group`, in which this process has `rank`.
    ///
    /// All members pass the same id, which one of them got from [`Runtime::fresh_context_id`].
    /// Nothing is sent, and messages from members that got here earlier are kept.
    pub fn new(runtime: &'static Runtime, id: ContextId, group: Group, rank: u32) -> Self {
        let lane: &Lane = runtime.lane(id.lane());
        let context = |id| Context::new(id, group.clone(), rank, lane);
        Self {
            open: context(id),
            hidden: context(id.hidden()),
            pace: Pace::default(),
            topology: None,
        }
    }

    /// `MPI_COMM_WORLD`. Make it once.
    pub fn world(runtime: &'static Runtime) -> Self {
        let everyone = Group::consecutive(0, runtime.arena.ranks());
        Self::new(runtime, ContextId::WORLD, everyone, runtime.process())
    }

    /// `MPI_COMM_SELF`. Make it once.
    pub fn alone(runtime: &'static Runtime) -> Self {
        Self::new(runtime, ContextId::SELF, Group::consecutive(runtime.process(), 1), 0)
    }

    /// This communicator with a topology, which its duplicates inherit.
    pub fn with_topology(mut self, topology: Topology) -> Self {
        self.topology = Some(topology.into());
        self
    }

    /// The topology, if there is one.
    pub fn topology(&self) -> Option<&Topology> {
        self.topology.as_deref()
    }

    /// Whether this is an intercommunicator.
    pub fn is_inter(&self) -> bool {
        false
    }

    /// The context for the messages of collectives, which the application's receives cannot match.
    #[inline]
    pub fn hidden(&self) -> &Context {
        &self.hidden
    }
}

impl Deref for Comm {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        &self.open
    }
}
