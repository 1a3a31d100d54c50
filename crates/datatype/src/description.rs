//! A type's layout as words, from which another process builds a type that covers the same bytes.
//!
//! The words list the shapes of the copy program, each once and after those that it uses, and then
//! the whole. A program is three words: its offset, its size, and the number of its shape from 1, or
//! 0 for a run. The reader goes through the constructors, so any words give true bounds or nothing.

use std::collections::HashMap;

use crate::program::{Form, Shape, View};
use crate::{Datatype, Layout, Predefined, Unit};

const STRIDED: isize = 0;
const INDEXED: isize = 1;
const RUNS: isize = 2;
const SEQUENCE: isize = 3;
const WHOLE: isize = 4;

#[derive(Default)]
struct Writer {
    words: Vec<isize>,
    numbers: HashMap<*const Shape, isize>,
}

struct Reader<I> {
    words: I,
    shapes: Vec<Datatype>,
}

impl Writer {
    fn program(&mut self, View { offset, size, shape }: View<'_>) -> [isize; 3] {
        [offset, size as isize, shape.map_or(0, |shape| self.shape(shape))]
    }

    fn shape(&mut self, shape: &Shape) -> isize {
        if let Some(&number) = self.numbers.get(&std::ptr::from_ref(shape)) {
            return number;
        }
        let (form, count) = (&shape.form, shape.form.parts() as isize);
        let parts = (0..form.parts()).map(|index| form.part(index));
        match form {
            Form::Strided { stride, item, .. } => {
                let item = self.program(item.view());
                self.words.extend([STRIDED, count].into_iter().chain(item).chain([*stride]));
            }
            Form::Indexed { offsets, item } => {
                let (item, offsets) = (self.program(item.view()), offsets.iter());
                self.words.extend([INDEXED, count].into_iter().chain(item));
                self.words.extend(offsets.map(|&offset| offset as isize));
            }
            Form::Runs(_) => {
                self.words.extend([RUNS, count]);
                self.words.extend(parts.flat_map(|run| [run.size as isize, run.offset]));
            }
            Form::Sequence(_) => {
                let parts: Vec<_> = parts.flat_map(|part| self.program(part)).collect();
                self.words.extend([SEQUENCE, count].into_iter().chain(parts));
            }
        }
        let number = self.numbers.len() as isize + 1;
        self.numbers.insert(shape, number);
        number
    }
}

impl<I: Iterator<Item = isize>> Reader<I> {
    fn amount(&mut self) -> Option<usize> {
        self.words.next()?.try_into().ok()
    }

    /// A program as the field of a struct.
    fn field(&mut self) -> Option<(usize, isize, Datatype)> {
        let (offset, size) = (self.words.next()?, self.amount()?);
        Some(match self.amount()?.checked_sub(1) {
            None => (size, offset, Datatype::predefined(Predefined::Byte).clone()),
            Some(index) => (1, offset, self.shapes.get(index)?.clone()),
        })
    }

    fn list<T>(&mut self, count: usize, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..count).map(|_| item(self)).collect()
    }

    fn sequence(&mut self, count: usize) -> Option<Datatype> {
        let fields = self.list(count, Self::field)?;
        Datatype::structure(fields.iter().map(|(length, at, item)| (*length, *at, item))).ok()
    }

    fn shape(&mut self, form: isize) -> Option<Datatype> {
        let count = self.amount()?;
        match form {
            STRIDED => {
                let (length, _, item) = self.field()?;
                item.hvector(count, length, self.words.next()?).ok()
            }
            INDEXED => {
                let (length, _, item) = self.field()?;
                let displacements = self.list(count, |it| it.words.next())?;
                item.arranged(Layout::IndexedBlock { length, displacements, unit: Unit::Bytes })
                    .ok()
            }
            RUNS => {
                let runs = self.list(count, |it| Some((it.amount()?, it.words.next()?)))?;
                Datatype::predefined(Predefined::Byte).hindexed(runs).ok()
            }
            SEQUENCE => self.sequence(count),
            _ => None,
        }
    }
}

impl Datatype {
    /// The layout, in as many words as the copy program has parts. A vector's count costs none.
    pub fn describe(&self) -> Vec<isize> {
        let mut writer = Writer::default();
        let whole = writer.program(self.0.map.program.view());
        writer.words.extend([WHOLE].into_iter().chain(whole).chain([self.extent()]));
        writer.words
    }

    /// A type of bytes with the layout and the extent that [`describe`](Self::describe) has told of.
    pub fn described(words: impl Iterator<Item = isize>) -> Option<Self> {
        let mut reader = Reader { words, shapes: Vec::new() };
        loop {
            match reader.words.next()? {
                WHOLE => return reader.sequence(1)?.resized(0, reader.words.next()?).ok(),
                form => {
                    let shape = reader.shape(form)?;
                    reader.shapes.push(shape);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn int() -> &'static Datatype {
        Datatype::predefined(Predefined::Int)
    }

    #[test]
    fn regular_and_shared_parts_stay_small() {
        assert!(int().vector(1 << 30, 1, 2).unwrap().describe().len() < 16);
        let mut nested = int().vector(3, 1, 2).unwrap();
        for _ in 0..30 {
            let (far, further) = (nested.extent() + 4, 3 * nested.extent());
            let fields = [(1, 0, &nested), (1, far - 2, int()), (1, further, &nested)];
            nested = Datatype::structure(fields).unwrap();
            if nested.extent() > 1 << 50 {
                break;
            }
        }
        let words = nested.describe();
        assert!(words.len() < 1000, "{}", words.len());
        assert_eq!(Datatype::described(words.into_iter()).unwrap().size(), nested.size());
    }

    #[test]
    fn damaged_words_give_a_type_or_nothing() {
        let ragged = int().indexed([(1, 0), (2, 5), (3, 9)]).unwrap();
        let words = ragged.vector(3, 1, 2).unwrap().describe();
        for (index, damage) in (0..words.len()).flat_map(|at| [(at, -1), (at, isize::MAX)]) {
            assert!(Datatype::described(words[..index].iter().copied()).is_none());
            let mut damaged = words.clone();
            damaged[index] = damage;
            let built = Datatype::described(damaged.into_iter());
            assert!(built.is_none_or(|it| it.true_extent() >= 0));
        }
    }
}
