//! Info objects.

use std::sync::{LazyLock, Mutex, MutexGuard};

use flint_core::{self as core, Result};

use super::{Stored, stored};
use crate::abi::Abi;
use crate::args::Handle;

static ENVIRONMENT: LazyLock<Info> = LazyLock::new(|| core::launch::describe(None).into());

/// An info object. A call reads one with [`Handle::hints`], and returns one with
/// `out.set(pairs.into())`.
#[derive(Default)]
pub struct Info(Mutex<core::Info>);

impl Info {
    /// The pairs.
    pub fn lock(&self) -> MutexGuard<'_, core::Info> {
        self.0.lock().unwrap()
    }

    /// `MPI_INFO_ENV`, whose contents date from the first call.
    pub fn environment() -> &'static Self {
        &ENVIRONMENT
    }
}

impl From<core::Info> for Info {
    fn from(pairs: core::Info) -> Self {
        Self(pairs.into())
    }
}

impl<A: Abi> Handle<A, Info> {
    /// A copy of the pairs, or no pairs for `MPI_INFO_NULL`.
    pub fn hints(self) -> Result<core::Info> {
        Ok(self.optional()?.map(|info| info.lock().clone()).unwrap_or_default())
    }
}

impl Stored for Info {
    stored!(Info, 7);

    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        (bits == A::INFO_ENV.into()).then(Self::environment)
    }
}
