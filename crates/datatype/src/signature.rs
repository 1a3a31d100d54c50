//! The sequence of basic types in a type map, without their displacements.
//!
//! A type stores only totals, and the sequence is read from its recipe. Recipes nest without
//! limit, so nothing here recurses.

use crate::external::Encoding;
use crate::{Datatype, Error, Predefined, Recipe, checked_size};

/// The totals of one item. None exceeds `size`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signature {
    size: usize,
    pub external_size: usize,
    /// Basic elements; a pair is two.
    elements: usize,
    /// The one predefined type that all the data has, if there is one.
    pub uniform: Option<Predefined>,
}

impl Signature {
    pub const EMPTY: Self = Self { size: 0, external_size: 0, elements: 0, uniform: None };

    pub fn of(kind: Predefined) -> Self {
        let external = |kind| Encoding::of(kind).external_size(kind.size());
        let (elements, external_size) = match kind.pair() {
            Some((value, index)) => (2, external(value) + external(index)),
            None if kind.size() == 0 => return Self::EMPTY,
            None => (1, external(kind)),
        };
        Self { size: kind.size(), external_size, elements, uniform: Some(kind) }
    }

    /// `count` is not 0.
    #[inline(always)]
    pub fn repeated(self, count: usize) -> Result<Self, Error> {
        Ok(Self {
            size: checked_size(self.size.checked_mul(count))?,
            external_size: self.external_size * count,
            elements: self.elements * count,
            ..self
        })
    }

    #[inline(always)]
    pub fn followed_by(self, next: Self) -> Result<Self, Error> {
        Ok(Self {
            size: checked_size(self.size.checked_add(next.size))?,
            external_size: self.external_size + next.external_size,
            elements: self.elements + next.elements,
            uniform: match (self.size, next.size) {
                (0, _) => next.uniform,
                (_, 0) => self.uniform,
                _ => self.uniform.filter(|_| self.uniform == next.uniform),
            },
        })
    }
}

impl Datatype {
    /// The basic elements in the first `bytes` of a packed stream, unless that ends inside one.
    pub fn elements_in(&self, bytes: usize) -> Option<usize> {
        self.measure(bytes, |signature| (signature.size, signature.elements))
    }

    /// The bytes that the first `elements` of a packed stream take, unless it has no such elements
    /// or that overflows an `isize`.
    pub fn bytes_in(&self, elements: usize) -> Option<usize> {
        checked_size(self.measure(elements, |signature| (signature.elements, signature.size))).ok()
    }

    /// Turns the length of the start of a stream from one measure into another. `measures` gives
    /// both for an item.
    fn measure(
        &self,
        mut rest: usize,
        measures: fn(&Signature) -> (usize, usize),
    ) -> Option<usize> {
        let (mut item, mut total) = (self, 0usize);
        while rest > 0 {
            let (given, wanted) = measures(&item.0.map.signature);
            total = total.checked_add(rest.checked_div(given)?.checked_mul(wanted)?)?;
            rest %= given;
            let (parent, mut index) = (item, 0);
            while rest > 0 {
                let count;
                (count, item) = parent.field(index)?;
                let (given, wanted) = measures(&item.0.map.signature);
                if rest < count * given {
                    break;
                }
                (rest, total) = (rest - count * given, total.checked_add(count * wanted)?);
                index += 1;
            }
        }
        Some(total)
    }

    /// The signature of an item that has data is a list of fields, each some items of another type.
    /// A basic type has none.
    fn field(&self, index: usize) -> Option<(usize, &Self)> {
        match self.recipe() {
            Recipe::Named(kind) => {
                let (value, place) = kind.pair()?;
                [value, place].get(index).map(|&kind| (1, Self::predefined(kind)))
            }
            Recipe::Fortran(_) => None,
            Recipe::Items(item, _) => (index == 0).then(|| (self.size() / item.size(), item)),
            Recipe::Struct { lengths, types, .. } => Some((*lengths.get(index)?, &types[index])),
        }
    }

    /// The signature of `count` items as stretches of one basic type each: (type, elements).
    pub fn stretches(&self, count: usize) -> impl Iterator<Item = (Predefined, usize)> {
        struct Open<'a> {
            item: &'a Datatype,
            /// Including the one in progress.
            items_left: usize,
            next_field: usize,
        }
        let (mut next, mut open) = (Some((count, self)), Vec::new());
        std::iter::from_fn(move || {
            loop {
                if let Some((count, item)) = next.take().filter(|it| it.0 > 0 && it.1.size() > 0) {
                    match (item.element().filter(|kind| kind.pair().is_none()), item.recipe()) {
                        (Some(kind), _) => {
                            return Some((kind, count * item.0.map.signature.elements));
                        }
                        (_, Recipe::Items(..)) => {
                            next = item.field(0).map(|it| (count * it.0, it.1))
                        }
                        _ => open.push(Open { item, items_left: count, next_field: 0 }),
                    }
                    continue;
                }
                let innermost = open.last_mut()?;
                next = innermost.item.field(innermost.next_field);
                innermost.next_field += 1;
                if next.is_none() {
                    (innermost.items_left, innermost.next_field) = (innermost.items_left - 1, 0);
                    open.pop_if(|innermost| innermost.items_left == 0);
                }
            }
        })
    }
}
