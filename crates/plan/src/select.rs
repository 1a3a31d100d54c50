//! The algorithms, and the table that chooses among them.

use crate::builder::Builder;
use crate::{Plan, Role, movement, reduction};

/// A collective operation. The `v` forms differ only in their blocks, so they share plans.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Collective {
    Barrier,
    Bcast,
    Gather,
    Scatter,
    Allgather,
    Alltoall,
    Reduce,
    Allreduce,
    ReduceScatter,
}

macro_rules! algorithms {
    ($($(#[$doc:meta])* $variant:ident: $collective:ident = $emit:path;)*) => {
        /// One way to perform a collective.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Algorithm {
            $($(#[$doc])* $variant,)*
        }

        impl Algorithm {
            /// Every algorithm.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// What the algorithm performs.
            pub const fn collective(self) -> Collective {
                match self { $(Self::$variant => Collective::$collective,)* }
            }

            /// The steps of one rank.
            pub fn plan(self, role: Role) -> Plan {
                let mut builder = Builder::default();
                match self { $(Self::$variant => $emit(&mut builder, role),)* }
                builder.finish()
            }
        }
    };
}

algorithms! {
    /// Signals at doubling distances.
    BarrierDissemination: Barrier = movement::barrier_dissemination;
    /// The whole buffer goes down a tree.
    BcastBinomial: Bcast = movement::bcast_binomial;
    /// A scatter, then a ring.
    BcastScatterRing: Bcast = movement::bcast_scatter_ring;
    /// Each rank sends to the root.
    GatherLinear: Gather = movement::gather_linear;
    /// The root sends to each rank.
    ScatterLinear: Scatter = movement::scatter_linear;
    /// Blocks travel round a ring.
    AllgatherRing: Allgather = movement::allgather_ring;
    /// Each pair of ranks swaps blocks.
    AlltoallPairwise: Alltoall = movement::alltoall_pairwise;
    /// The whole vector goes up a tree.
    ReduceBinomial: Reduce = reduction::reduce_binomial;
    /// Each rank reduces one share and sends it to the root.
    ReduceByShares: Reduce = reduction::reduce_by_shares;
    /// Recursive doubling of the whole vector.
    AllreduceDoubling: Allreduce = reduction::allreduce_doubling;
    /// Each rank reduces one share, and the shares travel round a ring.
    AllreduceByShares: Allreduce = reduction::allreduce_by_shares;
    /// Each rank gets its block from every other.
    ReduceScatterPairwise: ReduceScatter = reduction::reduce_scatter_pairwise;
}

/// Splitting data into shares costs a message per rank, so each share must be this large.
const MIN_SHARE: usize = 32 << 10;
/// The most that one step reduces, so that its operands stay in cache.
const MAX_SHARE: usize = 256 << 10;
/// The most that a window of shares covers, however many ranks there are.
const MAX_WINDOW: usize = 16 << 20;

impl Algorithm {
    /// The algorithm for `size` ranks. `bytes` is the whole buffer of a broadcast or the whole
    /// vector of a reduce or allreduce; the other collectives ignore it.
    #[inline]
    pub fn select(collective: Collective, size: u32, bytes: usize) -> Self {
        let large = size > 1 && bytes >= MIN_SHARE * size as usize;
        match collective {
            Collective::Barrier => Self::BarrierDissemination,
            Collective::Bcast if large && size > 4 => Self::BcastScatterRing,
            Collective::Bcast => Self::BcastBinomial,
            Collective::Gather => Self::GatherLinear,
            Collective::Scatter => Self::ScatterLinear,
            Collective::Allgather => Self::AllgatherRing,
            Collective::Alltoall => Self::AlltoallPairwise,
            Collective::Reduce if large => Self::ReduceByShares,
            Collective::Reduce => Self::ReduceBinomial,
            Collective::Allreduce if large => Self::AllreduceByShares,
            Collective::Allreduce => Self::AllreduceDoubling,
            Collective::ReduceScatter => Self::ReduceScatterPairwise,
        }
    }

    /// The most bytes for one run of the plan: of each block in a reduce-scatter, and otherwise of
    /// the whole buffer. `None` if the plan takes the caller's buffers as they are.
    #[inline]
    pub fn window(self, size: u32) -> Option<usize> {
        match self {
            Self::ReduceBinomial | Self::AllreduceDoubling | Self::ReduceScatterPairwise => {
                Some(MAX_SHARE)
            }
            Self::BcastScatterRing | Self::ReduceByShares | Self::AllreduceByShares => {
                Some(MAX_WINDOW.min(MAX_SHARE * size as usize))
            }
            _ => None,
        }
    }
}
