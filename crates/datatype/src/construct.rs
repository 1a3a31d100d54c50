//! The type constructors. Each is a list of blocks, or one block repeated.

use std::sync::{Arc, LazyLock};

use crate::bounds::Bounds;
use crate::program::{Program, Sequence};
use crate::signature::Signature;
use crate::{Datatype, Error, Inner, MAX_DEPTH, Predefined, checked_size};

/// A type map, before anything is derived from it.
#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub program: Program,
    pub signature: Arc<Signature>,
    bounds: Bounds,
    pub align: usize,
    depth: usize,
}

impl Map {
    fn of(kind: Predefined) -> Result<Self, Error> {
        let signature = Arc::new(Signature::of(kind));
        if let Some((value, index)) = kind.pair() {
            let at = value.size().next_multiple_of(index.align()) as isize;
            let (value, index) = (Self::of(value)?.finish(None)?, Self::of(index)?.finish(None)?);
            let pair = Datatype::structure([(1, 0, &value), (1, at, &index)])?;
            return Ok(Self { signature, depth: 0, ..pair.0.map.clone() });
        }
        let bounds = match kind {
            Predefined::Lb | Predefined::Ub => Bounds::of_marker(kind == Predefined::Lb),
            _ => Bounds::of_bytes(kind.size()),
        };
        let program = Program::run(kind.size());
        Ok(Self { program, signature, bounds, align: kind.align(), depth: 0 })
    }

    fn repeated(&self, count: usize, stride: isize) -> Result<Self, Error> {
        let mut signature = Signature::EMPTY;
        signature.push(count, &self.signature)?;
        Ok(Self {
            bounds: self.bounds.repeated(count, stride)?,
            program: self.program.clone().repeated(count, stride),
            signature: Arc::new(signature),
            align: if count == 0 { 1 } else { self.align },
            depth: self.depth,
        })
    }

    fn of_blocks<'a>(
        blocks: impl IntoIterator<Item = Result<(usize, isize, &'a Datatype), Error>>,
    ) -> Result<Self, Error> {
        let (mut sequence, mut signature) = (Sequence::default(), Signature::EMPTY);
        let (mut bounds, mut align, mut depth) = (Bounds::default(), 1, 0);
        for block in blocks {
            let (len, at, item) = block?;
            if len == 0 {
                continue;
            }
            let map = &item.0.map;
            signature.push(len, &map.signature)?;
            bounds = bounds.union(map.bounds.repeated(len, item.extent())?.moved(at)?);
            sequence.push(map.program.clone().repeated(len, item.extent()).moved(at));
            (align, depth) = (align.max(map.align), depth.max(map.depth));
        }
        Ok(Self {
            program: sequence.finish(),
            signature: Arc::new(signature),
            bounds,
            align,
            depth,
        })
    }

    fn finish(mut self, predefined: Option<Predefined>) -> Result<Datatype, Error> {
        self.depth += usize::from(predefined.is_none());
        if self.depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let (lower_bound, extent) = self.bounds.span()?;
        let (true_lower_bound, true_extent) = self.bounds.true_span()?;
        let dense_items = match self.program.shape {
            None if self.program.size == 0 || self.program.size as isize == extent => usize::MAX,
            None => 1,
            Some(_) => 0,
        };
        Ok(Datatype(Arc::new(Inner {
            map: self,
            dense_items,
            lower_bound,
            extent,
            true_lower_bound,
            true_extent,
            predefined,
            committed: predefined.is_some().into(),
        })))
    }
}

impl Datatype {
    /// A predefined type, which is always committed.
    #[inline]
    pub fn predefined(kind: Predefined) -> &'static Self {
        static TYPES: LazyLock<[Datatype; Predefined::ALL.len()]> = LazyLock::new(|| {
            std::array::from_fn(|index| {
                let kind = Predefined::ALL[index];
                Map::of(kind).and_then(|map| map.finish(Some(kind))).expect("a small, flat type")
            })
        });
        &TYPES[kind as usize]
    }

    /// `count` consecutive items.
    pub fn contiguous(&self, count: usize) -> Result<Self, Error> {
        self.0.map.repeated(count, self.extent())?.finish(None)
    }

    /// `count` blocks of `block_len` items, whose starts are `stride` items apart.
    pub fn vector(&self, count: usize, block_len: usize, stride: isize) -> Result<Self, Error> {
        self.hvector(count, block_len, if count > 1 { self.in_bytes(stride)? } else { 0 })
    }

    /// `count` blocks of `block_len` items, whose starts are `stride` bytes apart.
    pub fn hvector(&self, count: usize, block_len: usize, stride: isize) -> Result<Self, Error> {
        self.0.map.repeated(block_len, self.extent())?.repeated(count, stride)?.finish(None)
    }

    /// Blocks given as (length, displacement), both in items.
    pub fn indexed(&self, blocks: impl IntoIterator<Item = (usize, isize)>) -> Result<Self, Error> {
        let blocks = blocks.into_iter().filter(|&(len, _)| len != 0);
        Map::of_blocks(blocks.map(|(len, at)| Ok((len, self.in_bytes(at)?, self))))?.finish(None)
    }

    /// Blocks given as (length in items, displacement in bytes).
    pub fn hindexed(
        &self,
        blocks: impl IntoIterator<Item = (usize, isize)>,
    ) -> Result<Self, Error> {
        Map::of_blocks(blocks.into_iter().map(|(len, at)| Ok((len, at, self))))?.finish(None)
    }

    /// Fields given as (length in items, displacement in bytes, type). This constructor alone pads
    /// the extent to the strictest alignment, as in MPICH.
    pub fn structure<'a>(
        fields: impl IntoIterator<Item = (usize, isize, &'a Self)>,
    ) -> Result<Self, Error> {
        let map = Map::of_blocks(fields.into_iter().map(Ok))?;
        Map { bounds: map.bounds.padded(map.align)?, ..map }.finish(None)
    }

    /// The same data with another lower bound and extent.
    pub fn resized(&self, lower_bound: isize, extent: isize) -> Result<Self, Error> {
        let map = self.0.map.clone();
        Map { bounds: map.bounds.resized(lower_bound, extent)?, ..map }.finish(None)
    }

    /// A separate derived type with the same map, committed if this one is.
    pub fn dup(&self) -> Self {
        let committed = self.is_committed().into();
        Self(Arc::new(Inner { map: self.0.map.clone(), predefined: None, committed, ..*self.0 }))
    }

    /// The bytes of data in `count` items.
    #[inline]
    pub fn packed_size(&self, count: usize) -> Result<usize, Error> {
        checked_size(count.checked_mul(self.size()))
    }

    fn in_bytes(&self, items: isize) -> Result<isize, Error> {
        items.checked_mul(self.extent()).ok_or(Error::Overflow)
    }
}
