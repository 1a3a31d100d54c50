//! The checks. Each finding is a use that the standard forbids; in doubt, nothing is said.

mod buffers;
mod collectives;
mod finding;
mod leftovers;
mod messages;
mod notes;
mod order;
mod shapes;
mod signature;
mod threads;
pub mod windows;

use flint_core::{Runtime, Status, Stream};
use rustc_hash::FxHashMap;

use self::buffers::{Buffers, Lease};
use self::collectives::Collectives;
use self::finding::Judge;
use self::messages::Messages;
use self::notes::{Note, Notes};
use self::threads::Threads;
use self::windows::Windows;
use crate::place::Place;
use crate::wishes::{Checks, Kind};
use crate::{Form, Party, Work};

pub struct Check {
    runtime: &'static Runtime,
    judge: Judge,
    pub threads: Threads,
    /// What the program has made and not freed, and where.
    pub objects: FxHashMap<u64, (&'static str, Place)>,
    buffers: Buffers,
    notes: Notes,
    messages: Messages,
    collectives: Collectives,
    windows: Windows,
}

/// The call that is being checked.
#[derive(Clone, Copy)]
pub struct Actor {
    pub place: Place,
    /// Rises with each call.
    pub number: u64,
    /// Whether one of the program's threads has made it, outside any callback.
    pub is_the_programs: bool,
}

/// What is known of work that has begun.
#[derive(Default)]
pub struct Operation {
    receive: Option<(order::Key, Place)>,
    leases: [Option<Lease>; 2],
}

impl Check {
    pub fn new(runtime: &'static Runtime, checks: Checks) -> Self {
        if checks.has(Kind::Buffering) {
            flint_core::remark_on_synchronous_sends(
                "Flint check: standard sends are synchronous in this run. If the job ends with \
                 FLINT_CHECK=-buffering, it relies on buffering, which MPI does not promise.",
            );
        }
        Self {
            runtime,
            judge: Judge::new(checks, runtime.process()),
            threads: Threads::default(),
            objects: FxHashMap::default(),
            buffers: Buffers::default(),
            notes: Notes::default(),
            messages: Messages::default(),
            collectives: Collectives::default(),
            windows: Windows::default(),
        }
    }

    pub fn enter(&mut self, actor: Actor, is_finalize: bool) {
        self.threads.enter(actor, is_finalize, &mut self.judge);
    }

    pub fn use_stream(&mut self, actor: Actor, stream: Option<&Stream>) {
        stream.into_iter().for_each(|it| self.threads.use_stream(actor, it, &mut self.judge));
    }

    pub fn leave(&mut self, actor: Actor) {
        self.threads.leave(actor);
        self.messages.leave(actor);
    }

    /// Before the call that begins the work.
    pub fn announce(&mut self, actor: Actor, work: &Work) {
        if work.form == Form::Blocking {
            self.buffers.examine(actor.place, work, &mut self.judge);
        }
        self.announce_messages(actor, work);
    }

    /// After that call, if it has succeeded.
    pub fn begin(&mut self, place: Place, work: &Work) -> Operation {
        let receive = self.post(work).map(|key| (key, place));
        let mut operation = Operation { receive, leases: [None, None] };
        if matches!(work.form, Form::Nonblocking | Form::Persistent) {
            self.adopt(place, work, &mut operation);
        }
        operation
    }

    /// The call at `place` has given an operation its buffers.
    pub fn adopt(&mut self, place: Place, work: &Work, operation: &mut Operation) {
        operation.receive.iter_mut().for_each(|receive| receive.1 = place);
        self.buffers.examine(place, work, &mut self.judge);
        if work.form != Form::Blocking {
            operation.leases = self.buffers.lease(place, work, &self.judge);
        }
    }

    /// The program has learnt that the operation is complete.
    pub fn release(&mut self, actor: Actor, operation: &mut Operation) {
        for lease in operation.leases.iter_mut().filter_map(Option::take) {
            self.buffers.end(lease, Some(actor.place), &mut self.judge);
        }
    }

    pub fn end(&mut self, actor: Actor, mut done: Operation, work: &Work, status: Option<Status>) {
        self.release(actor, &mut done);
        if let Some((key, place)) = done.receive {
            self.resolve(key, place, work, status);
        }
        self.conclude_collective(work);
    }

    /// The program will not hear how the operation ends.
    pub fn abandon(&mut self, operation: Operation, work: &Work) {
        for lease in operation.leases.into_iter().flatten() {
            self.buffers.end(lease, None, &mut self.judge);
        }
        if let Some((key, place)) = operation.receive {
            self.resolve(key, place, work, None);
        }
    }

    /// The work may or may not have taken effect.
    pub fn doubt(&mut self, work: &Work) {
        self.doubt_send(work);
        self.doubt_receive(work);
        self.doubt_collective(work);
    }

    /// Takes in the notes on a party's lane, after a poll if they precede no message.
    fn listen(&mut self, party: &Party, polls: bool) {
        self.notes.listen(&party.sideline, polls);
        self.file_notes();
    }

    fn file_notes(&mut self) {
        while let Some((sender, note)) = self.notes.next() {
            match note {
                Note::Message(message) => self.messages.hear(sender, message),
                Note::DoubtMessages { context } => self.messages.doubt(context, Some(sender)),
                Note::Collective(call) => self.hear_collective(sender, call),
                Note::DoubtCollectives { context } => self.collectives.doubt(context),
                Note::Accesses(accesses) => self.windows.hear(sender, accesses),
                Note::Description(id, description) => self.notes.learn(sender, id, description),
            }
        }
        self.judge_windows();
    }
}
