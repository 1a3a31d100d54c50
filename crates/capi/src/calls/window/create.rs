//! Making and freeing windows, and attaching memory.

use flint_core::window::{Flavor, Memory, Window};
use flint_core::{ErrorClass, Result};

use crate::abi::Abi;
use crate::args::{Address, Handle, Out, OutHandle, invalid};
use crate::entry::Pointer;
use crate::object::{Comm, Info, Win};

fn bytes(size: i64) -> Result<usize> {
    size.try_into().map_err(|_| invalid(ErrorClass::Size, "size", size, "but must not be negative"))
}

/// The address and the size of memory that the application opens.
fn given(base: Address, size: i64) -> Result<(usize, usize)> {
    if base.pointer.is_null() && size > 0 {
        return Err(invalid(
            ErrorClass::Arg,
            base.name,
            "NULL",
            format_args!("but must hold {size} bytes"),
        ));
    }
    Ok((base.pointer.expose_provenance(), bytes(size)?))
}

/// # Safety
/// As for [`Window::new`].
unsafe fn make<A: Abi>(
    (memory, unit): (Result<Memory>, i64),
    info: Handle<A, Info>,
    comm: Handle<A, Comm>,
    win: &OutHandle<A, Win>,
) -> Result<()> {
    let comm = comm.get()?;
    let check = || match (memory?, info.hints()?) {
        checked if unit > 0 => Ok(checked),
        _ => Err(invalid(ErrorClass::Disp, "disp_unit", unit, "but must be positive")),
    };
    let (memory, hints) = check().inspect_err(|_| Window::decline(comm))?;
    // SAFETY: the same contract.
    win.set(Win::new::<A>(unsafe { Window::new(comm, memory, unit as usize, &hints) }?))
}

fn allocate<A: Abi>(
    wanted: (Result<Memory>, i64),
    (info, comm): (Handle<A, Info>, Handle<A, Comm>),
    base: Out<Pointer>,
    win: OutHandle<A, Win>,
) -> Result<()> {
    // SAFETY: no memory is given.
    unsafe { make(wanted, info, comm, &win) }?;
    base.set(std::ptr::with_exposed_provenance_mut(win.handle().get()?.own_part().address))
}

/// # Safety
/// The memory stays valid until the window is freed.
pub unsafe fn win_create<A: Abi>(
    base: Address,
    size: i64,
    unit: i64,
    info: Handle<A, Info>,
    comm: Handle<A, Comm>,
    win: OutHandle<A, Win>,
) -> Result<()> {
    let memory = given(base, size).map(|(address, size)| Memory::Given(address, size));
    // SAFETY: by the contract.
    unsafe { make((memory, unit), info, comm, &win) }
}

pub fn win_allocate<A: Abi>(
    size: i64,
    unit: i64,
    info: Handle<A, Info>,
    comm: Handle<A, Comm>,
    base: Out<Pointer>,
    win: OutHandle<A, Win>,
) -> Result<()> {
    allocate((bytes(size).map(Memory::Allocated), unit), (info, comm), base, win)
}

pub fn win_allocate_shared<A: Abi>(
    size: i64,
    unit: i64,
    info: Handle<A, Info>,
    comm: Handle<A, Comm>,
    base: Out<Pointer>,
    win: OutHandle<A, Win>,
) -> Result<()> {
    allocate((bytes(size).map(Memory::Shared), unit), (info, comm), base, win)
}

pub fn win_create_dynamic<A: Abi>(
    info: Handle<A, Info>,
    comm: Handle<A, Comm>,
    win: OutHandle<A, Win>,
) -> Result<()> {
    // SAFETY: no memory is given.
    unsafe { make((Ok(Memory::Dynamic), 1), info, comm, &win) }
}

/// # Safety
/// The memory stays valid until it is detached, or the window is freed.
pub unsafe fn win_attach<A: Abi>(win: Handle<A, Win>, base: Address, size: i64) -> Result<()> {
    let (win, (address, size)) = (win.get()?, given(base, size)?);
    // SAFETY: by the contract.
    unsafe { win.attach(address, size) }
}

pub fn win_detach<A: Abi>(win: Handle<A, Win>, base: Address) -> Result<()> {
    win.get()?.detach(base.pointer.addr())
}

pub fn win_free<A: Abi>(win: OutHandle<A, Win>) -> Result<()> {
    let window = win.handle().get()?;
    window.require_no_epoch()?;
    // A delete callback may free given memory, which others may access until the window is closed.
    // Or it may read allocated memory, which is gone from then on.
    if matches!(window.flavor(), Flavor::Created | Flavor::Dynamic) {
        window.close()?;
    }
    win.kept_through(|handle| window.attributes.clear::<A>(handle.bits() as u32))?;
    window.close()?;
    win.free().map(drop)
}
