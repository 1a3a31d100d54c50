//! Collectives in one hop: what a rank publishes, and what it makes of what the others have published.
#![forbid(unsafe_code)]

use std::ops::Range;

use flint_plan::{Collective, Neighbours};

use super::draft::Part;
use crate::Buffer;

/// One of a call's buffers: a block each, or one with `count` even blocks.
pub(super) struct Side {
    pub buffers: Vec<Buffer>,
    pub count: Option<u32>,
}

/// One rank's arguments, on an intracommunicator.
pub(super) struct Call<'a> {
    pub collective: Collective,
    pub rank: u32,
    pub size: u32,
    pub root: u32,
    pub in_place: bool,
    pub input: &'a Side,
    pub output: &'a Side,
    pub neighbours: Option<Neighbours>,
}

/// It has no part without bytes. Several parts between two ranks pair up in order.
pub(super) struct Recipe<'a> {
    /// Each is for one rank, or for any.
    pub gives: Vec<(Option<u32>, Part<'a>)>,
    /// Each is from one rank.
    pub takes: Vec<(u32, Part<'a>)>,
    /// The reduction of a part from each of these ranks.
    pub fold: Option<(Range<u32>, Part<'a>)>,
}

impl Side {
    fn block(&self, index: u32) -> Option<Part<'_>> {
        let index = index as usize;
        let part = match self.count {
            None => Part::whole(self.buffers.get(index)?),
            Some(count) => {
                let len = self.buffers[0].bytes().checked_div(count as usize)?;
                Part(&self.buffers[0], index * len..(index + 1) * len)
            }
        };
        Some(part).filter(|part| part.len() > 0 && part.1.end <= part.0.bytes())
    }
}

impl<'a> Call<'a> {
    pub fn recipe(&self) -> Option<Recipe<'a>> {
        use Collective::*;
        let Self { collective, rank, size, root, in_place, input, output, .. } = *self;
        let (mut gives, mut takes) = (Vec::new(), Vec::new());
        let mut give = |to, part: Option<Part<'a>>| gives.extend(part.map(|part| (to, part)));
        let mut take = |from, block| takes.extend(output.block(block).map(|part| (from, part)));
        let (is_root, operands) = (rank == root, if in_place { output } else { input });
        // In place, a rank's own block is where it belongs.
        let peers = (0..size).filter(|&peer| !in_place || peer != rank);
        let mut folded = 0..0;
        match collective {
            Barrier => {}
            Bcast if is_root => give(None, output.block(0)),
            Bcast => take(root, 0),
            Gather | Gatherv => {
                give(Some(root), input.block(0).filter(|_| !in_place));
                peers.filter(|_| is_root).for_each(|peer| take(peer, peer));
            }
            Scatter | Scatterv => {
                peers.filter(|_| is_root).for_each(|peer| give(Some(peer), input.block(peer)));
                (!in_place).then(|| take(root, 0));
            }
            Allgather | Allgatherv => {
                give(None, operands.block(if in_place { rank } else { 0 }));
                peers.for_each(|peer| take(peer, peer));
            }
            Alltoall | Alltoallv => peers.for_each(|peer| {
                give(Some(peer), operands.block(peer));
                take(peer, peer);
            }),
            Reduce | Allreduce | Scan | Exscan => {
                give(None, operands.block(0));
                folded.end = match collective {
                    Reduce if !is_root => 0,
                    Scan => rank + 1,
                    Exscan => rank,
                    _ => size,
                };
            }
            ReduceScatter => {
                (0..size).for_each(|peer| give(Some(peer), input.block(peer)));
                folded.end = size;
            }
            NeighborAllgather | NeighborAlltoall => {
                let Neighbours { sources, destinations, is_cartesian } =
                    self.neighbours.as_ref()?;
                for (edge, to) in (0..).zip(destinations).filter(|(_, to)| to.is_some()) {
                    give(*to, input.block(if collective == NeighborAllgather { 0 } else { edge }));
                }
                // Where both neighbours are one rank, its blocks 0 and 1 belong in blocks 1 and 0.
                for block in (0..sources.len()).map(|edge| edge ^ usize::from(*is_cartesian)) {
                    sources[block].into_iter().for_each(|from| take(from, block as u32));
                }
            }
        }
        let fold = output.block(0).filter(|_| !folded.is_empty()).map(|out| (folded, out));
        Some(Recipe { gives, takes, fold })
    }
}
