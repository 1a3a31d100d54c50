//! What stands in for `inspector.rs` without the feature `inspect`.

use flint_core::settings::{CHECK, PROFILE, TRACE};
use flint_core::{self as core, Runtime, SendMode};

use super::{Outline, Seen};

pub fn start(_: &'static Runtime, world: &core::Comm) -> core::Result<()> {
    let ignored = [CHECK, PROFILE, TRACE].into_iter().find(|it| !matches!(&*it.value(), "" | "0"));
    if let Some(setting) = ignored.filter(|_| world.rank() == 0) {
        eprintln!(
            "Flint: {} needs the feature `inspect` of flintmpi, and is ignored",
            setting.name
        );
    }
    Ok(())
}

pub fn finish(_is_last: bool) {}

#[inline(always)]
pub fn is_on() -> bool {
    false
}

#[inline(always)]
pub fn send_mode(mode: SendMode) -> SendMode {
    mode
}

#[inline(always)]
pub fn call<T, E>(
    _: &core::Comm,
    _: Outline,
    run: impl FnOnce() -> Result<T, E>,
    _: impl FnOnce(&T) -> Seen,
) -> Result<T, E> {
    run()
}

#[inline(always)]
pub fn wait(request: core::Request) -> core::Result<core::Status> {
    request.wait().outcome
}

#[inline(always)]
pub fn note_withdrawal(_: core::Request, _is_dropped: bool) {}
