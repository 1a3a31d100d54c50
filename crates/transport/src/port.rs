//! How one endpoint names another.
//!
//! A **port** is a process, under the two lanes' numbers XORed. So the same lane of another process,
//! its *twin*, is named by the process alone, and both ends of a link have the same lane bits. The
//! sign bit is never set.
#![forbid(unsafe_code)]

const PROCESS_BITS: u32 = 20;

/// The most processes that a port can name.
pub const PROCESSES: u32 = 1 << PROCESS_BITS;
/// The most endpoints in a process.
pub const LANES: usize = 1 << (31 - PROCESS_BITS);
const _: () = assert!(LANES <= flint_os::Switchboard::LANES);
/// The most that [`pooled_lanes`] gives.
pub const MOST_POOLED_LANES: usize = 32;

/// The port by which lane `from` of any process names a lane of `process`.
#[inline(always)]
pub fn new(from: usize, process: u32, lane: usize) -> u32 {
    ((from ^ lane) as u32) << PROCESS_BITS | process
}

/// The process behind a port.
#[inline(always)]
pub fn process(port: u32) -> u32 {
    port % PROCESSES
}

/// The lane behind a port of lane `from`.
pub fn lane(from: usize, port: u32) -> usize {
    from ^ (port >> PROCESS_BITS) as usize
}

/// The lanes below this one serve ordinary communicators, and the others serve streams. The fewer
/// ranks a host has, the more threads each may run.
pub fn pooled_lanes(ranks: u32) -> usize {
    (256 / ranks as usize).clamp(8, MOST_POOLED_LANES)
}

/// The lanes below this one have rings of full size, and chunks of their own: the pooled ones, and
/// about a stream for each core of a large host.
pub(crate) fn furnished_lanes(ranks: u32) -> usize {
    pooled_lanes(ranks) + (128 / ranks as usize).clamp(2, 16)
}
