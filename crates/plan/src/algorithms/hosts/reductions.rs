//! A leader reduces its host, and leaders pass [forests](super::forest) to each other.

use std::ops::Range;

use super::forest::{Forest, Forester};
use super::{Host, block_window, hosts, piece_limit, whole};
use crate::algorithms::PEERS_AT_ONCE;
use crate::algorithms::buffers::{Stretch, line_up, piece, reduction_window, whole_units};
use crate::algorithms::messages::node::Node;
use crate::algorithms::messages::{doubling, pairwise};
use crate::algorithms::team::{Team, aligned, levels, widths};
use crate::{Call, Collective, Counter, Plan, Span};

/// How much of a vector, or of each block of a reduce-scatter, a window can take.
fn window(call: &Call<'_>) -> usize {
    let hosts = hosts(call);
    let [size, count, widest, nodes] =
        [call.layout.size, hosts.count(), hosts.widest(), hosts.most_nodes()].map(|it| it as usize);
    // Between two hosts, the only merge ends in the receive buffer.
    let forests = if count == 2 { 2 } else { 3 };
    match call.collective {
        Collective::ReduceScatter => {
            block_window(call, nodes * (size + count * widest) + widest, size)
        }
        Collective::Scan | Collective::Exscan => block_window(
            call,
            nodes * (levels(count as u32) as usize + forests - 1) + widest + 1,
            1,
        ),
        _ => block_window(call, nodes * forests, 1),
    }
}

pub fn suit(call: &Call<'_>) -> bool {
    super::suit(call)
        && call.unit.max(1) <= window(call).min(piece_limit(call, hosts(call).widest()))
}

pub fn suit_reduce_scatter(call: &Call<'_>) -> bool {
    suit(call) && hosts(call).count() <= PEERS_AT_ONCE
}

pub fn suit_scan(call: &Call<'_>) -> bool {
    suit(call) && hosts(call).is_in_order()
}

/// A leader's forest, which grows until it is the result.
struct Growth<'a> {
    forester: &'a Forester<'a>,
    ours: Forest,
    /// Where `ours` is, and where the next one will be.
    rooms: [Span; 2],
    hosts: u32,
}

impl<'a> Growth<'a> {
    fn new(plan: &mut Plan, host: &Host<'_>, forester: &'a Forester<'a>) -> Self {
        let (room, hosts) = (forester.room(plan), host.leaders.size);
        let rooms = [room, if hosts > 2 { forester.room(plan) } else { Span::EMPTY }];
        Self { forester, ours: forester.forest(host.only(), room), rooms, hosts }
    }

    /// Takes in another forest. That of all hosts goes to `out`.
    fn absorb(&mut self, plan: &mut Plan, theirs: &Forest, out: Span) {
        self.rooms.reverse();
        let is_last = self.ours.hosts.len() + theirs.hosts.len() == self.hosts as usize;
        let room = if is_last { out } else { self.rooms[0] };
        self.ours = self.forester.merge(plan, [&self.ours, theirs], room);
    }
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    let (host, (mine, out)) = (Host::new(call), reduction_window(plan, call, window(call)));
    let forester = Forester::new(plan, &host, mine.len);
    let mut growth = Growth::new(plan, &host, &forester);
    forester.plant(plan, mine, growth.ours.data);
    if !host.leads() {
        return;
    }
    let node = Node::binomial(host.leaders.me, host.leaders.size, host.root_host());
    let room = forester.room(plan);
    for hosts in node.subtrees() {
        let theirs = forester.forest(hosts, room);
        plan.receive(host.leader_of(theirs.hosts.start), theirs.data);
        plan.gate(Counter::Received);
        growth.absorb(plan, &theirs, out);
    }
    if let Some(parent) = node.parent {
        plan.send(host.leader_of(parent), growth.ours.data);
    }
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let (host, (mine, out)) = (Host::new(call), reduction_window(plan, call, window(call)));
    let forester = Forester::new(plan, &host, mine.len);
    let (mut growth, room) = (Growth::new(plan, &host, &forester), forester.room(plan));
    forester.plant(plan, mine, growth.ours.data);
    if host.leads() {
        host.across(plan, |plan, team| {
            for width in doubling::merges(team) {
                let theirs = forester.forest(aligned(team.me ^ width, width, team.size), room);
                plan.gate(Counter::Sent);
                doubling::swap(plan, team, width, growth.ours.data, theirs.data);
                growth.absorb(plan, &theirs, out);
            }
        });
    }
    host.hand_down(plan, out, whole(out));
}

/// Each leader sends each other a forest of just that host's blocks.
pub fn reduce_scatter(plan: &mut Plan, call: &Call<'_>) {
    let (host, hosts) = (Host::new(call), hosts(call));
    let window = plan.window_of(call.input.longest(), whole_units(call, window(call)));
    let block = |rank| call.input(rank).part(window.clone());
    let bytes =
        |of: Range<u32>| hosts.members(of).iter().map(|&rank| block(rank).len).sum::<usize>();
    let nodes = |of: Range<u32>| of.map(|it| hosts.nodes(it..it + 1).count()).sum::<usize>();
    let (count, own_nodes, own_bytes) = (hosts.count(), nodes(host.only()), bytes(host.only()));
    let (total, leads) = (bytes(0..count), usize::from(host.leads()));
    let forester = Forester::new(plan, &host, total);
    let outgoing = plan.scratch(own_nodes * total * leads);
    let sent_to = |to: u32| outgoing.part(own_nodes * bytes(0..to)..own_nodes * bytes(0..to + 1));
    host.hand_up(plan, (total, line_up(host.by_host(block))), |plan, part, operand| {
        for to in 0..count {
            let (start, len) = (bytes(0..to), bytes(to..to + 1));
            let out = |node| Stretch { span: piece(sent_to(to), node, len), start };
            let operand = |rank| Stretch { span: operand(rank), start: part.start };
            let (own, first) = (operand(host.me), out(0));
            forester.reduce_own(
                plan,
                |it| out(it).shared_with(own),
                |it| operand(it).shared_with(first),
            );
        }
    });
    let output = call.output(0).part(window.clone()).part(0..block(host.me).len);
    if !host.leads() {
        return Team::all(call).get(plan, host.leader, output);
    }
    let incoming = plan.scratch(nodes(0..count) * own_bytes);
    let got_from = |from: u32| match from == host.leaders.me {
        true => sent_to(from),
        false => incoming.part(nodes(0..from) * own_bytes..nodes(0..from + 1) * own_bytes),
    };
    host.across(plan, |plan, team| pairwise::swap_with_all(plan, team, sent_to, got_from));
    plan.gate(Counter::Received);
    let result = plan.scratch(own_bytes);
    let forests: [Span; PEERS_AT_ONCE as usize] =
        std::array::from_fn(
            |it| if it < count as usize { got_from(it as u32) } else { Span::EMPTY },
        );
    forester.sum(plan, 0..call.layout.size, result, |node| {
        let from = hosts.of(node.start);
        let is_known = hosts.is_within(node, &(from..from + 1));
        let index = is_known.then(|| hosts.nodes(from..from + 1).position(|it| it == *node))??;
        Some(piece(forests[from as usize], index, own_bytes))
    });
    let share = |rank| {
        let start = host.members.iter().take_while(|&&it| it < rank).map(|&it| block(it).len).sum();
        result.part(start..start + block(rank).len)
    };
    host.deal(plan, share, output);
}

/// Leaders swap as ranks do in a scan by doubling, and keep the forest of each lower sibling. A
/// leader then puts the total of each aligned block before the prefixes in its upper sibling.
pub fn scan(plan: &mut Plan, call: &Call<'_>) {
    let (host, (mine, out)) = (Host::new(call), reduction_window(plan, call, window(call)));
    let (forester, len) = (Forester::new(plan, &host, mine.len), mine.len);
    let mut growth = Growth::new(plan, &host, &forester);
    let table = plan.scratch(if host.leads() { len * host.members.len() } else { 0 });
    let (first, end) = (host.leader, host.leader + host.members.len() as u32);
    let prefix = |rank: u32| piece(table, (rank - first) as usize, len);
    host.hand_up(plan, (len, whole(mine)), |plan, part, operand| {
        (first..end).for_each(|rank| plan.copy(operand(rank), prefix(rank).part(part.clone())));
        if end < call.layout.size {
            let out = |index| piece(growth.ours.data, index, len).part(part.clone());
            forester.reduce_own(plan, out, operand);
        }
    });
    if !host.leads() {
        return Team::all(call).get(plan, host.leader, out);
    }
    let lower = swap_totals(plan, &host, &mut growth);
    let spare = plan.scratch(len);
    let earlier = |plan: &mut Plan, ranks| {
        let known = |node: &_| lower.iter().flatten().find_map(|it| forester.find(it, node));
        forester.sum(plan, ranks, spare, known)
    };
    let lag = u32::from(call.collective == Collective::Exscan);
    for width in widths(end) {
        let sibling = aligned(first ^ width, width, end);
        let before = (first & width != 0).then(|| earlier(plan, sibling));
        for rank in (first..end - lag).filter(|rank| rank & width != 0) {
            let last = rank / width * width - 1;
            let total = before.filter(|_| last < first).unwrap_or_else(|| prefix(last));
            plan.reduce(total, prefix(rank), prefix(rank));
        }
    }
    let before = if lag > 0 && first > 0 { earlier(plan, 0..first) } else { Span::EMPTY };
    host.deal(plan, |rank| if rank < first + lag { before } else { prefix(rank - lag) }, out);
}

/// Gives the forests of the hosts before this one. A block of hosts needs its own forest only while
/// more hosts follow it.
fn swap_totals(
    plan: &mut Plan,
    host: &Host<'_>,
    growth: &mut Growth<'_>,
) -> [Option<Forest>; u32::BITS as usize] {
    let mut lower = [const { None }; _];
    host.across(plan, |plan, team| {
        for width in widths(team.size).filter(|width| team.me ^ width < team.size) {
            let (partner, is_upper) = (team.me ^ width, team.me & width != 0);
            let needs_total = aligned(team.me, 2 * width, team.size).end < team.size;
            plan.gate(Counter::Sent);
            if needs_total || !is_upper {
                team.send(plan, partner, growth.ours.data);
            }
            if needs_total || is_upper {
                let room = growth.forester.room(plan);
                let theirs = growth.forester.forest(aligned(partner, width, team.size), room);
                team.get(plan, partner, theirs.data);
                if needs_total {
                    growth.absorb(plan, &theirs, Span::EMPTY);
                }
                lower[width.ilog2() as usize] = is_upper.then_some(theirs);
            }
        }
    });
    lower
}
