//! Joins programs end to end.

use crate::program::{Form, Part, Program, Run};

/// Takes one pass and 8 bytes a part while all parts are runs near the first.
pub(crate) struct Joiner {
    runs: Runs,
    /// Takes over, with all the parts, at the first one that does not fit. Empty until then.
    parts: Vec<Part>,
}

impl Joiner {
    #[inline(always)]
    pub fn new(parts: usize) -> Self {
        Self { runs: Runs::new(parts), parts: Vec::new() }
    }

    /// The caller has checked that the total size fits.
    #[inline(always)]
    pub fn push(&mut self, program: Program) {
        match program.shape {
            None if program.size == 0 => {}
            None => self.push_run(program.offset, program.size),
            Some(_) => self.push_part(program),
        }
    }

    /// Like [`push`](Self::push), for a run that is not empty.
    #[inline(always)]
    pub fn push_run(&mut self, offset: isize, size: usize) {
        if !self.parts.is_empty() || self.runs.push(offset, size).is_none() {
            self.push_part(Program::run(size).moved(offset));
        }
    }

    #[inline(never)]
    fn push_part(&mut self, program: Program) {
        if self.parts.is_empty() {
            let Runs { list, base, .. } = &self.runs;
            self.parts.reserve_exact(list.capacity());
            self.parts.extend(sized(list).zip(list).map(|((offset, size), run)| {
                let program = Program::run(size as usize).moved(base.wrapping_add(offset as isize));
                Part { end: run.end as usize, program }
            }));
        }
        let size = self.parts.last().map_or(0, |last| last.end) + program.size;
        match self.parts.last_mut() {
            Some(Part { end, program: last })
                if last.shape.is_none()
                    && program.shape.is_none()
                    && last.offset.wrapping_add_unsigned(last.size) == program.offset =>
            {
                (last.size, *end) = (last.size + program.size, size);
            }
            _ => self.parts.push(Part { end: size, program }),
        }
    }

    #[inline(always)]
    pub fn finish(self) -> Program {
        if self.parts.is_empty() { self.runs.finish() } else { sequence(self.parts) }
    }
}

/// Runs with 32-bit offsets from the first.
pub(crate) struct Runs {
    list: Vec<Run>,
    /// Where the first run starts, and where the last one ends relative to that.
    base: isize,
    reach: i32,
    size: u32,
}

impl Runs {
    #[inline(always)]
    pub fn new(runs: usize) -> Self {
        Self { list: Vec::with_capacity(runs), base: 0, reach: 0, size: 0 }
    }

    /// Adds a run that is not empty, if it fits.
    #[inline(always)]
    pub fn push(&mut self, offset: isize, size: usize) -> Option<()> {
        if self.list.is_empty() {
            self.base = offset;
        }
        let offset = i32::try_from(offset.wrapping_sub(self.base)).ok()?;
        let size = u32::try_from(size).ok()?;
        let (reach, end) = (offset.checked_add_unsigned(size)?, self.size.checked_add(size)?);
        match self.list.last_mut() {
            Some(last) if offset == self.reach => last.end = end,
            _ => self.list.push(Run { offset, end }),
        }
        (self.reach, self.size) = (reach, end);
        Some(())
    }

    #[inline(always)]
    pub fn finish(self) -> Program {
        let Self { list: runs, base, size, .. } = self;
        let first = match *runs {
            [] => return Program::default(),
            [_] => return Program::run(size as usize).moved(base),
            [first, ..] => first.end,
        };
        let sizes = runs.windows(2).map(|pair| pair[1].end - pair[0].end);
        let shortest = sizes.clone().fold(first, u32::min);
        // Blocks of one length are quickest to copy, so where a few have touched, they part again.
        let divides = |size: u32| size == shortest || size.is_multiple_of(shortest);
        let are_few = size as usize <= 2 * runs.len() * shortest as usize;
        if !are_few || !sizes.chain([first]).all(divides) {
            return Program::of(Form::Runs(runs), base, size as usize);
        }
        let mut offsets = Vec::with_capacity((size / shortest) as usize);
        for (mut offset, size) in sized(&runs) {
            let end = offset.wrapping_add_unsigned(size);
            while offset < end {
                offsets.push(offset);
                offset = offset.wrapping_add_unsigned(shortest);
            }
        }
        copies(Program::run(shortest as usize).moved(base), offsets)
    }
}

/// Each run's offset and size.
fn sized(runs: &[Run]) -> impl Iterator<Item = (i32, u32)> {
    runs.iter()
        .scan(0, |start, run| Some((run.offset, run.end - std::mem::replace(start, run.end))))
}

/// Joins one or more parts of any kind.
fn sequence(parts: Vec<Part>) -> Program {
    let (first, size) = (&parts[0].program, parts[parts.len() - 1].end);
    if parts.iter().all(|part| part.program.is_moved_copy_of(first)) {
        let offsets = parts.iter().map(|part| part.program.offset.wrapping_sub(first.offset));
        if let Some(stride) = stride_of(offsets.clone()) {
            return first.clone().repeated(parts.len(), stride);
        }
        if offsets.clone().all(|offset| is_near(offset, first.size)) {
            return copies(first.clone(), offsets.map(|offset| offset as i32).collect());
        }
    }
    Program::of(Form::Sequence(parts.into()), 0, size)
}

/// Whether `size` bytes at `offset` start and end within 32 bits.
pub(crate) fn is_near(offset: isize, size: usize) -> bool {
    i32::try_from(offset).is_ok_and(|offset| size <= i32::MAX.abs_diff(offset) as usize)
}

/// The step between the offsets, if it is always the same.
#[inline(always)]
fn stride_of(offsets: impl Iterator<Item = isize> + Clone) -> Option<isize> {
    let mut steps = offsets.clone().skip(1).zip(offsets).map(|(next, at)| next.wrapping_sub(at));
    let stride = steps.next().unwrap_or(0);
    steps.all(|step| step == stride).then_some(stride)
}

/// Copies of a program that is not empty, at offsets that start with 0 and are [near](is_near).
/// The caller has checked that the total size fits.
#[inline(always)]
pub(crate) fn copies(first: Program, offsets: Vec<i32>) -> Program {
    if let Some(stride) = stride_of(offsets.iter().map(|&offset| offset as isize)) {
        return first.repeated(offsets.len(), stride);
    }
    let (base, size) = (first.offset, first.size * offsets.len());
    let item = Program { offset: 0, ..first };
    Program::of(Form::Indexed { offsets: offsets.into(), item }, base, size)
}
