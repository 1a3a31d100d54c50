//! A simple model of time, in nanoseconds. Each rank has one processor, and one link in each
//! direction that carries one message at a time.

use std::rc::Rc;

/// The processor's part in a send or a receive.
const OVERHEAD: f64 = 200.0;
const LATENCY: f64 = 1000.0;
const LINK_PER_BYTE: f64 = 0.1;
/// For each operand that a copy or a reduction reads.
const MEMORY_PER_BYTE: f64 = 0.03;
const SLOT_LATENCY: f64 = 100.0;
/// A longer message waits for its receive, and costs a round trip more.
pub const EAGER_BYTES: usize = 16 << 10;

/// When something happens, and what led to it.
#[derive(Clone, Default)]
pub struct Moment {
    pub time: f64,
    /// The longest chain of messages and slots before it.
    pub depth: u32,
    /// In a barrier, a bit for each rank that is known to have arrived.
    pub heard: Rc<[u64]>,
}

impl Moment {
    fn follow(&mut self, earlier: &Self, time: f64) {
        (self.time, self.depth) = (self.time.max(time), self.depth.max(earlier.depth + 1));
        if !self.heard.is_empty() {
            self.heard = self.heard.iter().zip(&*earlier.heard).map(|(a, b)| a | b).collect();
        }
    }
}

/// One rank's part in one call.
#[derive(Default)]
pub struct Clock {
    pub now: Moment,
    outgoing_free: f64,
    incoming_free: f64,
}

impl Clock {
    pub fn compute(&mut self, bytes_read: usize) {
        self.now.time += bytes_read as f64 * MEMORY_PER_BYTE;
    }

    pub fn start_receive(&mut self) -> f64 {
        self.now.time += OVERHEAD;
        self.now.time
    }

    /// When the first byte can leave.
    pub fn start_send(&mut self, bytes: usize) -> Moment {
        let time = self.start_receive().max(self.outgoing_free);
        self.outgoing_free = time + bytes as f64 * LINK_PER_BYTE;
        Moment { time, ..self.now.clone() }
    }

    /// When it does leave, if the receive starts at `received`.
    pub fn departure(ready: f64, received: f64, bytes: usize) -> f64 {
        if bytes > EAGER_BYTES { (ready + LATENCY).max(received) + LATENCY } else { ready }
    }

    pub fn finish_send(&mut self, departure: f64, bytes: usize) {
        self.now.time = self.now.time.max(departure + bytes as f64 * LINK_PER_BYTE);
    }

    pub fn finish_receive(&mut self, departure: &Moment, bytes: usize) {
        let start = self.incoming_free.max(departure.time + LATENCY);
        self.incoming_free = start + bytes as f64 * LINK_PER_BYTE;
        self.now.follow(departure, self.incoming_free);
    }

    pub fn finish_await(&mut self, post: &Moment) {
        self.now.follow(post, self.now.time.max(post.time) + SLOT_LATENCY);
    }
}
