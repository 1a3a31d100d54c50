//! Everything that the generated entry points use.

pub use flint_core::{Collective, Pace, SendMode};
pub use flint_inspect::Form as When;

pub use crate::abi::{Abi, Wide};
pub use crate::args::*;
pub use crate::calls::collective::Form;
pub use crate::calls::collective::exchange::Among;
pub use crate::calls::completion::Completion;
pub use crate::calls::file::access::Manner;
pub use crate::calls::*;
pub use crate::object::{self, Subject};
pub use crate::raise::{Blame, raise, unwritten};
pub use crate::state::{
    is_running_anywhere, is_running_on_host, is_running_unwatched, require_running,
};
pub use crate::watch::{self, Object, Role, Word};
pub use crate::{admit, anytime, export, missing, quick, running};

/// An address that the shims only pass on.
pub type Pointer = *mut u8;

/// Runs a body, and gives its `?` a place to return to.
#[inline(always)]
pub fn attempt(body: impl FnOnce() -> flint_core::Result<()>) -> flint_core::Result<()> {
    body()
}

/// Defines `Pname`, with `name` as a weak alias that a profiler can replace.
#[macro_export]
macro_rules! export {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty, $body:expr) => {
        #[unsafe(export_name = concat!("P", stringify!($name)))]
        #[allow(non_snake_case, unused_mut, unused_unsafe, unused_variables)]
        #[inline(never)]
        #[allow(clippy::macro_metavars_in_unsafe)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            // SAFETY: the arguments are what MPI requires of its callers, which is what the
            // constructors in `args` require.
            unsafe { $body }
        }

        // The assembler drops an alias silently unless it is in the same module as its function.
        ::std::arch::global_asm!(
            concat!(".weak ", stringify!($name)),
            concat!(".type ", stringify!($name), ", %function"),
            concat!(".set ", stringify!($name), ", {}"),
            sym $name,
        );
    };
}

/// An entry point that returns an error code.
#[macro_export]
macro_rules! anytime {
    ($name:ident $arguments:tt, $blame:expr, $body:expr) => {
        export!($name $arguments -> i32, match attempt(#[inline(always)] || $body) {
            Ok(()) => 0,
            Err(error) => raise::<A>(stringify!($name), $blame, error),
        });
    };
}

/// What a shim does when MPI is not open, or has an inspector: see [`watch`]. The arguments are
/// stored and loaded again, so that the usual path keeps none in a register for this one's sake.
#[macro_export]
macro_rules! admit {
    ($name:ident($($argument:ident: $type:ty),*),
     ($role:expr, [$($meaning:ident)*] $(, $twin:ident)?)) => {{
        let again: watch::Again = |words, is_synchronous| {
            let &[$($argument),*] = words else { return 0 };
            let entry: unsafe extern "C" fn($($type),*) -> i32 =
                $(if is_synchronous { $twin } else)? { $name };
            entry($(Word::from_word($argument)),*)
        };
        let signature = const { &watch::Signature::new($role, &[$(watch::Meaning::$meaning),*]) };
        // One more, so that even an empty list lies in this frame.
        let mut words = [$($argument.into_word(),)* 0];
        let [given @ .., _] = &mut words;
        if let Some(code) = watch::divert::<A>(stringify!($name), signature, given, again) {
            return code;
        }
        let mut words = words.into_iter();
        $($argument = Word::from_word(words.next().unwrap_or(0));)*
        require_running()
    }};
}

/// An entry point that works only while a session or the world model is open.
#[macro_export]
macro_rules! running {
    ($name:ident($($argument:ident: $type:ty),*), $blame:expr, $meanings:tt, $body:expr) => {
        export!($name($($argument: $type),*) -> i32, {
            $(let mut $argument = $argument;)*
            let admitted = match is_running_unwatched() {
                true => Ok(()),
                false => admit!($name($($argument: $type),*), $meanings),
            };
            match attempt(#[inline(always)] || { admitted?; $body }) {
                Ok(()) => 0,
                Err(error) => raise::<A>(stringify!($name), $blame, error),
            }
        });
    };
}

/// Like [`running`], for a call whose every instruction counts. Its body is compiled twice. The
/// test that MPI is open also says that no GPU driver is loaded. If the `$handle`s are usual too,
/// the copy with `$is_plain` true runs, from which the compiler has dropped all other cases.
#[macro_export]
macro_rules! quick {
    ($name:ident($($argument:ident: $type:ty),*), $blame:expr, $meanings:tt, [$($handle:expr),*],
     |$is_plain:ident| $body:expr) => {
        export!($name($($argument: $type),*) -> i32, {
            $(let mut $argument = $argument;)*
            let is_on_host = is_running_on_host();
            let outcome = if is_on_host $(&& $handle.is_usual())* {
                let $is_plain = true;
                attempt(#[inline(always)] || $body)
            } else {
                let $is_plain = false;
                let admitted = match is_on_host || is_running_anywhere() {
                    true => Ok(()),
                    false => admit!($name($($argument: $type),*), $meanings),
                };
                attempt(#[inline(always)] || { admitted?; $body })
            };
            match outcome {
                Ok(()) => 0,
                Err(error) => raise::<A>(stringify!($name), $blame, error),
            }
        });
    };
}

/// An entry point without a body.
#[macro_export]
macro_rules! missing {
    ($name:ident $arguments:tt, $blame:expr) => {
        export!($name $arguments -> i32, unwritten::<A>(stringify!($name), $blame));
    };
}
