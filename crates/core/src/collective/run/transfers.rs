//! A run's sends and receives, and the counters that they raise.

use std::collections::VecDeque;

use flint_os::memory::Store;
use flint_plan::{Counter, Step};
use flint_transport::CHUNK;

use super::Work;
use super::code::At;
use crate::collective::edges::{Arrival, Passage};
use crate::collective::memory::Part;
use crate::collective::shape::wrong_size;
use crate::collective::team::Team;
use crate::lane::{LaneState, Owner, Role, Slot};
use crate::{Buffer, Result, SendMode, Tag};

#[derive(Default)]
pub(super) struct Transfers {
    counters: [u32; Counter::COUNT],
    /// For each counter, the transfers that have yet to raise it, oldest first.
    pending: [VecDeque<Transfer>; Counter::COUNT],
    /// Messages that must be complete before the window ends.
    pub debts: Vec<Slot>,
    /// Those of them that were given up, with their stages.
    given_up: Vec<Transfer>,
}

enum Transfer {
    Over,
    Passage(Passage),
    Message { slot: Slot, peer: u32, room: usize, stage: Option<Box<Stage>> },
}

/// Packed bytes that stand in for a part which starts inside an item.
struct Stage {
    part: Part,
    packed: Part,
    /// Not `Scratch`: aligned blocks that come and go fragment the C library's heap.
    _memory: Vec<u8>,
}

impl Transfers {
    pub fn reserve_for(&mut self, steps: &[Step]) {
        for step in steps {
            if let Step::Gate { counter, threshold } = *step {
                self.pending[counter as usize].reserve(threshold as usize);
            }
        }
    }

    #[inline(always)]
    fn track(&mut self, counter: Counter, transfer: Transfer) {
        match (transfer, &mut self.pending[counter as usize]) {
            (Transfer::Over, pending) if pending.is_empty() => self.counters[counter as usize] += 1,
            (transfer, pending) => pending.push_back(transfer),
        }
    }

    /// Says whether the window may end.
    #[inline(always)]
    pub fn end_window(&mut self, state: &mut LaneState) -> bool {
        self.counters = [0; Counter::COUNT];
        self.debts.is_empty() || self.pay_debts(state)
    }

    /// Makes debts of the messages that are under way.
    pub fn give_up(&mut self) {
        for transfer in self.pending.iter_mut().flat_map(|pending| pending.drain(..)) {
            if let Transfer::Message { slot, .. } = transfer {
                self.debts.push(slot);
                self.given_up.push(transfer);
            }
        }
    }

    #[cold]
    fn pay_debts(&mut self, state: &mut LaneState) -> bool {
        while let Some(slot) = self.debts.pop_if(|&mut slot| state.is_complete(slot)) {
            state.end(slot);
        }
        self.debts.is_empty().then(|| self.given_up.clear()).is_some()
    }
}

impl Work {
    /// The context and the tag of its messages.
    #[inline(always)]
    fn label(&self) -> (u64, Tag) {
        (self.context, self.tag)
    }

    #[inline(always)]
    pub(super) fn send(
        &mut self,
        state: &mut LaneState,
        team: &mut Team,
        to: u32,
        data: (At, usize),
    ) {
        match self.plain_buffer(team, data) {
            Some(buffer) if state.send_at_once(team.envelope(to, self.label()), &buffer) => {
                self.transfers.track(Counter::Sent, Transfer::Over);
            }
            _ => self.start(state, team, (to, Counter::Sent), data),
        }
    }

    /// With `may_spin`, it may wait a little for the message.
    #[inline(always)]
    pub(super) fn receive(
        &mut self,
        state: &mut LaneState,
        team: &mut Team,
        (from, counter): (u32, Counter),
        data @ (_, len): (At, usize),
        may_spin: bool,
    ) {
        if let Some(buffer) = self.plain_buffer(team, data).filter(|_| may_spin && len <= CHUNK)
            && let Some((_, bytes)) =
                state.receive_at_once(team.envelope(from, self.label()), &buffer)
        {
            self.check(team.charter.layout.rank, (from, bytes, len));
            return self.transfers.track(counter, Transfer::Over);
        }
        self.start(state, team, (from, counter), data);
    }

    /// The data of a transfer, if it is one run and travels as a message.
    #[inline(always)]
    fn plain_buffer(&self, team: &Team, (at, len): (At, usize)) -> Option<Buffer> {
        self.dense_buffer(at, len).filter(|_| team.edges.is_none())
    }

    #[inline(never)]
    fn start(
        &mut self,
        state: &mut LaneState,
        team: &mut Team,
        (peer, counter): (u32, Counter),
        (at, len): (At, usize),
    ) {
        let (receives, data) = (counter != Counter::Sent, self.part(at, len));
        let role = if receives { Role::Receive } else { Role::Send(SendMode::Standard) };
        let transfer = match team.edge(peer, receives).zip(team.edges.as_mut()) {
            Some((edge, edges)) => Transfer::Passage(edges.start(edge, data, state.pool())),
            None => self.launch(state, team, (role, peer), data.into_buffer()),
        };
        self.transfers.track(counter, transfer);
    }

    fn launch(
        &mut self,
        state: &mut LaneState,
        team: &Team,
        (role, peer): (Role, u32),
        data: Result<Buffer, Part>,
    ) -> Transfer {
        let staged = data.map(|buffer| (buffer, None)).or_else(|part| Stage::of(part, role));
        let launched = staged.and_then(|(buffer, stage)| {
            let room = buffer.bytes();
            let slot = state.launch(team.task(role, peer, self.label(), buffer), Owner::Call)?;
            Ok(Transfer::Message { slot, peer, room, stage })
        });
        launched.unwrap_or_else(|error| {
            self.fail(error);
            Transfer::Over
        })
    }

    /// Raises a counter as far as `threshold`, and says whether it got there.
    #[inline(always)]
    pub(super) fn pass_gate(
        &mut self,
        state: &mut LaneState,
        team: &Team,
        counter: Counter,
        threshold: u32,
    ) -> bool {
        while self.transfers.counters[counter as usize] < threshold {
            if !self.finish_oldest(state, team, counter) {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn finish_oldest(&mut self, state: &mut LaneState, team: &Team, counter: Counter) -> bool {
        let is_over = |passage| team.edges.as_ref().is_some_and(|it| it.is_over(passage));
        let oldest = self.transfers.pending[counter as usize].front();
        match *oldest.expect("a gate waits for transfers that have started") {
            Transfer::Message { slot, .. } if !state.is_complete(slot) => return false,
            Transfer::Passage(passage) if !is_over(passage) => return false,
            _ => {}
        }
        self.transfers.counters[counter as usize] += 1;
        let oldest = self.transfers.pending[counter as usize].pop_front();
        if let Some(Transfer::Message { slot, peer, room, stage }) = oldest {
            let bytes = state.slots[slot].status.bytes;
            state.end(slot);
            if counter != Counter::Sent {
                stage.inspect(|it| it.packed.part(0, bytes).copy_to(&it.part, Store::Cached));
                self.check(team.charter.layout.rank, (peer, bytes, room));
            }
        }
        true
    }

    /// Moves the team's edges, and says whether anything moved.
    #[inline(always)]
    pub(super) fn pump(&mut self, state: &mut LaneState, team: &mut Team) -> bool {
        let rank = team.charter.layout.rank;
        team.edges.as_mut().is_some_and(|edges| edges.pump(state.pool(), |it| self.check(rank, it)))
    }

    #[inline(always)]
    fn check(&mut self, rank: u32, (sender, bytes, room): Arrival) {
        if bytes > room || bytes < room && self.needs_exact_sizes {
            self.fail_in_size((sender, bytes), (rank, room));
        }
    }

    #[cold]
    fn fail_in_size(&mut self, sent: (u32, usize), room: (u32, usize)) {
        let subject = format!("collective mismatch in {}", self.summary.what());
        self.fail(wrong_size(sent, room).about(subject));
    }
}

impl Stage {
    #[cold]
    fn of(part: Part, role: Role) -> Result<(Buffer, Option<Box<Self>>)> {
        let mut memory = crate::room_for(part.len(), "scratch space")?;
        // SAFETY: the stage owns the memory, and stays with the transfer until that has finished.
        let buffer = unsafe { Buffer::contiguous(memory.as_mut_ptr(), part.len()) };
        let packed = Part::from(buffer.clone());
        if role != Role::Receive {
            part.copy_to(&packed, Store::Cached);
        }
        Ok((buffer, Some(Box::new(Self { part, packed, _memory: memory }))))
    }
}
