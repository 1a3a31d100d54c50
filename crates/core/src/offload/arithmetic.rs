//! Which reductions a network card may do.
#![forbid(unsafe_code)]

use flint_datatype::Predefined;
use flint_net::triggered::{Arithmetic, Element, Operator};
use flint_op::Operation;

pub(super) fn all() -> impl Iterator<Item = Arithmetic> {
    let with = |&operator| Element::ALL.iter().map(move |&element| Arithmetic(operator, element));
    Operator::ALL.iter().flat_map(with)
}

/// libfabric's name for an operation on a type, if the order of two operands cannot matter. It does
/// for the least and the greatest of floating-point numbers, through signed zeros and NaNs.
pub(crate) fn arithmetic_of(operation: Operation, kind: Predefined) -> Option<Arithmetic> {
    use Predefined::*;
    let element = match kind {
        SignedChar | Int8 | Integer1 => Element::Int8,
        UnsignedChar | Uint8 | Byte => Element::Uint8,
        Short | Int16 | Integer2 => Element::Int16,
        UnsignedShort | Uint16 => Element::Uint16,
        Int | Int32 | Integer | Integer4 => Element::Int32,
        Unsigned | Uint32 => Element::Uint32,
        Long | LongLong | Int64 | Integer8 | Aint | Offset | Count => Element::Int64,
        UnsignedLong | UnsignedLongLong | Uint64 => Element::Uint64,
        Float | Real | Real4 => Element::Float,
        Double | DoublePrecision | Real8 => Element::Double,
        _ => return None,
    };
    let operator = match operation {
        Operation::Sum => Operator::Sum,
        Operation::Prod => Operator::Prod,
        _ if matches!(element, Element::Float | Element::Double) => return None,
        Operation::Min => Operator::Min,
        Operation::Max => Operator::Max,
        Operation::Land => Operator::Land,
        Operation::Lor => Operator::Lor,
        Operation::Lxor => Operator::Lxor,
        Operation::Band => Operator::Band,
        Operation::Bor => Operator::Bor,
        Operation::Bxor => Operator::Bxor,
        _ => return None,
    };
    Some(Arithmetic(operator, element))
}
