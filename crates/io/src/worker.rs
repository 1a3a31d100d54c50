//! The thread that does large nonblocking accesses while the application goes on.

use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};

type Job = Box<dyn FnOnce() + Send>;

/// Jobs run in order. The thread starts on first use; if it cannot, the caller does the job.
pub fn submit(job: Job) {
    static QUEUE: OnceLock<Option<Sender<Job>>> = OnceLock::new();
    let start = || {
        let (queue, jobs) = channel::<Job>();
        let serve = move || jobs.into_iter().for_each(|job| job());
        flint_os::process::spawn_without_signals("flint-io", serve).ok().map(|_| queue)
    };
    match QUEUE.get_or_init(start) {
        Some(queue) => queue.send(job).expect("the thread never ends"),
        None => job(),
    }
}
