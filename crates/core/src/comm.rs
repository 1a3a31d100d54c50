//! Communicators.

mod create;
mod family;
mod hints;
mod idup;
mod inter;
mod multiplex;
mod name;
mod party;
mod recovery;
mod streams;
mod summit;

use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, OnceLock};

pub use flint_plan::Sides;

use self::family::Hold;
pub(crate) use self::family::LANES as FAMILY_LANES;
use self::hints::Hints;
pub(crate) use self::idup::Naming;
pub use self::idup::PendingName;
pub(crate) use self::inter::Peer;
pub use self::inter::PeerLeader;
pub use self::multiplex::StreamIndices;
pub(crate) use self::name::label;
use self::name::{Name, Supply};
use self::party::Party;
pub use self::recovery::Agreed;
use self::streams::Streams;
use crate::collective::Membership;
use crate::{Context, ContextId, Face, Group, Likeness, Result, Runtime, Topology};

/// A communicator. It dereferences to the [`Context`] of the application's own messages, whose
/// group, and so whose size, is the remote one if this is an intercommunicator.
///
/// Dropping it leaves pending operations to finish.
pub struct Comm {
    open: Context,
    hidden: Context,
    pub(crate) membership: Membership,
    inter: Option<Arc<Inter>>,
    topology: Option<Arc<Topology>>,
    streams: Streams,
    deputy: OnceLock<Arc<Comm>>,
    supply: Mutex<Supply>,
    hints: Mutex<Hints>,
    /// How many have begun here.
    agreements: AtomicU64,
    /// Present if some members are of another job.
    hold: Option<Hold>,
}

struct Inter {
    local: Group,
    sides: Sides,
}

impl Comm {
    /// A communicator of `group`, in which this process has `rank`. All members pass the same name.
    /// Nothing is sent, and messages from members that got here earlier are kept.
    fn intra(runtime: &'static Runtime, name: Name, group: Group, rank: u32) -> Self {
        Self::new(runtime, name, (group.clone(), rank), (group, rank))
    }

    fn new(runtime: &'static Runtime, name: Name, open: (Group, u32), all: (Group, u32)) -> Self {
        let lane = runtime.lane(name.lane);
        let hidden = Context::new(name.id.hidden(), all.0, all.1, lane);
        let open = Context::new(name.id, open.0, open.1, lane);
        Self::of_contexts(name, open, hidden)
    }

    /// A communicator with this one's sides and topology.
    fn kin(&self, name: Name, open: Context, hidden: Context) -> Self {
        let (inter, topology) = (self.inter.clone(), self.topology.clone());
        Self { inter, topology, ..Self::of_contexts(name, open, hidden) }
    }

    fn of_contexts(name: Name, open: Context, hidden: Context) -> Self {
        let family =
            name.family.as_ref().filter(|_| open.lane.runtime.has_strangers(hidden.group()));
        Self {
            hold: family.map(|family| family.hold()),
            open,
            hidden,
            streams: Streams::None,
            deputy: OnceLock::new(),
            membership: Membership::default(),
            inter: None,
            topology: None,
            supply: Supply::of(name).into(),
            hints: Mutex::default(),
            agreements: 0.into(),
        }
    }

    /// `MPI_COMM_WORLD`. Make it once, on all ranks.
    pub fn world(runtime: &'static Runtime) -> Self {
        let everyone = Group::consecutive(0, runtime.job_size());
        let world =
            Self::intra(runtime, Name::predefined(ContextId::WORLD), everyone, runtime.process());
        world.agree_on_offload();
        world
    }

    /// `MPI_COMM_SELF`. Make it once.
    pub fn alone(runtime: &'static Runtime) -> Self {
        let group = Group::consecutive(runtime.process(), 1);
        Self::intra(runtime, Name::predefined(ContextId::SELF), group, 0)
    }

    /// This communicator with a topology, which its duplicates inherit. It must have had no
    /// collective yet, since the first one fixes the neighbours.
    pub fn with_topology(mut self, topology: Topology) -> Self {
        assert!(!self.membership.has_team());
        self.topology = Some(topology.into());
        self
    }

    /// The topology, if there is one.
    pub fn topology(&self) -> Option<&Topology> {
        self.topology.as_deref()
    }

    /// Whether this is an intercommunicator.
    #[inline(always)]
    pub fn is_inter(&self) -> bool {
        self.inter.is_some()
    }

    /// For an intercommunicator, where its groups lie in the hidden context.
    pub fn sides(&self) -> Option<Sides> {
        self.inter.as_ref().map(|inter| inter.sides.clone())
    }

    /// The group that this process belongs to.
    #[inline]
    pub fn local_group(&self) -> &Group {
        self.inter.as_ref().map_or(self.group(), |inter| &inter.local)
    }

    /// The context for the messages of collectives, which the application's receives cannot match.
    /// That of an intercommunicator holds one group and then the other, alike on both sides.
    #[inline]
    pub fn hidden(&self) -> &Context {
        &self.hidden
    }

    /// Sets the [`face`](Context::face) of all its contexts, unless they have one.
    pub fn set_face(&self, face: &Face) {
        for origin in self.origins().chain([&*self.hidden.origin]) {
            origin.face.get_or_init(|| face.clone());
        }
    }

    /// How this communicator relates to `other`.
    pub fn compare(&self, other: &Self) -> Likeness {
        if std::ptr::eq(self, other) {
            return Likeness::Identical;
        }
        match (self.is_inter(), other.is_inter()) {
            (false, false) => self.group().compare(other.group()),
            (true, true) => {
                let local = self.local_group().compare(other.local_group());
                local.max(self.group().compare(other.group()))
            }
            _ => Likeness::Unequal,
        }
    }

    /// Returns once this process has no operation under way here, freed requests included.
    fn finish_operations(&self) -> Result<()> {
        self.deputy.get().and(self.stream(0)).map_or(Ok(()), |stream| stream.queue().wait())?;
        for origin in self.origins() {
            let mut under_way = origin.lane.lock().under_way_in(origin);
            origin.lane.look_or_wait(|state| {
                while under_way.pop_if(|&mut slot| !state.is_under_way_in(slot, origin)).is_some() {
                }
                under_way.is_empty().then_some(())
            });
        }
        Ok(())
    }

    fn runtime(&self) -> &'static Runtime {
        self.lane.runtime
    }
}

impl Deref for Comm {
    type Target = Context;

    #[inline(always)]
    fn deref(&self) -> &Context {
        &self.open
    }
}
