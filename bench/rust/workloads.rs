//! The workloads of the Rust rows. Each does what its namesake in `transfers.c` or `collectives.c`
//! does.

use std::ffi::c_long;
use std::ops::Range;
use std::time::Instant;

use crate::harness::{self, Item, check, check_sums, fill, fill_terms};

/// The tag of every message.
pub const TAG: u16 = 7;

/// The world's communicator in some library. A call that fails ends the job.
pub trait World {
    fn get() -> Self;
    fn rank(&self) -> usize;
    fn ranks(&self) -> usize;
    fn send(&self, message: &[u8], peer: usize);
    fn receive(&self, message: &mut [u8], peer: usize);
    /// Starts sending each message as it comes, and then waits for all.
    fn send_all<'a>(&self, messages: impl ExactSizeIterator<Item = &'a [u8]>, peer: usize);
    fn receive_all<'a>(&self, messages: impl ExactSizeIterator<Item = &'a mut [u8]>, peer: usize);
    fn barrier(&self);
    fn broadcast(&self, message: &mut [u8], root: usize);
    fn sum(&self, terms: &[f64], sums: &mut [f64]);
    fn all_to_all(&self, send: &[u8], receive: &mut [u8]);
}

/// Runs workloads until the driver hangs up.
pub fn serve<W: World>(version: &str) {
    let world = W::get();
    world.barrier();
    harness::serve(
        world.rank(),
        world.ranks(),
        version,
        &[
            (c"pingpong", pingpong::<W>),
            (c"rate", windows::<W, 64>),
            (c"bandwidth", windows::<W, 16>),
            (c"barrier", barrier::<W>),
            (c"bcast", bcast::<W>),
            (c"allreduce", allreduce::<W>),
            (c"alltoall", alltoall::<W>),
        ],
    );
}

/// The seconds per operation, of at least `count` in whole `unit`s. `work` gets their stamps, and
/// a send and a receive buffer of `length`.
fn timed<W: World, T: Item + 'static>(
    length: usize,
    count: c_long,
    unit: usize,
    work: impl FnOnce(&W, Range<u64>, &mut [T], &mut [T]),
) -> f64 {
    let world = W::get();
    // SAFETY: the buffers end with this call, and no `work` makes another.
    let [send, receive] = unsafe { harness::buffers(length) };
    let count = (count as u64).next_multiple_of(unit as u64);
    let first = harness::take_stamps(count);
    world.barrier();
    let start = Instant::now();
    work(&world, first..first + count, send, receive);
    let elapsed = start.elapsed();
    world.barrier();
    elapsed.as_secs_f64() / count as f64
}

extern "C" fn pingpong<W: World>(size: usize, count: c_long) -> f64 {
    timed(size, count, 2, |world: &W, stamps, send, receive| {
        let rank = world.rank();
        for (turn, stamp) in stamps.enumerate() {
            if turn % 2 == rank {
                fill(send, stamp);
                world.send(send, 1 - rank);
            } else {
                world.receive(receive, 1 - rank);
                check(receive, stamp);
            }
        }
    })
}

extern "C" fn windows<W: World, const WINDOW: usize>(size: usize, count: c_long) -> f64 {
    timed(size * WINDOW, count, WINDOW, |world: &W, stamps, send, receive| {
        for first in stamps.step_by(WINDOW) {
            if world.rank() == 0 {
                let messages = send.chunks_exact_mut(size).enumerate().map(|(slot, message)| {
                    fill(message, first + slot as u64);
                    &*message
                });
                world.send_all(messages, 1);
                world.receive(&mut [], 1);
            } else {
                world.receive_all(receive.chunks_exact_mut(size), 0);
                for (message, stamp) in receive.chunks_exact(size).zip(first..) {
                    check(message, stamp);
                }
                world.send(&[], 0);
            }
        }
    })
}

extern "C" fn barrier<W: World>(_: usize, count: c_long) -> f64 {
    timed::<W, u8>(0, count, 1, |world, stamps, _, _| stamps.for_each(|_| world.barrier()))
}

extern "C" fn bcast<W: World>(size: usize, count: c_long) -> f64 {
    timed(size, count, 1, |world: &W, stamps, message, _| {
        let rank = world.rank();
        for (stamp, root) in stamps.zip((0..world.ranks()).cycle()) {
            if rank == root {
                fill(message, stamp);
            }
            world.broadcast(message, root);
            if rank != root {
                check(message, stamp);
            }
        }
    })
}

extern "C" fn allreduce<W: World>(size: usize, count: c_long) -> f64 {
    timed(size / 8, count, 1, |world: &W, stamps, terms, sums| {
        let ranks = world.ranks();
        for first in stamps.map(|stamp| stamp as i64 as f64) {
            fill_terms(terms, first);
            world.sum(terms, sums);
            check_sums(sums, first, ranks);
        }
    })
}

extern "C" fn alltoall<W: World>(size: usize, count: c_long) -> f64 {
    let (rank, ranks) = (W::get().rank(), W::get().ranks());
    let edge = |stamp, source, target| (stamp * 16 + source as u64) * 16 + target as u64;
    timed(size * ranks, count, 1, |world: &W, stamps, send, receive| {
        for stamp in stamps {
            for target in 0..ranks {
                fill(&mut send[target * size..][..size], edge(stamp, rank, target));
            }
            world.all_to_all(send, receive);
            for source in 0..ranks {
                check(&receive[source * size..][..size], edge(stamp, source, rank));
            }
        }
    })
}
