//! Joins programs end to end, in one pass and 8 bytes a part while all are runs near the first.

use crate::program::{Form, Program, Run, Sequence};

pub(crate) struct Joiner {
    runs: Vec<Run>,
    /// Where the first run starts, and where the last one ends relative to that.
    base: isize,
    reach: i32,
    size: u32,
    /// Takes over, with all the parts, at the first one that does not fit.
    general: Option<Sequence>,
}

impl Joiner {
    #[inline(always)]
    pub fn new(parts: usize) -> Self {
        Self { runs: Vec::with_capacity(parts), base: 0, reach: 0, size: 0, general: None }
    }

    /// The caller has checked that the total size fits.
    #[inline(always)]
    pub fn push(&mut self, program: Program) {
        match program.shape {
            None if program.size == 0 => {}
            None => self.push_run(program.offset, program.size),
            Some(_) => self.push_general(program),
        }
    }

    /// Like [`push`](Self::push), for a run that is not empty.
    #[inline(always)]
    pub fn push_run(&mut self, offset: isize, size: usize) {
        if self.general.is_some() || self.push_near(offset, size).is_none() {
            self.push_general(Program::run(size).moved(offset));
        }
    }

    #[inline(always)]
    fn push_near(&mut self, offset: isize, size: usize) -> Option<()> {
        if self.runs.is_empty() {
            self.base = offset;
        }
        let offset = i32::try_from(offset.wrapping_sub(self.base)).ok()?;
        let size = u32::try_from(size).ok()?;
        let (reach, end) = (offset.checked_add_unsigned(size)?, self.size.checked_add(size)?);
        match self.runs.last_mut() {
            Some(last) if offset == self.reach => last.end = end,
            _ => self.runs.push(Run { offset, end }),
        }
        (self.reach, self.size) = (reach, end);
        Some(())
    }

    #[inline(never)]
    fn push_general(&mut self, program: Program) {
        let general = self.general.get_or_insert_with(|| {
            let mut general = Sequence::default();
            for (offset, size) in sized(&std::mem::take(&mut self.runs)) {
                general.push(
                    Program::run(size as usize).moved(self.base.wrapping_add(offset as isize)),
                );
            }
            general
        });
        general.push(program);
    }

    pub fn finish(self) -> Program {
        let Self { runs, base, size, general, .. } = self;
        let (first, stride) = match (general, &*runs) {
            (Some(general), _) => return general.finish(),
            (None, []) => return Program::default(),
            (None, [_]) => return Program::run(size as usize).moved(base),
            (None, [first, second, ..]) => (first.end, second.offset as isize),
        };
        let sizes = runs.windows(2).map(|pair| pair[1].end - pair[0].end);
        let shortest = sizes.clone().fold(first, u32::min);
        let (item, blocks) = (Program::run(shortest as usize), (size / shortest) as usize);
        let alike = shortest as usize * runs.len() == size as usize;
        let step = |pair: &[Run]| pair[1].offset as isize - pair[0].offset as isize;
        if alike && runs.windows(2).all(|pair| step(pair) == stride) {
            return item.repeated(blocks, stride).moved(base);
        }
        // Blocks of one length are quickest to copy, so where a few have touched, they part again.
        let divides = |size: u32| size == shortest || size.is_multiple_of(shortest);
        let form = if alike {
            Form::Indexed { offsets: runs.iter().map(|run| run.offset).collect(), item }
        } else if blocks <= 2 * runs.len() && sizes.chain([first]).all(divides) {
            let mut offsets = Vec::with_capacity(blocks);
            for (mut offset, size) in sized(&runs) {
                let end = offset.wrapping_add_unsigned(size);
                while offset < end {
                    offsets.push(offset);
                    offset = offset.wrapping_add_unsigned(shortest);
                }
            }
            Form::Indexed { offsets: offsets.into(), item }
        } else {
            Form::Runs(runs.into())
        };
        Program::of(form, base, size as usize)
    }
}

/// Each run's offset and size.
fn sized(runs: &[Run]) -> impl Iterator<Item = (i32, u32)> {
    runs.iter()
        .scan(0, |start, run| Some((run.offset, run.end - std::mem::replace(start, run.end))))
}
