//! Keeps frames off a TCP connection until it is known to stay.
//!
//! When two processes dial each other at once, libfabric 1.17 may close the connection that has won,
//! and silently lose what was sent on it. So a peer first gets an empty message, a **knock**, until
//! its provider has confirmed one.
#![forbid(unsafe_code)]

use rustc_hash::FxHashMap;

use super::abi::{FI_REMOTE_CQ_DATA, fi_context2, fi_cq_msg_entry};
use super::nic::Taken;

/// For each peer that has a knock, whether that is confirmed.
#[derive(Default)]
pub struct Knocks(FxHashMap<u64, bool>);

impl Knocks {
    /// Whether frames may go to a peer. `knock` posts one with a context, which no other operation
    /// can have, since it is odd.
    #[inline]
    pub fn admit(&mut self, peer: u64, knock: impl FnOnce(*mut fi_context2) -> Taken) -> Taken {
        if let Some(&is_confirmed) = self.0.get(&peer) {
            return Ok(is_confirmed);
        }
        if knock(std::ptr::without_provenance_mut((peer as usize) << 1 | 1))? {
            self.0.insert(peer, false);
        }
        Ok(false)
    }

    /// Notes how an operation has ended if it is a knock, and says whether it is.
    #[inline]
    pub fn end(&mut self, context: *mut fi_context2, has_arrived: bool) -> bool {
        let (peer, is_knock) = (context.addr() as u64 >> 1, context.addr() & 1 == 1);
        if is_knock {
            _ = if has_arrived { self.0.insert(peer, true) } else { self.0.remove(&peer) };
        }
        is_knock
    }

    /// Moves the completions of other operations to the front, and counts them. A peer's knock gets
    /// a length that no frame has.
    #[inline]
    pub fn sift(&mut self, entries: &mut [fi_cq_msg_entry]) -> usize {
        let mut kept = 0;
        for index in 0..entries.len() {
            if entries[index].flags & FI_REMOTE_CQ_DATA != 0 {
                entries[index].len = usize::MAX;
            }
            if !self.end(entries[index].op_context, true) {
                entries.swap(kept, index);
                kept += 1;
            }
        }
        kept
    }
}
