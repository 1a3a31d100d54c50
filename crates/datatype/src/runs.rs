//! An item as a list of runs: the longest gap-free stretches of memory, in type-map order.

use crate::Datatype;
use crate::program::{Form, Shape, View};

/// What a shape knows of its runs.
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
    fn of(program: View<'_>) -> Self {
        let run = Self { runs: 1, start: 0, end: program.size as isize };
        let Self { runs, start, end } = program.shape.map_or(run, |shape| tally(shape).outline);
        let moved = |at: isize| at.wrapping_add(program.offset);
        Self { runs, start: moved(start), end: moved(end) }
    }

    /// The runs that each further copy adds, when copies lie `stride` apart.
    fn runs_per_copy(self, stride: isize) -> usize {
        self.runs - usize::from(self.start.wrapping_add(stride) == self.end)
    }
}

fn tally(Shape { form, tally, .. }: &Shape) -> &Tally {
    tally.get_or_init(|| {
        let (mut outline, mut first_runs) = (Outline::of(form.part(0)), vec![0]);
        if let Form::Strided { count, stride, .. } = *form {
            let runs = outline.runs + (count - 1) * outline.runs_per_copy(stride);
            outline = Outline { runs, end: Outline::of(form.part(count - 1)).end, ..outline };
        } else {
            for index in 1..form.parts() {
                let next = Outline::of(form.part(index));
                let first = outline.runs - usize::from(outline.end == next.start);
                first_runs.push(first);
                (outline.runs, outline.end) = (first + next.runs, next.end);
            }
        }
        Box::new(Tally { outline, first_runs: first_runs.into() })
    })
}

impl<'a> View<'a> {
    pub fn run_count(self) -> usize {
        Outline::of(self).runs
    }

    /// The index of the run that holds a byte of the packed stream.
    fn run_of(mut self, mut byte: usize) -> usize {
        let mut run = 0;
        while let Some(shape) = self.shape {
            let (index, within) = shape.form.find(byte);
            (self, byte) = (shape.form.part(index), within);
            run += match shape.form {
                Form::Strided { stride, .. } => index * Outline::of(self).runs_per_copy(stride),
                _ => tally(shape).first_runs[index],
            };
        }
        run
    }

    /// The packed bytes before run `index`, or all of them if there is no such run.
    fn bytes_before(self, index: usize) -> usize {
        let (mut low, mut high) = (0, self.size);
        while low < high {
            let middle = low.midpoint(high);
            if self.run_of(middle) < index { low = middle + 1 } else { high = middle }
        }
        low
    }

    /// Where a byte of the packed stream lies, and how many follow it in its innermost part.
    fn locate(mut self, mut byte: usize) -> (isize, usize) {
        while let Some(shape) = self.shape {
            let (index, within) = shape.form.find(byte);
            (self, byte) = (shape.form.part(index).moved(self.offset), within);
        }
        (self.offset.wrapping_add_unsigned(byte), self.size - byte)
    }

    /// The offset and length of each run, from a byte of the packed stream on.
    pub fn runs(self, mut byte: usize) -> impl Iterator<Item = (isize, usize)> + 'a {
        let pieces = std::iter::from_fn(move || {
            (byte < self.size).then(|| self.locate(byte)).inspect(|(_, len)| byte += len)
        });
        let mut pieces = pieces.peekable();
        std::iter::from_fn(move || {
            let (offset, mut len) = pieces.next()?;
            while let Some(next) = pieces.next_if(|it| it.0 == offset.wrapping_add_unsigned(len)) {
                len += next.1;
            }
            Some((offset, len))
        })
    }
}

impl Datatype {
    /// How many leading runs of one item fit whole in `limit` bytes, and the bytes that they hold.
    pub fn runs_within(&self, limit: usize) -> (usize, usize) {
        let program = self.0.map.program.view();
        let runs = match program.size {
            0 => 0,
            size if size <= limit => program.run_count(),
            _ => program.run_of(limit),
        };
        (runs, program.bytes_before(runs))
    }

    /// The runs of one item from number `first` on, as (offset from the base address, length).
    pub fn runs_from(&self, first: usize) -> impl Iterator<Item = (isize, usize)> {
        let program = self.0.map.program.view();
        program.runs(program.bytes_before(first))
    }
}
