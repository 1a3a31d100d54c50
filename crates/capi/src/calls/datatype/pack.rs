//! Packing. Packed data is the bytes that a message would carry, with no header.

use flint_core::{ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Address, Count, Data, Handle, OutCount, Size, invalid, packed_size};
use crate::object::{Comm, Datatype};

/// Moves `position` past `bytes` of a packed buffer, and gives the address where it was.
fn advance<A: Abi>(
    packed: Address,
    size: Size,
    position: OutCount,
    bytes: usize,
) -> Result<*mut u8> {
    let start = Size::large("position", position.get()).get()?;
    if start + bytes > size.get()? {
        let complaint = format_args!("too small for {bytes} bytes at position {start}");
        return Err(invalid(ErrorClass::Truncate, size.name, size.value, complaint));
    }
    packed.check::<A>(0, bytes)?;
    position.set::<A>(start + bytes)?;
    Ok(packed.pointer.wrapping_add(start))
}

/// # Safety
/// `packed` has `size` writable bytes, apart from `data`.
pub unsafe fn pack<A: Abi>(
    data: Data<A>,
    packed: Address,
    size: Size,
    position: OutCount,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (_, bytes, datatype) = (comm.get()?, data.items()?.bytes(), data.datatype.get()?);
    let out = advance::<A>(packed, size, position, bytes)?;
    // SAFETY: `data` has been checked, and `advance` found room for its bytes.
    unsafe { datatype.pack(data.address.pointer, 0, out, bytes) };
    Ok(())
}

/// # Safety
/// `packed` has `size` readable bytes, apart from `data`.
pub unsafe fn unpack<A: Abi>(
    packed: Address,
    size: Size,
    position: OutCount,
    data: Data<A>,
    comm: Handle<A, Comm>,
) -> Result<()> {
    let (_, bytes, datatype) = (comm.get()?, data.items()?.bytes(), data.datatype.get()?);
    let input = advance::<A>(packed, size, position, bytes)?;
    // SAFETY: `data` has been checked, and `advance` found its bytes.
    unsafe { datatype.unpack(data.address.pointer, 0, input, bytes) };
    Ok(())
}

pub fn pack_size<A: Abi>(
    count: Count,
    datatype: Handle<A, Datatype>,
    comm: Handle<A, Comm>,
    size: OutCount,
) -> Result<()> {
    comm.get()?;
    size.set::<A>(packed_size(datatype.get()?, count.get()?, count)?)
}
