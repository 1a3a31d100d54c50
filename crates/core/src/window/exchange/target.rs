//! Carrying out one origin's batches, in order. Nothing that they say is trusted.

use std::collections::VecDeque;

use flint_datatype::Datatype;

use super::Address;
use super::mail::{Mail, append, has_ended};
use super::wire::{self, Action, Header, Order};
use crate::Buffer;
use crate::lane::{LaneState, Slot};
use crate::window::area::{Area, Mapped};
use crate::window::control::{Guest, Ticket};
use crate::window::update::Rule;
use crate::window::{LockKind, Site};

/// What a target keeps for one origin.
#[derive(Default)]
pub(super) struct Caller {
    /// What the rest of the first batch waits for.
    obstacle: Option<Obstacle>,
    /// The batches that are held up, each with the place of its next order, or 0 if it has not begun.
    backlog: VecDeque<(Vec<u8>, usize)>,
    reply: Vec<u8>,
    has_refused: bool,
    lock: Option<Hold>,
    types: [Option<Datatype>; wire::TYPES],
    description: Vec<u8>,
}

/// How an origin has the lock, or is about to.
enum Hold {
    Queued(LockKind),
    Guest,
}

enum Obstacle {
    Lock(Ticket),
    Gate(Guest),
    /// Data that travels apart, to or from the window.
    Transfer(Slot),
    /// The operand of this order, and its room.
    Operand(Slot, Box<Order>, Vec<u8>),
    /// The same of an order that has been given up.
    Remnant {
        receive: Slot,
        _room: Vec<u8>,
    },
}

/// A caller, with the means to serve it.
pub(super) struct Service<'a> {
    pub caller: &'a mut Caller,
    pub mail: &'a mut Mail,
    pub state: &'a mut LaneState,
    pub to: Address<'a>,
}

impl Caller {
    #[inline]
    pub fn is_held_up(&self) -> bool {
        self.obstacle.is_some()
    }

    /// Drops all orders. A transfer that is under way stays an obstacle until it has ended.
    pub fn give_up(&mut self) {
        self.backlog.clear();
        self.obstacle = match self.obstacle.take() {
            Some(Obstacle::Lock(_) | Obstacle::Gate(_)) => None,
            Some(Obstacle::Operand(receive, _, _room)) => {
                Some(Obstacle::Remnant { receive, _room })
            }
            other => other,
        };
    }

    fn learn_type(&mut self, order: &Order, words: &[u8]) -> Option<()> {
        let place = self.types.get_mut(usize::from(order.datatype?))?;
        self.description.extend_from_slice(words);
        if self.description.len() >= order.count {
            let bytes = std::mem::take(&mut self.description);
            *place =
                Datatype::described(bytes.as_chunks().0.iter().copied().map(isize::from_le_bytes));
        }
        Some(())
    }
}

impl Site {
    /// The whole area of an order, if it is inside this process's memory and holds the order's range.
    #[inline(always)]
    fn locate<'a>(&self, order: &Order, types: &'a [Option<Datatype>]) -> Option<Mapped<'a>> {
        let area = match order.datatype {
            None => Area { offset: order.offset, bytes: order.count, items: None },
            Some(place) => {
                Area::of(order.offset, order.count, types.get(usize::from(place))?.as_ref()?)?
            }
        };
        let is_inside = order.range.end <= area.bytes
            && area.lies_within(self.own.size)
            && self.attached.as_ref().is_none_or(|attached| attached.holds(area));
        // SAFETY: just checked, and the window closes only after every origin's last reply.
        is_inside.then(|| unsafe { area.at(self.own.address) })
    }

    #[inline(always)]
    fn rule(&self) -> Rule<'_> {
        Rule { lock: &self.controls.own().updates, size: self.own.size }
    }
}

impl Service<'_> {
    #[inline]
    pub fn take_batch(&mut self, batch: &[u8]) {
        let rest = if self.caller.is_held_up() { Some(0) } else { self.run(batch, 0) };
        if let Some(place) = rest {
            self.caller.backlog.push_back((self.mail.copy_of(batch), place));
        }
    }

    /// Goes on with what was held up, and says whether it could.
    pub fn resume(&mut self) -> bool {
        let mut moved = false;
        while let Some(obstacle) = self.take_cleared_obstacle() {
            moved = true;
            if let Obstacle::Operand(_, order, operand) = obstacle {
                self.carry_out(&order, &operand);
                self.mail.keep_room(operand);
            }
            while let Some((batch, place)) = self.caller.backlog.pop_front() {
                if let Some(place) = self.run(&batch, place) {
                    self.caller.backlog.push_front((batch, place));
                    break;
                }
                self.mail.recycle(batch);
            }
        }
        moved
    }

    fn take_cleared_obstacle(&mut self) -> Option<Obstacle> {
        let lock = &self.to.site.controls.own().epochs;
        self.caller.obstacle.take_if(|obstacle| match obstacle {
            Obstacle::Lock(ticket) => lock.admits(*ticket),
            Obstacle::Gate(guest) => lock.admits_guest(guest),
            Obstacle::Transfer(slot)
            | Obstacle::Operand(slot, ..)
            | Obstacle::Remnant { receive: slot, .. } => has_ended(self.state, *slot),
        })
    }

    /// Takes the lock that a batch's flags ask for, or else is held up by it.
    fn ask_for_lock(&mut self, flags: u8) {
        let lock = &self.to.site.controls.own().epochs;
        let queue = |kind| (Hold::Queued(kind), Obstacle::Lock(lock.ask(kind)));
        let (hold, obstacle) = match flags & wire::LOCK_AS_GUEST {
            wire::LOCK_SHARED => queue(LockKind::Shared),
            wire::LOCK_EXCLUSIVE => queue(LockKind::Exclusive),
            _ => (Hold::Guest, Obstacle::Gate(lock.greet())),
        };
        (self.caller.lock, self.caller.obstacle) = (Some(hold), Some(obstacle));
        self.take_cleared_obstacle();
    }

    /// Does a batch from `place` on. If an obstacle stops it, gives the place of the rest.
    fn run(&mut self, batch: &[u8], place: usize) -> Option<usize> {
        let (flags, control) = (Header::decode(batch)?.flags, self.to.site.controls.own());
        if place == 0 && flags & wire::LOCK_AS_GUEST != 0 && self.caller.lock.is_none() {
            self.ask_for_lock(flags);
        }
        let mut rest = &batch[place.max(Header::LEN)..];
        while !self.caller.is_held_up() && !rest.is_empty() {
            match Order::decode(&mut rest) {
                Some((order, _)) if order.is_apart => {
                    self.caller.obstacle = Some(self.transfer(order))
                }
                Some((order, operands)) => self.carry_out(&order, operands),
                None => (rest, self.caller.has_refused) = (&[], true),
            }
        }
        if self.caller.is_held_up() {
            return Some(batch.len() - rest.len());
        }
        match self.caller.lock.take_if(|_| flags & wire::UNLOCK != 0) {
            Some(Hold::Queued(kind)) => control.epochs.release(kind),
            Some(Hold::Guest) => control.epochs.see_off(),
            None => {}
        }
        if flags & wire::ASK != 0 {
            let refused =
                if std::mem::take(&mut self.caller.has_refused) { wire::REFUSED } else { 0 };
            self.mail.send(self.state, self.to, &mut self.caller.reply, wire::REPLY | refused);
        }
        if flags & wire::COMPLETE != 0 {
            control.completions.raise();
            // Another thread may be asleep in a wait for it.
            self.state.ring();
        }
        None
    }

    /// Does an order whose operands are here.
    #[inline(always)]
    fn carry_out(&mut self, order: &Order, operands: &[u8]) {
        if matches!(order.action, Action::Describe) {
            return self.caller.has_refused |= self.caller.learn_type(order, operands).is_none();
        }
        let (Caller { reply, types, has_refused, .. }, site) = (&mut *self.caller, self.to.site);
        let (range, len) = (order.range.clone(), order.range.len());
        let fits = !order.fetches() || reply.len().max(Header::LEN) + len < wire::BATCH;
        let target = site.locate(order, types).filter(|_| fits);
        if order.fetches() {
            self.mail.begin(reply);
            reply.push(target.is_some().into());
        }
        let Some(target) = target else { return *has_refused = true };
        match order.action {
            Action::Put => target.write(range.start, operands),
            Action::Get => append(reply, len, |room| target.read(range.start, room)),
            Action::Update(update, false) => {
                site.rule().apply(update, (target, range), operands, None)
            }
            Action::Update(update, true) => append(reply, len, |old| {
                site.rule().apply(update, (target, range), operands, Some(old))
            }),
            Action::Swap(_) => {
                let (new, expected) = operands.split_at(len);
                append(reply, len, |old| site.rule().swap(target, new, expected, old));
            }
            Action::Describe => {}
        }
    }

    /// Starts moving an order's data. That of a refused one is dropped, or sent empty.
    #[inline(never)]
    fn transfer(&mut self, order: Order) -> Obstacle {
        if matches!(order.action, Action::Update(..)) {
            let mut room = self.mail.room(order.range.len());
            // SAFETY: the obstacle keeps the room, untouched, until the receive is complete.
            let buffer = unsafe { Buffer::contiguous(room.as_mut_ptr(), room.len()) };
            let slot = self.to.receive_apart(self.state, buffer, wire::TO_TARGET);
            return Obstacle::Operand(slot, order.into(), room);
        }
        let target = self.to.site.locate(&order, &self.caller.types);
        let (buffer, is_refused) =
            (target.map_or(Buffer::EMPTY, |it| it.buffer()), target.is_none());
        self.caller.has_refused |= is_refused;
        Obstacle::Transfer(match order.action {
            Action::Put => self.to.receive_apart(self.state, buffer, wire::TO_TARGET),
            _ => self.to.send_apart(self.state, buffer, wire::TO_ORIGIN),
        })
    }
}
