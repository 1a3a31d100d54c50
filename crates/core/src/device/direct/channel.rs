//! How the ends of a channel agree on the direct path: the sender offers its card, and the receiver
//! answers once it has mapped the ring.
#![forbid(unsafe_code)]

use std::sync::OnceLock;
use std::sync::mpsc::{Sender, channel};

use flint_gpu::Context;

use super::counters::Counters;
use super::draft::{Draft, Part};
use super::{Card, Direct};
use crate::{Buffer, Pace, Runtime};

const SENDER: u32 = 0;
const RECEIVER: u32 = 1;

/// An end that would take the direct path.
pub(crate) struct Wish {
    pub runtime: &'static Runtime,
    pub context: &'static Context,
    pub buffer: Buffer,
}

impl Wish {
    /// The path of a sender, and the card for its receiver, which must accept or decline it.
    pub fn offer(self, pace: Pace) -> Option<(Direct, Card)> {
        let (mut draft, lead) =
            (Draft::new(self.runtime, self.context), (pace == Pace::Ready).into());
        let data = (self.buffer.bytes() > 0).then(|| Part::whole(&self.buffer));
        let (card, _) = draft.publish(data.as_slice(), 2 + lead)?;
        let counters = Counters::join(self.runtime, &card, SENDER, 2)?;
        let direct = draft.finish(counters, lead);
        if direct.is_none() {
            card.decline(self.runtime);
        }
        Some((direct?, card))
    }

    /// The path of a receiver whose sender has `bytes`. Without one, the card has been declined.
    pub fn accept(self, card: &Card, bytes: usize) -> Option<Direct> {
        let counters = Counters::join(self.runtime, card, RECEIVER, 2)?;
        let mut draft = Draft::new(self.runtime, self.context);
        if bytes > 0 {
            // The proxy reports a truncation.
            let room = (bytes <= self.buffer.bytes()).then_some(Part(&self.buffer, 0..bytes))?;
            let ring = draft.reach(card)?;
            draft.pull(SENDER, ring, &room)?;
        }
        draft.finish(counters, 0)
    }

    /// The path of an end whose peer is `MPI_PROC_NULL`, which would otherwise need the proxy.
    pub fn alone(self) -> Option<Direct> {
        let mut draft = Draft::new(self.runtime, self.context);
        let (card, _) = draft.publish(&[], 1)?;
        draft.finish(Counters::join(self.runtime, &card, 0, 1)?, 0)
    }
}

impl Card {
    /// Lets the sender free its ring. This does not call the driver.
    pub fn decline(&self, runtime: &'static Runtime) {
        drop(Counters::join(runtime, self, RECEIVER, 2));
    }
}

/// Runs `job` on a thread that may call the driver and holds no lane. A sender's match must end
/// whatever call its receiver's process is in.
pub(crate) fn when_free_to_map(job: impl FnOnce() + Send + 'static) {
    type Job = Box<dyn FnOnce() + Send>;
    static JOBS: OnceLock<Sender<Job>> = OnceLock::new();
    let start = || {
        let (sender, jobs) = channel::<Job>();
        let serve = move || jobs.into_iter().for_each(|job| job());
        let thread = flint_os::process::spawn_without_signals("flint-mapper", serve);
        thread.map(|_| sender).expect("cannot start the thread that maps device memory")
    };
    JOBS.get_or_init(start).send(Box::new(job)).expect("the thread never ends");
}
