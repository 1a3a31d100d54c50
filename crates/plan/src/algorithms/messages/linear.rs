//! Each block is one message, straight to where it belongs. So a rank needs to know only its own
//! sizes, and a receive may be longer than its message.

use std::ops::Range;

use crate::algorithms::PEERS_AT_ONCE;
use crate::algorithms::team::Team;
use crate::{Call, Collective, Counter, Plan, Span};

/// The ranks that the blocks of a call stand for.
pub fn peers(call: &Call<'_>) -> Range<u32> {
    call.layout.sides.as_ref().map_or(0..call.layout.size, |sides| sides.remote.clone())
}

/// Receives a `block`, counted from 0, from each of `peers` but this member.
pub fn collect(plan: &mut Plan, team: Team, peers: Range<u32>, block: impl Fn(u32) -> Span) {
    for start in peers.clone().step_by(PEERS_AT_ONCE as usize) {
        plan.gate(Counter::Received);
        let batch = (start..peers.end.min(start + PEERS_AT_ONCE)).filter(|&it| it != team.me);
        team.get_each(plan, batch.map(|peer| (peer, block(peer - peers.start))));
    }
}

/// Sends each block to its peer.
pub fn distribute(plan: &mut Plan, team: Team, blocks: impl Iterator<Item = (u32, Span)>) {
    for (index, (peer, block)) in (0..).zip(blocks.filter(|(_, block)| block.len > 0)) {
        if index > 0 && index % PEERS_AT_ONCE == 0 {
            plan.gate(Counter::Sent);
        }
        team.put(plan, peer, block);
    }
}

fn copies_own_block(call: &Call<'_>) -> bool {
    !call.in_place && call.layout.sides.is_none()
}

pub fn gather_in(plan: &mut Plan, call: &Call<'_>, team: Team) {
    let Some(root) = call.root else { return };
    if team.me != root {
        return team.put(plan, root, call.input(0));
    }
    collect(plan, team, peers(call), |block| call.output(block));
    if copies_own_block(call) {
        plan.copy(call.input(0), call.output(root));
    }
}

pub fn scatter_in(plan: &mut Plan, call: &Call<'_>, team: Team) {
    let Some(root) = call.root else { return };
    if team.me != root {
        return team.get(plan, root, call.output(0));
    }
    let blocks = peers(call).zip(0..).map(|(peer, block)| (peer, call.input(block)));
    distribute(plan, team, blocks.filter(|&(peer, _)| peer != root));
    if copies_own_block(call) {
        plan.copy(call.input(root), call.output(0));
    }
}

pub fn gather(plan: &mut Plan, call: &Call<'_>) {
    gather_in(plan, call, Team::all(call));
}

pub fn scatter(plan: &mut Plan, call: &Call<'_>) {
    scatter_in(plan, call, Team::all(call));
}

/// A graph has no order of edges that all ranks share, so every receive starts before any wait. The
/// first sends need no wait, and leave before them.
///
/// In a periodic dimension of size 1 or 2, both neighbours are one rank. It sends block 0 and then
/// block 1, which belong in blocks 1 and 0, so that is the order of the receives.
pub fn neighbours(plan: &mut Plan, call: &Call<'_>) {
    let Some(edges) = &call.layout.neighbours else { return };
    let has_one_block = call.collective == Collective::NeighborAllgather;
    let blocks = (0..).map(|edge| call.input(if has_one_block { 0 } else { edge }));
    let mut sends =
        edges.destinations.iter().zip(blocks).filter_map(|(&to, block)| Some((to?, block)));
    distribute(plan, Team::all(call), sends.by_ref().take(PEERS_AT_ONCE as usize));
    for block in (0..edges.sources.len()).map(|edge| edge ^ usize::from(edges.is_cartesian)) {
        if let Some(source) = edges.sources[block] {
            plan.receive(source, call.output(block as u32));
        }
    }
    if sends.clone().next().is_some() {
        plan.gate(Counter::Sent);
        distribute(plan, Team::all(call), sends);
    }
}
