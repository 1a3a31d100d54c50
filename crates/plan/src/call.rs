//! What an algorithm knows of a call, and of its communicator.

use std::ops::Range;

use crate::{Area, Hosts, Span};

macro_rules! collectives {
    ($($variant:ident $name:literal)*) => {
        /// A collective operation. `Alltoallv` and the neighbourhood ones stand for their other
        /// forms too, which differ only in their [`Sizes`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Collective { $($variant,)* }

        impl Collective {
            /// Every collective, indexed by `self as usize`.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The name in settings and reports.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

collectives! {
    Barrier "barrier"
    Bcast "bcast"
    Gather "gather"
    Gatherv "gatherv"
    Scatter "scatter"
    Scatterv "scatterv"
    Allgather "allgather"
    Allgatherv "allgatherv"
    Alltoall "alltoall"
    Alltoallv "alltoallv"
    Reduce "reduce"
    Allreduce "allreduce"
    ReduceScatter "reduce_scatter"
    Scan "scan"
    Exscan "exscan"
    NeighborAllgather "neighbor_allgather"
    NeighborAlltoall "neighbor_alltoall"
}

/// What stays the same over all calls on a communicator.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// This rank. The ranks of an intercommunicator count through both its groups.
    pub rank: u32,
    /// The number of ranks.
    pub size: u32,
    /// The groups of an intercommunicator.
    pub sides: Option<Sides>,
    /// The neighbours in a topology.
    pub neighbours: Option<Neighbours>,
    /// Whether all ranks can share memory.
    pub is_on_one_host: bool,
    /// Each rank, but rank 0, that has another last-level cache than the rank before it.
    pub domain_starts: Vec<u32>,
    /// Where the ranks are, if they are on several hosts and some of them share one.
    pub hosts: Option<Hosts>,
}

impl Layout {
    /// The ranks whose slots this one can read, and itself, unless those are all ranks.
    pub fn host(&self) -> Option<&[u32]> {
        self.hosts.as_ref().map(|hosts| hosts.members(hosts.of(self.rank)..hosts.of(self.rank) + 1))
    }

    /// The place of a rank among those of its host.
    pub fn seat_of(&self, rank: u32) -> u32 {
        self.hosts.as_ref().map_or(rank, |hosts| hosts.place_of(rank))
    }
}

/// The two groups of an intercommunicator. One follows the other.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Sides {
    pub local: Range<u32>,
    pub remote: Range<u32>,
}

/// The edges of one rank, in the order of their blocks. `None` is `MPI_PROC_NULL`.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Neighbours {
    pub sources: Vec<Option<u32>>,
    pub destinations: Vec<Option<u32>>,
    /// Whether block `s` lands in block `s ^ 1`. Otherwise repeated edges match in order.
    pub is_cartesian: bool,
}

/// The packed sizes of a buffer's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sizes<'a> {
    /// One block, or blocks that follow each other, of this size. 0 for a buffer that is not used.
    Even(usize),
    /// Blocks that may lie anywhere.
    Listed(&'a [usize]),
}

impl Sizes<'_> {
    /// The size of one block.
    pub fn of(self, block: u32) -> usize {
        match self {
            Self::Even(len) => len,
            Self::Listed(lens) => lens[block as usize],
        }
    }

    /// The size of the first `count` blocks together.
    pub fn total(self, count: u32) -> usize {
        match self {
            Self::Even(len) => len * count as usize,
            Self::Listed(lens) => lens[..count as usize].iter().sum(),
        }
    }

    /// The size of the largest block.
    pub fn longest(self) -> usize {
        match self {
            Self::Even(len) => len,
            Self::Listed(lens) => lens.iter().copied().max().unwrap_or(0),
        }
    }

    fn span(self, area: fn(u32) -> Area, block: u32) -> Span {
        let len = self.of(block);
        match self {
            Self::Even(_) => Span { area: area(0), offset: block as usize * len, len },
            Self::Listed(_) => Span { area: area(block), offset: 0, len },
        }
    }
}

/// One rank's part in a call. Blocks count through the remote group of an intercommunicator.
///
/// | collective | `input` | `output` |
/// | --- | --- | --- |
/// | broadcast | not used | one block |
/// | gathers | one block | a block for each rank or source, where they arrive |
/// | scatters | at the root, a block for each rank | one block |
/// | all-to-alls | a block for each rank or destination | a block for each rank or source |
/// | reduce-scatter | a block for each local rank | one block |
/// | other reductions | one block | one block, where there is a result |
///
/// In place, the buffer that MPI leaves out is not used. Only in a reduce-scatter does `input` still
/// name the operands, which the output then overlaps from the start of their first block.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    /// The operation.
    pub collective: Collective,
    /// The communicator.
    pub layout: &'a Layout,
    /// The root, or 0 if there is none. The other ranks of the root's group in an intercommunicator
    /// do not know it; they have `None`, and no steps.
    pub root: Option<u32>,
    /// Whether this rank passed `MPI_IN_PLACE`.
    pub in_place: bool,
    /// The send buffer.
    pub input: Sizes<'a>,
    /// The receive buffer.
    pub output: Sizes<'a>,
    /// The bytes that a reduction cannot split, and 1 for other calls. It may exceed any window.
    pub unit: usize,
    /// Whether slots may be used. It is the same on all ranks of a host.
    pub has_slots: bool,
}

impl Call<'_> {
    /// A block of the send buffer.
    pub fn input(&self, block: u32) -> Span {
        self.input.span(Area::Input, block)
    }

    /// A block of the receive buffer.
    pub fn output(&self, block: u32) -> Span {
        self.output.span(Area::Output, block)
    }

    /// The size that a choice may depend on, since all ranks with steps know it: that of one block,
    /// or the mean of listed ones. It is 0 where they share none.
    pub fn bytes(&self) -> usize {
        use Collective::*;
        let (is_root, size) = (self.root == Some(self.layout.rank), self.layout.size);
        let mean = |sizes: Sizes<'_>| sizes.total(size).div_ceil(size as usize);
        match self.collective {
            Bcast => self.output.of(0),
            Gather | Reduce if is_root => self.output.of(0),
            Scatter if !is_root => self.output.of(0),
            Gather | Scatter | Reduce => self.input.of(0),
            Allreduce | Scan | Exscan => self.operand().len,
            _ if self.layout.sides.is_some() => 0,
            Allgather | Allgatherv | Alltoall => mean(self.output),
            ReduceScatter => mean(self.input),
            Barrier | Gatherv | Scatterv | Alltoallv | NeighborAllgather | NeighborAlltoall => 0,
        }
    }

    /// This rank's operand in a reduction other than a reduce-scatter.
    pub fn operand(&self) -> Span {
        if self.in_place { self.output(0) } else { self.input(0) }
    }
}
