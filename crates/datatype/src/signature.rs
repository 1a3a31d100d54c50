//! The sequence of basic types in a type map, without their displacements.

use std::sync::Arc;

use crate::{Error, Predefined, checked_size};

#[derive(Debug)]
pub(crate) struct Signature {
    pub size: usize,
    /// Basic elements; a pair is two.
    elements: usize,
    /// The one predefined type that all the data has, if there is one.
    pub uniform: Option<Predefined>,
    /// Each field is some number of copies of a signature that is not empty.
    fields: Vec<(usize, Arc<Signature>)>,
}

impl Signature {
    pub const EMPTY: Self = Self { size: 0, elements: 0, uniform: None, fields: Vec::new() };

    pub fn of(kind: Predefined) -> Self {
        let (elements, fields) = match kind.pair() {
            Some((value, index)) => (2, [value, index].map(|k| (1, Arc::new(Self::of(k)))).into()),
            None if kind.size() == 0 => return Self::EMPTY,
            None => (1, Vec::new()),
        };
        Self { size: kind.size(), elements, uniform: Some(kind), fields }
    }

    pub fn push(&mut self, count: usize, field: &Arc<Self>) -> Result<(), Error> {
        let added = checked_size(count.checked_mul(field.size))?;
        if added == 0 {
            return Ok(());
        }
        let agrees = self.size == 0 || self.uniform == field.uniform;
        self.uniform = field.uniform.filter(|_| agrees);
        self.size = checked_size(self.size.checked_add(added))?;
        self.elements += count * field.elements;
        match self.fields.last_mut() {
            Some((copies, last)) if Arc::ptr_eq(last, field) => *copies += count,
            _ => self.fields.push((count, field.clone())),
        }
        Ok(())
    }

    /// The elements in the first `bytes` of consecutive items, unless that ends inside one.
    pub fn elements_in(&self, bytes: usize) -> Option<usize> {
        if self.size == 0 {
            return (bytes == 0).then_some(0);
        }
        let (mut elements, mut rest) = (bytes / self.size * self.elements, bytes % self.size);
        for (count, field) in &self.fields {
            if rest < count * field.size {
                return Some(elements + field.elements_in(rest)?);
            }
            elements += count * field.elements;
            rest -= count * field.size;
        }
        (rest == 0).then_some(elements)
    }
}
