//! A word that tells one ringer, once, that somebody wants to hear of news.

use crate::sync::Ordering::{Relaxed, SeqCst};
use crate::sync::{AtomicU32, light_fence};

const ARMED: u32 = 1;

/// A count of how often it has tripped, over the bit that arms it.
#[derive(Default)]
#[repr(transparent)]
pub(crate) struct Latch(pub AtomicU32);

/// One arming of a latch, which lasts until the next ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arming(pub(crate) u32);

impl Latch {
    /// A full fence must come between this and the look for news.
    pub fn arm(&self) -> Arming {
        Arming(self.0.fetch_or(ARMED, Relaxed) | ARMED)
    }

    pub fn holds(&self, arming: Arming) -> bool {
        self.0.load(SeqCst) == arming.0
    }

    /// For a ringer that has published its news. This load may overtake that store.
    #[inline(always)]
    pub fn is_armed(&self) -> bool {
        light_fence();
        self.0.load(Relaxed) & ARMED != 0
    }

    /// Disarms, and says whether the caller is the one who did, and so must pass the news on.
    pub fn trip(&self) -> bool {
        let disarm = |word: u32| (word & ARMED != 0).then(|| word.wrapping_add(1));
        self.0.fetch_update(SeqCst, Relaxed, disarm).is_ok()
    }
}
