//! Everything that the generated entry points use.

pub use flint_core::{Collective, Pace, SendMode};

pub use crate::abi::{Abi, Wide};
pub use crate::args::*;
pub use crate::calls::collective::Form;
pub use crate::calls::collective::exchange::Among;
pub use crate::calls::completion::Completion;
pub use crate::calls::file::access::Manner;
pub use crate::calls::*;
pub use crate::object::{self, Subject};
pub use crate::raise::{Blame, raise, unwritten};
pub use crate::state::{is_running_on_host, require_running, require_running_anywhere};
pub use crate::{anytime, export, missing, quick, running};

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
        #[allow(non_snake_case, unused_unsafe, unused_variables)]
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

/// An entry point that works only while a session or the world model is open.
#[macro_export]
macro_rules! running {
    ($name:ident $arguments:tt, $blame:expr, $body:expr) => {
        anytime!($name $arguments, $blame, {
            require_running()?;
            $body
        });
    };
}

/// Like [`running`], for a call whose every instruction counts. Its body is compiled twice. The
/// test that MPI is open also says that no GPU driver is loaded. If the `$handle`s are usual too,
/// the copy with `$is_plain` true runs, from which the compiler has dropped all other cases.
#[macro_export]
macro_rules! quick {
    ($name:ident($($argument:ident: $type:ty),*), $blame:expr, [$($handle:expr),*],
     |$is_plain:ident| $body:expr) => {
        export!($name($($argument: $type),*) -> i32, {
            let is_on_host = is_running_on_host();
            let outcome = if is_on_host $(&& $handle.is_usual())* {
                let $is_plain = true;
                attempt(#[inline(always)] || $body)
            } else {
                let $is_plain = false;
                attempt(#[inline(always)] || {
                    if !is_on_host {
                        require_running_anywhere()?;
                    }
                    $body
                })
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
