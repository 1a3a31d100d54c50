//! Progress that the application asks for: single polls, hooks of its own, and progress threads.
#![forbid(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use flint_os::process;

use crate::lane::Lane;
use crate::runtime::locked;
use crate::wait::Interest;
use crate::{Context, Error, ErrorClass, Result, Runtime, Stream};

type Hook = Box<dyn FnMut() -> bool + Send>;

/// Functions that progress calls until each says that it is done.
#[derive(Default)]
pub(crate) struct Hooks {
    live: AtomicUsize,
    added: Mutex<Vec<Hook>>,
    /// Nobody ever waits for this lock, so a hook may make progress itself.
    running: Mutex<Vec<Hook>>,
}

/// What a process has beside its lanes' hooks.
#[derive(Default)]
pub(crate) struct Progress {
    hooks: Hooks,
    threads: Mutex<Vec<ProgressThread>>,
    /// The generalised requests, and those on GPU streams, that waits and tests must poll.
    pub polled_requests: AtomicUsize,
}

struct ProgressThread {
    stream: Option<Stream>,
    must_stop: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

thread_local!(static IS_PROGRESS_THREAD: Cell<bool> = const { Cell::new(false) });

impl Hooks {
    #[inline(always)]
    fn any(&self) -> bool {
        self.live.load(Acquire) > 0
    }

    /// Calls each hook once, unless another call is at it, and says whether any has ended.
    #[cold]
    fn run(&self) -> bool {
        let Some(mut running) = may_run_hooks().then(|| self.running.try_lock().ok()).flatten()
        else {
            return false;
        };
        running.append(&mut locked(&self.added));
        let ended = running.extract_if(.., |hook| hook()).count();
        self.live.fetch_sub(ended, Release);
        ended > 0
    }
}

/// A program that has asked for no thread must not find its hooks running on one.
fn may_run_hooks() -> bool {
    !process::is_library_thread() || IS_PROGRESS_THREAD.get()
}

impl Context {
    /// Makes progress until `ready` gives a value. It is asked with no lock held, and what it waits
    /// for must be the completion of requests.
    pub fn progress_until<T>(&self, ready: impl FnMut() -> Option<T>) -> T {
        self.lane.wait_unlocked_until(ready)
    }
}

impl Runtime {
    /// Polls the stream and runs its hooks once, or else does so for the traffic that has no stream.
    /// Like any test, it also helps the lanes that nobody attends to.
    pub fn progress(&'static self, stream: Option<&Stream>) {
        stream.map_or_else(|| self.lane(0), Stream::lane).test_unlocked(|| None::<()>);
    }

    /// Has progress call `hook`, with no lock held, until it returns true. Only a stream's own
    /// progress calls its hooks, and all progress calls those that have no stream.
    pub fn add_hook(
        &self,
        stream: Option<&Stream>,
        mut hook: impl FnMut() -> bool + Send + 'static,
    ) {
        let hooks = stream.map_or(&self.progress.hooks, |stream| &stream.lane().hooks);
        // No later stream may get the lane with this hook on it.
        let stream = stream.cloned();
        hooks.live.fetch_add(1, Relaxed);
        locked(&hooks.added).push(Box::new(move || {
            let _held = &stream;
            hook()
        }));
        // A thread that is asleep must start to nap.
        self.doorbell().ring();
    }

    /// Starts a thread for the stream, unless it has one. It runs the stream's hooks, advances any
    /// lane that nobody attends to, and sleeps when there is nothing to do.
    pub fn start_progress_thread(&'static self, stream: Option<&Stream>) -> Result<()> {
        let mut threads = locked(&self.progress.threads);
        if threads.iter().any(|thread| thread.stream.as_ref() == stream) {
            return Ok(());
        }
        let must_stop = Arc::new(AtomicBool::new(false));
        let (stop, lane) = (must_stop.clone(), stream.map(Stream::lane));
        let thread = process::spawn_without_signals("flint-progress", move || {
            IS_PROGRESS_THREAD.set(true);
            self.wait_with(Interest::Helping(lane), || stop.load(Acquire).then_some(()));
        });
        let thread = thread.map_err(|cause| {
            Error::new(ErrorClass::Other, format!("cannot start a progress thread: {cause}"))
        })?;
        threads.push(ProgressThread { stream: stream.cloned(), must_stop, thread });
        Ok(())
    }

    /// Ends the stream's thread, if it has one, and waits for that.
    pub fn stop_progress_thread(&self, stream: Option<&Stream>) {
        self.stop_progress_threads(|thread| thread.stream.as_ref() == stream);
    }

    fn stop_progress_threads(&self, chosen: impl FnMut(&mut ProgressThread) -> bool) {
        let threads: Vec<_> = locked(&self.progress.threads).extract_if(.., chosen).collect();
        threads.iter().for_each(|thread| thread.must_stop.store(true, Release));
        self.doorbell().ring();
        // A hook may stop the very thread that runs it.
        let others = threads.into_iter().map(|it| it.thread);
        for other in others.filter(|it| it.thread().id() != thread::current().id()) {
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }

    /// Runs every hook to its end, and stops every progress thread.
    pub fn finish_progress(&'static self) {
        self.stop_progress_threads(|_| true);
        let hooked = || self.lanes().filter(|lane| lane.hooks.any());
        self.wait_with(Interest::Unannounced(self.lane(0)), || {
            hooked().for_each(|lane| _ = lane.hooks.run());
            (!self.progress.hooks.any() && hooked().next().is_none()).then_some(())
        });
    }

    /// Runs the process's hooks and the lane's, and says whether any has ended.
    #[inline(always)]
    pub(crate) fn run_hooks(&self, lane: Option<&Lane>) -> bool {
        let run = |hooks: &Hooks| hooks.any() && hooks.run();
        run(&self.progress.hooks) | lane.is_some_and(|lane| run(&lane.hooks))
    }

    /// Whether [`run_hooks`](Self::run_hooks) would have any to run on this thread.
    pub(crate) fn has_hooks(&self, lane: Option<&Lane>) -> bool {
        (self.progress.hooks.any() || lane.is_some_and(|lane| lane.hooks.any())) && may_run_hooks()
    }
}
