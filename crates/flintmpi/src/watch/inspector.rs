//! The calls of [`watch`](super), with the feature `inspect`.

use std::sync::OnceLock;

use flint_core::{self as core, Rank, Runtime, SendMode, ThreadLevel};
use flint_inspect::{Form, Inspector, Route, Traffic, Work};

use super::{Outline, Seen};

static INSPECTOR: OnceLock<Inspector> = OnceLock::new();

pub fn start(runtime: &'static Runtime, world: &core::Comm) -> core::Result<()> {
    let Some(inspector) = Inspector::wanted(runtime)? else { return Ok(()) };
    INSPECTOR.get_or_init(|| inspector).start(world, ThreadLevel::Multiple, false)
}

pub fn finish(is_last: bool) {
    INSPECTOR.get().into_iter().for_each(|it| it.finish("exit", is_last));
}

#[inline]
pub fn is_on() -> bool {
    INSPECTOR.get().is_some()
}

#[inline]
pub fn send_mode(mode: SendMode) -> SendMode {
    if INSPECTOR.get().is_some_and(Inspector::forbids_buffering) {
        SendMode::Synchronous
    } else {
        mode
    }
}

/// Makes a call with `run`, whose result `see` reads.
#[inline(always)]
pub fn call<T, E>(
    comm: &core::Comm,
    outline: Outline,
    run: impl FnOnce() -> Result<T, E>,
    see: impl FnOnce(&T) -> Seen,
) -> Result<T, E> {
    let Some(inspector) = INSPECTOR.get() else { return run() };
    let (mut call, work) = announce(inspector, comm, outline);
    let result = call.run(run);
    conclude(call, work, result.as_ref().ok().map(see));
    result
}

fn announce(
    inspector: &'static Inspector,
    comm: &core::Comm,
    outline: Outline,
) -> (flint_inspect::Call, Work) {
    let route = |rank, tag| (rank != Rank::NULL).then_some(Route { rank, tag });
    let (name, traffic, [sent, received]) = match outline {
        Outline::Messages(to, from) => {
            let name = match (to, from) {
                (Some(_), Some(_)) => "send_receive",
                (Some(_), None) => "send",
                (None, _) => "receive",
            };
            let (send, receive) =
                (to.and_then(|it| route(it.0, it.1)), from.and_then(|it| route(it.0, it.1)));
            (
                name,
                Traffic::Messages { send, receive, indices: None },
                [send.and(to).map_or(0, |it| it.2), 0],
            )
        }
        Outline::Probe(rank, tag) => {
            ("probe", route(rank, tag).map_or(Traffic::NONE, Traffic::Probe), [0; 2])
        }
        Outline::Collective(kind, sizes) => {
            (kind.name(), Traffic::Collective { kind, block: None }, sizes)
        }
    };
    let mut call = inspector.enter(name);
    // With no buffers to look at, the form makes no difference.
    let (party, form) = (call.party(comm), Form::Nonblocking);
    let work =
        Work { party, form, traffic, input: None, output: None, sent, received, stream: None };
    call.announce(&work);
    (call, work)
}

fn conclude(mut call: flint_inspect::Call, work: Work, seen: Option<Seen>) {
    match seen {
        Some(Seen::Done(status)) => call.finish(&work, Some(status)),
        Some(Seen::Started(request)) => call.keep(request.id().into(), Some(work)),
        Some(Seen::Nothing) => call.found_nothing(),
        None => call.fail(&work),
    }
}

#[inline]
pub fn wait(request: core::Request) -> core::Result<core::Status> {
    let Some(inspector) = INSPECTOR.get() else { return request.wait().outcome };
    let mut call = inspector.enter("wait");
    let outcome = call.run(|| request.wait().outcome);
    match outcome {
        Ok(status) => call.complete(request.id().into(), status, false),
        Err(_) => call.forget(request.id().into(), true),
    }
    outcome
}

/// Before a request is cancelled, or left to itself as it `is_dropped`.
#[inline]
pub fn note_withdrawal(request: core::Request, is_dropped: bool) {
    if let Some(inspector) = INSPECTOR.get() {
        let (mut call, key) = (inspector.enter("cancel"), request.id().into());
        if is_dropped { call.forget(key, false) } else { call.cancel(key) }
    }
}

impl<U> Drop for crate::Comm<U> {
    fn drop(&mut self) {
        INSPECTOR.get().into_iter().for_each(|it| it.enter("drop").forget_party(self.core.id().0));
    }
}
