//! The objects of `stream-triggering.h`.

use std::sync::Arc;

use flint_core::{self as core, ErrorClass, Matched};

use super::{Kind, Stored, stored};
use crate::abi::Abi;

/// An `MPIS_Queue`. A call that waits holds its own reference, since a host function may free the
/// handle meanwhile.
pub struct Queue(pub Arc<core::Queue>);

/// An `MPIS_Request`.
#[derive(Clone)]
pub enum Queued {
    /// A send, a receive or a collective.
    Communication(Matched),
    /// What `MPIS_Imatch` gives: the matching of that request, which a wait ends.
    Matching(Matched),
}

#[allow(unsafe_code, reason = "no other library defines these names")]
mod null {
    #[unsafe(no_mangle)]
    static MPIS_QUEUE_NULL: usize = 0;
    #[unsafe(no_mangle)]
    static MPIS_REQUEST_NULL: usize = 0;
}

macro_rules! kinds {
    ($($kind:ident $tag:literal $class:ident $null:literal $noun:literal;)*) => {$(
        impl Kind for $kind {
            const CLASS: ErrorClass = ErrorClass::$class;
            const NULL: &str = $null;
            const UNKNOWN: &str = concat!("which is not ", $noun, ", or has been freed");

            #[inline(always)]
            fn null<A: Abi>() -> u32 {
                0
            }
        }

        impl Stored for $kind {
            stored!($kind, $tag);

            #[inline(always)]
            fn predefined<A: Abi>(_bits: u64) -> Option<&'static Self> {
                None
            }
        }
    )*};
}

kinds! {
    Queue 14 Arg "MPIS_QUEUE_NULL" "a queue";
    Queued 15 Request "MPIS_REQUEST_NULL" "an MPIS request";
}
