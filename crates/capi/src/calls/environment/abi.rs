//! What the library says about its ABI.
//!
//! The Fortran types are fixed, and are GNU Fortran's. A binding that describes its compiler is
//! told whether that fits.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use flint_core::{self as core, Error, ErrorClass, Result};
use flint_datatype::Predefined;

use crate::abi::Abi;
use crate::args::{Address, Array, Handle, Out, OutHandle, Slice, invalid};
use crate::object::Info;

pub fn abi_get_version<A: Abi>(major: Out<i32>, minor: Out<i32>) -> Result<()> {
    major.set(A::ABI_VERSION.0).and(minor.set(A::ABI_VERSION.1))
}

pub fn abi_get_info<A: Abi>(info: OutHandle<A, Info>) -> Result<()> {
    info.set(sizes([Predefined::Aint, Predefined::Count, Predefined::Offset]).into())
}

fn key(kind: Predefined, property: &str) -> String {
    format!("{}_{property}", kind.name().to_lowercase())
}

fn sizes(kinds: impl IntoIterator<Item = Predefined>) -> core::Info {
    let add = |info: core::Info, kind| info.with(&key(kind, "size"), kind.size());
    kinds.into_iter().fold(core::Info::default(), add)
}

#[rustfmt::skip]
fn fortran_types() -> core::Info {
    use Predefined::*;
    let optional = [
        Logical1, Logical2, Logical4, Logical8, Logical16, Integer1, Integer2, Integer4, Integer8,
        Integer16, Real2, Real4, Real8, Real16, Complex4, Complex8, Complex16, Complex32,
        DoubleComplex,
    ];
    let add = |info: core::Info, kind| info.with(&key(kind, "supported"), true);
    optional.into_iter().fold(sizes([Logical, Integer, Real, DoublePrecision]), add)
}

pub fn abi_get_fortran_info<A: Abi>(info: OutHandle<A, Info>) -> Result<()> {
    info.set(fortran_types().into())
}

/// A compiler may lack optional types, but its sizes must be ours.
pub fn abi_set_fortran_info<A: Abi>(info: Handle<A, Info>) -> Result<()> {
    static WAS_SET: AtomicBool = AtomicBool::new(false);
    let given = info.get()?.lock().clone();
    for (key, ours) in fortran_types().pairs().filter(|(key, _)| key.ends_with(b"_size")) {
        if let Some(theirs) = given.get(key).filter(|theirs| theirs.trim_ascii() != ours) {
            let [key, theirs, ours] = [key, theirs, ours].map(<[u8]>::escape_ascii);
            return Err(invalid(
                ErrorClass::Abi,
                key,
                theirs,
                format_args!("but is fixed at {ours}"),
            ));
        }
    }
    if WAS_SET.swap(true, Relaxed) { Err(set_already()) } else { Ok(()) }
}

fn set_already() -> Error {
    Error::new(ErrorClass::Abi, "only the first call may set this")
}

/// The bytes of `.TRUE.` and of `.FALSE.`, each with the caller's place for it.
///
/// # Safety
/// Each address is null or has `size` bytes.
unsafe fn logicals(size: i32, places: [Address; 2]) -> Result<[(Vec<u8>, Slice<u8>); 2]> {
    if ![1, 2, 4, 8, 16].contains(&size) {
        return Err(invalid(ErrorClass::Arg, "logical_size", size, "not 1, 2, 4, 8 or 16"));
    }
    let size = size as usize;
    let logical = |name, value: u8, place: Address| -> Result<_> {
        let mut bytes = vec![0; size];
        bytes[if cfg!(target_endian = "little") { 0 } else { size - 1 }] = value;
        // SAFETY: by the contract.
        Ok((bytes, unsafe { Array::new(name, place.pointer).sized(size) }?))
    };
    let [yes, no] = places;
    Ok([logical("logical_true", 1, yes)?, logical("logical_false", 0, no)?])
}

/// # Safety
/// As for [`logicals`].
pub unsafe fn abi_get_fortran_booleans(
    size: i32,
    yes: Address,
    no: Address,
    is_set: Out<i32>,
) -> Result<()> {
    // SAFETY: the same contract.
    for (bytes, place) in unsafe { logicals(size, [yes, no]) }? {
        bytes.into_iter().enumerate().for_each(|(index, byte)| place.set(index, byte));
    }
    is_set.set(true)
}

/// # Safety
/// As for [`logicals`].
pub unsafe fn abi_set_fortran_booleans(size: i32, yes: Address, no: Address) -> Result<()> {
    static SIZES_SET: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: the same contract.
    for (ours, place) in unsafe { logicals(size, [yes, no]) }? {
        let theirs: Vec<_> = place.iter().collect();
        if theirs != ours {
            let (theirs, complaint) =
                (format!("{theirs:02x?}"), format!("but is fixed at {ours:02x?}"));
            return Err(invalid(ErrorClass::Abi, place.name, theirs, complaint));
        }
    }
    let size = size as usize;
    if SIZES_SET.fetch_or(size, Relaxed) & size != 0 { Err(set_already()) } else { Ok(()) }
}
