//! Type maps, and the few ways to make one of others.

use crate::bounds::Bounds;
use crate::program::{Program, Sequence};
use crate::signature::Signature;
use crate::{Datatype, Error, MAX_DEPTH, Predefined};

#[derive(Clone)]
pub(crate) struct Map {
    pub program: Program,
    pub signature: Signature,
    pub bounds: Bounds,
    pub align: u8,
    /// How deep lists of blocks nest in the program. Its loops nest at most 63 deep besides, since
    /// each at least doubles the size.
    depth: u16,
}

impl Map {
    pub fn empty() -> Self {
        let (program, bounds) = (Program::default(), Bounds::default());
        Self { program, signature: Signature::EMPTY, bounds, align: 1, depth: 0 }
    }

    pub fn of(kind: Predefined) -> Result<Self, Error> {
        let signature = Signature::of(kind);
        if let Some((value, index)) = kind.pair() {
            let at = value.size().next_multiple_of(index.align()) as isize;
            let mut pair = List::new();
            pair.push(Self::of(value)?)?;
            pair.push(Self::of(index)?.moved(at)?)?;
            return Ok(Self { signature, depth: 0, ..pair.finish()?.padded()? });
        }
        let bounds = match kind {
            Predefined::Lb | Predefined::Ub => Bounds::of_marker(kind == Predefined::Lb),
            _ => Bounds::of_bytes(kind.size())?,
        };
        let (program, align) = (Program::run(kind.size()), kind.align() as u8);
        Ok(Self { program, signature, bounds, align, depth: 0 })
    }

    /// `count` consecutive items.
    #[inline]
    pub fn of_items(item: &Datatype, count: usize) -> Result<Self, Error> {
        item.0.map.clone().repeated(count, item.extent())
    }

    /// Blocks of one type, as (items, displacement in steps of `unit` bytes). It is a [`List`] that
    /// does less for each block.
    pub fn of_blocks(
        item: &Datatype,
        unit: isize,
        blocks: impl Iterator<Item = (usize, isize)>,
    ) -> Result<Self, Error> {
        let (map, extent) = (&item.0.map, item.extent());
        let most = isize::MAX as usize / item.size().max(1);
        let (mut sequence, mut parts) = (Sequence::default(), 0);
        let (mut items, mut lowest, mut highest) = (0usize, isize::MAX, isize::MIN);
        for (length, at) in blocks.filter(|&(length, _)| length != 0) {
            items = items.checked_add(length).filter(|&sum| sum <= most).ok_or(Error::Overflow)?;
            let first = at.checked_mul(unit).ok_or(Error::Overflow)?;
            let last =
                (length as isize - 1).checked_mul(extent).and_then(|by| by.checked_add(first));
            let last = last.ok_or(Error::Overflow)?;
            (lowest, highest) = (lowest.min(first.min(last)), highest.max(first.max(last)));
            sequence.push(map.program.clone().repeated(length, extent).moved(first));
            parts += 1;
        }
        if items == 0 {
            return Ok(Self::empty());
        }
        let bounds = map.bounds.stretched(lowest, highest)?;
        let signature = map.signature.repeated(items)?;
        Self { program: sequence.finish(), signature, bounds, ..*map }.nested(parts)
    }

    #[inline]
    pub fn repeated(self, count: usize, stride: isize) -> Result<Self, Error> {
        match count {
            0 => Ok(Self::empty()),
            1 => Ok(self),
            _ => Ok(Self {
                // Checks the size, so it comes before the program.
                signature: self.signature.repeated(count)?,
                bounds: self.bounds.repeated(count, stride)?,
                program: self.program.repeated(count, stride),
                ..self
            }),
        }
    }

    #[inline]
    pub fn moved(self, by: isize) -> Result<Self, Error> {
        let program = if self.program.size == 0 { self.program } else { self.program.moved(by) };
        Ok(Self { bounds: self.bounds.stretched(by, by)?, program, ..self })
    }

    pub fn resized(self, lower_bound: isize, extent: isize) -> Result<Self, Error> {
        Ok(Self { bounds: self.bounds.resized(lower_bound, extent)?, ..self })
    }

    pub fn padded(self) -> Result<Self, Error> {
        Ok(Self { bounds: self.bounds.padded(self.align.into())?, ..self })
    }

    /// Counts the list of `parts` that the program has just been made of.
    fn nested(self, parts: usize) -> Result<Self, Error> {
        let depth =
            if self.program.shape.is_some() { self.depth + u16::from(parts > 1) } else { 0 };
        if usize::from(depth) > MAX_DEPTH {
            Err(Error::TooDeep)
        } else {
            Ok(Self { depth, ..self })
        }
    }
}

/// Joins maps end to end.
pub(crate) struct List {
    /// All but the program.
    joined: Map,
    sequence: Sequence,
    /// The maps that have data.
    parts: usize,
}

impl List {
    pub fn new() -> Self {
        Self { joined: Map::empty(), sequence: Sequence::default(), parts: 0 }
    }

    #[inline]
    pub fn push(&mut self, map: Map) -> Result<(), Error> {
        let joined = &mut self.joined;
        joined.signature = joined.signature.followed_by(map.signature)?;
        joined.bounds = joined.bounds.union(map.bounds);
        (joined.align, joined.depth) = (joined.align.max(map.align), joined.depth.max(map.depth));
        self.parts += usize::from(map.program.size > 0);
        self.sequence.push(map.program);
        Ok(())
    }

    pub fn finish(self) -> Result<Map, Error> {
        Map { program: self.sequence.finish(), ..self.joined }.nested(self.parts)
    }
}
