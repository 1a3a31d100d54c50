//! Communicators.
#![forbid(unsafe_code)]

/// A group of processes, and a space of messages among them that no other communicator shares.
pub struct Comm {
    pub(crate) core: flint_core::Comm,
}

impl Comm {
    pub(crate) fn new(core: flint_core::Comm) -> Self {
        Self { core }
    }

    /// This process's number, from 0.
    #[inline]
    pub fn rank(&self) -> usize {
        self.core.rank() as usize
    }

    /// The number of processes.
    #[inline]
    pub fn size(&self) -> usize {
        self.core.local_group().size() as usize
    }
}
