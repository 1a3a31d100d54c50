//! `sync.rs` as loom models it.
//!
//! Loom's atomics cannot lie in shared memory. So each atomic here has the real one's size and holds
//! the number of a loom atomic, which it takes on first use from a stock of zeroed ones.
#![allow(missing_docs, reason = "each item models its documented twin")]

use std::cell::{Cell, RefCell};
use std::ops::Deref;

pub use loom::sync::atomic::{Ordering, fence};

const STOCK: usize = 48;

macro_rules! modelled {
    ($($name:ident in $stock:ident as $number:ty),*) => {
        $(
            thread_local!(static $stock: RefCell<(Vec<loom::sync::atomic::$name>, $number)> = RefCell::default());

            #[derive(Default)]
            #[repr(transparent)]
            pub struct $name(Cell<$number>);

            // SAFETY: loom runs all of a model's threads on one real thread.
            unsafe impl Sync for $name {}

            impl Deref for $name {
                type Target = loom::sync::atomic::$name;

                fn deref(&self) -> &Self::Target {
                    $stock.with_borrow_mut(|(stock, taken)| {
                        if self.0.get() == 0 {
                            *taken += 1;
                            self.0.set(*taken);
                        }
                        // SAFETY: the stock is replaced only between runs of a model.
                        unsafe { &*std::ptr::from_ref(&stock[self.0.get() as usize]) }
                    })
                }
            }
        )*

        fn restock() {
            $($stock.set((std::iter::repeat_with(Default::default).take(STOCK).collect(), 0));)*
        }
    };
}

modelled!(AtomicBool in BOOLS as u8, AtomicU32 in WORDS as u32, AtomicU64 in LONGS as u64, AtomicUsize in SIZES as usize);

/// Runs `test` under every schedule that has at most `preemptions` of them.
pub fn model(preemptions: usize, test: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemptions);
    builder.check(move || {
        restock();
        test();
    });
}

pub fn light_fence() {
    fence(Ordering::SeqCst);
}

pub fn has_heavy_fence() -> bool {
    true
}

pub fn heavy_fence() {
    fence(Ordering::SeqCst);
}

pub fn thread_id() -> usize {
    static NEXT: std::sync::atomic::AtomicUsize = std::sync::atomic::AtomicUsize::new(16);
    loom::thread_local!(static ID: usize = NEXT.fetch_add(16, Ordering::Relaxed));
    ID.with(|id| *id)
}

pub fn back_off(_: u32) {
    loom::thread::yield_now();
}

/// Never times out, so that a lost wake-up fails the model.
pub fn futex_wait(word: &AtomicU32, value: u32, _: std::time::Duration) {
    while word.load(Ordering::Acquire) == value {
        loom::thread::yield_now();
    }
}

pub fn futex_wake(_: &AtomicU32) {}

// The kernel's queue, oldest first: each sleeper's word, mask and thread. A word goes by its number,
// since two mappings give it two addresses.
thread_local!(static ASLEEP: RefCell<Vec<(u32, u32, loom::thread::Thread)>> = RefCell::default());

/// Never times out. Loom switches threads only at atomics, so the test and the queueing are one step.
pub fn futex_wait_for(word: &AtomicU32, value: u32, mask: u32, _: std::time::Duration) {
    if word.fetch_add(0, Ordering::AcqRel) == value {
        ASLEEP.with_borrow_mut(|asleep| asleep.push((word.0.get(), mask, loom::thread::current())));
        loom::thread::park();
    }
}

pub fn futex_wake_some(word: &AtomicU32, mask: u32, most: u32) {
    word.fetch_add(0, Ordering::AcqRel);
    let woken: Vec<_> = ASLEEP.with_borrow_mut(|asleep| {
        let listeners = asleep.extract_if(.., |it| it.0 == word.0.get() && it.1 & mask != 0);
        listeners.take(most as usize).collect()
    });
    woken.into_iter().for_each(|(.., thread)| thread.unpark());
}
