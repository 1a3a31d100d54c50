//! MPI type maps and the copy programs compiled from them.
