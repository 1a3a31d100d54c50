//! The collectives that only move data. A leader keeps blocks host by host, so that those of a run
//! of hosts make one message.

use std::ops::Range;

use super::{FOLLOWERS_AT_ONCE, Host, WORK_BYTES, block_window, hosts, whole};
use crate::algorithms::buffers::{Stretch, line_up, own_block, piece, run};
use crate::algorithms::messages::node::Node;
use crate::algorithms::messages::{bruck, doubling, pairwise, trees};
use crate::algorithms::team::Team;
use crate::{Call, Counter, Plan, Span};

/// What a leader passes on at a time in a broadcast, and how many of them a window has.
const SEGMENT_BYTES: usize = 256 << 10;
const SEGMENTS: usize = 16;

pub fn suit_tree(call: &Call<'_>) -> bool {
    super::suit(call) && call.bytes() <= WORK_BYTES / call.layout.size as usize
}

pub fn suit_allgather(call: &Call<'_>) -> bool {
    super::suit(call) && allgather_window(call) > 0
}

pub fn suit_alltoall(call: &Call<'_>) -> bool {
    super::suit(call) && alltoall_window(call) > 0
}

fn allgather_window(call: &Call<'_>) -> usize {
    block_window(call, call.layout.size as usize, 1)
}

fn alltoall_window(call: &Call<'_>) -> usize {
    let size = call.layout.size as usize;
    block_window(call, 2 * size * hosts(call).widest() as usize, size)
}

pub fn barrier(plan: &mut Plan, call: &Call<'_>) {
    let host = Host::new(call);
    let [up, down] = [(); 2].map(|()| host.has_slots.then(|| plan.round(0)));
    let hear = |plan: &mut Plan, round, rank| match round {
        Some(round) => _ = plan.read(round, rank),
        None => _ = plan.expect(rank, Counter::Received),
    };
    let post = |plan: &mut Plan, round, reader| {
        plan.claim(round, reader);
        plan.post(round);
    };
    if !host.leads() {
        match up {
            Some(up) => post(plan, up, Some(host.leader)),
            None => plan.signal(host.leader),
        }
        return hear(plan, down, host.leader);
    }
    host.followers().for_each(|rank| hear(plan, up, rank));
    plan.gate(Counter::Received);
    host.across(plan, doubling::disseminate);
    match down {
        Some(down) => post(plan, down, host.only_follower()),
        None => host.followers().for_each(|rank| plan.signal(rank)),
    }
}

/// A leader serves other hosts before its own, since they have further to go.
pub fn bcast(plan: &mut Plan, call: &Call<'_>) {
    let (host, total) = (Host::new(call), call.output(0));
    let data = total.part(plan.window_of(total.len, SEGMENT_BYTES * SEGMENTS));
    let node = match total.len.div_ceil(SEGMENT_BYTES) {
        ..=1 => Node::binomial(host.leaders.me, host.leaders.size, host.root_host()),
        count if count >= host.leaders.size as usize => Node::chain(host.leaders, host.root_host()),
        _ => Node::k_ary(host.leaders, host.root_host()),
    };
    let segments = (0..data.len.div_ceil(SEGMENT_BYTES)).map(|it| piece(data, it, SEGMENT_BYTES));
    let mut arrivals = [None; SEGMENTS];
    if let Some(parent) = node.parent.filter(|_| host.leads()) {
        for (segment, arrival) in segments.clone().zip(&mut arrivals) {
            *arrival = Some(plan.receive(host.leader_of(parent), segment));
        }
    }
    for (segment, arrival) in segments.zip(arrivals) {
        arrival.into_iter().for_each(|arrival| plan.after(arrival));
        for child in node.children().rev().filter(|_| host.leads()) {
            plan.send(host.leader_of(child), segment);
        }
        host.hand_down(plan, segment, whole(segment));
    }
}

impl Host<'_> {
    /// The leader receives each follower's `block`. Later steps have them.
    fn collect(&self, plan: &mut Plan, blocks: impl Iterator<Item = (u32, Span)>) {
        for (count, (rank, block)) in (1..).zip(blocks.filter(|&(rank, _)| rank != self.me)) {
            plan.receive(rank, block);
            if count % FOLLOWERS_AT_ONCE == 0 {
                plan.gate(Counter::Received);
            }
        }
        plan.gate(Counter::Received);
    }
}

/// A leader's place in a gather or a scatter, with the blocks of all hosts under it.
struct Branch<'a> {
    host: &'a Host<'a>,
    node: Node,
    held: Span,
    len: usize,
    /// Whether this is the root, and `held` is not its buffer.
    is_detour: bool,
}

impl<'a> Branch<'a> {
    /// `first` is the first block of the root's buffer.
    fn new(plan: &mut Plan, host: &'a Host<'a>, first: Span) -> Self {
        let node = Node::binomial(host.leaders.me, host.leaders.size, host.root_host());
        let (len, count) = (host.call.bytes(), host.hosts.places(node.members.clone()).len());
        let (is_root, is_in_order) = (node.parent.is_none(), host.hosts.is_in_order());
        let held =
            if is_root && is_in_order { run(first, count) } else { plan.scratch(len * count) };
        Self { host, node, held, len, is_detour: is_root && !is_in_order }
    }

    fn blocks(&self, hosts: Range<u32>) -> Span {
        let [all, some] = [self.node.members.clone(), hosts].map(|it| self.host.hosts.places(it));
        self.held.part((some.start - all.start) * self.len..(some.end - all.start) * self.len)
    }

    fn block(&self, rank: u32) -> Span {
        let (host, place) = (self.host.hosts.of(rank), self.host.hosts.place_of(rank));
        piece(self.blocks(host..host + 1), place as usize, self.len)
    }

    /// The ranks whose blocks the root must copy between its buffer and `held`.
    fn detours(&self) -> impl Iterator<Item = u32> {
        let ranks = if self.is_detour { self.host.call.layout.size } else { 0 };
        (0..ranks).filter(|&rank| rank != self.host.me)
    }
}

pub fn gather(plan: &mut Plan, call: &Call<'_>) {
    let host = Host::new(call);
    if !host.leads() {
        return host.hand_up(plan, (call.bytes(), whole(call.input(0))), |_, _, _| ());
    }
    let branch = Branch::new(plan, &host, call.output(0));
    for hosts in branch.node.subtrees() {
        plan.receive(host.leader_of(hosts.start), branch.blocks(hosts));
    }
    let own = if branch.is_detour { call.output(host.me) } else { branch.block(host.me) };
    if !call.in_place {
        plan.copy(call.input(0), own);
    }
    host.hand_up(plan, (call.bytes(), whole(own)), |plan, part, piece_of| {
        for rank in host.followers() {
            plan.copy(piece_of(rank), branch.block(rank).part(part.clone()));
        }
    });
    plan.gate(Counter::Received);
    if let Some(parent) = branch.node.parent {
        plan.send(host.leader_of(parent), branch.held);
    }
    branch.detours().for_each(|rank| plan.copy(branch.block(rank), call.output(rank)));
}

pub fn scatter(plan: &mut Plan, call: &Call<'_>) {
    let host = Host::new(call);
    if !host.leads() {
        return Team::all(call).get(plan, host.leader, call.output(0));
    }
    let branch = Branch::new(plan, &host, call.input(0));
    branch.detours().for_each(|rank| plan.copy(call.input(rank), branch.block(rank)));
    host.across(plan, |plan, team| {
        trees::scatter_down(plan, team, &branch.node, |hosts| branch.blocks(hosts));
    });
    let block = |rank| if host.me == host.root() { call.input(rank) } else { branch.block(rank) };
    host.deal(plan, block, if call.in_place { Span::EMPTY } else { call.output(0) });
}

/// Leaders hold the blocks from their own host on, as Bruck's algorithm does.
pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let host = Host::new(call);
    let window = plan.window_of(call.output.longest(), allgather_window(call));
    let (first, count) = (host.leaders.me, host.leaders.size);
    let ranks = |hosts: u32| {
        let (later, earlier) =
            (first..count.min(first + hosts), (first + hosts).saturating_sub(count));
        host.hosts.members(later).iter().chain(host.hosts.members(0..earlier)).copied()
    };
    let block = |rank| call.output(rank).part(window.clone());
    let blocks = |hosts| ranks(hosts).zip(line_up(ranks(hosts).map(block)));
    let end = |hosts| ranks(hosts).map(|rank| block(rank).len).sum();
    let (held, own) = (plan.scratch(end(count)), own_block(plan, call, window.clone()));
    if host.leads() {
        let place = |it: Stretch| held.part(it.start..it.start + it.span.len);
        blocks(1)
            .filter(|&(rank, _)| rank == host.me)
            .for_each(|(_, it)| plan.copy(own, place(it)));
        host.collect(plan, blocks(1).map(|(rank, it)| (rank, place(it))));
        host.across(plan, |plan, team| bruck::double(plan, team, held, end));
    } else {
        plan.send(host.leader, own);
    }
    plan.copy(own, block(host.me));
    host.hand_down(plan, held, blocks(count).filter(|it| it.0 != host.me).map(|it| it.1));
}

/// A message between leaders has a row for each rank of the sender's host, with a block for each
/// rank of the receiver's. Each rank picks its column from the rows that its leader has got.
pub fn alltoall(plan: &mut Plan, call: &Call<'_>) {
    let (host, size) = (Host::new(call), call.layout.size as usize);
    let window = plan.window_of(call.output.of(0), alltoall_window(call));
    let (len, width) = (window.len(), host.members.len());
    let incoming = plan.scratch(size * width * len);
    let outgoing = plan.scratch(if host.leads() { incoming.len } else { 0 });
    let places = |other: u32| host.hosts.places(other..other + 1);
    let rows = |all: Span, other| {
        all.part(places(other).start * width * len..places(other).end * width * len)
    };
    let source = |rank| if call.in_place { call.output(rank) } else { call.input(rank) };
    let mine = line_up(host.by_host(|rank| source(rank).part(window.clone())));
    host.hand_up(plan, (size * len, mine), |plan, part, piece_of| {
        for other in 0..host.leaders.size {
            let rows = rows(if other == host.leaders.me { incoming } else { outgoing }, other);
            for (place, &rank) in host.members.iter().enumerate() {
                let row = piece(rows, place, places(other).len() * len);
                let row = Stretch { span: row, start: places(other).start * len };
                Stretch { span: piece_of(rank), start: part.start }.copy_to(plan, row);
            }
        }
    });
    if host.leads() {
        host.across(plan, |plan, team| {
            pairwise::swap_with_all(
                plan,
                team,
                |to| rows(outgoing, to),
                |from| rows(incoming, from),
            );
        });
        plan.gate(Counter::Received);
    }
    let column = host.hosts.place_of(host.me) as usize;
    let blocks = host.by_host(|rank| call.output(rank).part(window.clone())).enumerate();
    let wanted = blocks.map(|(row, span)| Stretch { span, start: (row * width + column) * len });
    host.hand_down(plan, incoming, wanted);
}
