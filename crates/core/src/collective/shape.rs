//! What decides a call's plans, and what ranks compare to notice that their calls differ.
#![forbid(unsafe_code)]

use flint_op::Operation;
use flint_plan::algorithms::{GATHER_LINEAR, SCATTER_LINEAR};
use flint_plan::{Algorithm, Call, Collective, Sizes};
use flint_transport::SIGNATURE_BITS;

use super::{Arguments, Blocks, Reducer, Root};
use crate::{Error, ErrorClass};

/// Calls of one shape have the same plans, if their listed blocks have the same sizes too.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub collective: Collective,
    pub operation: Option<Operation>,
    pub in_place: bool,
    pub root: Root,
    pub unit: usize,
}

/// A shape, with its team and its sizes, in a form that is quick to compare.
#[derive(Clone, Copy)]
pub(super) struct Key {
    kind: u64,
    team: u64,
    input: usize,
    output: usize,
    counts: u64,
    unit: usize,
}

impl Shape {
    #[inline(always)]
    pub fn of(arguments: &Arguments<'_>) -> Self {
        let Arguments { collective, root, in_place, ref reducer, .. } = *arguments;
        let operation = reducer.as_ref().and_then(Reducer::operation);
        Self {
            collective,
            operation,
            in_place,
            root,
            unit: reducer.as_ref().map_or(1, Reducer::unit),
        }
    }
}

impl Key {
    /// That of no call, since teams count from 1.
    pub const NONE: Self = Self { kind: 0, team: 0, input: 0, output: 0, counts: 0, unit: 0 };

    /// `team` is the team's serial number.
    #[inline(always)]
    pub fn of(team: u64, arguments: &Arguments<'_>) -> Self {
        let Shape { collective, operation, in_place, root, unit } = Shape::of(arguments);
        let measure = |blocks: &Blocks<'_>| blocks.measure().unwrap_or((usize::MAX, 0));
        let ((input, inputs), (output, outputs)) =
            (measure(&arguments.input), measure(&arguments.output));
        let root = match root {
            Root::None => 0,
            Root::Here => 1,
            Root::Elsewhere => 2,
            Root::Rank(rank) => 3 + u64::from(rank),
        };
        let operation = operation.map_or(0, |operation| operation as u64 + 1);
        let element =
            arguments.reducer.as_ref().and_then(Reducer::element).map_or(0, |it| it as u64);
        let kind = root << 24
            | element << 16
            | operation << 8
            | u64::from(in_place) << 7
            | collective as u64;
        Self {
            kind,
            team,
            input,
            output,
            counts: u64::from(inputs) << 32 | u64::from(outputs),
            unit,
        }
    }

    /// Spreads the keys that a loop uses over a small cache.
    #[inline(always)]
    pub fn hash(&self) -> u8 {
        let bytes = self.input.wrapping_add(self.output) as u64;
        (mix(bytes ^ self.kind << 20 ^ self.team << 12) >> 56) as u8
    }
}

/// The derived comparison gathers a fresh key into vectors, which takes longer than comparing it.
impl PartialEq for Key {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        let sizes =
            (self.input ^ other.input) | (self.output ^ other.output) | (self.unit ^ other.unit);
        self.kind == other.kind
            && sizes == 0
            && (self.team ^ other.team) | (self.counts ^ other.counts) == 0
    }
}

#[inline(always)]
fn mix(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// What every slot of a call carries: a hash of the call, the root, the operation, the bytes and the
/// algorithm. The slot's counter is its place in the sequence. It is never [`SPOILT`].
pub(super) fn signature(call: &Call<'_>, operation: Option<Operation>, algorithm: &str) -> u32 {
    use Collective::{Alltoallv, Gatherv, NeighborAllgather, NeighborAlltoall, Scatterv};
    let bytes = match (call.collective, call.input, call.output) {
        (Gatherv | Scatterv | Alltoallv | NeighborAllgather | NeighborAlltoall, ..) => 0,
        (_, Sizes::Listed(lens), _) | (_, _, Sizes::Listed(lens)) => {
            lens.iter().fold(0, |hash, &len| mix(hash ^ len as u64).rotate_left(32))
        }
        (Collective::Allgather, _, Sizes::Even(output)) => output as u64,
        (_, Sizes::Even(input), Sizes::Even(output)) => input.max(output) as u64,
    };
    let operation = operation.map_or(0, |operation| operation as u64 + 1);
    let what = u64::from(call.root.unwrap_or(0)) << 16 | operation << 8 | call.collective as u64;
    let name = algorithm.bytes().fold(0, |hash: u64, byte| hash.rotate_left(7) ^ u64::from(byte));
    (mix(mix(bytes).rotate_left(32) ^ what ^ mix(name)) >> (64 - SIGNATURE_BITS)).max(1) as u32
}

/// The signature of a slot whose writer's call has failed.
pub(super) const SPOILT: u32 = 0;

/// Whether the blocks of several ranks share a message, where a short one would shift the others.
pub(super) fn joins_blocks(collective: Collective, algorithm: &Algorithm) -> bool {
    match collective {
        Collective::Gather => !std::ptr::eq(algorithm, &GATHER_LINEAR),
        Collective::Scatter => !std::ptr::eq(algorithm, &SCATTER_LINEAR),
        _ => false,
    }
}

/// The sizes of what a rank sends itself and of the room for it, if it does not fit.
pub(super) fn own_excess(call: &Call<'_>) -> Option<(usize, usize)> {
    use Collective::*;
    let (rank, is_root) = (call.layout.rank, call.root == Some(call.layout.rank));
    let (from, to) = match call.collective {
        _ if call.in_place || call.layout.sides.is_some() => return None,
        Gather | Gatherv if is_root => (0, rank),
        Scatter | Scatterv if is_root => (rank, 0),
        Allgather | Allgatherv => (0, rank),
        Alltoall | Alltoallv => (rank, rank),
        _ => return None,
    };
    Some((call.input.of(from), call.output.of(to))).filter(|(sent, room)| sent > room)
}

/// The error for data of another size than its receiver expects.
#[cold]
pub(super) fn wrong_size((sender, sent): (u32, usize), (rank, room): (u32, usize)) -> Error {
    let class = if sent > room { ErrorClass::Truncate } else { ErrorClass::Count };
    Error::new(class, format!("rank {sender} sent {sent} bytes where rank {rank} expects {room}"))
}
