//! The MPI libraries that Flint is compared with.
