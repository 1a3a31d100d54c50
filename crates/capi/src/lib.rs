//! The C entry points, generic over the [`Abi`](abi::Abi).
//!
//! A call passes through three layers. A generated shim, in `capi-mpich` or `capi-standard`, wraps
//! each C argument in the type from [`args`] that its kind names. A body in [`calls`] unwraps them,
//! which checks them, and calls `flint_core`. If the body fails, the shim gives the error to the
//! right error handler.
//!
//! # Adding a function
//! 1. Find its line in `api/functions`; `api/README.md` explains the format.
//! 2. Write a `pub fn` with its name in lower case, in a module under `src/calls`.
//!    It serves the `_c` twin too. Helpers in those files are at most `pub(crate)`.
//! 3. Run `cargo xtask generate`, which finds the body and updates `docs/coverage.md`.
//!
//! The body takes the table's parameters in order, less those that describe another: a buffer's
//! count and datatype are in its [`Data`](args::Data), and an array brings its length.
//!
//! | Table | Body |
//! | --- | --- |
//! | `comm`, `out comm`, `inout comm`, likewise other handles | `Handle<A, Comm>`, `OutHandle<A, Comm>` |
//! | `buffer(count, datatype)`, `buffer` or `pointer` | `Data<A>`, `Address` |
//! | `count`, `size`, `length`, `rank`, `source`, `root`, `tag`, `recv_tag` | `Count`, `Size`, ... |
//! | other numbers | `i32`, or `i64` if they are 64 bits wide in any form |
//! | `out count`, `out size`, other outputs | `OutCount`, `Out<i32>` or `Out<i64>` |
//! | `count[n]`, `datatype[n]`, other arrays | `Vec<i64>`, `Handles<A, Datatype>`, `Slice<T>` |
//! | `count[]`, `datatype[]`, other arrays | `Numbers`, `HandleArray<A, Datatype>`, `Array<T>` |
//!
//! Pointers to outputs are checked before the body runs. Everything else is checked when the body
//! asks for it, so an argument that matters only at the root is only looked at there.
//!
//! ```
//! # use flint_capi::{abi::Abi, args::*, object::Comm};
//! pub fn comm_size<A: Abi>(comm: Handle<A, Comm>, size: Out<i32>) -> flint_core::Result<()> {
//!     size.set(comm.get()?.size() as i32)
//! }
//! ```

pub mod abi;
pub mod args;
pub mod calls;
mod codes;
pub mod entry;
#[rustfmt::skip]
#[path = "generated/constants.rs"]
mod generated;
pub mod object;
mod raise;
mod state;
mod table;
pub mod watch;

pub use flint_os::heap::Allocator;
pub use generated::Constants;
pub use raise::allocator;
