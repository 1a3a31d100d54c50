//! One call on all ranks: its buffers, and the results that MPI defines.

use std::ops::Range;
use std::rc::Rc;

use fastrand::Rng;
use flint_plan::Collective::{self, *};
use flint_plan::{Area, Call, Layout, Sizes, Span};

use crate::Fault;
use crate::layouts::Layouts;
use crate::memory::{Memory, Run};

/// Each rank has one address space, with its input at 0. A reduction in place has its output there.
const OUTPUT: usize = 1 << 50;
const SCRATCH: usize = 1 << 51;

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    pub collective: Collective,
    pub root: u32,
    pub in_place: bool,
    /// The size of a block, or the most where they differ, in units.
    pub count: usize,
    pub unit: usize,
    /// Whether the blocks of a reduce-scatter differ.
    pub is_listed: bool,
    /// By how much a gather, scatter or allgather sends less than the receiver says.
    pub slack: usize,
    /// A bit for each host, modulo 64, that has no room for slots.
    pub full_hosts: u64,
    pub seed: u64,
}

impl Spec {
    pub fn plain(collective: Collective, count: usize) -> Self {
        let (root, in_place, unit, is_listed, slack, seed) = (0, false, 1, false, 0, 0);
        Self { collective, root, in_place, count, unit, is_listed, slack, full_hosts: 0, seed }
    }

    /// The size of the block that `key` stands for, where they differ.
    fn uneven(self, key: (u32, u32)) -> usize {
        let mut random = Rng::with_seed(self.seed ^ (u64::from(key.0) << 32 | u64::from(key.1)));
        [0, self.count, random.usize(..=self.count)][random.usize(..3)] * self.unit
    }
}

pub fn reduces(collective: Collective) -> bool {
    matches!(collective, Reduce | Allreduce | ReduceScatter | Scan | Exscan)
}

#[derive(Default)]
struct Buffer {
    is_listed: bool,
    lens: Vec<usize>,
    starts: Vec<usize>,
    total: usize,
}

impl Buffer {
    fn new(is_listed: bool, lens: impl Iterator<Item = usize>) -> Rc<Self> {
        let (lens, mut total): (Vec<_>, _) = (lens.collect(), 0);
        let starts = lens.iter().map(|len| (total, total += len).0).collect();
        Rc::new(Self { is_listed, lens, starts, total })
    }

    fn one(len: usize) -> Rc<Self> {
        Self::new(false, [len].into_iter())
    }

    fn sizes(&self) -> Sizes<'_> {
        match self.is_listed {
            true => Sizes::Listed(&self.lens),
            false => Sizes::Even(self.lens.first().copied().unwrap_or(0)),
        }
    }

    fn area(&self, base: usize, block: usize) -> Range<usize> {
        match self.is_listed {
            true => base + self.starts[block]..base + self.starts[block] + self.lens[block],
            false => base..base + if block == 0 { self.total } else { 0 },
        }
    }
}

struct Part {
    root: Option<u32>,
    in_place: bool,
    input: Rc<Buffer>,
    output: Rc<Buffer>,
}

pub struct Case {
    pub spec: Spec,
    pub layouts: Layouts,
    parts: Vec<Part>,
}

fn local(layout: &Layout) -> Range<u32> {
    layout.sides.as_ref().map_or(0..layout.size, |sides| sides.local.clone())
}

fn remote(layout: &Layout) -> Range<u32> {
    layout.sides.as_ref().map_or(0..layout.size, |sides| sides.remote.clone())
}

/// The block of its source that arrives in block `edge` of a rank.
fn sent_block(layouts: &[Layout], rank: u32, edge: usize) -> Option<(u32, usize)> {
    let edges = |rank: u32| layouts[rank as usize].neighbours.as_ref().unwrap();
    let source = edges(rank).sources[edge]?;
    if edges(rank).is_cartesian {
        return Some((source, edge ^ 1));
    }
    let repeats = edges(rank).sources[..edge].iter().filter(|&&it| it == Some(source)).count();
    let mut blocks = edges(source).destinations.iter().enumerate().filter(|it| *it.1 == Some(rank));
    Some((source, blocks.nth(repeats).unwrap().0))
}

/// The blocks of a group's reduce-scatter. They add up alike in both groups of an intercommunicator.
fn scattered_blocks(spec: Spec, layout: &Layout) -> Rc<Buffer> {
    let (ranks, len) = (local(layout), spec.count * spec.unit);
    if layout.sides.is_none() {
        let block = |rank| if spec.is_listed { spec.uneven((rank, 0)) } else { len };
        return Buffer::new(spec.is_listed, ranks.map(block));
    }
    let mut left = len * ranks.len() * remote(layout).len();
    let block = |rank| {
        let factor = if spec.is_listed { spec.uneven((rank, 0)) } else { len };
        let block = if rank + 1 == ranks.end { left } else { factor * remote(layout).len() };
        left -= block;
        block
    };
    Buffer::new(spec.is_listed, ranks.clone().map(block))
}

impl Part {
    fn new(spec: Spec, layouts: &[Layout], layout: &Layout, scattered: &Rc<Buffer>) -> Self {
        let (collective, me, is_inter) = (spec.collective, layout.rank, layout.sides.is_some());
        let is_rooted =
            matches!(collective, Bcast | Gather | Gatherv | Scatter | Scatterv | Reduce);
        let (root, len) = (if is_rooted { spec.root } else { 0 }, spec.count * spec.unit);
        let is_listed = matches!(collective, Gatherv | Scatterv | Allgatherv | Alltoallv);
        let in_place = spec.in_place
            && !is_inter
            && match collective {
                Barrier | Bcast | NeighborAllgather | NeighborAlltoall => false,
                // Programs mix the forms of these, where a rank has no result.
                ReduceScatter | Exscan => spec.seed & 1 == 0 || spec.uneven((me, 1)) > 0,
                _ => !is_rooted || me == root,
            };
        // The two directions of an intercommunicator differ.
        let edge = |from: u32, to: u32| match collective {
            Allgatherv => spec.uneven((from, 0)),
            _ if is_listed && spec.in_place => spec.uneven((from.min(to), from.max(to))),
            _ if is_listed => spec.uneven((from, to)),
            _ if is_inter && !is_rooted && from < to => len / 2,
            _ => len,
        };
        let outgoing = || Buffer::new(is_listed, remote(layout).map(|to| edge(me, to)));
        let incoming =
            |slack| Buffer::new(is_listed, remote(layout).map(|it| padded(edge(it, me), slack)));
        let (none, one) = (Rc::<Buffer>::default, Buffer::one);
        if is_rooted && is_inter && me != root && local(layout).contains(&root) {
            return Self { root: None, in_place, input: none(), output: none() };
        }
        let is_alone = me == root && is_inter;
        let (input, output) = match collective {
            Barrier => (none(), none()),
            Bcast => (none(), one(len)),
            Gather | Gatherv if me != root => (one(edge(me, root)), none()),
            Gather | Gatherv => {
                (one(if is_alone { 0 } else { edge(me, me) }), incoming(spec.slack))
            }
            Scatter | Scatterv if is_alone => (outgoing(), none()),
            Scatter | Scatterv => (
                if me == root { outgoing() } else { none() },
                one(padded(edge(root, me), spec.slack)),
            ),
            Allgather | Allgatherv => (one(edge(me, remote(layout).start)), incoming(spec.slack)),
            Alltoall | Alltoallv => (outgoing(), incoming(0)),
            Reduce if me != root => (one(len), none()),
            Reduce if is_alone => (none(), one(len)),
            Exscan if me == 0 && !in_place && spec.is_listed => (one(len), none()),
            Reduce | Allreduce | Scan | Exscan => (one(len), one(len)),
            ReduceScatter => {
                (scattered.clone(), one(scattered.lens[(me - local(layout).start) as usize]))
            }
            NeighborAllgather | NeighborAlltoall => {
                let edges = layout.neighbours.as_ref().unwrap();
                let is_one = collective == NeighborAllgather;
                let block = |(rank, block): (u32, usize)| match spec.is_listed {
                    true => spec.uneven((rank, if is_one { 0 } else { block as u32 })),
                    false => len,
                };
                let sent = (0..if is_one { 1 } else { edges.destinations.len() })
                    .map(|it| block((me, it)));
                let received = (0..edges.sources.len())
                    .map(|it| sent_block(layouts, me, it).map_or(len, block));
                (
                    Buffer::new(spec.is_listed && !is_one, sent),
                    Buffer::new(spec.is_listed, received),
                )
            }
        };
        let (input, output) = match collective {
            Scatter | Scatterv if in_place => (input, none()),
            _ if in_place && collective != ReduceScatter => (none(), output),
            _ => (input, output),
        };
        Self { root: Some(root), in_place, input, output }
    }
}

fn padded(len: usize, slack: usize) -> usize {
    if len > 0 { len + slack } else { 0 }
}

impl Case {
    pub fn new(spec: Spec, layouts: &Layouts) -> Self {
        let scattered =
            [layouts.first(), layouts.last()].map(|it| scattered_blocks(spec, it.unwrap()));
        let part = |it| Part::new(spec, layouts, it, &scattered[usize::from(local(it).start > 0)]);
        Self { spec, layouts: layouts.clone(), parts: layouts.iter().map(part).collect() }
    }

    pub fn ranks(&self) -> Range<u32> {
        0..self.parts.len() as u32
    }

    pub fn call(&self, rank: u32) -> Call<'_> {
        let Part { root, in_place, ref input, ref output } = self.parts[rank as usize];
        let (collective, unit) = (self.spec.collective, self.spec.unit);
        let (layout, input, output) = (&self.layouts[rank as usize], input.sizes(), output.sizes());
        let host = layout.hosts.as_ref().map_or(0, |hosts| hosts.of(rank));
        let has_slots = self.spec.full_hosts >> (host % 64) & 1 == 0;
        Call { collective, layout, root, in_place, input, output, unit, has_slots }
    }

    pub fn means(&self, rank: u32) -> flint_plan::Means {
        let Part { input, output, .. } = &self.parts[rank as usize];
        flint_plan::Means {
            input_bytes: input.total,
            output_bytes: output.total,
            reduces: reduces(self.spec.collective),
            scratch_bytes: usize::MAX,
        }
    }

    fn output_base(&self, rank: u32) -> usize {
        if self.parts[rank as usize].in_place && reduces(self.spec.collective) { 0 } else { OUTPUT }
    }

    pub fn output(&self, rank: u32) -> Range<usize> {
        self.output_base(rank)..self.output_base(rank) + self.parts[rank as usize].output.total
    }

    /// The addresses of a span outside the slots.
    pub fn locate(
        &self,
        rank: u32,
        span: Span,
        scratch_bytes: usize,
    ) -> Result<Range<usize>, Fault> {
        let part = &self.parts[rank as usize];
        let area = match span.area {
            Area::Input(block) => part.input.area(0, block as usize),
            Area::Output(block) => part.output.area(self.output_base(rank), block as usize),
            Area::Scratch => SCRATCH..SCRATCH + scratch_bytes,
            Area::Slot { .. } => return Err(Fault::MessageOnSlot),
        };
        let start = area.start + span.offset;
        if start + span.len <= area.end {
            Ok(start..start + span.len)
        } else {
            Err(Fault::OutOfBounds)
        }
    }

    /// At first, each byte of the buffers holds its own rank and address.
    pub fn initial(&self, call: usize, rank: u32) -> Memory {
        let mut memory = Memory::default();
        for range in [self.output(rank), 0..self.parts[rank as usize].input.total] {
            memory.write(range.start, [Run::new(call, rank..rank + 1, range.start, range.len())]);
        }
        memory
    }

    /// The whole receive buffer after the call.
    pub fn expected(&self, call: usize, rank: u32) -> Vec<Run> {
        let (layout, part) = (&self.layouts[rank as usize], &self.parts[rank as usize]);
        let (collective, root) = (self.spec.collective, self.spec.root);
        let (mut memory, index) = (self.initial(call, rank), (rank - local(layout).start) as usize);
        let mut arrives = |block: usize, ranks: Range<u32>, from: Range<usize>| {
            let (at, len) = (part.output.starts[block], part.output.lens[block].min(from.len()));
            memory.write(self.output_base(rank) + at, [Run::new(call, ranks, from.start, len)]);
        };
        let block = |buffer: &Buffer, base: usize, block: usize| {
            base + buffer.starts[block]..base + buffer.starts[block] + buffer.lens[block]
        };
        let input = |rank: u32, index| block(&self.parts[rank as usize].input, 0, index);
        let output = |rank: u32, index| block(&self.parts[rank as usize].output, OUTPUT, index);
        let only = |rank| rank..rank + 1;
        match collective {
            _ if part.output.total == 0 => {}
            Barrier => {}
            Bcast => arrives(0, only(root), output(root, 0)),
            Scatter | Scatterv => arrives(0, only(root), input(root, index)),
            Reduce | Allreduce => arrives(0, remote(layout), 0..usize::MAX),
            ReduceScatter => arrives(0, remote(layout), input(rank, index)),
            Exscan if rank == 0 => {}
            Scan | Exscan => arrives(0, 0..rank + u32::from(collective == Scan), 0..usize::MAX),
            Gather | Gatherv | Allgather | Allgatherv | Alltoall | Alltoallv => {
                let is_personal = matches!(collective, Alltoall | Alltoallv);
                for (at, from) in remote(layout).enumerate() {
                    // What a short input leaves of its own block goes along with it.
                    if matches!(collective, Allgather | Allgatherv) && layout.sides.is_none() {
                        arrives(at, only(from), output(from, at));
                    }
                    if !self.parts[from as usize].in_place {
                        arrives(at, only(from), input(from, if is_personal { index } else { 0 }));
                    } else if is_personal {
                        arrives(at, only(from), output(from, index));
                    }
                }
            }
            NeighborAllgather | NeighborAlltoall => {
                for at in 0..part.output.lens.len() {
                    if let Some((from, sent)) = sent_block(&self.layouts, rank, at) {
                        arrives(
                            at,
                            only(from),
                            input(from, if collective == NeighborAlltoall { sent } else { 0 }),
                        );
                    }
                }
            }
        }
        memory.read(self.output(rank)).unwrap()
    }
}
