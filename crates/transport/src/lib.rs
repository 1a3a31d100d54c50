//! Ordered records between endpoints, over shared memory.
