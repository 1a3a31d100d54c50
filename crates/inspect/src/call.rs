//! One of the program's calls, from its entry to its return.

use std::cell::Cell;
use std::sync::{Arc, MutexGuard};

use flint_core::window::Window;
use flint_core::{Comm, Context, Queue, Status};

use crate::check::{Actor, Check};
use crate::log::{Log, Timing};
use crate::place::Place;
use crate::requests::{Operation, Request};
use crate::{Access, Form, Inspector, Items, Party, State, Synchronisation, Traffic, Work, clock};

thread_local! {
    /// How many calls this thread is in: callbacks make more.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// A call. The face says what it is about to do, [`run`](Self::run)s it, and says what came of it.
/// Requests are named by keys of the face's choice.
pub struct Call {
    inspector: &'static Inspector,
    /// Absent while the call runs.
    state: Option<MutexGuard<'static, State>>,
    actor: Actor,
    timing: Timing,
    /// The number of the collective that has been announced.
    sequence: u64,
    has_run: bool,
}

impl Inspector {
    /// Like [`enter`](Self::enter), and findings say who has made the call.
    ///
    /// # Safety
    /// `local` is in the frame of the function of this name, and always the same variable. It is
    /// aligned as an address is.
    #[allow(unsafe_code, reason = "it passes its contract on")]
    pub unsafe fn enter_from(&'static self, name: &'static str, local: *const u8) -> Call {
        let mut call = self.enter(name);
        if call.is_checked() {
            let function = name.as_ptr().addr() ^ name.len() << 48;
            // SAFETY: the same contract.
            call.actor.place.address = unsafe { call.state().callers.of(function, local) };
        }
        call
    }

    /// Begins to watch a call.
    pub fn enter(&'static self, name: &'static str) -> Call {
        let is_outermost = DEPTH.replace(DEPTH.get() + 1) == 0;
        let is_the_programs = is_outermost && !flint_os::process::is_library_thread();
        let mut state = self.state();
        state.calls += 1;
        let place = Place { call: name, address: 0 };
        let actor = Actor { place, number: state.calls, is_the_programs };
        let timing = Timing::new(name, is_the_programs);
        Call { inspector: self, state: Some(state), actor, timing, sequence: 0, has_run: false }
    }
}

impl Call {
    fn state(&mut self) -> &mut State {
        self.state.as_mut().expect("the call is not running")
    }

    fn check<T>(&mut self, act: impl FnOnce(&mut Check, Actor) -> T) -> Option<T> {
        let actor = self.actor;
        self.state().check.as_mut().map(|check| act(check, actor))
    }

    fn log<T>(&mut self, act: impl FnOnce(&mut Log, &mut Timing) -> T) -> Option<T> {
        self.state.as_mut()?.log.as_mut().map(|log| act(log, &mut self.timing))
    }

    /// What is kept of a communicator.
    pub fn party(&mut self, comm: &Comm) -> Arc<Party> {
        self.party_of(comm, comm.hidden())
    }

    fn party_of(&mut self, context: &Context, all: &Context) -> Arc<Party> {
        let inspector = self.inspector;
        self.state().party(inspector, context, all)
    }

    /// Says that the thread level limits who may make this call, and whether it ends the world model.
    pub fn obey_thread_level(&mut self, is_finalize: bool) {
        self.check(|check, actor| check.enter(actor, is_finalize));
    }

    /// Whether the checks are on. Only they need to know buffers.
    pub fn is_checked(&self) -> bool {
        self.inspector.wishes.checks.is_some()
    }

    /// As [`Inspector::forbids_buffering`].
    pub fn forbids_buffering(&self) -> bool {
        self.inspector.forbids_buffering()
    }

    /// Before the call: it does or prepares this work.
    pub fn announce(&mut self, work: &Work) {
        if let Traffic::Collective { .. } = work.traffic {
            self.sequence = work.party.count_collective(work.form);
        }
        let sequence = self.sequence;
        self.check(|check, actor| {
            check.use_stream(actor, work.stream.as_ref());
            check.compare_collective(actor, work, sequence);
            if work.form != Form::Persistent {
                check.announce(actor, work);
            }
        });
    }

    /// Before the call: it starts, completes or looks at this request.
    pub fn touch(&mut self, key: u64, starts: bool) {
        let actor = self.actor;
        let State { requests, check: Some(check), .. } = self.state() else { return };
        check.use_stream(actor, requests.stream_of(key));
        if let Some(Request { work: Some(work), place, .. }) =
            starts.then(|| requests.find(key, actor.number)).flatten()
        {
            check.announce(Actor { place: *place, ..actor }, work);
        }
    }

    /// Makes the call.
    pub fn run<T>(&mut self, call: impl FnOnce() -> T) -> T {
        let is_timed = self.state().log.is_some();
        (self.state, self.has_run) = (None, true);
        let start = if is_timed { clock::now() } else { 0 };
        let result = call();
        self.timing.span = start..if is_timed { clock::now() } else { 0 };
        self.state = Some(self.inspector.state());
        result
    }

    /// The announced work has failed, perhaps halfway.
    pub fn fail(&mut self, work: &Work) {
        self.check(|check, _| check.doubt(work));
        self.log(|log, timing| log.doubt(timing, work));
    }

    /// The announced work has been done. `status` is that of its receive or probe.
    pub fn finish(&mut self, work: &Work, status: Option<Status>) {
        let operation = self.begin(self.actor.place, work, (self.sequence, 0));
        self.end(operation, work, status);
    }

    /// The call has made a request, for the announced work if there was any.
    pub fn keep(&mut self, key: u64, work: Option<Work>) {
        let (place, round) = (self.actor.place, (self.sequence, 0));
        let is_persistent = work.as_ref().is_some_and(|work| work.form == Form::Persistent);
        let begun = work.as_ref().filter(|_| !is_persistent);
        let active = begun.map(|work| self.begin(place, work, round));
        let state = self.state();
        // Any call that can know the key is entered later.
        let made_in = state.calls;
        let request = Request { place, made_in, work, round, is_persistent, active };
        state.requests.insert(key, request.into());
    }

    /// The call has made an object, which the program should free.
    pub fn keep_object(&mut self, key: u64, noun: &'static str) {
        self.check(|check, actor| check.objects.insert(key, (noun, actor.place)));
    }

    /// The call has freed an object.
    pub fn forget_object(&mut self, key: u64) {
        self.check(|check, _| check.objects.remove(&key));
    }

    /// The call has freed the communicator or the window of this context id.
    pub fn forget_party(&mut self, context: u64) {
        self.state().parties.remove(&context);
        self.check(|check, _| check.forget_window(context));
    }

    fn begin(&mut self, place: Place, work: &Work, round: (u64, u64)) -> Operation {
        let checked = self.check(|check, _| check.begin(place, work)).unwrap_or_default();
        let logged = self.log(|log, timing| log.begin(timing, work, round)).unwrap_or_default();
        Operation { checked, logged }
    }

    fn end(&mut self, operation: Operation, work: &Work, status: Option<Status>) {
        self.check(|check, actor| check.end(actor, operation.checked, work, status));
        self.log(|log, timing| log.end(timing, operation.logged, work, status));
    }

    /// Lends a request to `act`, which says whether it stays.
    fn with_request(&mut self, key: u64, act: impl FnOnce(&mut Self, &mut Request) -> bool) {
        let number = self.actor.number;
        let Some(mut request) = self.state().requests.take(key, number) else { return };
        if act(self, &mut request) {
            self.state().requests.insert(key, request);
        }
    }

    /// The call has started a persistent request.
    pub fn start(&mut self, key: u64) {
        self.with_request(key, |call, request| {
            request.round.1 += 1;
            let begin = |work| call.begin(request.place, work, request.round);
            request.active = request.work.as_ref().map(begin);
            true
        });
    }

    /// The call has found a request complete, and unless it only `peeks` has finished it.
    pub fn complete(&mut self, key: u64, status: Status, peeks: bool) {
        self.with_request(key, |call, request| {
            if let Some((operation, work)) = request.active.take().zip(request.work.as_ref()) {
                call.end(operation, work, Some(status));
            }
            peeks || request.is_persistent
        });
    }

    /// The program has learnt that a request's buffers are its own again.
    pub fn release(&mut self, key: u64) {
        self.with_request(key, |call, request| {
            let active = request.active.as_mut();
            active.map(|it| call.check(|check, actor| check.release(actor, &mut it.checked)));
            true
        });
    }

    /// Before the call: it cancels a request.
    pub fn cancel(&mut self, key: u64) {
        self.with_request(key, |call, request| {
            request.work.iter().for_each(|work| _ = call.check(|check, _| check.doubt_send(work)));
            true
        });
    }

    /// The program gives a request up, or its outcome is unknown since a call `has_failed`.
    pub fn forget(&mut self, key: u64, has_failed: bool) {
        self.with_request(key, |call, request| {
            let (active, work) = (request.active.take(), request.work.as_ref());
            if let Some((operation, work)) = active.zip(work) {
                call.check(|check, _| check.abandon(operation.checked, work));
            }
            // Further starts of it will not be seen.
            work.filter(|_| has_failed).into_iter().for_each(|work| call.fail(work));
            false
        });
    }

    /// The call has received a message that a matched probe had taken.
    pub fn receive_message(&mut self, message: u64, buffer: Option<Items>, status: Status) {
        if let Some(Request { active: Some(operation), work: Some(work), .. }) =
            self.adopt_message(message, buffer, Form::Blocking).map(|it| *it)
        {
            self.end(operation, &work, Some(status));
        }
    }

    /// The call has made a request that receives such a message.
    pub fn keep_message(&mut self, message: u64, buffer: Option<Items>, key: u64) {
        match self.adopt_message(message, buffer, Form::Nonblocking) {
            Some(request) => self.state().requests.insert(key, request),
            None => self.keep(key, None),
        }
    }

    fn adopt_message(
        &mut self,
        key: u64,
        buffer: Option<Items>,
        form: Form,
    ) -> Option<Box<Request>> {
        let Actor { place, number, .. } = self.actor;
        let mut request = self.state().requests.take(key, number)?;
        let (work, active) = request.work.as_mut().zip(request.active.as_mut())?;
        (work.output, work.form) = (buffer, form);
        self.check(|check, _| check.adopt(place, work, &mut active.checked));
        active.logged.call = place.call;
        (request.place, request.made_in) = (place, self.state().calls);
        Some(request)
    }

    /// The call has moved these bytes with no message of the program's, to a file or a window.
    pub fn count_bytes(&mut self, sent: usize, received: usize) {
        self.timing.count_bytes(sent, received);
    }

    /// The call has polled, and found nothing.
    pub fn found_nothing(&mut self) {
        self.timing.is_idle_poll = true;
    }

    /// The call has made a one-sided access.
    pub fn access(&mut self, window: &Window, access: &Access) {
        let party = self.party_of(window.context(), window.context());
        self.check(|check, actor| check.access(actor, &party, access));
    }

    /// The call is about to synchronise a window, or `has_happened` and did so.
    pub fn synchronise(&mut self, window: &Window, how: Synchronisation<'_>, has_happened: bool) {
        let party = self.party_of(window.context(), window.context());
        self.check(|check, actor| match has_happened {
            false => check.close_accesses(actor, window, &party, how),
            true => check.open_epoch(&party, how),
        });
        if has_happened && matches!(how, Synchronisation::Fence) {
            let round = (party.count_collective(Form::Blocking), 0);
            self.log(|log, timing| log.meet(timing, (party.context, party.first), round));
        }
    }

    /// The call has added an item to a queue. What it begins or ends from here on, the item does.
    pub fn enqueue(&mut self, queue: &Queue) {
        let item = self.log(|log, timing| log.enqueue(timing, queue)).flatten();
        if let Some(item) = item {
            let inspector = self.inspector;
            // It fails only if the queue has no thread, and then so has the call.
            _ = queue.call(move || {
                let now = clock::now();
                inspector.state().log.iter_mut().for_each(|log| log.pass(item, now));
                Ok(())
            });
        }
    }

    /// The item that the call has enqueued starts this request.
    pub fn enqueue_start(&mut self, key: u64, queue: &Queue) {
        self.with_request(key, |call, request| {
            request.round.1 += 1;
            if let Some(work) = &request.work {
                call.log(|log, timing| log.start_in(queue, timing, work, request.round));
            }
            true
        });
    }

    /// The item that the call has enqueued waits for all that its queue has started.
    pub fn enqueue_wait_all(&mut self, queue: &Queue) {
        self.log(|log, timing| log.wait_all_in(queue, timing));
    }

    /// Before the call: it hands a request to its queue. Gives what
    /// [`enqueue_wait`](Self::enqueue_wait) needs.
    pub fn hand_over(&mut self, key: u64) -> Option<Handed> {
        let mut handed = None;
        self.with_request(key, |call, request| {
            if let Some((operation, work)) = request.active.take().zip(request.work.take()) {
                call.check(|check, _| check.abandon(operation.checked, &work));
                handed = Some(Handed(operation.logged, work));
            }
            false
        });
        handed
    }

    /// The call has enqueued a wait for these requests.
    pub fn enqueue_wait(&mut self, handed: Vec<Handed>) {
        if let Some(stream) = handed.iter().find_map(|it| it.1.stream.as_ref()) {
            self.enqueue(stream.queue());
        }
        for Handed(operation, work) in handed {
            self.log(|log, timing| log.end(timing, operation, &work, None));
        }
    }
}

/// A request that a queue will wait for.
pub struct Handed(crate::log::Operation, Work);

impl Drop for Call {
    fn drop(&mut self) {
        self.check(|check, actor| check.leave(actor));
        if self.has_run {
            self.log(Log::leave);
        }
        DEPTH.set(DEPTH.get() - 1);
    }
}
