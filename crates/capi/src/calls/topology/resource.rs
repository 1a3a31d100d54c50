//! Splitting by hardware, by process set or by directory.
#![forbid(unsafe_code)]

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use flint_core::topology::Resource;
use flint_core::{ErrorClass, Result};

use super::derive;
use crate::abi::{Abi, Mpich};
use crate::args::{Handle, OutHandle, invalid};
use crate::object::{Comm, Info};

const HARDWARE: &str = "mpi_hw_resource_type";
/// `MPIX_COMM_TYPE_NEIGHBORHOOD`, which only MPICH's ABI has.
const NEIGHBORHOOD: i32 = 5;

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
        } else if split_type == A::COMM_TYPE_HW_GUIDED {
            guided(hardware())?
        } else if split_type == A::COMM_TYPE_RESOURCE_GUIDED {
            let set = || comm.group().session()?.group_of(hints.text("mpi_pset_name")?.as_bytes());
            guided(hardware().or_else(|| set().map(Resource::Set)))?
        } else if split_type == NEIGHBORHOOD && A::ABI_VERSION == Mpich::ABI_VERSION {
            let path = hints.get("nbhd_common_dirname").map(OsStr::from_bytes);
            guided(path.map(|path| Resource::Directory(path.into())))?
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
