//! Tells the inspector what a call of each role is about to do, and what has come of it.
#![forbid(unsafe_code)]

use flint_core::{self as core, StreamIndices};
use flint_datatype::Datatype;
use flint_inspect::{Access, Call, Effect, Form, Route, Synchronisation, Traffic, Work};
use flint_op::Operation;

use super::arguments::{Arguments, Side};
use super::{Meaning, Object, Role};
use crate::abi::{Abi, Wide};
use crate::args::{Rank, RecvTag, Source};
use crate::object::{Comm, Group, Op, Queue, Stream, Win};

struct Observer<'call, A: Abi> {
    call: Call,
    arguments: Arguments<'call, A>,
    again: &'call dyn Fn(&[u64], bool) -> i32,
    code: i32,
}

/// Makes the call through `again`, and gives its code.
pub fn observe<A: Abi>(
    mut call: Call,
    arguments: Arguments<'_, A>,
    again: &dyn Fn(&[u64], bool) -> i32,
) -> i32 {
    let role = arguments.role();
    if role != Role::Unrestricted {
        call.obey_thread_level(role == Role::Finalize);
    }
    let mut observer = Observer { call, arguments, again, code: A::SUCCESS };
    match role {
        Role::Other | Role::Unrestricted | Role::Finalize => observer.other(),
        Role::Progress => observer.progress(),
        Role::Make(object) => observer.make(object),
        Role::Free(object) => observer.free(object),
        Role::Messages(form) => {
            let work = observer.messages(form);
            observer.transfer(work);
        }
        Role::Channel => {
            let work = observer.channel();
            observer.transfer(work);
        }
        Role::Collective(kind, form) => {
            let work = observer.arguments.collective(&mut observer.call, kind, form);
            observer.transfer(work);
        }
        Role::Probe | Role::MatchedProbe => observer.probe(role == Role::MatchedProbe),
        Role::MatchedReceive => observer.matched_receive(),
        Role::Start => observer.start(),
        Role::Complete | Role::Peek => observer.complete(role == Role::Peek),
        Role::Cancel => observer.before_run(Call::cancel),
        Role::FreeRequests => observer.before_run(|call, key| call.forget(key, false)),
        Role::EnqueueWait => observer.enqueue_wait(),
        Role::EnqueueHost | Role::EnqueueStart | Role::EnqueueWaitAll | Role::QueueFence => {
            observer.enqueue(role);
        }
        Role::File => observer.file(),
        Role::Access => observer.access(),
        Role::WinFence
        | Role::WinFlush
        | Role::WinFlushLocal
        | Role::WinStart
        | Role::WinComplete
        | Role::WinPost
        | Role::WinWait => observer.synchronise(role),
    }
    observer.code
}

impl<A: Abi> Observer<'_, A> {
    /// Makes the call, and says whether it has succeeded.
    fn run(&mut self) -> bool {
        self.run_as(false)
    }

    fn run_as(&mut self, is_synchronous: bool) -> bool {
        self.code = self.call.run(|| (self.again)(self.arguments.words, is_synchronous));
        self.code == A::SUCCESS
    }

    /// Whether a call that has succeeded has found what it looks for.
    fn has_found(&mut self) -> bool {
        let has_found = self.arguments.result(Meaning::Flag, 0) != Some(0);
        if !has_found {
            self.call.found_nothing();
        }
        has_found
    }

    fn keep_request(&mut self) {
        if let Some(key) = self.arguments.new_request() {
            self.call.keep(key, None);
        }
    }

    /// A call of which nothing is known, but that it may make a request.
    fn other(&mut self) {
        if self.run() {
            self.keep_request();
        }
    }

    fn progress(&mut self) {
        self.run();
        self.call.found_nothing();
    }

    fn object_bits(&self, object: Object) -> Option<u64> {
        self.arguments.pointee(Meaning::Object, 0, matches!(object, Object::File | Object::Queue))
    }

    fn make(&mut self, object: Object) {
        if self.run() {
            let own = self.object_bits(object).filter(|&bits| !crate::args::is_predefined(bits));
            own.into_iter().for_each(|bits| self.call.keep_object(bits, object.noun()));
            self.keep_request();
        }
    }

    fn free(&mut self, object: Object) {
        let bits = self.object_bits(object);
        let context = bits.and_then(|bits| match object {
            Object::Comm => Some(Arguments::<A>::object_of::<Comm>(bits)?.id()),
            Object::Win => {
                let window = Arguments::<A>::object_of::<Win>(bits)?;
                self.call.synchronise(window, Synchronisation::Free, true);
                Some(window.context().id())
            }
            _ => None,
        });
        let has_succeeded = self.run();
        // A callback's error may be all that is left of the object.
        if self.object_bits(object) != bits || has_succeeded {
            bits.into_iter().for_each(|bits| self.call.forget_object(bits));
            context.into_iter().for_each(|context| self.call.forget_party(context.0));
        }
    }

    /// The other side of a message, which is none for `MPI_PROC_NULL`, unless an argument is bad.
    fn route(&self, comm: &Comm, rank: Meaning, tag: Meaning) -> Option<Option<Route>> {
        let Some((peer, tag)) = self.arguments.int(rank).zip(self.arguments.int(tag)) else {
            return Some(None);
        };
        let tag = RecvTag::<A>::new("", tag).get().ok()?;
        let rank = match rank {
            Meaning::Dest if tag == core::Tag::ANY => return None,
            Meaning::Dest => Rank::<A>::new("", peer).get(comm).ok()?,
            _ => Source::<A>::new("", peer).get(comm).ok()?,
        };
        Some((rank != core::Rank::NULL).then_some(Route { rank, tag }))
    }

    fn messages(&mut self, form: Form) -> Option<Work> {
        let (arguments, is_checked) = (&self.arguments, self.call.is_checked());
        let comm = arguments.object::<Comm>(Meaning::Comm)?;
        let send = self.route(comm, Meaning::Dest, Meaning::SendTag)?;
        let receive = self.route(comm, Meaning::Source, Meaning::ReceiveTag)?;
        let indices = arguments.int(Meaning::SourceStream).zip(arguments.int(Meaning::DestStream));
        let indices = indices.map(|(source, dest)| StreamIndices { source, dest });
        let own =
            indices.map_or(0, |it| if arguments.has(Meaning::Dest) { it.source } else { it.dest });
        let [(sent, input), (received, output)] = [(Side::INPUT, send), (Side::OUTPUT, receive)]
            .map(|(side, route)| {
                let count = route.and(arguments.count(side));
                (arguments.bytes(side, count), arguments.items(side, count.filter(|_| is_checked)))
            });
        Some(Work {
            party: self.call.party(comm),
            form,
            traffic: Traffic::Messages { send, receive, indices },
            input: input.filter(|_| !(arguments.has(Meaning::Both) && receive.is_some())),
            output,
            sent,
            received,
            stream: comm.stream(own as usize).cloned(),
        })
    }

    fn channel(&mut self) -> Option<Work> {
        let (arguments, is_send) = (&self.arguments, self.arguments.has(Meaning::Dest));
        let comm = arguments.object::<Comm>(Meaning::Comm)?;
        let (side, rank) =
            if is_send { (Side::INPUT, Meaning::Dest) } else { (Side::OUTPUT, Meaning::Source) };
        let tag =
            if arguments.has(Meaning::SendTag) { Meaning::SendTag } else { Meaning::ReceiveTag };
        let partitions = arguments.int(Meaning::Partitions).unwrap_or(1) as usize;
        let bytes = arguments.bytes(side, arguments.count(side)?.checked_mul(partitions));
        let (sent, received) = if is_send { (bytes, 0) } else { (0, bytes) };
        let traffic = match self.route(comm, rank, tag)? {
            Some(route) => Traffic::Channel { route, is_send },
            None => return Some(self.work_of(comm, Form::Persistent, Traffic::NONE)),
        };
        Some(Work { sent, received, ..self.work_of(comm, Form::Persistent, traffic) })
    }

    /// Work that has no buffers.
    fn work_of(&mut self, comm: &Comm, form: Form, traffic: Traffic) -> Work {
        let (party, stream) = (self.call.party(comm), comm.stream(0).cloned());
        Work { party, form, traffic, input: None, output: None, sent: 0, received: 0, stream }
    }

    /// A call that does, starts or prepares some work, if that is known.
    fn transfer(&mut self, work: Option<Work>) {
        let Some(work) = work else {
            return self.other();
        };
        self.call.announce(&work);
        if work.form == Form::Blocking {
            self.arguments.want_statuses(1);
        }
        if !self.run_as(self.call.forbids_buffering()) {
            return self.call.fail(&work);
        }
        if let Some(stream) = work.stream.as_ref().filter(|_| work.form == Form::Enqueued) {
            self.call.enqueue(stream.queue());
        }
        match self.arguments.new_request() {
            Some(key) => self.call.keep(key, Some(work)),
            None if work.form == Form::Enqueued => self.call.finish(&work, None),
            None => self.call.finish(&work, self.arguments.status(0)),
        }
    }

    fn probe(&mut self, takes: bool) {
        let comm = self.arguments.object::<Comm>(Meaning::Comm);
        let route = comm.and_then(|it| self.route(it, Meaning::Source, Meaning::ReceiveTag)?);
        let Some((comm, route)) = comm.zip(route) else { return self.other() };
        let receive = |route| Traffic::Messages { send: None, receive: Some(route), indices: None };
        let traffic = if takes { receive(route) } else { Traffic::Probe(route) };
        let work = self.work_of(comm, Form::Nonblocking, traffic);
        self.call.announce(&work);
        self.arguments.want_statuses(1);
        let found = (self.run() && self.has_found()).then(|| self.arguments.status(0));
        let Some(status) = found.flatten() else { return };
        let route = Route { rank: status.source, tag: status.tag };
        let look = Work { traffic: Traffic::Probe(route), ..work };
        self.call.finish(&look, None);
        if let Some(message) = self.arguments.pointee(Meaning::Message, 0, false) {
            self.call.keep(message, Some(Work { traffic: receive(route), ..look }));
        }
    }

    fn matched_receive(&mut self) {
        let Some(message) = self.arguments.pointee(Meaning::Message, 0, false) else {
            return self.other();
        };
        let count = self.arguments.count(Side::OUTPUT).filter(|_| self.call.is_checked());
        let buffer = self.arguments.items(Side::OUTPUT, count);
        self.call.touch(message, false);
        self.arguments.want_statuses(1);
        if !self.run() {
            return self.call.forget(message, true);
        }
        match (self.arguments.new_request(), self.arguments.status(0)) {
            (Some(key), _) => self.call.keep_message(message, buffer, key),
            (_, Some(status)) => self.call.receive_message(message, buffer, status),
            _ => {}
        }
    }

    /// Makes a call on requests, and says whether it has succeeded. If not, all are lost sight of.
    fn run_on(&mut self, keys: &[u64], starts: bool) -> bool {
        keys.iter().for_each(|&key| self.call.touch(key, starts));
        self.run() || {
            keys.iter().for_each(|&key| self.call.forget(key, true));
            false
        }
    }

    fn start(&mut self) {
        let keys = self.arguments.requests();
        if self.run_on(&keys, true) {
            keys.into_iter().for_each(|key| self.call.start(key));
        }
    }

    fn complete(&mut self, peeks: bool) {
        let keys = self.arguments.requests();
        self.arguments.want_statuses(keys.len().max(1));
        if !self.run_on(&keys, false) || !self.has_found() {
            return;
        }
        let arguments = &self.arguments;
        let (count, indices) = match arguments.result(Meaning::Done, 0) {
            Some(count) => (count.max(0) as usize, Meaning::Indices),
            None if arguments.has(Meaning::Index) => (1, Meaning::Index),
            None => (keys.len(), Meaning::Indices),
        };
        if count == 0 {
            self.call.found_nothing();
        }
        for place in 0..count {
            let index = arguments.result(indices, place).map_or(place, |index| index as usize);
            if let Some((&key, status)) = keys.get(index).zip(arguments.status(place)) {
                self.call.complete(key, status, peeks);
            }
        }
    }

    fn before_run(&mut self, act: fn(&mut Call, u64)) {
        for key in self.arguments.requests() {
            self.call.touch(key, false);
            act(&mut self.call, key);
        }
        self.run();
    }

    fn enqueue_wait(&mut self) {
        let keys = self.arguments.requests().into_iter();
        let handed = Vec::from_iter(keys.filter_map(|key| self.call.hand_over(key)));
        if self.run() {
            self.call.enqueue_wait(handed);
        }
    }

    fn enqueue(&mut self, role: Role) {
        // Clones, since a host function may free the handles.
        let stream = self.arguments.object::<Stream>(Meaning::Stream).map(|it| (**it).clone());
        let queue =
            self.arguments.word(Meaning::Queue).and_then(Arguments::<Wide>::object_of::<Queue>);
        let (queue, keys) = (queue.map(|it| it.0.clone()), self.arguments.requests());
        if !self.run() {
            return;
        }
        let Some(queue) = queue.as_deref().or(stream.as_ref().map(|it| it.queue())) else { return };
        if role != Role::QueueFence {
            self.call.enqueue(queue);
        }
        keys.into_iter().for_each(|key| self.call.enqueue_start(key, queue));
        if matches!(role, Role::EnqueueWaitAll | Role::QueueFence) {
            self.call.enqueue_wait_all(queue);
        }
    }

    fn file(&mut self) {
        let bytes = |side| self.arguments.bytes(side, self.arguments.count(side));
        let [written, read] = [Side::INPUT, Side::OUTPUT].map(bytes);
        if self.run() {
            self.call.count_bytes(written, read);
            self.keep_request();
        }
    }

    fn access(&mut self) {
        if !self.run() {
            return;
        }
        self.keep_request();
        let arguments = &self.arguments;
        let Some(window) = arguments.object::<Win>(Meaning::Win) else { return };
        let rank = arguments.int(Meaning::Target).unwrap_or(-1) as u32;
        let Ok(part) = window.part(rank) else { return };
        let effect = match (arguments.object::<Op>(Meaning::Op), arguments.has(Meaning::Input)) {
            (Some(&Op::Predefined(operation)), _) => Effect::Accumulate(operation as u8),
            (_, false) => Effect::Get,
            _ if arguments.has(Meaning::Output) => Effect::CompareAndSwap,
            _ => Effect::Put,
        };
        let count = |side| arguments.address(side).map(|_| arguments.count(side).unwrap_or(1));
        let reads = effect != Effect::Accumulate(Operation::NoOp as u8);
        let (inputs, outputs) = (count(Side::INPUT).filter(|_| reads), count(Side::OUTPUT));
        self.call.count_bytes(
            arguments.bytes(Side::INPUT, inputs),
            arguments.bytes(Side::OUTPUT, outputs),
        );
        let datatype = arguments.object::<Datatype>(Meaning::TargetType);
        let datatype = datatype.or_else(|| arguments.object(Meaning::Type));
        if let Some(datatype) = datatype.filter(|_| self.call.is_checked()) {
            let displacement = arguments.word(Meaning::Displacement).unwrap_or(0) as isize;
            let access = Access {
                rank,
                start: displacement.wrapping_mul(part.unit as isize),
                count: arguments.word(Meaning::TargetCount).unwrap_or(1) as usize,
                datatype: datatype.clone(),
                effect,
                input: arguments.items(Side::INPUT, inputs),
                output: arguments.items(Side::OUTPUT, outputs),
                has_request: arguments.has(Meaning::NewRequest),
            };
            self.call.access(window, &access);
        }
    }

    fn synchronise(&mut self, role: Role) {
        let (rank, group) =
            (self.arguments.int(Meaning::Target), self.arguments.object::<Group>(Meaning::Group));
        let flush =
            |is_local| Synchronisation::Flush { rank: rank.map(i32::cast_unsigned), is_local };
        let how = match role {
            Role::WinFence => Some(Synchronisation::Fence),
            Role::WinFlush | Role::WinFlushLocal => Some(flush(role == Role::WinFlushLocal)),
            Role::WinStart => group.map(Synchronisation::Start),
            Role::WinComplete => Some(Synchronisation::Complete),
            Role::WinPost => group.map(Synchronisation::Post),
            _ => Some(Synchronisation::Wait),
        };
        let Some((window, how)) = self.arguments.object::<Win>(Meaning::Win).zip(how) else {
            return self.other();
        };
        self.call.synchronise(window, how, false);
        if self.run() && self.has_found() {
            self.call.synchronise(window, how, true);
        }
    }
}
