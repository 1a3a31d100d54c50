//! Type maps, and the few ways to make one of others.

use crate::bounds::Bounds;
use crate::join::{Joiner, Runs, copies, is_near};
use crate::program::Program;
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
    #[inline(always)]
    pub fn empty() -> Self {
        let (program, bounds) = (Program::default(), Bounds::default());
        Self { program, signature: Signature::EMPTY, bounds, align: 1, depth: 0 }
    }

    pub fn of(kind: Predefined) -> Result<Self, Error> {
        let signature = Signature::of(kind);
        if let Some((value, index)) = kind.pair() {
            let at = value.size().next_multiple_of(index.align()) as isize;
            let mut pair = List::new(2);
            pair.push(Self::of(value)?)?;
            pair.push(Self::of(index)?.moved(at)?)?;
            return Ok(Self { signature, depth: 0, ..pair.finish()?.padded()? });
        }
        let bounds = match kind {
            Predefined::Lb | Predefined::Ub => Bounds::of_marker(kind == Predefined::Lb),
            _ => Bounds::of_data(0, kind.size() as isize),
        };
        let (program, align) = (Program::run(kind.size()), kind.align() as u8);
        Ok(Self { program, signature, bounds, align, depth: 0 })
    }

    /// `count` consecutive items.
    #[inline(always)]
    pub fn of_items(item: &Datatype, count: usize) -> Result<Self, Error> {
        item.0.map.clone().repeated(count, item.extent())
    }

    /// Blocks of different types, padded as a C struct.
    pub fn of_fields(
        lengths: &[usize],
        displacements: &[isize],
        types: &[Datatype],
    ) -> Result<Self, Error> {
        assert!(lengths.len() == types.len() && displacements.len() == types.len());
        let mut list = List::new(types.len());
        for ((&length, &at), item) in lengths.iter().zip(displacements).zip(types) {
            list.push_items(item, length, at)?;
        }
        list.finish()?.padded()
    }

    /// Blocks of one type, as (items, displacement in steps of `unit` bytes). It is a [`List`] that
    /// does less for each block.
    pub fn of_blocks(
        item: &Datatype,
        unit: isize,
        blocks: impl ExactSizeIterator<Item = (usize, isize)> + Clone,
    ) -> Result<Self, Error> {
        if let Some(map) = Self::of_solid_blocks(item, unit, blocks.clone()) {
            return Ok(map);
        }
        let (map, extent) = (&item.0.map, item.extent());
        let (mut joiner, mut parts) = (Joiner::new(blocks.len()), 0);
        let (mut items, mut lowest, mut highest) = (0usize, isize::MAX, isize::MIN);
        for (length, at) in blocks.filter(|&(length, _)| length != 0) {
            items = items.checked_add(length).ok_or(Error::Overflow)?;
            item.packed_size(items)?;
            let first = at.checked_mul(unit).ok_or(Error::Overflow)?;
            let (low, high) = reach(first, length, extent)?;
            (lowest, highest, parts) = (lowest.min(low), highest.max(high), parts + 1);
            joiner.push(map.program.clone().repeated(length, extent).moved(first));
        }
        if items == 0 {
            return Ok(Self::empty());
        }
        let bounds = map.bounds.stretched(lowest, highest)?;
        let signature = map.signature.repeated(items)?;
        Self { program: joiner.finish(), signature, bounds, ..*map }.nested(parts)
    }

    /// The usual case of [`of_blocks`](Self::of_blocks): runs near each other, and some data.
    #[inline(always)]
    fn of_solid_blocks(
        item: &Datatype,
        unit: isize,
        blocks: impl ExactSizeIterator<Item = (usize, isize)>,
    ) -> Option<Self> {
        let (map, size) = item.0.is_solid.then(|| (&item.0.map, item.size()))?;
        let mut runs = Runs::new(blocks.len());
        let (mut items, mut lowest, mut end) = (0, isize::MAX, isize::MIN);
        for (length, at) in blocks.filter(|&(length, _)| length != 0) {
            let (start, bytes) = (at.checked_mul(unit)?, length.checked_mul(size)?);
            runs.push(start, bytes)?;
            (lowest, end) = (lowest.min(start), end.max(start.checked_add(bytes as isize)?));
            items += length;
        }
        let signature = (items > 0).then(|| map.signature.repeated(items))?.ok()?;
        let bounds = map.bounds.stretched(lowest, end - size as isize).ok()?;
        let program = runs.finish().moved(map.program.offset);
        Self { program, signature, bounds, ..*map }.nested(items).ok()
    }

    /// [`of_blocks`](Self::of_blocks) of one length, in a few passes without branches. It takes
    /// only the usual case: the blocks have data, are near each other, and mostly do not touch.
    pub fn of_equal_blocks(
        item: &Datatype,
        unit: isize,
        length: usize,
        displacements: &[isize],
    ) -> Option<Self> {
        let (block, &first) = (Self::of_items(item, length).ok()?, displacements.first()?);
        let widen = |(least, most): (isize, isize), &at| (least.min(at), most.max(at));
        let (least, most) = displacements.iter().fold((first, first), widen);
        let ends = (least.checked_mul(unit)?, most.checked_mul(unit)?);
        let (lowest, highest) = (ends.0.min(ends.1), ends.0.max(ends.1));
        let (size, count) = (block.program.size, displacements.len());
        if size == 0 || !is_near(highest.checked_sub(lowest)?, size) {
            return None;
        }
        // Every offset fits in 32 bits, so its factors' higher bits do not matter.
        let offset = |at: &isize| (at.wrapping_sub(first) as i32).wrapping_mul(unit as i32);
        let offsets: Vec<_> = displacements.iter().map(offset).collect();
        let touches = |(at, next): (&i32, &i32)| usize::from(next - at == size as i32);
        if 2 * offsets.iter().zip(&offsets[1..]).map(touches).sum::<usize>() >= count {
            return None;
        }
        let signature = block.signature.repeated(count).ok()?;
        let bounds = block.bounds.stretched(lowest, highest).ok()?;
        let program = copies(block.program.moved(first * unit), offsets);
        Self { program, signature, bounds, ..block }.nested(count).ok()
    }

    #[inline(always)]
    pub fn repeated(self, count: usize, stride: isize) -> Result<Self, Error> {
        match count {
            0 => Ok(Self::empty()),
            1 => Ok(self),
            _ => Ok(Self {
                // Checks the size, so it comes before the program.
                signature: self.signature.repeated(count)?,
                bounds: reach(0, count, stride).and_then(|it| self.bounds.stretched(it.0, it.1))?,
                program: self.program.repeated(count, stride),
                ..self
            }),
        }
    }

    #[inline(always)]
    pub fn moved(self, by: isize) -> Result<Self, Error> {
        let program = if self.program.size == 0 { self.program } else { self.program.moved(by) };
        Ok(Self { bounds: self.bounds.stretched(by, by)?, program, ..self })
    }

    #[inline(always)]
    pub fn resized(self, lower_bound: isize, extent: isize) -> Result<Self, Error> {
        Ok(Self { bounds: self.bounds.resized(lower_bound, extent)?, ..self })
    }

    #[inline(always)]
    pub fn padded(self) -> Result<Self, Error> {
        Ok(Self { bounds: self.bounds.padded(self.align.into())?, ..self })
    }

    /// Counts the list of `parts` that the program has just been made of.
    #[inline(always)]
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

/// The lowest and the highest start among `count` items from `first` on. `count` is not 0.
#[inline(always)]
fn reach(first: isize, count: usize, stride: isize) -> Result<(isize, isize), Error> {
    let steps = isize::try_from(count - 1).ok();
    let last = steps.and_then(|steps| steps.checked_mul(stride)?.checked_add(first));
    last.map(|last| (first.min(last), first.max(last))).ok_or(Error::Overflow)
}

/// Joins maps end to end.
pub(crate) struct List {
    /// All but the program, and the bounds of the solid blocks.
    joined: Map,
    /// Where the solid blocks start and end; the wrong way round if there are none.
    solid: (isize, isize),
    joiner: Joiner,
    /// The maps that have data.
    parts: usize,
}

impl List {
    #[inline(always)]
    pub fn new(parts: usize) -> Self {
        let solid = (isize::MAX, isize::MIN);
        Self { joined: Map::empty(), solid, joiner: Joiner::new(parts), parts: 0 }
    }

    pub fn push(&mut self, map: Map) -> Result<(), Error> {
        let joined = &mut self.joined;
        joined.signature = joined.signature.followed_by(map.signature)?;
        joined.bounds = joined.bounds.union(map.bounds);
        (joined.align, joined.depth) = (joined.align.max(map.align), joined.depth.max(map.depth));
        self.parts += usize::from(map.program.size > 0);
        self.joiner.push(map.program);
        Ok(())
    }

    /// Adds `count` items at `at`, the short way if they are solid.
    #[inline(always)]
    pub fn push_items(&mut self, item: &Datatype, count: usize, at: isize) -> Result<(), Error> {
        if !item.0.is_solid || count == 0 {
            return self.push(Map::of_items(item, count)?.moved(at)?);
        }
        let (map, joined) = (&item.0.map, &mut self.joined);
        joined.signature = joined.signature.followed_by(map.signature.repeated(count)?)?;
        joined.align = joined.align.max(map.align);
        let size = count * item.size();
        let start = at.checked_add(map.program.offset).ok_or(Error::Overflow)?;
        let end = start.checked_add_unsigned(size).ok_or(Error::Overflow)?;
        self.solid = (self.solid.0.min(start), self.solid.1.max(end));
        self.parts += 1;
        self.joiner.push_run(start, size);
        Ok(())
    }

    #[inline(always)]
    pub fn finish(self) -> Result<Map, Error> {
        let (mut bounds, (start, end)) = (self.joined.bounds, self.solid);
        if start < end {
            bounds = bounds.union(Bounds::of_data(start, end));
        }
        Map { program: self.joiner.finish(), bounds, ..self.joined }.nested(self.parts)
    }
}
