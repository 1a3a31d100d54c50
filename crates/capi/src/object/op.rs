//! Reduction operations.

use flint_op::Operation;

use super::{Stored, stored};
use crate::abi::Abi;
use crate::args::Callback;

/// A reduction operation.
#[derive(Clone, Copy)]
pub enum Op {
    /// One that MPI names.
    Predefined(Operation),
    /// The application's own.
    User {
        /// An `MPI_User_function`, or its `_c` twin.
        function: Callback,
        /// Whether the operands may change places.
        commutes: bool,
    },
}

impl Stored for Op {
    stored!(Op, 6);

    #[inline]
    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        macro_rules! among {
            ($($handle:ident $operation:ident)*) => {
                match bits {
                    $(_ if bits == A::$handle.into() => Some(&Self::Predefined(Operation::$operation)),)*
                    _ => None,
                }
            };
        }
        among! {
            SUM Sum  MAX Max  MIN Min  PROD Prod  LAND Land  LOR Lor  LXOR Lxor  BAND Band  BOR Bor
            BXOR Bxor  MAXLOC Maxloc  MINLOC Minloc  REPLACE Replace  NO_OP NoOp
        }
    }
}
