//! Shared segments, waiting, cross-process copy and CPU topology on Linux.
