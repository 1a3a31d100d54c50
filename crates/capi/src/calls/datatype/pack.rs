//! Packing. Packed data is the bytes that a message would carry, with no header.

use flint_core::{Buffer, ErrorClass, MemoryKind, Result, gpu};
use flint_datatype::Predefined;

use super::explain;
use super::mirror::Mirror;
use crate::abi::Abi;
use crate::args::{Address, Count, Data, Handle, Out, OutCount, Size, Text, invalid, packed_size};
use crate::object::{Comm, Datatype};

/// Runs `work` on the address of `bytes` at `position` in a packed buffer, then moves past them.
#[inline(always)]
fn advance<A: Abi>(
    packed: Address,
    size: Size,
    position: OutCount,
    bytes: usize,
    work: impl FnOnce(*mut u8) -> Result<()>,
) -> Result<()> {
    let start = Size::large("position", position.get()).get()?;
    if start + bytes > size.get()? {
        let complaint = format_args!("too small for {bytes} bytes at position {start}");
        return Err(invalid(ErrorClass::Truncate, size.name, size.value, complaint));
    }
    packed.check::<A>(0, bytes)?;
    work(packed.pointer.wrapping_add(start))?;
    position.set::<A>(start + bytes)
}

/// The typed and the packed data, if either is on a device.
///
/// # Safety
/// `bytes` of packed data lie at `packed`.
#[inline(always)]
unsafe fn on_device<A: Abi>(
    data: &Data<A>,
    packed: *mut u8,
    bytes: usize,
) -> Result<Option<[Buffer; 2]>> {
    if !gpu::may_be_loaded() {
        return Ok(None);
    }
    // SAFETY: by the contract.
    let both = [data.buffer()?, unsafe { Buffer::contiguous(packed, bytes) }.located()?];
    Ok(Some(both).filter(|both| both.iter().any(|it| it.kind() == MemoryKind::Device)))
}

/// Host copies of some items and of `bytes` of their external form.
fn mirrors(datatype: &Datatype, count: usize, bytes: usize) -> Result<[Mirror; 2]> {
    Ok([Mirror::new(datatype, count)?, Mirror::new(Datatype::predefined(Predefined::Byte), bytes)?])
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
    let (_, bytes, datatype) = (comm.get()?, data.packed_bytes()?, data.datatype.get()?);
    advance::<A>(packed, size, position, bytes, |out| {
        // SAFETY: `data` has been checked, and `advance` found room for its bytes.
        unsafe {
            match on_device(&data, out, bytes)? {
                None => datatype.pack(data.address.pointer, 0, out, bytes),
                Some([typed, packed]) => typed.copy_to(&packed)?,
            }
        }
        Ok(())
    })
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
    let (_, bytes, datatype) = (comm.get()?, data.packed_bytes()?, data.datatype.get()?);
    advance::<A>(packed, size, position, bytes, |input| {
        // SAFETY: `data` has been checked, and `advance` found its bytes.
        unsafe {
            match on_device(&data, input, bytes)? {
                None => datatype.unpack(data.address.pointer, 0, input, bytes),
                Some([typed, packed]) => packed.copy_to(&typed)?,
            }
        }
        Ok(())
    })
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

/// The bytes that `count` items take in the representation `datarep`.
fn external_size(datarep: Text, count: Count, datatype: &Datatype) -> Result<usize> {
    if datarep.bytes() != b"external32" {
        let complaint = "but must be \"external32\"";
        return Err(invalid(ErrorClass::UnsupportedDatarep, "datarep", datarep, complaint));
    }
    packed_size(datatype, count.get()?, count)?;
    datatype.external_size(count.get()?).map_err(explain)
}

/// # Safety
/// As for [`pack`].
pub unsafe fn pack_external<A: Abi>(
    datarep: Text,
    data: Data<A>,
    packed: Address,
    size: i64,
    position: Out<i64>,
) -> Result<()> {
    let (_, count, datatype) = (data.packed_bytes()?, data.count.get()?, data.datatype.get()?);
    let bytes = external_size(datarep, data.count, datatype)?;
    advance::<A>(packed, Size::large("outsize", size), OutCount::Large(position), bytes, |out| {
        // SAFETY: `data` has been checked, and `advance` found room for its external form.
        unsafe {
            let Some([typed, packed]) = on_device(&data, out, bytes)? else {
                return datatype.pack_external(data.address.pointer, count, out).map_err(explain);
            };
            let [items, external] = mirrors(datatype, count, bytes)?;
            if typed.kind() == MemoryKind::Device {
                typed.copy_to(&items.buffer)?;
            }
            let base =
                if typed.kind() == MemoryKind::Device { items.base } else { data.address.pointer };
            datatype.pack_external(base, count, external.base).map_err(explain)?;
            external.buffer.copy_to(&packed)
        }
    })
}

/// # Safety
/// As for [`unpack`].
pub unsafe fn unpack_external<A: Abi>(
    datarep: Text,
    packed: Address,
    size: i64,
    position: Out<i64>,
    data: Data<A>,
) -> Result<()> {
    let (_, count, datatype) = (data.packed_bytes()?, data.count.get()?, data.datatype.get()?);
    let bytes = external_size(datarep, data.count, datatype)?;
    advance::<A>(packed, Size::large("insize", size), OutCount::Large(position), bytes, |input| {
        // SAFETY: `data` has been checked, and `advance` found its external form.
        unsafe {
            let Some([typed, packed]) = on_device(&data, input, bytes)? else {
                return datatype
                    .unpack_external(data.address.pointer, count, input)
                    .map_err(explain);
            };
            let [items, external] = mirrors(datatype, count, bytes)?;
            packed.copy_to(&external.buffer)?;
            if typed.kind() == MemoryKind::Host {
                return datatype
                    .unpack_external(data.address.pointer, count, external.base)
                    .map_err(explain);
            }
            datatype.unpack_external(items.base, count, external.base).map_err(explain)?;
            items.buffer.copy_to(&typed)
        }
    })
}

pub fn pack_external_size<A: Abi>(
    datarep: Text,
    count: Count,
    datatype: Handle<A, Datatype>,
    size: Out<i64>,
) -> Result<()> {
    size.set(external_size(datarep, count, datatype.get()?)? as i64)
}
