//! Splitting by hardware or by process set.
#![forbid(unsafe_code)]

use flint_core::topology::Resource;
use flint_core::{ErrorClass, Result};

use super::derive;
use crate::abi::Abi;
use crate::args::{Handle, OutHandle, invalid};
use crate::object::{Comm, Info};

const HARDWARE: &str = "mpi_hw_resource_type";

pub fn comm_split_type<A: Abi>(
    comm: Handle<A, Comm>,
    split_type: i32,
    key: i32,
    info: Handle<A, Info>,
    out: OutHandle<A, Comm>,
) -> Result<()> {
    let comm = comm.get()?;
    derive(comm, out, || {
        let hints = info.hints()?;
        let guided = |resource: Option<Resource>| match resource {
            Some(resource) => comm.split_by(&resource, key),
            None => comm.split(None, key),
        };
        let hardware = || Resource::hardware(hints.text(HARDWARE)?);
        let part = if split_type == A::COMM_TYPE_SHARED {
            comm.split_shared(key)?
        } else if split_type == A::COMM_TYPE_HW_GUIDED || split_type == A::COMM_TYPE_RESOURCE_GUIDED
        {
            guided(hardware())?
        } else if split_type == A::COMM_TYPE_HW_UNGUIDED {
            let Some((part, unit)) = comm.split_unguided(key)? else { return Ok(None) };
            if let Some(info) = info.optional()?.filter(|_| info.bits() != A::INFO_ENV.into()) {
                info.lock().set(HARDWARE, Resource::uri(unit));
            }
            Some(part)
        } else if split_type == A::UNDEFINED {
            guided(None)?
        } else {
            return Err(invalid(ErrorClass::Arg, "split_type", split_type, "not a type of split"));
        };
        Ok(part.inspect(|part| part.set_hints(&hints)))
    })
}

pub fn get_hw_resource_info<A: Abi>(out: OutHandle<A, Info>) -> Result<()> {
    out.set(Resource::describe()?.into())
}
