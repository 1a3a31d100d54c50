//! mpiexec, the compiler wrappers and the flint command.
