//! Duplicating a communicator without waiting.
//!
//! The duplicate exists at once. If its parent has no id at hand, rank 0 sends one straight to each
//! member, so that nobody has to pass it on. Those sends are synchronous, which keeps rank 0 from
//! running ahead.

use std::cell::Cell;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{Comm, party};
use crate::lane::{Extra, Owner, Slot};
use crate::runtime::locked;
use crate::{Buffer, ContextId, Rank, Request, Result, SendMode, Tag};

const TAG: Tag = Tag(party::TAG.0 + 1);

/// What is left to do after [`Comm::idup`].
#[must_use]
pub struct PendingName<'a> {
    parent: &'a Comm,
    id: ContextId,
}

/// The state of the request of an `idup`. Such a request cannot be freed or cancelled.
pub(crate) struct Naming {
    /// The transfers of `id`.
    pub parts: Vec<Slot>,
    id: Box<AtomicU64>,
    /// Runs once: a request may stay after it was seen complete, and outlive the duplicate.
    deliver: Cell<Option<Delivery>>,
}

type Delivery = Box<dyn FnOnce(ContextId) + Send>;

impl Comm {
    /// Like [`dup`](Self::dup), but never waits. The duplicate cannot communicate until it has been
    /// given its id.
    pub fn idup(&self) -> (Self, PendingName<'_>) {
        let name = locked(&self.supply).take(self.width());
        let pending = PendingName { parent: self, id: name.id };
        (self.twin(name), pending)
    }

    /// Gives a duplicate the id that [`PendingName::start`] delivers.
    pub fn adopt(&self, id: ContextId) {
        self.open.rename(id);
        self.hidden.rename(id.hidden());
    }
}

impl PendingName<'_> {
    /// Starts the agreement. Before the request is seen to be complete, `deliver` runs.
    /// It must only find the duplicate and call [`Comm::adopt`], since a lane is locked.
    pub fn start(self, deliver: impl FnOnce(ContextId) + Send + 'static) -> Result<Request> {
        self.parent.require_whole()?;
        let context = self.parent.hidden();
        let (mut id, is_root) = (self.id, context.rank() == 0);
        let peers = match id {
            ContextId::UNNAMED if is_root => {
                let (parent, supply) = (self.parent, locked(&self.parent.supply));
                id = ContextId::numbered(supply.fresh_numbers(parent.runtime(), parent.width())?);
                1..context.size()
            }
            ContextId::UNNAMED => 0..1,
            _ => 0..0,
        };
        let deliver = Cell::new(Some(Box::new(deliver) as Delivery));
        let mut naming = Naming { parts: Vec::new(), id: Box::new(id.0.into()), deliver };
        let mut state = context.lane.lock();
        state.slots.reserve(peers.len() + 1)?;
        for peer in peers.map(|peer| Rank(peer as i32)) {
            // SAFETY: the request owns the word, and reads or drops it only when all its parts are
            // complete. Nothing below fails, as the ranks are valid and the slots are reserved.
            let word = unsafe { Buffer::contiguous(naming.id.as_ptr().cast(), size_of::<u64>()) };
            let task = if is_root {
                context.send_task(word, peer, TAG, SendMode::Synchronous)
            } else {
                context.receive_task(word, peer, TAG)
            };
            naming.parts.push(state.launch(task?, Owner::Call)?);
        }
        let slot = state.create_watcher(context, Extra::Naming(naming))?;
        Ok(Request::of(slot, &state))
    }
}

impl Naming {
    /// Call this when all parts are complete.
    pub fn deliver(&self) {
        if let Some(deliver) = self.deliver.take() {
            deliver(ContextId(self.id.load(Relaxed)));
        }
    }
}
