//! The things that handles stand for.
#![deny(unsafe_code)]

mod attributes;
mod comm;
mod datatype;
mod errhandler;
mod file;
mod info;
#[allow(unsafe_code, reason = "it calls the application")]
mod keyval;
mod op;
mod session;
mod stream;
mod triggering;
mod window;

use std::sync::LazyLock;

pub use attributes::Attributes;
pub use comm::{Comm, CommFace};
pub use datatype::{dense_size, predefined_kind};
pub use errhandler::{Errhandler, Subject, UserHandler};
pub use file::{File, FileFace, NO_FILE};
use flint_core::ErrorClass;
pub use flint_core::{Group, Message, Request};
pub use flint_datatype::Datatype;
pub use info::Info;
pub use keyval::Keyval;
pub use op::Op;
pub use session::{Session, SessionFace};
pub use stream::{Stream, StreamHold};
pub use triggering::{Queue, Queued};
pub use window::Win;

use crate::abi::Abi;
use crate::table::Table;

/// A kind of handle.
pub trait Kind: Sized + 'static {
    /// The class of the error that a bad handle gives.
    const CLASS: ErrorClass;
    /// The name of the null handle.
    const NULL: &str;
    /// What to say of a handle that stands for nothing.
    const UNKNOWN: &str;

    /// The null handle.
    fn null<A: Abi>() -> u32;
}

/// A kind whose objects lie in a table here, not in core.
pub trait Stored: Kind {
    /// Tells its handles from those of other kinds. Below 16.
    const TAG: u32;

    /// The objects that the application has made.
    fn table() -> &'static Table<Self>;

    /// The object that a predefined handle stands for.
    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self>;

    /// The predefined handle that stands for this object.
    fn predefined_handle<A: Abi>(&self) -> Option<u32> {
        None
    }

    /// Tells a new object its handle.
    fn learn_handle(&self, _bits: u32) {}

    /// Tells tools of a new object, which has its handle.
    fn announce<A: Abi>(&self) {}
}

macro_rules! kinds {
    ($($kind:ident $class:ident $null:ident $noun:literal;)*) => {$(
        impl Kind for $kind {
            const CLASS: ErrorClass = ErrorClass::$class;
            const NULL: &str = match stringify!($null).as_bytes() {
                [b'M', b'P', b'I', ..] => stringify!($null),
                _ => concat!("MPI_", stringify!($null)),
            };
            const UNKNOWN: &str = concat!("which is not ", $noun, ", or has been freed");

            #[inline(always)]
            fn null<A: Abi>() -> u32 {
                A::$null
            }
        }
    )*};
}

kinds! {
    Comm Comm COMM_NULL "a communicator";
    Datatype Type DATATYPE_NULL "a datatype";
    Errhandler Errhandler ERRHANDLER_NULL "an error handler";
    Group Group GROUP_NULL "a group";
    Info Info INFO_NULL "an info object";
    Message Request MESSAGE_NULL "a message";
    Op Op OP_NULL "an operation";
    Request Request REQUEST_NULL "a request";
    Session Session SESSION_NULL "a session";
    Stream Stream MPIX_STREAM_NULL "a stream";
    Win Win WIN_NULL "a window";
}

/// The tag and the table of a [`Stored`] kind.
macro_rules! stored {
    ($kind:ident, $tag:literal) => {
        const TAG: u32 = $tag;

        #[inline(always)]
        fn table() -> &'static $crate::table::Table<Self> {
            static TABLE: $crate::table::Table<$kind> = $crate::table::Table::new();
            &TABLE
        }
    };
}
use stored;

impl Stored for Group {
    stored!(Group, 2);

    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        static EMPTY: LazyLock<Group> = LazyLock::new(|| Group::consecutive(0, 0));
        (bits == A::GROUP_EMPTY.into()).then(|| &*EMPTY)
    }

    fn predefined_handle<A: Abi>(&self) -> Option<u32> {
        (self.size() == 0).then_some(A::GROUP_EMPTY)
    }
}
