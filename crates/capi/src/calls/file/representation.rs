//! The application's data representations.

use std::marker::PhantomData;
use std::ptr::with_exposed_provenance_mut;

use flint_core::{Error, ErrorClass, Result};
use flint_datatype::Predefined;
use flint_io::{Conversion, Direction, Elements, Representation};

use crate::abi::Abi;
use crate::args::{Address, Callback, OutHandle, Text};
use crate::object::{Datatype, Stored};

type Convert<H, Count> = unsafe extern "C" fn(*mut u8, H, Count, *mut u8, i64, *mut u8) -> i32;

struct Functions<A: Abi> {
    /// By direction.
    conversions: [Callback; 2],
    extent: unsafe extern "C" fn(A::Handle, *mut i64, *mut u8) -> i32,
    extra_state: usize,
    abi: PhantomData<fn() -> A>,
}

pub fn register_datarep<A: Abi>(
    name: Text,
    read: Callback,
    write: Callback,
    extent: Callback,
    extra_state: Address,
) -> Result<()> {
    let name = name.at_most(A::MAX_DATAREP_STRING - 1, ErrorClass::Arg)?;
    let functions = Functions::<A> {
        conversions: [read, write],
        // SAFETY: the field has the type that MPI gives this parameter.
        extent: unsafe { extent.get() }?,
        extra_state: extra_state.pointer.expose_provenance(),
        abi: PhantomData,
    };
    Representation::register(name, Box::new(functions))
}

fn failure(message: String) -> Error {
    Error::new(ErrorClass::Conversion, message)
}

/// Gives a callback a handle, since the application may have freed its own.
fn call_with<A: Abi>(
    name: &str,
    datatype: &Datatype,
    callback: impl FnOnce(A::Handle) -> i32,
) -> Result<()> {
    let mut bits = A::Handle::from(0);
    // SAFETY: `bits` outlives the handle, and is used only through it.
    let handle = unsafe { OutHandle::<A, Datatype>::new("datatype", &raw mut bits) }?;
    handle.set(datatype.clone())?;
    let code = callback((handle.handle().bits() as u32).into());
    if datatype.predefined_handle::<A>().is_none() {
        handle.free()?;
    }
    match code {
        0 => Ok(()),
        _ => Err(failure(format!("the data representation's {name} function returned {code}"))),
    }
}

impl<A: Abi> Conversion for Functions<A> {
    fn extent(&self, kind: Predefined) -> Result<usize> {
        let (mut extent, state) = (0, with_exposed_provenance_mut(self.extra_state));
        // SAFETY: the application gave the function for this use.
        let ask = |handle| unsafe { (self.extent)(handle, &raw mut extent, state) };
        call_with::<A>("extent", Datatype::predefined(kind), ask)?;
        if extent <= 0 {
            let name = kind.name();
            return Err(failure(format!("the data representation gives {name} extent {extent}")));
        }
        Ok(extent as usize)
    }

    fn converts(&self, direction: Direction) -> bool {
        // SAFETY: the function is not called.
        unsafe { self.conversions[direction as usize].optional::<Convert<A::Handle, i64>>() }
            .is_some()
    }

    unsafe fn convert(
        &self,
        direction: Direction,
        Elements { base, datatype, range }: Elements<'_>,
        file: &mut [u8],
    ) -> Result<()> {
        let (function, count) = (self.conversions[direction as usize], range.len());
        let (file, position) = (file.as_mut_ptr(), range.start as i64);
        let state = with_exposed_provenance_mut(self.extra_state);
        // SAFETY: the application gave a function of this form for this use.
        unsafe {
            if function.is_large {
                let convert: Convert<A::Handle, i64> = function.get()?;
                let call = |handle| convert(base, handle, count as i64, file, position, state);
                return call_with::<A>("conversion", datatype, call);
            }
            let convert: Convert<A::Handle, i32> = function.get()?;
            let count = i32::try_from(count).map_err(|_| {
                failure(format!("converting {count} elements at once needs MPI_Register_datarep_c"))
            })?;
            call_with::<A>("conversion", datatype, |it| {
                convert(base, it, count, file, position, state)
            })
        }
    }
}
