//! The collective and reduction components of this process.
#![forbid(unsafe_code)]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

use flint_plan::{Components, Threading};

use super::offloaded;
use crate::runtime::locked;
use crate::settings::{COLLECTIVES, REDUCTIONS};
use crate::{Error, ErrorClass, Result, ThreadLevel};

/// Set with `ADDED` locked.
static CHOSEN: OnceLock<Components> = OnceLock::new();
static ADDED: Mutex<Added> = Mutex::new(Added { collectives: Vec::new(), reductions: Vec::new() });
static IS_STRICT: AtomicBool = AtomicBool::new(false);

/// The application's components.
struct Added {
    collectives: Vec<&'static dyn flint_plan::Component>,
    reductions: Vec<&'static dyn flint_op::Component>,
}

/// Adds a collective component, before start-up. The plans of its algorithms are inspected.
pub fn add_collectives(component: &'static dyn flint_plan::Component) -> Result<()> {
    add(|added| added.collectives.push(component))
}

/// Adds a reduction component, before start-up. Its kernels must not unwind.
pub fn add_reductions(component: &'static dyn flint_op::Component) -> Result<()> {
    add(|added| added.reductions.push(component))
}

fn add(push: impl FnOnce(&mut Added)) -> Result<()> {
    let mut added = locked(&ADDED);
    if CHOSEN.get().is_some() {
        let message = "components must be registered before the process joins its job";
        return Err(Error::new(ErrorClass::Other, message));
    }
    push(&mut added);
    Ok(())
}

/// For a face that is safe whatever its peers do; call it before start-up. A block that is too short
/// is then an error in every collective, and scratch memory starts as zeros, since a collective
/// that has failed goes on with whatever it holds.
pub fn be_strict() {
    IS_STRICT.store(true, Relaxed);
}

pub(crate) fn is_strict() -> bool {
    IS_STRICT.load(Relaxed)
}

/// Initialises the components as the settings say. Only the first call that succeeds counts.
pub fn configure(level: ThreadLevel) -> Result<&'static Components> {
    let added = locked(&ADDED);
    if let Some(components) = CHOSEN.get() {
        return Ok(components);
    }
    let threading =
        Threading { is_multiple: level == ThreadLevel::Multiple, library_threads: true };
    let extra = Vec::from_iter(added.collectives.iter().copied().chain(offloaded::component()));
    let components = Components::new(&extra, threading, &COLLECTIVES.value())
        .map_err(|cause| Error::new(ErrorClass::Arg, cause).about(COLLECTIVES.name))?;
    flint_op::init(&added.reductions, &REDUCTIONS.value())
        .map_err(|cause| Error::new(ErrorClass::Arg, cause.to_string()))?;
    Ok(CHOSEN.get_or_init(|| components))
}

pub(super) fn chosen() -> &'static Components {
    CHOSEN.get().expect("start-up has configured them")
}
