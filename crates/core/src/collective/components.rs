//! The collective and reduction components of this process.
#![forbid(unsafe_code)]

use std::sync::OnceLock;

use flint_plan::{Components, Threading};

use crate::settings::{COLLECTIVES, REDUCTIONS};
use crate::{Error, ErrorClass, Result, ThreadLevel};

static CHOSEN: OnceLock<Components> = OnceLock::new();

/// Initialises the components as the settings say. Only the first call that succeeds counts.
pub fn configure(level: ThreadLevel) -> Result<&'static Components> {
    if let Some(components) = CHOSEN.get() {
        return Ok(components);
    }
    let threading =
        Threading { is_multiple: level == ThreadLevel::Multiple, library_threads: true };
    let components = Components::new(&[], threading, &COLLECTIVES.value())
        .map_err(|cause| Error::new(ErrorClass::Arg, cause).about(COLLECTIVES.name))?;
    flint_op::init(&[], &REDUCTIONS.value())
        .map_err(|cause| Error::new(ErrorClass::Arg, cause.to_string()))?;
    Ok(CHOSEN.get_or_init(|| components))
}

pub(super) fn chosen() -> &'static Components {
    CHOSEN.get().expect("start-up has configured them")
}
