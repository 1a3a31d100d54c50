//! A simple model of time, in nanoseconds. Each rank has one processor, and one link in each
//! direction that carries one message at a time.

use std::rc::Rc;

/// What a message between two ranks costs.
#[derive(Clone, Copy, PartialEq)]
pub struct Way {
    /// The processor's part in a send or a receive.
    overhead: f64,
    latency: f64,
    per_byte: f64,
    /// A longer message waits for its receive, and costs a round trip more.
    pub eager_bytes: usize,
}

pub const WITHIN_HOST: Way =
    Way { overhead: 200.0, latency: 1000.0, per_byte: 0.1, eager_bytes: 16 << 10 };
pub const OVER_TCP: Way =
    Way { overhead: 2200.0, latency: 2000.0, per_byte: 0.4, eager_bytes: 64 << 10 };

/// For each operand that a copy or a reduction reads.
const MEMORY_PER_BYTE: f64 = 0.03;
const SLOT_LATENCY: f64 = 100.0;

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

    pub fn start_receive(&mut self, way: Way) -> f64 {
        self.now.time += way.overhead;
        self.now.time
    }

    /// When the first byte can leave.
    pub fn start_send(&mut self, way: Way, bytes: usize) -> Moment {
        let time = self.start_receive(way).max(self.outgoing_free);
        self.outgoing_free = time + bytes as f64 * way.per_byte;
        Moment { time, ..self.now.clone() }
    }

    /// When it does leave, if the receive starts at `received`.
    pub fn departure(way: Way, ready: f64, received: f64, bytes: usize) -> f64 {
        if bytes > way.eager_bytes {
            (ready + way.latency).max(received) + way.latency
        } else {
            ready
        }
    }

    pub fn finish_send(&mut self, way: Way, departure: f64, bytes: usize) {
        self.now.time = self.now.time.max(departure + bytes as f64 * way.per_byte);
    }

    pub fn finish_receive(&mut self, way: Way, departure: &Moment, bytes: usize) {
        let start = self.incoming_free.max(departure.time + way.latency);
        self.incoming_free = start + bytes as f64 * way.per_byte;
        self.now.follow(departure, self.incoming_free);
    }

    pub fn finish_await(&mut self, post: &Moment) {
        self.now.follow(post, self.now.time.max(post.time) + SLOT_LATENCY);
    }
}
