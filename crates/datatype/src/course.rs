//! Whether a type's data moves forward through memory, as a view of a file requires.
#![forbid(unsafe_code)]

use crate::Datatype;
use crate::program::{Form, View};

/// How the runs of some items follow each other. Later variants promise less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Course {
    /// Each starts at or after the end of the one before.
    Ascending,
    /// Each starts at or after the start of the one before.
    Overlapping,
    /// Some start before the one before.
    Backward,
}

#[derive(Clone, Copy)]
struct Track {
    course: Course,
    /// Where the first run starts, and where the last one starts and ends.
    first: isize,
    last: isize,
    end: isize,
}

impl Track {
    fn of(program: View<'_>) -> Self {
        let track = match program.shape.map(|shape| &shape.form) {
            None => {
                Self { course: Course::Ascending, first: 0, last: 0, end: program.size as isize }
            }
            Some(Form::Strided { count, stride, item }) => {
                let item = Self::of(item.view());
                let course = item.then(item.moved(*stride)).course;
                let last = item.moved(stride.wrapping_mul(*count as isize - 1));
                Self { course, first: item.first, ..last }
            }
            Some(Form::Indexed { offsets, item }) => {
                let item = Self::of(item.view());
                Self::joined(offsets.iter().map(|&offset| item.moved(offset as isize)))
            }
            Some(form) => Self::joined((0..form.parts()).map(|index| Self::of(form.part(index)))),
        };
        track.moved(program.offset)
    }

    fn joined(parts: impl Iterator<Item = Self>) -> Self {
        parts.reduce(Self::then).expect("a shape has parts")
    }

    fn moved(self, by: isize) -> Self {
        let [first, last, end] = [self.first, self.last, self.end].map(|at| at.wrapping_add(by));
        Self { first, last, end, ..self }
    }

    fn then(self, next: Self) -> Self {
        let step = match next.first {
            start if start.wrapping_sub(self.end) >= 0 => Course::Ascending,
            start if start.wrapping_sub(self.last) >= 0 => Course::Overlapping,
            _ => Course::Backward,
        };
        // A program may hold one run as several parts.
        let continues = next.first == self.end && next.last == next.first;
        let last = if continues { self.last } else { next.last };
        Self {
            course: step.max(self.course).max(next.course),
            first: self.first,
            last,
            end: next.end,
        }
    }
}

impl Datatype {
    /// The course of one item. The time follows the type's description, not its size.
    pub fn course(&self) -> Course {
        Track::of(self.0.map.program.view()).course
    }
}
