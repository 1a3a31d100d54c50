//! Copy programs: which bytes a type covers, and in what order.
//!
//! A program is always in normal form: it has no empty part and no loop of one turn, and whatever
//! is one gap-free run is a run. Offsets wrap, since the type's bounds are checked for overflow.

use std::sync::OnceLock;

use crate::copy::Record;
use crate::runs::Tally;
use crate::shared::Shared;

#[derive(Clone, Debug, Default)]
pub(crate) struct Program {
    /// Added to the base address before anything else.
    pub offset: isize,
    /// Bytes of data.
    pub size: usize,
    /// `None` for one run of `size` bytes.
    pub shape: Option<Shared<Shape>>,
}

/// A borrowed [`Program`].
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub offset: isize,
    pub size: usize,
    pub shape: Option<&'a Shape>,
}

/// Two or more parts, and what has been worked out from them on first use.
#[derive(Debug)]
pub(crate) struct Shape {
    pub form: Form,
    pub tally: OnceLock<Box<Tally>>,
    pub record: OnceLock<Option<Box<Record>>>,
}

/// A repeated `item` has no offset of its own.
#[derive(Debug)]
pub(crate) enum Form {
    Strided { count: usize, stride: isize, item: Program },
    Indexed { offsets: Box<[i32]>, item: Program },
    Runs(Vec<Run>),
    Sequence(Box<[Part]>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub offset: i32,
    /// Bytes of data in this run and those before it.
    pub end: u32,
}

#[derive(Debug)]
pub(crate) struct Part {
    /// Bytes of data in this part and those before it.
    pub end: usize,
    pub program: Program,
}

impl Program {
    pub fn run(size: usize) -> Self {
        Self { offset: 0, size, shape: None }
    }

    #[inline(always)]
    pub fn of(form: Form, offset: isize, size: usize) -> Self {
        let shape = || Shape { form, tally: OnceLock::new(), record: OnceLock::new() };
        Self { offset, size, shape: Some(Shared::new(shape)) }
    }

    pub fn moved(mut self, by: isize) -> Self {
        self.offset = self.offset.wrapping_add(by);
        self
    }

    /// The caller has checked that `count * self.size` fits.
    #[inline(always)]
    pub fn repeated(self, count: usize, stride: isize) -> Self {
        let size = self.size * count;
        match self.shape {
            _ if size == 0 => Self::default(),
            _ if count == 1 => self,
            None if stride == self.size as isize => Self { size, ..self },
            _ => self.looped(count, stride),
        }
    }

    #[inline(always)]
    fn looped(self, count: usize, stride: isize) -> Self {
        let (offset, size) = (self.offset, self.size * count);
        let form = match self.shape.as_deref().map(|shape| &shape.form) {
            Some(&Form::Strided { count: inner, stride: step, ref item })
                if step.checked_mul(inner as isize) == Some(stride) =>
            {
                Form::Strided { count: count * inner, stride: step, item: item.clone() }
            }
            _ => Form::Strided { count, stride, item: Self { offset: 0, ..self } },
        };
        Self::of(form, offset, size)
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { offset: self.offset, size: self.size, shape: self.shape.as_deref() }
    }

    pub fn is_moved_copy_of(&self, other: &Self) -> bool {
        let shape = |program: &Self| program.shape.as_deref().map(std::ptr::from_ref);
        self.size == other.size && shape(self) == shape(other)
    }
}

impl View<'_> {
    #[inline(always)]
    pub fn moved(self, by: isize) -> Self {
        Self { offset: self.offset.wrapping_add(by), ..self }
    }

    /// Copy number `index` of those that lie `stride` apart.
    #[inline(always)]
    pub fn nth(self, index: usize, stride: isize) -> Self {
        self.moved(stride.wrapping_mul(index as isize))
    }
}

impl Form {
    #[inline(always)]
    pub fn parts(&self) -> usize {
        match self {
            Self::Strided { count, .. } => *count,
            Self::Indexed { offsets, .. } => offsets.len(),
            Self::Runs(runs) => runs.len(),
            Self::Sequence(parts) => parts.len(),
        }
    }

    #[inline]
    pub fn part(&self, index: usize) -> View<'_> {
        match self {
            Self::Strided { stride, item, .. } => item.view().nth(index, *stride),
            Self::Indexed { offsets, item } => item.view().moved(offsets[index] as isize),
            Self::Runs(runs) => {
                let Run { offset, end } = runs[index];
                let size = end as usize - self.bytes_before(index);
                View { offset: offset as isize, size, shape: None }
            }
            Self::Sequence(parts) => parts[index].program.view(),
        }
    }

    #[inline]
    pub fn bytes_before(&self, index: usize) -> usize {
        match self {
            _ if index == 0 => 0,
            Self::Strided { item, .. } | Self::Indexed { item, .. } => index * item.size,
            Self::Runs(runs) => runs[index - 1].end as usize,
            Self::Sequence(parts) => parts[index - 1].end,
        }
    }

    /// How many parts end within the first `bytes` of data, and the bytes that are left over.
    pub fn find(&self, bytes: usize) -> (usize, usize) {
        let index = match self {
            Self::Strided { item, .. } | Self::Indexed { item, .. } => bytes / item.size,
            Self::Runs(runs) => runs.partition_point(|run| run.end as usize <= bytes),
            Self::Sequence(parts) => parts.partition_point(|part| part.end <= bytes),
        };
        (index, bytes - self.bytes_before(index))
    }
}
