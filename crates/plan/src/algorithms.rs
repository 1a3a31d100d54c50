//! The built-in algorithms.

mod buffers;
mod fold;
mod hosts;
mod messages;
mod slots;
mod team;

pub(crate) use fold::halves;
pub(crate) use slots::groups::gains_from_groups;
pub(crate) use team::widths;

use self::hosts::{blocks, reductions, scan};
use self::messages::{bruck, doubling, halving, inter, linear, pairwise, portals, ring, trees};
use self::slots::{domains, flat, shares};
use crate::Collective::*;
use crate::{Algorithm, Association, Call};

/// The most scratch memory that a window takes, but for padding and for units too large to fit.
pub const SCRATCH_BYTES: usize = 1 << 20;
/// How many peers a rank has large transfers with at once.
pub const PEERS_AT_ONCE: u32 = 32;

macro_rules! catalogue {
    (@association) => { Association::Canonical };
    (@association $other:ident) => { Association::$other };
    ($($family:ident { $(
        #[doc = $about:literal]
        $id:ident $name:literal $collectives:tt $($other:ident)?: $suits:path => $emit:path;
    )* })*) => {$(
        pub(crate) static $family: &[&Algorithm] = &[$(&$id),*];
        $(
            #[doc = $about]
            pub static $id: Algorithm = Algorithm {
                name: $name,
                about: $about.trim_ascii(),
                collectives: &$collectives,
                association: catalogue!(@association $($other)?),
                suits: $suits,
                emit: $emit,
            };
        )*
    )*};
}

catalogue! {
    BY_MESSAGES {
        /// Signals at doubling distances.
        BARRIER_DISSEMINATION "dissemination" [Barrier]: any => doubling::barrier;
        /// The whole buffer goes down a binomial tree.
        BCAST_BINOMIAL "binomial" [Bcast]: is_intra => trees::bcast_binomial;
        /// Segments follow each other down a binary tree.
        BCAST_SEGMENTED "segmented" [Bcast]: is_intra => trees::bcast_segmented;
        /// Segments follow each other down a chain.
        BCAST_PIPELINE "pipeline" [Bcast]: is_intra => trees::bcast_pipeline;
        /// Shares go down a binomial tree, and then round a ring.
        BCAST_SCATTER_RING "scatter_ring" [Bcast]: is_intra => ring::bcast;
        /// Each rank sends to the root.
        GATHER_LINEAR "linear" [Gather, Gatherv]: any => linear::gather;
        /// Small blocks go up a binomial tree.
        GATHER_BINOMIAL "binomial" [Gather]: fits_scratch => trees::gather_binomial;
        /// The root sends to each rank.
        SCATTER_LINEAR "linear" [Scatter, Scatterv]: any => linear::scatter;
        /// Small blocks go down a binomial tree.
        SCATTER_BINOMIAL "binomial" [Scatter]: fits_scratch => trees::scatter_binomial;
        /// Each rank sends its block to every other.
        ALLGATHER_PAIRWISE "pairwise" [Allgather, Allgatherv]: any => pairwise::allgather;
        /// Blocks travel round a ring.
        ALLGATHER_RING "ring" [Allgather, Allgatherv]: is_intra => ring::allgather;
        /// Partners at doubling distances swap all that they have.
        ALLGATHER_DOUBLING "doubling" [Allgather]: is_intra => doubling::allgather;
        /// Runs of small blocks go back by doubling distances.
        ALLGATHER_BRUCK "bruck" [Allgather, Allgatherv]: fits_scratch => bruck::allgather;
        /// Each pair of ranks swaps blocks.
        ALLTOALL_PAIRWISE "pairwise" [Alltoall, Alltoallv]: any => pairwise::alltoall;
        /// Small blocks make a hop for each bit of their distance.
        ALLTOALL_BRUCK "bruck" [Alltoall]: fits_scratch_twice => bruck::alltoall;
        /// The whole vector goes up a binomial tree.
        REDUCE_BINOMIAL "binomial" [Reduce]: is_intra => trees::reduce_binomial;
        /// Recursive halving, then a binomial gather.
        REDUCE_RABENSEIFNER "rabenseifner" [Reduce]: is_intra => halving::reduce;
        /// Partners at doubling distances swap and join whole vectors.
        ALLREDUCE_DOUBLING "doubling" [Allreduce]: is_intra => doubling::allreduce;
        /// Recursive halving, then recursive doubling.
        ALLREDUCE_RABENSEIFNER "rabenseifner" [Allreduce]: is_intra => halving::allreduce;
        /// Each rank reduces one share, and sends it to every other.
        ALLREDUCE_PAIRWISE "pairwise" [Allreduce]: is_intra => pairwise::allreduce;
        /// Segments go twice round a ring.
        ALLREDUCE_RING "ring" [Allreduce] Other: is_intra => ring::allreduce;
        /// Each rank gets its block from every other.
        REDUCE_SCATTER_PAIRWISE "pairwise" [ReduceScatter]: is_intra => pairwise::reduce_scatter;
        /// Recursive halving, then a hop to each block's owner.
        REDUCE_SCATTER_HALVING "halving" [ReduceScatter]: is_intra => halving::reduce_scatter;
        /// Partners at doubling distances swap the totals of their blocks.
        SCAN_DOUBLING "doubling" [Scan, Exscan]: is_intra => doubling::scan;
        /// A message along each edge.
        NEIGHBOURS_LINEAR "linear" [NeighborAllgather, NeighborAlltoall]: is_intra => linear::neighbours;
    }
    BETWEEN_GROUPS {
        /// The root sends to the other group's first rank, which broadcasts.
        BCAST_LEADERS "leaders" [Bcast]: is_inter => inter::bcast;
        /// Each group's first rank gathers from the other group, and broadcasts.
        ALLGATHER_LEADERS "leaders" [Allgather]: is_inter => inter::allgather;
        /// A group reduces to its first rank, which sends to the root.
        REDUCE_LEADERS "leaders" [Reduce]: is_inter => inter::reduce;
        /// Each group reduces to its first rank; those swap, and broadcast.
        ALLREDUCE_LEADERS "leaders" [Allreduce]: is_inter => inter::allreduce;
        /// Each group reduces to its first rank; those swap, and scatter.
        REDUCE_SCATTER_LEADERS "leaders" [ReduceScatter]: is_inter => inter::reduce_scatter;
    }
    WITH_HANDSHAKES {
        /// Signals go up and down a binomial tree.
        BARRIER_PORTALS_TREE "portals_tree" [Barrier]: is_intra => portals::barrier;
        /// Segments go down a k-ary tree, with handshakes.
        BCAST_PORTALS_TREE "portals_tree" [Bcast]: is_intra => portals::bcast_tree;
        /// Segments go down a chain, with handshakes.
        BCAST_PORTALS_PIPELINE "portals_pipeline" [Bcast]: is_intra => portals::bcast_pipeline;
        /// Each rank sends to the root, with handshakes.
        GATHER_PORTALS_LINEAR "portals_linear" [Gather, Gatherv]: is_intra => portals::gather_linear;
        /// Small blocks go up a binomial tree, with handshakes.
        GATHER_PORTALS_BINOMIAL "portals_binomial" [Gather]: fits_scratch => portals::gather_binomial;
        /// The root sends to each rank, with handshakes.
        SCATTER_PORTALS_LINEAR "portals_linear" [Scatter, Scatterv]: is_intra => portals::scatter_linear;
        /// Small blocks go down a binomial tree, with handshakes.
        SCATTER_PORTALS_BINOMIAL "portals_binomial" [Scatter]: fits_scratch => portals::scatter_binomial;
        /// The vector goes up a k-ary tree, with handshakes.
        REDUCE_PORTALS_TREE "portals_tree" [Reduce] Other: is_intra => portals::reduce;
        /// The vector goes up and down a k-ary tree, with handshakes.
        ALLREDUCE_PORTALS_TREE "portals_tree" [Allreduce] Other: is_intra => portals::allreduce;
    }
    ON_SLOTS {
        /// Each rank posts, and waits for every other.
        BARRIER_FLAT "flat" [Barrier]: slots::suit => flat::barrier;
        /// All ranks copy from the root's slots.
        BCAST_FLAT "flat" [Bcast]: slots::suit => flat::bcast;
        /// Each rank copies from the slots of every other.
        ALLGATHER_FLAT "flat" [Allgather, Allgatherv]: slots::suit => flat::allgather;
        /// Each rank copies its block from the slots of every other.
        ALLTOALL_FLAT "flat" [Alltoall]: shares::suit => shares::alltoall;
        /// The root reduces from the slots of all others.
        REDUCE_FLAT "flat" [Reduce]: slots::suit => flat::reduce;
        /// Each rank reduces the whole vector from the slots of all others.
        ALLREDUCE_FLAT "flat" [Allreduce]: slots::suit => flat::allreduce;
        /// Each rank reduces from the slots of all lower ranks.
        SCAN_FLAT "flat" [Scan, Exscan]: slots::suit => flat::scan;
        /// Each rank reduces one share from slots, and posts it for the root.
        REDUCE_SHARES "shares" [Reduce]: shares::suit => shares::reduce;
        /// Each rank reduces one share from slots, and posts it for all.
        ALLREDUCE_SHARES "shares" [Allreduce]: shares::suit => shares::allreduce;
        /// Each rank reduces its block from the slots of all others.
        REDUCE_SCATTER_SHARES "shares" [ReduceScatter]: shares::suit => shares::reduce_scatter;
        /// Each rank finds every prefix of one share, and posts them.
        SCAN_SHARES "shares" [Scan, Exscan]: shares::suit => shares::scan;
    }
    BY_DOMAIN {
        /// Groups report to their leaders, which wait for each other.
        BARRIER_BY_DOMAIN "by_domain" [Barrier]: domains::suit => domains::barrier;
        /// Leaders pass the root's slots on to their groups.
        BCAST_BY_DOMAIN "by_domain" [Bcast]: domains::suit => domains::bcast;
        /// Leaders collect small blocks, swap them, and post them all.
        ALLGATHER_BY_DOMAIN "by_domain" [Allgather, Allgatherv]: domains::suit_allgather => domains::allgather;
        /// Leaders sort their groups' small blocks by destination.
        ALLTOALL_BY_DOMAIN "by_domain" [Alltoall]: domains::suit_alltoall => domains::alltoall;
        /// Leaders reduce their groups, and the root reduces the leaders.
        REDUCE_BY_DOMAIN "by_domain" [Reduce]: domains::suit => domains::reduce;
        /// Leaders reduce their groups, then all leaders, and post the result.
        ALLREDUCE_BY_DOMAIN "by_domain" [Allreduce]: domains::suit => domains::allreduce;
        /// An allreduce by domain, of which each rank keeps its block.
        REDUCE_SCATTER_BY_DOMAIN "by_domain" [ReduceScatter]: domains::suit => domains::reduce_scatter;
        /// Each rank reduces the totals of lower groups and the lower ranks of its own.
        SCAN_BY_DOMAIN "by_domain" [Scan, Exscan]: domains::suit => domains::scan;
    }
    BY_HOST {
        /// Ranks report to their host's leader, and leaders signal at doubling distances.
        BARRIER_BY_HOST "by_host" [Barrier]: hosts::suit => blocks::barrier;
        /// Segments go down a tree of leaders, which post them for their hosts.
        BCAST_BY_HOST "by_host" [Bcast]: hosts::suit => blocks::bcast;
        /// Leaders collect small blocks, which go up a binomial tree.
        GATHER_BY_HOST "by_host" [Gather]: blocks::suit_tree => blocks::gather;
        /// Small blocks go down a binomial tree of leaders, which deal them out.
        SCATTER_BY_HOST "by_host" [Scatter]: blocks::suit_tree => blocks::scatter;
        /// Leaders collect blocks, double them as Bruck does, and post them all.
        ALLGATHER_BY_HOST "by_host" [Allgather, Allgatherv]: blocks::suit_allgather => blocks::allgather;
        /// All blocks from one host to another go in one message.
        ALLTOALL_BY_HOST "by_host" [Alltoall]: blocks::suit_alltoall => blocks::alltoall;
        /// Leaders reduce their hosts, and then up a binomial tree.
        REDUCE_BY_HOST "by_host" [Reduce]: reductions::suit => reductions::reduce;
        /// Leaders reduce their hosts, swap at doubling distances, and post the result.
        ALLREDUCE_BY_HOST "by_host" [Allreduce]: reductions::suit => reductions::allreduce;
        /// Leaders reduce their hosts, and send each other its host's blocks.
        REDUCE_SCATTER_BY_HOST "by_host" [ReduceScatter]: reductions::suit_reduce_scatter => reductions::reduce_scatter;
        /// Leaders swap their hosts' totals at doubling distances, and each rank finds its prefix.
        SCAN_BY_HOST "by_host" [Scan, Exscan]: scan::suit => scan::scan;
    }
}

fn any(_: &Call<'_>) -> bool {
    true
}

fn is_inter(call: &Call<'_>) -> bool {
    call.layout.sides.is_some()
}

fn is_intra(call: &Call<'_>) -> bool {
    !is_inter(call)
}

fn fits_scratch(call: &Call<'_>) -> bool {
    is_intra(call) && call.bytes() <= SCRATCH_BYTES / call.layout.size as usize
}

fn fits_scratch_twice(call: &Call<'_>) -> bool {
    is_intra(call) && call.bytes() <= SCRATCH_BYTES / 2 / call.layout.size as usize
}
