//! Collective algorithms as pure functions.
