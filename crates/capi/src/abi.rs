//! What differs between the ABIs, besides the constants that the API table lists.

use std::fmt::LowerHex;

use crate::generated::Constants;

/// One binary interface to MPI. A library holds exactly one.
pub trait Abi: Constants + Copy + 'static {
    /// Every kind of handle, as C passes it.
    type Handle: Copy + Eq + From<u32> + Into<u64> + LowerHex;
    /// `MPI_Status` as Fortran sees it: `F_SOURCE`, `F_TAG` and `F_ERROR` index its public fields.
    type Status: Copy + AsRef<[i32]> + AsMut<[i32]>;
    /// The first of the two fields of a status that hold its size and its cancelled flag.
    const STATUS_TRANSFER: usize;
    /// What `MPI_Abi_get_version` reports.
    const ABI_VERSION: (i32, i32);
}

/// MPICH's ABI, in `libmpi.so.12`.
#[derive(Clone, Copy)]
pub enum Mpich {}

impl Abi for Mpich {
    type Handle = u32;
    type Status = [i32; 5];
    const STATUS_TRANSFER: usize = 0;
    // Loaders such as mpi4py's take any other answer to mean the standard ABI.
    const ABI_VERSION: (i32, i32) = (-1, -1);
}

/// The MPI 5.0 standard ABI, in `libmpi_abi.so.1`.
#[derive(Clone, Copy)]
pub enum Standard {}

impl Abi for Standard {
    type Handle = u64;
    type Status = [i32; 8];
    const STATUS_TRANSFER: usize = 3;
    const ABI_VERSION: (i32, i32) = (1, 0);
}

/// For the handles of `stream-triggering.h`, which are as wide as a pointer in every ABI.
pub type Wide = Standard;
