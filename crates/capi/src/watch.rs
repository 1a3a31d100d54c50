//! Shows calls to the [`Inspector`], if the settings ask for one.
//!
//! Then the test with which a shim starts always fails, and the shim hands its arguments to
//! [`divert`] as words, with a [`Signature`] that says what they mean. That makes the call a second
//! time, and lets it through. So no body knows of the inspector, or is compiled again for it.

mod arguments;
mod collective;
mod observe;
mod signature;

use std::cell::Cell;
use std::sync::OnceLock;

use flint_core::{Result, Runtime};
use flint_inspect::Inspector;

use self::arguments::Arguments;
pub use self::signature::{Meaning, Object, Role, Signature, Word};
use crate::abi::Abi;
use crate::state;

/// Set before MPI is first open.
static INSPECTOR: OnceLock<Option<Inspector>> = OnceLock::new();

thread_local! {
    /// Whether the next call is the second of its pair.
    static IS_ADMITTED: Cell<bool> = const { Cell::new(false) };
}

/// Makes a shim's call with these arguments, or if asked that of its synchronous twin.
pub type Again = fn(&[u64], bool) -> i32;

pub(crate) fn inspector() -> Option<&'static Inspector> {
    INSPECTOR.get()?.as_ref()
}

/// Reads the settings, the first time.
pub(crate) fn prepare(runtime: &'static Runtime) -> Result<()> {
    extern "C" fn at_exit() {
        inspector().into_iter().for_each(Inspector::note_exit);
    }
    if INSPECTOR.get().is_none()
        && INSPECTOR.set(Inspector::wanted(runtime)?).is_ok()
        && inspector().is_some()
    {
        flint_os::process::at_exit(at_exit);
    }
    Ok(())
}

/// Makes a call under the inspector's eyes and gives its code, or leaves it to the shim.
///
/// # Safety
/// `words` lies in the frame of the shim, and holds its arguments, which `signature` describes and
/// which are as MPI requires.
#[cold]
#[inline(never)]
pub unsafe fn divert<A: Abi>(
    name: &'static str,
    signature: &'static Signature,
    words: &mut [u64],
    again: Again,
) -> Option<i32> {
    let inspector = inspector().filter(|_| !IS_ADMITTED.replace(false) && state::is_open())?;
    // SAFETY: by the contract.
    let (call, arguments) = unsafe {
        let call = inspector.enter_from(name, words.as_ptr().cast());
        (call, Arguments::<A>::new(name, signature, words))
    };
    Some(observe::observe(call, arguments, &|words, is_synchronous| {
        IS_ADMITTED.set(true);
        again(words, is_synchronous)
    }))
}

/// Tells that the program has learnt of a request's completion, in a call that is not diverted.
pub(crate) fn note_complete(request: u64) {
    if let Some(inspector) = inspector() {
        inspector.enter("MPIX_Request_is_complete").release(request);
    }
}
