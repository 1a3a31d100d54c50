//! A leader reduces its host, and leaders pass [forests](super::forest) to each other.

use std::ops::Range;

use super::forest::{Forester, Growth};
use super::{Host, block_window, hosts, whole};
use crate::algorithms::PEERS_AT_ONCE;
use crate::algorithms::buffers::{Stretch, line_up, piece, reduction_window, whole_units};
use crate::algorithms::messages::node::Node;
use crate::algorithms::messages::{doubling, pairwise};
use crate::algorithms::team::{Team, aligned};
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
        _ => block_window(call, nodes * forests, 1),
    }
}

pub fn suit(call: &Call<'_>) -> bool {
    super::suit(call) && super::fits_unit(call, window(call))
}

pub fn suit_reduce_scatter(call: &Call<'_>) -> bool {
    suit(call) && hosts(call).count() <= PEERS_AT_ONCE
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
