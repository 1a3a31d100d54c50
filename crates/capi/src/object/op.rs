//! Reduction operations.

use flint_op::Operation;

use super::{Stored, stored};
use crate::abi::Abi;
use crate::args::{Callback, Handle};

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

/// By operation.
static PREDEFINED: [Op; Operation::ALL.len()] = {
    let (mut all, mut index) = ([Op::Predefined(Operation::Sum); _], 0);
    while index < all.len() {
        all[Operation::ALL[index] as usize] = Op::Predefined(Operation::ALL[index]);
        index += 1;
    }
    all
};

#[inline(always)]
fn predefined<A: Abi>(bits: u64) -> Option<Operation> {
    macro_rules! among {
        ($($handle:ident $operation:ident)*) => {
            match bits {
                $(_ if bits == A::$handle.into() => Some(Operation::$operation),)*
                _ => None,
            }
        };
    }
    among! {
        SUM Sum  MAX Max  MIN Min  PROD Prod  LAND Land  LOR Lor  LXOR Lxor  BAND Band  BOR Bor
        BXOR Bxor  MAXLOC Maxloc  MINLOC Minloc  REPLACE Replace  NO_OP NoOp
    }
}

impl<A: Abi> Handle<A, Op> {
    /// Whether it is a predefined operation.
    #[inline(always)]
    pub fn is_usual(self) -> bool {
        predefined::<A>(self.bits()).is_some()
    }

    /// The operation. A predefined one costs no load.
    #[inline(always)]
    pub fn value(self) -> flint_core::Result<Op> {
        match predefined::<A>(self.bits()) {
            Some(operation) => Ok(Op::Predefined(operation)),
            None => self.get().copied(),
        }
    }
}

impl Stored for Op {
    stored!(Op, 6);

    #[inline]
    fn predefined<A: Abi>(bits: u64) -> Option<&'static Self> {
        predefined::<A>(bits).map(|operation| &PREDEFINED[operation as usize])
    }
}
