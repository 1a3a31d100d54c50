//! Type signatures, and where two first differ.

use std::fmt;

use flint_datatype::{Datatype, Predefined, Recipe};
use flint_op::Family;
use serde::{Deserialize, Serialize};

use crate::Items;

/// Of a mixed type, only so many stretches are known.
const MOST_STRETCHES: usize = 256;
/// Nor does a comparison take more steps.
const MOST_STEPS: usize = 4 * MOST_STRETCHES;

/// The basic types of any number of items. Each is an index of [`Predefined::ALL`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Signature {
    Unknown,
    Uniform(u8),
    /// Each stretch has its number of elements. Unless they repeat, the rest is unknown.
    Mixed {
        stretches: Vec<(u8, usize)>,
        repeats: bool,
    },
}

/// The first element whose two types do not go together.
#[derive(Debug, PartialEq, Eq)]
pub struct Clash {
    element: usize,
    kinds: [Predefined; 2],
}

impl Signature {
    pub fn of_items(items: Option<&Items>) -> Self {
        items.map_or(Self::Unknown, |items| Self::of(&items.datatype))
    }

    pub fn of(mut datatype: &Datatype) -> Self {
        if let Some(kind) = datatype.element().filter(|kind| kind.pair().is_none()) {
            return Self::Uniform(kind as u8);
        }
        while let Recipe::Items(item, _) = datatype.recipe() {
            datatype = item;
        }
        let mut all = datatype.stretches(1).map(|(kind, count)| (kind as u8, count));
        let stretches = Vec::from_iter(all.by_ref().take(MOST_STRETCHES));
        Self::Mixed { stretches, repeats: all.next().is_none() }
    }

    /// The stretch of this number, if it is known and typed.
    fn stretch(&self, index: usize) -> Option<(Predefined, usize)> {
        let (kind, count) = match self {
            Self::Unknown => return None,
            Self::Uniform(kind) => (*kind, usize::MAX),
            Self::Mixed { stretches, repeats: true } => {
                stretches[index.checked_rem(stretches.len())?]
            }
            Self::Mixed { stretches, .. } => *stretches.get(index)?,
        };
        let kind = *Predefined::ALL.get(usize::from(kind))?;
        (!matches!(kind, Predefined::Byte | Predefined::Packed)).then_some((kind, count))
    }

    /// Compares the first `bytes` of data, as far as both sides give them types.
    pub fn clash(&self, other: &Self, mut bytes: usize) -> Option<Clash> {
        if self == other {
            return None;
        }
        let (sides, mut next, mut element) = ([self, other], [0; 2], 0);
        let mut current = [(Predefined::Byte, 0); 2];
        for _ in 0..MOST_STEPS {
            if bytes == 0 {
                break;
            }
            for side in 0..2 {
                if current[side].1 == 0 {
                    current[side] = sides[side].stretch(next[side])?;
                    next[side] += 1;
                }
            }
            let kinds = current.map(|stretch| stretch.0);
            if !are_alike(kinds) {
                return Some(Clash { element, kinds });
            }
            let count = current[0].1.min(current[1].1);
            bytes = bytes.saturating_sub(count.saturating_mul(kinds[0].size()));
            element = element.saturating_add(count);
            current.iter_mut().for_each(|stretch| stretch.1 -= count);
        }
        None
    }
}

/// Two names for one machine type are let pass, as are all integers of one byte.
fn are_alike([first, second]: [Predefined; 2]) -> bool {
    use Family::{Complex, Integer, Logical, Real};
    match (Family::of(first), Family::of(second)) {
        (Some(Integer(a)), Some(Integer(b))) => a == b || first.size() + second.size() == 2,
        (Some(Real(a)), Some(Real(b)))
        | (Some(Complex(a)), Some(Complex(b)))
        | (Some(Logical(a)), Some(Logical(b))) => a == b,
        _ => first == second,
    }
}

impl Clash {
    /// The finding, given what each side does with its data.
    pub fn tell(&self, first: impl fmt::Display, second: impl fmt::Display) -> String {
        let ([a, b], element) = (self.kinds.map(Predefined::name), self.element);
        format!("type mismatch at element {element}: {first} {a}, and {second} {b}")
    }
}

#[cfg(test)]
mod tests {
    use Predefined::{Byte, Char, Double, Float, Int, Int32, Long, Packed, TwoInt, Unsigned};
    use proptest::prelude::*;

    use super::*;

    fn record(fields: &[(Predefined, usize)]) -> Signature {
        let stretches = fields.iter().map(|&(kind, count)| (kind as u8, count)).collect();
        Signature::Mixed { stretches, repeats: true }
    }

    fn plain(kind: Predefined) -> Signature {
        Signature::of(Datatype::predefined(kind))
    }

    #[test]
    fn only_different_machine_types_clash() {
        for other in [Int, Int32, TwoInt, Byte, Packed] {
            assert_eq!(plain(Int).clash(&plain(other), 64), None, "{other:?}");
        }
        for other in [Float, Unsigned, Long, Char] {
            let clash = Clash { element: 0, kinds: [Int, other] };
            assert_eq!(plain(Int).clash(&plain(other), 64), Some(clash));
            assert_eq!(plain(Int).clash(&plain(other), 0), None);
        }
    }

    #[test]
    fn repeating_a_mixed_type_keeps_its_signature() {
        let pair = Datatype::predefined(Predefined::DoubleInt);
        assert_eq!(
            Signature::of(&pair.vector(1000, 3, 5).unwrap()),
            record(&[(Double, 1), (Int, 1)])
        );
    }

    proptest! {
        #[test]
        fn a_clash_is_the_first_difference_among_the_elements(
            sides in prop::array::uniform2(prop::collection::vec(
                (prop::sample::select(vec![Int, Int, Int, Double, Byte]), 1..4_usize), 1..4)),
            elements in 0..40_usize,
        ) {
            let spelt = sides.each_ref().map(|fields| {
                let all = fields.iter().flat_map(|&(kind, count)| std::iter::repeat_n(kind, count));
                Vec::from_iter(all.cycle().take(elements))
            });
            let pairs = spelt[0].iter().zip(&spelt[1]).map(|(&a, &b)| [a, b]).enumerate();
            let mut typed = pairs.take_while(|(_, kinds)| !kinds.contains(&Byte));
            let expected = typed.find(|(_, [a, b])| a != b);
            let bytes = spelt[0].iter().map(|kind| kind.size()).sum();
            prop_assert_eq!(
                record(&sides[0]).clash(&record(&sides[1]), bytes),
                expected.map(|(element, kinds)| Clash { element, kinds })
            );
        }
    }
}
