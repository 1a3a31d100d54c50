//! Calls as values, for the nonblocking forms.
//!
//! Each function here takes the arguments of the [`Comm`](crate::Comm) method of its name, and
//! starts nothing. Pass the result to one of these:
//!
//! | form | buffers | gives |
//! | --- | --- | --- |
//! | [`Scope::start`](crate::Scope::start) | borrowed, or owned | a request that ends with the scope at the latest |
//! | [`Comm::start`](crate::Comm::start) | owned | a request that is also a `Future` |
//! | [`Queue::channel`](crate::Queue::channel) | vectors | a channel, which the queue starts any number of times |
//! | [`Comm::run`](crate::Comm::run) | borrowed, or owned | the buffers, when the call is complete |
//!
//! A complete call hands back its [`Buffers`](Call::Buffers).
//!
//! ```
//! use flintmpi::{call, op::Sum};
//!
//! flintmpi::launch(2, |world| {
//!     let request = world.start(call::all_reduce(vec![1, 2], vec![0, 0], Sum))?;
//!     let (_operands, sums) = request.wait()?;
//!     assert_eq!(sums, [2, 4]);
//!     Ok(())
//! });
//! ```

mod aftercare;
mod blocks;
mod collective;
mod exchange;
mod point;
mod reduction;
mod rooted;

use flint_core as core;

pub(crate) use self::aftercare::Aftercare;
pub use self::blocks::Block;
pub(crate) use self::blocks::same_len;
pub use self::exchange::*;
pub use self::point::{receive, send, send_receive, send_synchronous};
pub use self::reduction::*;
pub use self::rooted::*;
pub(crate) use self::sealed::{Issue, Note, Transfer};
use crate::Result;
use crate::data::Shapes;

/// A send, a receive or a collective that has not started. Its buffers and its closure live for `'a`.
///
/// Only this crate implements it.
#[must_use = "a call does nothing until it is started"]
pub trait Call<'a>: sealed::Sealed {
    /// What the call hands back: its one buffer, or its input and its output. Those of a receive
    /// come with its [`Status`](crate::Status).
    type Buffers: Send + 'a;

    /// Moves the buffers to `place`, and says what core must do with them.
    ///
    /// # Safety
    /// `place` is valid for a write, and initialised even after an error. The buffers may move as
    /// a `MaybeUninit`, but are not used or dropped until the transfer is complete and the aftercare
    /// has settled. The transfer is issued at once, while `shapes` is alive, and the aftercare lives
    /// for `'a` at most.
    #[doc(hidden)]
    unsafe fn describe(
        self,
        place: *mut Self::Buffers,
        comm: &core::Comm,
        shapes: &mut Shapes,
    ) -> Result<Issue<impl Transfer + use<'a, Self>, Self::Buffers>>;
}

mod sealed {
    use super::{Aftercare, Result, core};

    pub trait Sealed {}

    /// Puts a receive's status among its buffers.
    pub type Note<B> = fn(&mut B, core::Status);

    /// A call whose arguments have passed their checks.
    pub struct Issue<T, B> {
        pub(crate) transfer: T,
        pub(crate) aftercare: Aftercare,
        pub(crate) note: Option<Note<B>>,
    }

    /// A call in core's words. After an error from any of these, nothing is under way.
    pub trait Transfer {
        fn perform(self, comm: &core::Comm) -> Result<core::Status>;

        fn start(self, comm: &core::Comm) -> Result<core::Request>;

        fn prepare(self, comm: &core::Comm) -> Result<core::Matched>;
    }
}

struct Described<B, D>(B, D);

impl<B, D> sealed::Sealed for Described<B, D> {}

impl<'a, B: Send + 'a, T: Transfer, D> Call<'a> for Described<B, D>
where
    D: FnOnce(&mut B, &core::Comm, &mut Shapes) -> Result<Issue<T, B>>,
{
    type Buffers = B;

    #[inline(always)]
    unsafe fn describe(
        self,
        place: *mut B,
        comm: &core::Comm,
        shapes: &mut Shapes,
    ) -> Result<Issue<impl Transfer + use<'a, B, T, D>, B>> {
        // SAFETY: by the contract.
        let buffers = unsafe {
            place.write(self.0);
            &mut *place
        };
        self.1(buffers, comm, shapes)
    }
}

/// A call with these buffers. `describe` may rely on the contract of [`Call::describe`], so it can
/// hand core the span of any buffer, and of one that [`Aftercare::of`] has seen for writing.
#[inline(always)]
fn described<B, T, D>(buffers: B, describe: D) -> Described<B, D>
where
    D: FnOnce(&mut B, &core::Comm, &mut Shapes) -> Result<Issue<T, B>>,
{
    Described(buffers, describe)
}
