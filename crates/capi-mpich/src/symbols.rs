//! The symbols besides MPI's functions that programs built with MPICH's header refer to.

use std::ffi::c_void;
use std::ptr::{null_mut, without_provenance_mut};

/// A C pointer variable. A program may hold its own copy, so only its value means anything.
#[repr(transparent)]
struct Sentinel(*mut c_void);

// SAFETY: Rust code never writes a sentinel or follows it.
unsafe impl Sync for Sentinel {}

// Small addresses that no object has, as in the standard ABI.
#[unsafe(no_mangle)]
static MPI_UNWEIGHTED: Sentinel = Sentinel(without_provenance_mut(10));
#[unsafe(no_mangle)]
static MPI_WEIGHTS_EMPTY: Sentinel = Sentinel(without_provenance_mut(11));
#[unsafe(no_mangle)]
static MPI_T_PVAR_ALL_HANDLES: Sentinel = Sentinel(without_provenance_mut(1));

// A Fortran library stores the addresses of its own variables in these two.
#[unsafe(no_mangle)]
static mut MPI_F_STATUS_IGNORE: *mut i32 = null_mut();
#[unsafe(no_mangle)]
static mut MPI_F_STATUSES_IGNORE: *mut i32 = null_mut();

#[unsafe(no_mangle)]
static mut MPIR_F08_MPI_STATUS_IGNORE_OBJ: [i32; 5] = [0; 5];
#[unsafe(no_mangle)]
static mut MPIR_F08_MPI_STATUSES_IGNORE_OBJ: [i32; 5] = [0; 5];
#[unsafe(no_mangle)]
static mut MPI_F08_STATUS_IGNORE: *mut [i32; 5] = &raw mut MPIR_F08_MPI_STATUS_IGNORE_OBJ;
#[unsafe(no_mangle)]
static mut MPI_F08_STATUSES_IGNORE: *mut [i32; 5] = &raw mut MPIR_F08_MPI_STATUSES_IGNORE_OBJ;

#[unsafe(no_mangle)]
static mut MPIR_fortran_true: i32 = 1;
#[unsafe(no_mangle)]
static mut MPIR_fortran_false: i32 = 0;

/// What `MPI_COMM_DUP_FN` and its like stand for: copies an attribute's value.
#[unsafe(no_mangle)]
unsafe extern "C" fn MPIR_Dup_fn(
    _object: i32,
    _keyval: i32,
    _extra_state: *mut c_void,
    value_in: *mut c_void,
    value_out: *mut *mut c_void,
    flag: *mut i32,
) -> i32 {
    // SAFETY: whoever calls a copy callback passes room for its two results.
    unsafe {
        value_out.write(value_in);
        flag.write(1);
    }
    0
}
