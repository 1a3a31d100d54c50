//! An item as a list of runs: the longest gap-free stretches of memory, in type-map order.

use crate::Datatype;
use crate::program::{Program, Shape};

/// What a shape knows of its runs. It is worked out on first use.
#[derive(Debug)]
pub(crate) struct Tally {
    outline: Outline,
    /// The index of the run in which each part starts, unless the parts are strided.
    first_runs: Box<[usize]>,
}

#[derive(Clone, Copy, Debug)]
struct Outline {
    runs: usize,
    /// Where the first run starts and the last one ends.
    start: isize,
    end: isize,
}

impl Outline {
    fn of(program: &Program) -> Self {
        let run = Self { runs: 1, start: 0, end: program.size as isize };
        let Self { runs, start, end } = program.shape.as_deref().map_or(run, |s| tally(s).outline);
        let moved = |at: isize| at.wrapping_add(program.offset);
        Self { runs, start: moved(start), end: moved(end) }
    }

    /// The runs that each further copy adds, when copies lie `stride` apart.
    fn runs_per_copy(self, stride: isize) -> usize {
        self.runs - usize::from(self.start.wrapping_add(stride) == self.end)
    }
}

fn tally(shape: &Shape) -> &Tally {
    match shape {
        Shape::Strided { count, stride, item, tally } => tally.get_or_init(|| {
            let (one, more) = (Outline::of(item), count - 1);
            let runs = one.runs + more * one.runs_per_copy(*stride);
            let end = one.end.wrapping_add(stride.wrapping_mul(more as isize));
            Tally { outline: Outline { runs, end, ..one }, first_runs: Box::default() }
        }),
        Shape::Sequence(parts, tally) => tally.get_or_init(|| {
            let mut outline = Outline::of(&parts[0].program);
            let mut first_runs = vec![0];
            for part in &parts[1..] {
                let next = Outline::of(&part.program);
                let first = outline.runs - usize::from(outline.end == next.start);
                first_runs.push(first);
                (outline.runs, outline.end) = (first + next.runs, next.end);
            }
            Tally { outline, first_runs: first_runs.into() }
        }),
    }
}

/// Where one byte of the packed stream lies.
#[derive(Clone, Copy)]
struct Place {
    run: usize,
    offset: isize,
    /// So many bytes, at least, follow without a gap, this one included.
    len: usize,
}

fn locate(mut program: &Program, mut byte: usize) -> Place {
    let (mut run, mut offset) = (0, 0isize);
    loop {
        offset = offset.wrapping_add(program.offset);
        match program.shape.as_deref() {
            None => {
                let offset = offset.wrapping_add_unsigned(byte);
                return Place { run, offset, len: program.size - byte };
            }
            Some(Shape::Strided { stride, item, .. }) => {
                let index = byte / item.size;
                run += index * Outline::of(item).runs_per_copy(*stride);
                offset = offset.wrapping_add(stride.wrapping_mul(index as isize));
                (program, byte) = (item, byte % item.size);
            }
            Some(shape @ Shape::Sequence(parts, _)) => {
                let index = parts.partition_point(|part| part.start <= byte) - 1;
                run += tally(shape).first_runs[index];
                (program, byte) = (&parts[index].program, byte - parts[index].start);
            }
        }
    }
}

/// The packed bytes before run `index`, or all of them if there is no such run.
fn bytes_before(program: &Program, index: usize) -> usize {
    let (mut low, mut high) = (0, program.size);
    while low < high {
        let middle = low.midpoint(high);
        if locate(program, middle).run < index { low = middle + 1 } else { high = middle }
    }
    low
}

impl Datatype {
    /// How many leading runs of one item fit whole in `limit` bytes, and the bytes that they hold.
    pub fn runs_within(&self, limit: usize) -> (usize, usize) {
        let program = &self.0.map.program;
        let runs = match program.size {
            0 => 0,
            size if size <= limit => Outline::of(program).runs,
            _ => locate(program, limit).run,
        };
        (runs, bytes_before(program, runs))
    }

    /// The runs of one item from number `first` on, as (offset from the base address, length).
    pub fn runs_from(&self, first: usize) -> impl Iterator<Item = (isize, usize)> {
        let program = &self.0.map.program;
        let mut byte = bytes_before(program, first);
        let place_of = |byte| (byte < program.size).then(|| locate(program, byte));
        let mut next = place_of(byte);
        std::iter::from_fn(move || {
            let (Place { run, offset, .. }, start) = (*next.as_ref()?, byte);
            while let Some(place) = next.take_if(|place| place.run == run) {
                byte += place.len;
                next = place_of(byte);
            }
            Some((offset, byte - start))
        })
    }
}
