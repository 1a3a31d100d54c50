//! Copy programs: which bytes a type covers, and in what order.
//!
//! A program is always in normal form: it has no empty part and no loop of one turn, and whatever
//! is one gap-free run is a run. Offsets wrap, since the type's bounds are checked for overflow.

use std::sync::{Arc, OnceLock};

use crate::runs::Tally;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    /// Added to the base address before anything else.
    pub offset: isize,
    /// Bytes of data.
    pub size: usize,
    /// `None` for one run of `size` bytes.
    pub shape: Option<Arc<Shape>>,
}

#[derive(Debug)]
pub(crate) enum Shape {
    Strided { count: usize, stride: isize, item: Program, tally: OnceLock<Tally> },
    Sequence(Box<[Part]>, OnceLock<Tally>),
}

#[derive(Debug)]
pub(crate) struct Part {
    /// Bytes of data in the parts before this one.
    pub start: usize,
    pub program: Program,
}

impl Program {
    pub fn run(size: usize) -> Self {
        Self { offset: 0, size, shape: None }
    }

    pub fn moved(mut self, by: isize) -> Self {
        self.offset = self.offset.wrapping_add(by);
        self
    }

    /// The caller has checked that `count * self.size` fits.
    pub fn repeated(self, count: usize, stride: isize) -> Self {
        let (offset, size) = (self.offset, self.size * count);
        let tally = OnceLock::new();
        let shape = match self.shape.as_deref() {
            _ if size == 0 => return Self::default(),
            _ if count == 1 => return self,
            None if stride == self.size as isize => return Self { size, ..self },
            Some(&Shape::Strided { count: inner, stride: step, ref item, .. })
                if step.checked_mul(inner as isize) == Some(stride) =>
            {
                Shape::Strided { count: count * inner, stride: step, item: item.clone(), tally }
            }
            _ => Shape::Strided { count, stride, item: Self { offset: 0, ..self }, tally },
        };
        Self { offset, size, shape: Some(Arc::new(shape)) }
    }

    fn is_moved_copy_of(&self, other: &Self) -> bool {
        self.size == other.size
            && self.shape.as_ref().map(Arc::as_ptr) == other.shape.as_ref().map(Arc::as_ptr)
    }
}

/// Joins programs end to end.
#[derive(Default)]
pub(crate) struct Sequence {
    parts: Vec<Part>,
    size: usize,
}

impl Sequence {
    /// The caller has checked that the total size fits.
    pub fn push(&mut self, program: Program) {
        let start = self.size;
        self.size += program.size;
        match self.parts.last_mut().map(|part| &mut part.program) {
            _ if program.size == 0 => {}
            Some(last)
                if last.shape.is_none()
                    && program.shape.is_none()
                    && last.offset.wrapping_add_unsigned(last.size) == program.offset =>
            {
                last.size += program.size;
            }
            _ => self.parts.push(Part { start, program }),
        }
    }

    pub fn finish(self) -> Program {
        let step = |pair: &[Part]| pair[1].program.offset.wrapping_sub(pair[0].program.offset);
        let Some(Part { program: first, .. }) = self.parts.first() else {
            return Program::default();
        };
        let stride = self.parts.get(..2).map_or(0, step);
        let regular =
            |pair: &[Part]| step(pair) == stride && pair[1].program.is_moved_copy_of(first);
        if self.parts.windows(2).all(regular) {
            return first.clone().repeated(self.parts.len(), stride);
        }
        let shape = Shape::Sequence(self.parts.into(), OnceLock::new());
        Program { offset: 0, size: self.size, shape: Some(Arc::new(shape)) }
    }
}
