//! The API on real ranks. `hostile` and `leaks` hold the attempts at undefined behaviour.

mod collectives;
mod communicators;
mod features;
mod files;
mod futures;
mod hostile;
mod leaks;
mod messages;
mod queues;
mod recovery;
mod windows;

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::Debug;
use std::time::Duration;

use flintmpi::{Comm, ErrorClass, Launch, Outcome, Plain, Result};

/// Numbers of 8-byte items that travel inline, eagerly and by rendezvous.
const LENS: [usize; 4] = [0, 3, 1000, 100_000];

#[track_caller]
fn launch<R: Outcome>(ranks: usize, body: impl Fn(&'static Comm) -> R) {
    Launch::new(ranks).timeout(Duration::from_secs(60)).run(body);
}

#[track_caller]
fn assert_fails<T>(result: Result<T>, class: ErrorClass, words: &str) {
    let error = result.err().expect("the call must fail");
    assert!(error.class() == class && error.message().contains(words), "{error:?}");
}

/// Like `assert_eq`, without printing long slices.
#[track_caller]
fn assert_same<T: PartialEq + Debug>(found: &[T], expected: &[T]) {
    assert_eq!(found.len(), expected.len());
    assert_eq!(found.iter().zip(expected).enumerate().find(|(_, (a, b))| a != b), None);
}

/// Items that tell their rank and their place.
fn pattern(rank: usize, len: usize) -> Vec<u64> {
    (0..len as u64).map(|index| 1_000_000 * rank as u64 + index).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[repr(u16)]
enum Kind {
    Electron = 3,
    Ion = 700,
}

/// 15 bytes of data in 24.
#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[repr(C)]
struct Particle {
    is_alive: bool,
    mass: f64,
    symbol: char,
    kind: Kind,
}

impl Particle {
    fn numbered(number: usize) -> Self {
        let kind = [Kind::Electron, Kind::Ion][number % 2];
        Self { is_alive: number.is_multiple_of(3), mass: number as f64, symbol: 'µ', kind }
    }
}

/// What fresh memory holds.
const UNINITIALISED: u8 = 0xAB;

/// Marks fresh and freed memory, so that using either shows in the data.
struct Marking;

#[global_allocator]
static ALLOCATOR: Marking = Marking;

// SAFETY: it writes only within blocks that it holds.
unsafe impl GlobalAlloc for Marking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe {
            let block = System.alloc(layout);
            if !block.is_null() {
                block.write_bytes(UNINITIALISED, layout.size());
            }
            block
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe {
            std::hint::black_box(block).write_bytes(0xDD, layout.size());
            System.dealloc(std::hint::black_box(block), layout);
        }
    }
}
