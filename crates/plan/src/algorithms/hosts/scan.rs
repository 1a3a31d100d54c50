//! Scans, on hosts that have consecutive ranks.
//!
//! Each rank reduces the forests of earlier hosts and the operands of the lower ranks of its own.
//! The last rank leads a host, since it reads all operands anyway. On the last host, which has no
//! total to give, the first leads. So between two hosts no rank waits for a higher one.

use std::ops::Range;

use super::forest::{Forest, Forester, Growth};
use super::{Host, block_window, hosts, piece_limit};
use crate::algorithms::buffers::{piece, reduction_window, whole_units};
use crate::algorithms::fold::Fold;
use crate::algorithms::team::{Team, aligned, levels, widths};
use crate::{Call, Collective, Counter, Plan, SLOT_DEPTH, Span};

/// Two windows' operands fit the slots.
fn window(call: &Call<'_>) -> usize {
    let hosts = hosts(call);
    let forests = (levels(hosts.count()) + 3) * hosts.most_nodes();
    let slots = whole_units(call, piece_limit(call, 1)) * SLOT_DEPTH as usize / 2;
    block_window(call, (forests + hosts.widest()) as usize, 1).min(slots)
}

pub fn suit(call: &Call<'_>) -> bool {
    super::suit(call) && hosts(call).is_in_order() && super::fits_unit(call, window(call))
}

pub fn scan(plan: &mut Plan, call: &Call<'_>) {
    let (host, (mine, out)) = (Host::new(call), reduction_window(plan, call, window(call)));
    let operand = share_operands(plan, &host, mine);
    let forester = Forester::new(plan, &host, mine.len);
    let (lower, all_lower) = lower_forests(plan, &host, &forester);
    if host.leads() {
        let growth = Growth::new(plan, &host, &forester);
        for part in host.pieces(if host.only().end < host.leaders.size { mine.len } else { 0 }) {
            let out = |index| piece(growth.ours.data, index, mine.len).part(part.clone());
            forester.reduce_own(plan, out, |rank| operand(rank, part.clone()));
        }
        host.across(plan, |plan, team| swap_totals(plan, team, growth, &lower));
    }
    host.deal(plan, |_| all_lower, all_lower);
    if !host.has_slots {
        plan.gate(Counter::Sent);
    }
    let count = host.me + u32::from(call.collective == Collective::Scan);
    for part in host.pieces(mine.len) {
        let fold = Fold { lead: host.me, ..forester.fold };
        fold.nodes(plan, 0..count, out.part(part.clone()), |_, node, _| {
            if node.start >= host.members[0] {
                return (node.len() == 1).then(|| operand(node.start, part.clone()));
            }
            let found = lower.iter().flatten().find_map(|it| forester.find(it, node));
            found.map(|it| it.part(part.clone()))
        });
    }
}

/// Passes each operand to the higher ranks of its host. Gives a piece of any that this rank has.
fn share_operands<'a>(
    plan: &mut Plan,
    host: &'a Host<'a>,
    mine: Span,
) -> impl Fn(u32, Range<usize>) -> Span + use<'a> {
    let (lower, from_me) = host.members.split_at(host.hosts.place_of(host.me) as usize);
    let (higher, step) = (&from_me[1..], host.piece_bytes);
    let count = if host.has_slots { mine.len.div_ceil(step) } else { 0 };
    let first = plan.next_rounds(count, if host.has_slots { step.min(mine.len) } else { 0 });
    for index in (0..count).filter(|_| !higher.is_empty()) {
        plan.claim(first.later(index), (higher.len() == 1).then(|| higher[0]));
        plan.copy(piece(mine, index, step), first.later(index).slot(host.me));
        plan.post(first.later(index));
    }
    for index in 0..count {
        lower.iter().for_each(|&rank| _ = plan.read(first.later(index), rank));
    }
    let rooms = plan.scratch(if host.has_slots { 0 } else { mine.len * lower.len() });
    let room = move |rank| piece(rooms, host.hosts.place_of(rank) as usize, mine.len);
    if !host.has_slots {
        higher.iter().for_each(|&rank| _ = plan.send(rank, mine));
        lower.iter().for_each(|&rank| _ = plan.receive(rank, room(rank)));
        plan.gate(Counter::Received);
    }
    move |rank, part| match host.has_slots {
        _ if rank == host.me => mine.part(part),
        true => first.later(part.start / step).slot(rank).part(0..part.len()),
        false => room(rank).part(part),
    }
}

/// For each width, the forest of the lower sibling of this host's block, if there is one.
type Siblings = [Option<Forest>; u32::BITS as usize];

/// Gives room for them, each and as one span.
fn lower_forests(plan: &mut Plan, host: &Host<'_>, forester: &Forester<'_>) -> (Siblings, Span) {
    let Team { me, size, .. } = host.leaders;
    let siblings = || widths(size).filter(|it| me & it != 0).map(|it| aligned(me ^ it, it, size));
    let all = plan.scratch(siblings().map(|hosts| forester.bytes(hosts)).sum());
    let (mut forests, mut rest) = ([const { None }; _], all);
    for hosts in siblings() {
        let (level, forest) = (hosts.len().ilog2() as usize, forester.forest(hosts, rest));
        rest = rest.part(forest.data.len..rest.len);
        forests[level] = Some(forest);
    }
    (forests, all)
}

/// Leaders swap as ranks do in a scan by doubling. A block of hosts needs its own forest only while
/// more hosts follow it.
fn swap_totals(plan: &mut Plan, team: Team, mut growth: Growth<'_>, lower: &Siblings) {
    let room = growth.forester.room(plan);
    for width in widths(team.size).filter(|width| team.me ^ width < team.size) {
        let (partner, lower) = (team.me ^ width, lower[width.ilog2() as usize].clone());
        let needs_total = aligned(team.me, 2 * width, team.size).end < team.size;
        plan.gate(Counter::Sent);
        if needs_total || lower.is_none() {
            team.send(plan, partner, growth.ours.data);
        }
        let upper = || growth.forester.forest(aligned(partner, width, team.size), room);
        if let Some(theirs) = lower.or_else(|| needs_total.then(upper)) {
            team.get(plan, partner, theirs.data);
            if needs_total {
                growth.absorb(plan, &theirs, Span::EMPTY);
            }
        }
    }
}
