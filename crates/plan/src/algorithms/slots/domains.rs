//! Ranks talk within their [groups](super::groups), and one leader of each talks across them. So few
//! cache lines cross between domains, and no rank waits for very many others.

use std::ops::Range;

use super::groups::{GROUP_RANKS, group_of, groups};
use super::{PIECE_BYTES, fetch, only_reader, operand, pieces, publish};
use crate::algorithms::buffers::{
    Stretch, Vector, WHOLE, line_up, own_block, piece, reduction_window, run,
};
use crate::algorithms::fold::Fold;
use crate::{Call, Collective, Plan, Round, SLOT_BYTES, Span};

pub fn suit(call: &Call<'_>) -> bool {
    super::suit(call) && call.layout.size > 2
}

pub fn suit_allgather(call: &Call<'_>) -> bool {
    suit(call) && call.output.total(call.layout.size) <= SLOT_BYTES
}

pub fn suit_alltoall(call: &Call<'_>) -> bool {
    suit(call) && call.output.total(call.layout.size) <= SLOT_BYTES / GROUP_RANKS
}

/// A rank and its group. The root leads its group, and the first rank any other.
struct Member<'a> {
    call: &'a Call<'a>,
    me: u32,
    root: u32,
    group: Range<u32>,
}

impl<'a> Member<'a> {
    fn new(call: &'a Call<'a>) -> Self {
        let me = call.layout.rank;
        Self { call, me, root: call.root.unwrap_or(0), group: group_of(call.layout, me) }
    }

    fn leader_of(&self, group: &Range<u32>) -> u32 {
        if group.contains(&self.root) { self.root } else { group.start }
    }

    fn leader(&self) -> u32 {
        self.leader_of(&self.group)
    }

    fn followers(&self) -> impl Iterator<Item = u32> {
        self.group.clone().filter(|&rank| rank != self.me)
    }

    fn other_groups(&self) -> impl Iterator<Item = Range<u32>> {
        groups(self.call.layout).filter(|group| *group != self.group)
    }

    fn has_other_groups(&self) -> bool {
        self.group.len() < self.call.layout.size as usize
    }

    /// A leader posts `data` for its followers.
    fn hand_down(&self, plan: &mut Plan, round: Round, data: Span) {
        if self.group.len() > 1 {
            publish(plan, self.call, round, only_reader(self.call, self.group.clone()), data);
        }
    }

    /// A leader reduces the operands that its followers have posted in `round`.
    fn reduce_group(&self, plan: &mut Plan, fold: Fold, round: Round, mine: Span, out: Span) {
        let operand = |plan: &mut Plan, rank, _| operand(plan, self.call, round, rank, mine);
        fold.ranks(plan, self.group.clone(), out, operand);
    }

    /// A leader joins its group's result in `out` with those that the others have posted in `round`.
    fn reduce_leaders(&self, plan: &mut Plan, fold: Fold, round: Round, out: Span) {
        let layout = self.call.layout;
        fold.nodes(plan, 0..layout.size, out, |plan, node, _| {
            let is_group = *node == group_of(layout, node.start);
            is_group.then(|| operand(plan, self.call, round, self.leader_of(node), out))
        });
    }

    /// Gives the slot that holds the result, or `out` on a leader.
    fn allreduce(&self, plan: &mut Plan, mine: Span, out: Span) -> Span {
        if mine.len == 0 {
            return out;
        }
        let [up, across, down] = [(); 3].map(|()| plan.round(mine.len));
        if self.me != self.leader() {
            publish(plan, self.call, up, Some(self.leader()), mine);
            return plan.read(down, self.leader());
        }
        let fold = Fold::new(plan, self.me, self.call.layout.size, mine.len);
        self.reduce_group(plan, fold, up, mine, out);
        if self.has_other_groups() {
            publish(plan, self.call, across, None, out);
            self.reduce_leaders(plan, fold, across, out);
        }
        self.hand_down(plan, down, out);
        out
    }
}

pub fn barrier(plan: &mut Plan, call: &Call<'_>) {
    let member = Member::new(call);
    let [up, across, down] = [(); 3].map(|()| plan.round(0));
    let arrive = |plan: &mut Plan, round, reader| {
        plan.claim(round, reader);
        plan.post(round);
    };
    if member.me != member.leader() {
        arrive(plan, up, Some(member.leader()));
        plan.read(down, member.leader());
        return;
    }
    member.followers().for_each(|rank| _ = plan.read(up, rank));
    if member.has_other_groups() {
        arrive(plan, across, None);
        member.other_groups().for_each(|group| _ = plan.read(across, member.leader_of(&group)));
    }
    if member.group.len() > 1 {
        arrive(plan, down, only_reader(call, member.group.clone()));
    }
}

pub fn bcast(plan: &mut Plan, call: &Call<'_>) {
    let (member, data) = (Member::new(call), call.output(0));
    for (across, piece) in pieces(plan, call, data.len, 2) {
        let (down, piece) = (across.later(1), data.part(piece));
        if member.me == member.root {
            publish(plan, call, across, None, piece);
        } else if member.leader() == member.root {
            fetch(plan, across, member.root, piece);
        } else if member.leader() == member.me {
            fetch(plan, across, member.root, piece);
            member.hand_down(plan, down, piece);
        } else {
            fetch(plan, down, member.leader(), piece);
        }
        plan.release(down);
    }
}

pub fn allgather(plan: &mut Plan, call: &Call<'_>) {
    let (member, size) = (Member::new(call), call.layout.size);
    let total = call.output.total(size);
    if total == 0 {
        return;
    }
    let (up, across, down) =
        (plan.round(call.output.longest()), plan.round(total), plan.round(total));
    let blocks = |ranks: Range<u32>| line_up(ranks.map(|rank| call.output(rank)));
    let unpack = |plan: &mut Plan, round, leader, ranks: Range<u32>| {
        if blocks(ranks.clone()).any(|block| block.span.len > 0) {
            let slot = Stretch { span: plan.read(round, leader), start: 0 };
            blocks(ranks).for_each(|block| slot.copy_to(plan, block));
        }
    };
    let pack = |plan: &mut Plan, round: Round, reader, ranks| {
        let slot = Stretch { span: round.slot(member.me), start: 0 };
        plan.claim(round, reader);
        blocks(ranks).for_each(|block| block.copy_to(plan, slot));
        plan.post(round);
    };
    let own = own_block(plan, call, WHOLE);
    if member.me != member.leader() {
        publish(plan, call, up, Some(member.leader()), own);
        return unpack(plan, down, member.leader(), 0..size);
    }
    plan.copy(own, call.output(member.me));
    member.followers().for_each(|rank| fetch(plan, up, rank, call.output(rank)));
    if member.has_other_groups() {
        pack(plan, across, None, member.group.clone());
        member
            .other_groups()
            .for_each(|group| unpack(plan, across, member.leader_of(&group), group));
    }
    if member.group.len() > 1 {
        pack(plan, down, only_reader(call, member.group.clone()), 0..size);
    }
}

/// A leader's slot holds a column for each rank, with a block from each member of its group.
pub fn alltoall(plan: &mut Plan, call: &Call<'_>) {
    let (member, size, len) = (Member::new(call), call.layout.size as usize, call.output.of(0));
    if len == 0 {
        return;
    }
    let (up, across) = (plan.round(len * size), plan.round(len * size * GROUP_RANKS));
    let mine = run(if call.in_place { call.output(0) } else { call.input(0) }, size);
    let column = |slot, group: &Range<u32>, rank| piece(slot, rank, len * group.len());
    let collect = |plan: &mut Plan, slot, group: Range<u32>| {
        let blocks = run(call.output(group.start), group.len());
        plan.copy(column(slot, &group, member.me as usize), blocks);
    };
    if member.me == member.leader() {
        let slot = across.slot(member.me);
        plan.claim(across, None);
        for (index, from) in member.group.clone().enumerate() {
            let row = operand(plan, call, up, from, mine);
            for to in 0..size {
                plan.copy(piece(row, to, len), piece(column(slot, &member.group, to), index, len));
            }
        }
        collect(plan, slot, member.group.clone());
        plan.post(across);
    } else {
        publish(plan, call, up, Some(member.leader()), mine);
    }
    for group in groups(call.layout).filter(|group| member.leader_of(group) != member.me) {
        let slot = plan.read(across, member.leader_of(&group));
        collect(plan, slot, group);
    }
}

pub fn reduce(plan: &mut Plan, call: &Call<'_>) {
    let member = Member::new(call);
    let (mine, out) = reduction_window(plan, call, PIECE_BYTES);
    if mine.len == 0 {
        return;
    }
    let (up, across) = (plan.round(mine.len), plan.round(mine.len));
    if member.me != member.leader() {
        return publish(plan, call, up, Some(member.leader()), mine);
    }
    let fold = Fold::new(plan, member.me, call.layout.size, mine.len);
    if member.me == member.root {
        member.reduce_group(plan, fold, up, mine, out);
        member.reduce_leaders(plan, fold, across, out);
    } else {
        plan.claim(across, Some(member.root));
        member.reduce_group(plan, fold, up, mine, across.slot(member.me));
        plan.post(across);
    }
}

pub fn allreduce(plan: &mut Plan, call: &Call<'_>) {
    let (mine, out) = reduction_window(plan, call, PIECE_BYTES);
    let result = Member::new(call).allreduce(plan, mine, out);
    plan.copy(result, out);
}

pub fn reduce_scatter(plan: &mut Plan, call: &Call<'_>) {
    let member = Member::new(call);
    let Vector { mine, work, output } =
        Vector::window(plan, call, member.me, call.layout.size, PIECE_BYTES);
    Stretch { span: member.allreduce(plan, mine, work.span), ..work }.copy_to(plan, output);
}

/// The last rank of a group posts its total, before it waits for any other group.
pub fn scan(plan: &mut Plan, call: &Call<'_>) {
    let (Member { me, group, .. }, layout) = (Member::new(call), call.layout);
    let (mine, out) = reduction_window(plan, call, PIECE_BYTES);
    if mine.len == 0 {
        return;
    }
    let (within, across) = (plan.round(mine.len), plan.round(mine.len));
    let (fold, is_last) = (Fold::new(plan, me, layout.size, mine.len), me + 1 == group.end);
    if !is_last {
        publish(plan, call, within, only_reader(call, me..group.end), mine);
    }
    (group.start..me).for_each(|rank| _ = plan.read(within, rank));
    let near = |rank| if rank == me { mine } else { within.slot(rank) };
    if is_last && group.end < layout.size {
        plan.claim(across, None);
        fold.ranks(plan, group.clone(), across.slot(me), |_, rank, _| near(rank));
        plan.post(across);
    }
    let count = me + u32::from(call.collective == Collective::Scan);
    fold.nodes(plan, 0..count, out, |plan, node, _| match node.start < group.start {
        true => (*node == group_of(layout, node.start)).then(|| plan.read(across, node.end - 1)),
        false => (node.len() == 1).then(|| near(node.start)),
    });
}
